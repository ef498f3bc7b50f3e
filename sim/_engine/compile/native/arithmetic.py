"""Checked arithmetic: where numba would wrap round or go on with NaN, a game's code stops.

Checking each sum and product of fractions would cost a fifth of a policy's speed. Infinity and NaN pass through those,
so they are looked for where a fraction is stored, goes round a loop, or is returned by the game's own code, as a
standing is. A program that has a vast or infinite constant can make them in one step, and is checked at every one.

Only the lowering of our own functions changes, so other numba code in the process is left as it is.
"""

from __future__ import annotations

import math
import operator
from collections import defaultdict
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, compiler, typed_passes, typing, untyped_passes
from numba.core import ir as numba_ir
from numba.core.compiler_machinery import register_pass
from numba.extending import overload

from sim._engine.compile.native.inference import TypeInference
from sim._engine.compile.native.lists import ListLowering
from sim._engine.compile.native.parts import StructType
from sim._engine.compile.native.rows import WORD, Reference, RowType
from sim._engine.compile.native.walrus import TranslateByteCode
from sim._engine.compile.program import site_of
from sim._engine.errors import LIMIT, NEGATIVE_POWER, NEGATIVE_SHIFT, NOT_A_NUMBER, OVERFLOW, ArithmeticFault

_DOUBLE = ir.DoubleType()
_WHOLE = (types.Integer, types.Boolean, types.IntEnumMember)
_PLAIN_FORM = {
    getattr(operator, f"i{name}"): getattr(operator, f"__{name}__")
    for name in ("add", "sub", "mul", "pow", "lshift", "rshift", "floordiv", "truediv", "mod", "and", "or", "xor")
}
_AS_OPERATOR: dict[Any, Any] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.square: operator.mul,
    np.power: operator.pow,
    np.left_shift: operator.lshift,
    np.right_shift: operator.rshift,
    np.floor_divide: operator.floordiv,
    np.negative: operator.neg,
    np.abs: abs,
}
_WITH_OVERFLOW = {
    operator.add: "sadd_with_overflow",
    operator.sub: "ssub_with_overflow",
    operator.mul: "smul_with_overflow",
}
# What these do to whole numbers is done again with fractions, which shows whether the true result fits.
_GROWING: dict[Any, Any] = {
    **{each: each for each in (operator.add, operator.sub, operator.mul, operator.pow, pow)},
    **{each: each for each in (np.add, np.subtract, np.multiply, np.power, np.square, np.outer)},
    **{each: each for each in (np.sum, np.prod, np.cumsum, np.cumprod)},
    **dict.fromkeys((operator.floordiv, operator.mod, np.floor_divide, np.mod), np.true_divide),
    **{f"array.{each.__name__}": each for each in (np.sum, np.prod, np.cumsum, np.cumprod)},
}
_TO_WHOLE = (int, round, math.floor, math.ceil, math.trunc)
_PASSING_ON = (operator.add, operator.sub, operator.mul, operator.neg)
_CHOOSING = (min, max, abs, float)  # give one of their arguments, so they make nothing new
_FILLING = (np.full, np.full_like, np.array, np.copy, "array.copy")  # may hold a NaN that stands for "not yet known"
_ORDERS = {operator.lt: "<", operator.le: "<=", operator.gt: ">", operator.ge: ">="}
_BITWISE = (operator.and_, operator.or_, operator.xor)


def _item(numba_type: Any) -> Any:
    return types.unliteral(getattr(numba_type, "dtype", numba_type))


def _is_numeric(numba_type: Any) -> bool:
    return isinstance(numba_type, types.Array | types.Number | types.Boolean | types.IntEnumMember)


def _is_word(numba_type: Any) -> bool:
    return types.unliteral(numba_type) == types.int64


def _size(values: Any) -> float:
    """The largest size of these fractions, or NaN."""
    raise NotImplementedError


@overload(_size, strict=False)
def _size_of(values: Any) -> Any:
    def of_array(values: Any) -> float:
        largest = 0.0
        for value in values.flat:
            size = abs(value * 1.0)
            if size > largest or size != size:
                largest = size
        return largest

    return of_array if isinstance(values, types.Array) else lambda values: abs(values * 1.0)


def _magnitude(function: Any, arguments: int) -> Any:
    """`function` in fractions, giving the largest size of a result, or NaN."""
    if function is operator.lshift:
        return lambda a, b: _size(a * 2.0**b)
    if arguments == 1:
        return lambda a: _size(function(a * 1.0))
    return lambda a, b: _size(function(a * 1.0, b * 1.0))


def _largest(values: Any) -> float:
    return _size(values)


def _farthest(values: Any, middle: float) -> float:
    return _size(values - middle)


def _floor_quotient(builder: Any, number: Any, divisor: int) -> Any:
    """Below 0, `n // d` is `~(~n // d)`. That takes half the steps of numba's way."""
    if divisor.bit_count() == 1:
        return builder.ashr(number, WORD(divisor.bit_length() - 1))
    sign = builder.ashr(number, WORD(63))
    return builder.xor(builder.udiv(builder.xor(number, sign), WORD(divisor)), sign)


def _remainder(builder: Any, number: Any, divisor: int, quotient: Any) -> Any:
    if divisor.bit_count() == 1:
        return builder.and_(number, WORD(divisor - 1))
    return builder.sub(number, builder.mul(quotient, WORD(divisor)))


class _Bits:
    """Which results are used only as bits, as on a bit board or in a hash, where some overflow does no harm."""

    def __init__(self, function: Any, typemap: Any) -> None:
        self._typemap = typemap
        self._uses: dict[str, list[Any]] = defaultdict(list)
        for step in (step for block in function.blocks.values() for step in block.body):
            read = step.value if isinstance(step, numba_ir.Assign) else step
            if not isinstance(step, numba_ir.Del):
                for each in [read] if isinstance(read, numba_ir.Var) else getattr(read, "list_vars", list)():
                    self._uses[each.name].append(step)

    @staticmethod
    def _operator(step: Any) -> Any:
        is_binary = isinstance(step, numba_ir.Assign) and getattr(step.value, "op", "") in ("binop", "inplace_binop")
        return _PLAIN_FORM.get(step.value.fn, step.value.fn) if is_binary else None

    def is_bitwise(self, name: str) -> bool:
        return bool(self._uses[name]) and all(self._operator(step) in _BITWISE for step in self._uses[name])

    def is_masked(self, name: str, by_any: bool = False) -> bool:
        """Whether `&` cuts off what would overflow. Unless `by_any`, its mask must be a constant of up to 63 bits."""
        if len(self._uses[name]) != 1 or not name.startswith("$"):  # part of one expression
            return False
        (step,) = self._uses[name]
        function = self._operator(step)
        if function is None or not _is_word(self._typemap[step.target.name]):
            return False
        if function is operator.and_:
            mask = step.value.rhs if step.value.lhs.name == name else step.value.lhs
            return by_any or getattr(self._typemap[mask.name], "literal_value", -1) >= 0
        is_low_first = function in (*_BITWISE, *_WITH_OVERFLOW)  # its low bits depend on low bits alone
        return is_low_first and self.is_masked(step.target.name, by_any and function in _BITWISE)


class _Flow:
    """Which variables of a function go round a loop, and which may hold a result that has not been checked."""

    def __init__(self, function: Any, typemap: Any) -> None:
        self._sources: dict[str, set[str]] = defaultdict(set)
        self._fresh: set[str] = set()
        for step in (step for block in function.blocks.values() for step in block.find_insts(numba_ir.Assign)):
            name, value = step.target.name, step.value
            if isinstance(typemap[name], types.Integer | types.Boolean | Reference | RowType):
                continue
            if isinstance(value, numba_ir.Var):
                self._sources[name].add(value.name)
            elif isinstance(value, numba_ir.Expr):
                self._sources[name].update(each.name for each in value.list_vars())
                is_ours = value.op == "call" and not isinstance(typemap[value.func.name], types.Function)
                if is_ours or value.op in ("binop", "inplace_binop"):
                    self._fresh.add(name)
            elif isinstance(value, numba_ir.Arg):
                self._fresh.add(name)

    def _origins(self, name: str) -> set[str]:
        found, left = set[str](), [name]
        while left:
            new = self._sources[left.pop()] - found
            found |= new
            left += new
        return found

    def goes_round(self, name: str) -> bool:
        return name in self._fresh and name in self._origins(name)

    def is_unchecked(self, name: str) -> bool:
        return bool(self._fresh & {name, *self._origins(name)})


class _CheckedLower(ListLowering):
    def init(self) -> None:
        super().init()
        self._flow = _Flow(self.func_ir, self.fndesc.typemap)
        self._bits = _Bits(self.func_ir, self.fndesc.typemap)
        self._target = ""  # the variable that is being assigned
        self._is_games_own = any(isinstance(each, StructType) for each in self.fndesc.argtypes) and not any(
            getattr(each, "whole", None) for each in self.fndesc.argtypes
        )
        self._checks_each_step = self.func_ir.func_id.func.has_vast_constants
        self._exits: dict[tuple[str, int], Any] = {}

    def _stop_if(self, condition: Any, problem: str) -> None:
        """All checks of one line share the code that raises."""
        builder, key = self.builder, (problem, self.loc.line)
        if key not in self._exits:
            self._exits[key] = builder.append_basic_block("fault")
            function = self.func_ir.func_id.func
            with builder.goto_block(self._exits[key]):
                site = function.name_in_program, site_of(function.__code__, self.loc.line)
                self.call_conv.return_user_exc(builder, ArithmeticFault, (problem, *site))
        sound = builder.append_basic_block("sound")
        builder.cbranch(condition, self._exits[key], sound).set_weights([1, 1 << 20])
        builder.position_at_end(sound)

    def _reaches(self, value: Any, limit: float) -> Any:
        """Whether a fraction is this large, or is no number."""
        size = self.builder.call(self.module.declare_intrinsic("llvm.fabs", [value.type]), [value])
        return self.builder.fcmp_unordered(">=", size, value.type(limit))

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        if expr.op in ("binop", "inplace_binop"):
            function, operands = _PLAIN_FORM.get(expr.fn, expr.fn), [expr.lhs, expr.rhs]
            if function in _ORDERS and (answer := self._order_tuples(_ORDERS[function], *operands)):
                return self.context.cast(self.builder, answer, types.boolean, resty)
        elif expr.op == "unary":
            function, operands = expr.fn, [expr.value]
        elif expr.op == "call":
            function, operands = self._callee(expr)
        else:
            return super().lower_expr(resty, expr)
        if function in (np.int64, "array.astype") and operands:
            self._check_fits(operands[0], _item(resty))
        if function is None or not operands or not all(_is_numeric(self._operand_type(each)) for each in operands):
            return super().lower_expr(resty, expr)
        result_type = self.fndesc.calltypes[expr].return_type
        has_array = any(isinstance(self._operand_type(each), types.Array) for each in operands)
        if _is_word(result_type) and not has_array:
            if (value := self._whole(function, operands)) is not None:
                return self.context.cast(self.builder, value, types.int64, resty)
        elif has_array and _is_numeric(result_type) and getattr(_item(result_type), "signed", False):
            self._check_whole_arrays(function, operands, _item(result_type))
        result = super().lower_expr(resty, expr)
        by_whole = function is operator.truediv and isinstance(self.typeof(operands[-1].name), types.Integer)
        can_wait = (function in _PASSING_ON or by_whole) and not has_array and not self._checks_each_step
        is_new = function not in _CHOOSING and not (self._checks_each_step and function in _FILLING)
        if _is_numeric(resty) and isinstance(_item(resty), types.Float) and is_new and not can_wait:
            self._check_fractions(result, resty, operands)
        return result

    def _order_tuples(self, sign: str, *sides: Any) -> Any:
        """Tuples of whole numbers, as `key=` often gives, without numba's jump for each item. None for all else."""
        kinds, builder = [self.typeof(each.name) for each in sides], self.builder
        if not all(isinstance(kind, types.BaseAnonymousTuple) and len(kind) == len(kinds[0]) for kind in kinds):
            return None
        if not all(_is_word(item) or isinstance(item, types.Boolean) for kind in kinds for item in kind):
            return None
        words = types.UniTuple(types.int64, len(kinds[0]))
        left, right = (cgutils.unpack_tuple(builder, self._cast_var(each, words), len(words)) for each in sides)
        answer = cgutils.bool_t("=" in sign)
        for a, b in zip(reversed(left), reversed(right), strict=True):
            is_left_open = builder.and_(builder.icmp_signed("==", a, b), answer)
            answer = builder.or_(builder.icmp_signed(sign[0], a, b), is_left_open)
        return answer

    def _callee(self, call: Any) -> tuple[Any, list[Any]]:
        """None for a function of the game's, whose own lines are checked."""
        callee = self.typeof(call.func.name)
        if isinstance(callee, types.BoundFunction):
            name = callee.typing_key
            return (f"array.{name[1]}" if isinstance(name, tuple) else name), [call.func, *call.args]
        if isinstance(callee, types.NumberClass):
            return (np.int64 if getattr(callee.instance_type, "signed", False) else None), call.args
        return (callee.typing_key if isinstance(callee, types.Function) else None), call.args

    def _whole(self, function: Any, operands: list[Any]) -> Any:
        """Check a whole-number result. Returns it, if the check works it out."""
        builder = self.builder
        if function in _TO_WHOLE and isinstance(self.typeof(operands[0].name), types.Float):
            self._stop_if(self._reaches(self._cast_var(operands[0], types.float64), LIMIT), OVERFLOW)
        if not all(isinstance(self.typeof(each.name), _WHOLE) for each in operands):
            return None
        a, b = self._cast_var(operands[0], types.int64), self._cast_var(operands[-1], types.int64)
        if function in (np.floor_divide, np.mod):  # numpy gives 0 for these
            self._stop_if(builder.icmp_signed("==", b, WORD(0)), NOT_A_NUMBER)
        function = _AS_OPERATOR.get(function, function)
        if function in _WITH_OVERFLOW:
            pair = getattr(builder, _WITH_OVERFLOW[function])(a, b)
            if not self._bits.is_masked(self._target):
                self._stop_if(builder.extract_value(pair, 1), OVERFLOW)
            return builder.extract_value(pair, 0)
        if function in (operator.lshift, operator.rshift):
            return self._shift(a, b, function is operator.lshift)
        divisor = getattr(self.typeof(operands[-1].name), "literal_value", 0)
        if function in (operator.floordiv, operator.mod) and divisor > 0:
            quotient = _floor_quotient(builder, a, int(divisor))
            return quotient if function is operator.floordiv else _remainder(builder, a, int(divisor), quotient)
        if function in (operator.neg, abs):
            self._stop_if(builder.icmp_signed("==", a, WORD(-(2**63))), OVERFLOW)
        elif function is operator.floordiv:
            is_least = builder.icmp_signed("==", a, WORD(-(2**63)))
            self._stop_if(builder.and_(is_least, builder.icmp_signed("==", b, WORD(-1))), OVERFLOW)
        elif function in (operator.pow, pow):
            base = builder.sitofp(a, _DOUBLE)
            self._stop_if(builder.and_(builder.icmp_signed("<", b, WORD(0)), self._reaches(base, 2)), NEGATIVE_POWER)
            power = self.module.declare_intrinsic("llvm.pow", [_DOUBLE])
            self._stop_if(self._reaches(builder.call(power, [base, builder.sitofp(b, _DOUBLE)]), LIMIT), OVERFLOW)
        return None

    def _shift(self, value: Any, places: Any, left: bool) -> Any:
        """The processor takes the places modulo 64, where Python does not."""
        builder = self.builder
        usual = builder.block
        # One comparison settles the usual cases: any shift to the right, and a flag or 1 to the left.
        is_odd = builder.icmp_unsigned(">", places, WORD(62))
        if left:
            is_odd = builder.or_(is_odd, builder.icmp_unsigned(">", value, WORD(1)))
        shift = builder.shl if left else builder.ashr
        quick = shift(value, places)
        with builder.if_then(is_odd, likely=False if not left else None):
            self._stop_if(builder.icmp_signed("<", places, WORD(0)), NEGATIVE_SHIFT)
            is_far = builder.icmp_signed(">", places, WORD(63))
            capped = builder.select(is_far, WORD(63), places)
            careful = shift(value, capped)
            if left and self._bits.is_masked(self._target, by_any=True):
                careful = builder.select(is_far, WORD(0), careful)
            elif left:
                lost = builder.icmp_signed("!=", builder.ashr(careful, capped), value)
                if self._bits.is_bitwise(self._target):  # the sign is the 64th square of a bit board
                    lost = builder.and_(lost, builder.icmp_signed("!=", builder.lshr(careful, capped), value))
                self._stop_if(builder.or_(lost, builder.and_(is_far, cgutils.is_true(builder, value))), OVERFLOW)
            odd = builder.block
        result = builder.phi(WORD)
        result.add_incoming(quick, usual)
        result.add_incoming(careful, odd)
        return result

    def _call(self, function: Any, variables: list[Any]) -> Any:
        """A fraction from a small function of these variables."""
        given = [types.unliteral(self._operand_type(each)) for each in variables]
        values = [self.loadvar(each.name) for each in variables]
        return self._call_with(function, given, values)

    def _call_with(self, function: Any, given: list[Any], values: list[Any]) -> Any:
        return self.context.compile_internal(self.builder, function, typing.signature(types.float64, *given), values)

    def _operand_type(self, variable: Any) -> Any:
        """A bound method stands for the array that it is bound to."""
        kind = self.typeof(variable.name)
        return kind.this if isinstance(kind, types.BoundFunction) else kind

    def _check_whole_arrays(self, function: Any, operands: list[Any], item: Any) -> None:
        function = operator.lshift if function is np.left_shift else function
        is_step = function is np.diff and len(operands) == 1
        if function is operator.lshift or is_step or (function in _GROWING and len(operands) <= 2):
            twin = _GROWING.get(function, function)
            if twin in (np.sum, np.prod, np.cumsum, np.cumprod):
                operands = operands[:1]
            size = self._call(_magnitude(twin, len(operands)), operands)
            self._stop_if(self._reaches(size, 2.0 ** (item.bitwidth - 1)), OVERFLOW)

    def _check_fractions(self, result: Any, result_type: Any, operands: list[Any]) -> None:
        """Infinity may be passed on, as from `best = -math.inf`, but may not arise."""
        builder = self.builder
        if isinstance(result_type, types.Array):
            result = self._call_with(_largest, [result_type], [result])
        with builder.if_then(self._reaches(result, math.inf), likely=False):
            self._stop_if(builder.fcmp_unordered("uno", result, result), NOT_A_NUMBER)
            all_finite = cgutils.true_bit
            for each in operands:
                kind = self._operand_type(each)
                if isinstance(_item(kind), types.Float):
                    value = self._call(_largest, [each]) if isinstance(kind, types.Array) else self.loadvar(each.name)
                    all_finite = builder.and_(all_finite, builder.not_(self._reaches(value, math.inf)))
            self._stop_if(all_finite, OVERFLOW)

    def lower_inst(self, inst: Any) -> None:
        if isinstance(inst, numba_ir.SetItem | numba_ir.StaticSetItem):
            self._check_store(inst.target, inst.value)
        is_store = isinstance(inst, numba_ir.SetItem | numba_ir.StaticSetItem | numba_ir.SetAttr)
        is_result = isinstance(inst, numba_ir.Return) and self._is_games_own
        if (is_store or is_result) and self._flow.is_unchecked(inst.value.name):
            self._check_late(inst.value)
        self._target = inst.target.name if isinstance(inst, numba_ir.Assign) else ""
        super().lower_inst(inst)
        if isinstance(inst, numba_ir.Assign) and self._flow.goes_round(inst.target.name):
            self._check_late(inst.target)

    def _check_late(self, variable: Any) -> None:
        if isinstance(self.typeof(variable.name), types.Float) and not self._checks_each_step:
            self._stop_if(self._reaches(self.loadvar(variable.name), math.inf), OVERFLOW)

    def _check_store(self, target: Any, value: Any) -> None:
        """An array of whole numbers would cut a value that is too large for it."""
        row = self.typeof(target.name)
        item: Any = row.item if isinstance(row, RowType) else row.dtype if isinstance(row, types.Array) else None
        self._check_fits(value, item)

    def _check_fits(self, value: Any, item: Any) -> None:
        """Stop unless `value`, or each item of it, is in the range of this type of whole number."""
        given = types.unliteral(self._operand_type(value))
        if not isinstance(item, types.Integer) or item == types.uint64 or not _is_numeric(given):
            return
        source = _item(given)
        is_wider = isinstance(source, types.Integer) and source.signed and source.bitwidth > item.bitwidth
        if is_wider or isinstance(source, types.Float):
            middle = _DOUBLE((item.minval + item.maxval) / 2)
            if isinstance(given, types.Array):
                distance = self._call_with(_farthest, [given, types.float64], [self.loadvar(value.name), middle])
            else:
                distance = self.builder.fsub(self._cast_var(value, types.float64), middle)
            self._stop_if(self._reaches(distance, 2.0 ** (item.bitwidth - 1) + 0.5), OVERFLOW)


@register_pass(mutates_CFG=True, analysis_only=False)
class _CheckedLowering(typed_passes.NativeLowering):
    _name = "balance_sim_checked_lowering"
    lowering_class = _CheckedLower


class CheckedCompiler(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        ours = {
            typed_passes.NativeLowering: _CheckedLowering,
            untyped_passes.TranslateByteCode: TranslateByteCode,
            typed_passes.NopythonTypeInference: TypeInference,
        }
        # The rewrites would fuse arithmetic on arrays into loops that cannot be checked.
        pipeline.passes = [
            (ours.get(step, step), about)
            for step, about in pipeline.passes
            if step is not typed_passes.NopythonRewrites
        ]
        pipeline.finalize()
        return [pipeline]
