"""Compiles a `Program` as one piece.

numba would optimise each function and make machine code of it, and again inside each caller. Here the functions are
only translated; LLVM optimises once, over the whole game. That takes a third of the time and inlines better.
`reuse.py` keeps the translations between runs.
"""

from __future__ import annotations

import functools
import importlib
import inspect
import operator
import re
import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from types import CellType, CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np
from numba import types
from numba.core import compiler, cpu, errors, ir, typing, utils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.imputils import lower_constant
from numba.core.registry import cpu_target
from numba.extending import register_model, typeof_impl

from sim._engine.compile.constants import Lookup
from sim._engine.compile.failures import CompileFailure, Fault, being_typed_since, own_error
from sim._engine.compile.native import lookups, machine, pool, primitives, row_updates, sequences, units  # noqa: F401
from sim._engine.compile.native.arithmetic import CheckedCompiler
from sim._engine.compile.native.choices import FunctionValue
from sim._engine.compile.native.descriptions import Describer, Indescribable, parts_of
from sim._engine.compile.native.parts import AddressModel, StructType
from sim._engine.compile.native.reuse import UnitStore, hashed
from sim._engine.compile.native.rows import WORD, RowType, UpdatedRow, check_store
from sim._engine.compile.native.units import Unit
from sim._engine.compile.program import (
    ENVIRONMENT,
    RUNNING,
    Compiled,
    Function,
    Library,
    Namespace,
    Primitive,
    Program,
    calls,
    fingerprint,
    site_of,
)
from sim._engine.compile.rewriting import LOOP
from sim._engine.compile.source import names_in
from sim._engine.kernel.markers import Markers
from sim._engine.kernel.records import Batch, Scratch, Totals
from sim.kit import _builtins

# Inlining is what makes play fast, but each copy of a function costs compile time. These are sizes of bytecode.
_ALWAYS_INLINED = 700
_INLINED_COPIES = 4000

# The blanks in `kernel/` for a game's own functions, and whether they take a seat.
_HOOKS = dict.fromkeys(("setup", "own_setup", "play_round", "own_round"), False)
_HOOKS |= dict.fromkeys(("play_turn", "own_turn", "standing", "score_of"), True)

_FROM_PYTHON = "balance_sim.from_python"
_PLAIN = re.compile(r"[^A-Za-z0-9.]")
_ROUNDING = (np.floor, np.ceil, np.trunc, np.rint, np.round, np.zeros, np.ones, operator.floordiv)


def _record_type(record: Any) -> Any:
    """numba's type for one of `kernel/records.py`."""
    scalars = {int: types.int64, bool: types.boolean}
    fields = [
        scalars.get(hint) or types.Array(types.int64, *hint.__metadata__, "C")
        for hint in record.__annotations__.values()
    ]
    return types.BaseTuple.from_types(fields, record)


@dataclass
class _Caller:
    """A function that is being compiled."""

    asked: dict[Unit | None, None] = field(default_factory=dict)  # None for a call that failed
    faults: dict[Fault, None] = field(default_factory=dict)  # of those calls


class _Helper:
    """A function of the program, compiled once for each set of argument types that it is called with."""

    def __init__(self, linker: _Linker, function: FunctionType, taken: Function) -> None:
        self.function, self.taken = function, taken
        self._linker = linker
        self._is_implied = taken.code.co_name.startswith(LOOP) or taken.code.co_filename == _builtins.__file__
        self._is_way_in = taken is linker.program.entry
        self._units: dict[str, Unit] = {}
        self.compiled: dict[tuple[Any, ...], Unit | Exception | CompileFailure | None] = {}

    def compile(self, arguments: tuple[Any, ...]) -> Unit:
        if arguments not in self.compiled:
            self.compiled[arguments] = None
            self.compiled[arguments] = self._attempt(arguments)
        result, caller = self.compiled[arguments], self._linker.callers[-1]
        caller.asked[result if isinstance(result, Unit) else None] = None
        if result is None:
            raise errors.TypingError(f"«{self.function.__name__} calls itself, which play cannot; use a loop»")
        if isinstance(result, Unit):
            return result
        if isinstance(result, Exception):
            raise result
        places = being_typed_since(_Helper._attempt.__code__)
        caller.faults |= {each._replace(places=places + each.places): None for each in result.faults}
        raise CompileFailure(caller.faults)

    def _attempt(self, arguments: tuple[Any, ...]) -> Unit | Exception | CompileFailure:
        self._linker.callers.append(this := _Caller())
        try:
            return self._unit(arguments)
        except (Exception, CompileFailure) as error:
            own = own_error(error) if this.faults or not isinstance(error, Exception) else error
            if own and not this.faults and self._is_implied and types.none in arguments:
                return own  # a variable that starts as None is first seen as nothing else, and numba will ask again
            faults = [*this.faults, *([Fault(self.function.__code__, own, ())] if own else [])]
            return CompileFailure(each._replace(titles=(self.taken.title, *each.titles)) for each in faults)
        finally:
            self._linker.callers.pop()

    def compile_if_possible(self, arguments: tuple[Any, ...]) -> Unit | None:
        try:
            return self.compile(arguments)
        except (Exception, CompileFailure):
            return None

    def _unit(self, arguments: tuple[Any, ...]) -> Unit:
        linker = self._linker
        try:
            given = hashed(linker.describer.describe((self, arguments)))
            key = self._own_key and hashed((self._own_key, given))
        except Indescribable:
            given, key = uuid.uuid4().hex, None
        # Two types may differ in nothing that counts, as do two defaults of equal value.
        if not (unit := self._units.get(given)):
            unit = Unit(f"{_PLAIN.sub('_', self.taken.name)}.{given[:16]}", (self, arguments))
            if not (key and linker.store.restore(unit, key)):
                linker.callers[-1].asked.clear()
                linker.callers[-1].faults.clear()
                self._translate(unit, arguments, key)
            self._units[given] = unit
        names = [f"given{at}" for at in range(len(arguments))]
        described = SimpleNamespace(
            mangled_name=unit.symbol, restype=unit.returns, argtypes=arguments, args=names, noalias=False, inline=False
        )
        cpu_target.target_context.insert_user_function((self, arguments), described, [unit])
        return unit

    @functools.cached_property
    def _is_inlined(self) -> bool:
        markers = self.taken.markers
        return self._linker.inlined(self.taken) and not (markers.vectorized or markers.never_inlined or self._is_way_in)

    @functools.cached_property
    def _own_key(self) -> str | None:
        """All that its translation depends on, but for the types of its arguments and of what it calls."""
        taken, linker = self.taken, self._linker
        uses_table = any(value is linker.as_table for value in self.function.__globals__.values())
        table = linker.describer.describe(linker.table) if uses_table else None
        how = taken.markers, self._is_inlined, self._is_way_in and (linker.is_game,), linker.program.has_vast_constants
        methods = linker.methods_named_in(taken.code)
        return fingerprint((taken.code, taken.defaults, taken.scope, methods, table, how), _as_callers_see)

    def _translate(self, unit: Unit, arguments: tuple[Any, ...], key: str | None) -> None:
        flags = _flags(self.taken.markers)
        flags.forceinline = self._is_inlined
        flags.no_cpython_wrapper, flags.release_gil = not self._is_way_in, self._is_way_in
        result = _compile(self.function, arguments, flags, unit)
        _check_assignments(result.type_annotation)
        _check_operators(result.type_annotation)
        unit.returns = result.signature.return_type
        unit.dropped_fractions = [
            (site_of(self.taken.code, line), label) for line, label in _dropped_fractions(result.type_annotation)
        ]
        unit.settle(result.fndesc.llvm_func_name)
        if self.taken.markers.never_inlined:
            unit.module.get_function(unit.symbol).add_function_attribute("noinline")
        copied = unit.copied()
        if self._is_way_in:
            unit.module.get_function(result.fndesc.llvm_cpython_wrapper_name).name = _FROM_PYTHON
            unit.module.get_global_variable(result.fndesc.env_name).name = ENVIRONMENT
        if self._is_way_in and self._linker.is_game:
            unit.compile_apart([_FROM_PYTHON, ENVIRONMENT], with_callees=False)
        elif self.taken.markers.vectorized:
            copied += unit.callees
            unit.compile_apart([unit.symbol], with_callees=True)
        asked = self._linker.callers[-1].asked
        if key and None not in asked:
            self._linker.store.save(unit, key, filter(None, asked), copied)


def _as_callers_see(function: Function) -> str:
    """Its name, and a hash of its parameters."""
    code = function.code
    parameters = inspect.getargs(code), code.co_kwonlyargcount, code.co_posonlyargcount, function.defaults
    return f"{function.name} {fingerprint(parameters, lambda default: default.name) or uuid.uuid4()}"


class _HelperType(FunctionValue):
    """A `_Helper` as numba sees it; with an `owner`, one that is bound to a policy or a deck."""

    def __init__(self, helper: _Helper, owner: StructType | None = None) -> None:
        self.helper, self.owner = helper, owner
        super().__init__(f"function {helper.function.__qualname__} of {owner} at {id(helper)}")

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        python = utils.pysignature(self.helper.function)
        given = (self.owner, *args) if self.owner else tuple(args)
        try:
            python.bind(*given, **kws)
        except TypeError as error:
            raise errors.TypingError(f"«{self.helper.function.__name__}({', '.join(python.parameters)}): {error}»")  # noqa: B904
        folded = typing.fold_arguments(
            python,
            given,
            kws,
            lambda index, parameter, value: value if isinstance(value, types.StringLiteral) else types.unliteral(value),
            lambda index, parameter, default: types.Omitted(default),
            lambda index, parameter, values: types.StarArgTuple(values),
        )
        result = typing.signature(self.helper.compile(folded).returns, *folded).replace(pysig=python)
        return result.as_method() if self.owner else result

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True

    def get_impl_key(self, signature: Any) -> Any:
        return self.helper, tuple(signature.as_function().args)


register_model(_HelperType)(AddressModel)
typeof_impl.register(_Helper)(lambda helper, context: _HelperType(helper))
lower_constant(_HelperType)(lambda context, builder, numba_type, value: WORD.as_pointer()(None))


def _flags(markers: Markers) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cfunc_wrapper = True
    flags.fastmath = cpu.FastMathOptions(False)
    flags.nrt = flags.boundscheck = not markers.unchecked
    return flags


def _compile(function: FunctionType, arguments: tuple[Any, ...], flags: Any, library: Unit) -> Any:
    contexts = cpu_target.typing_context, cpu_target.target_context
    pipeline = CheckedCompiler if flags.boundscheck else compiler.Compiler
    return compiler.compile_extra(*contexts, function, arguments, None, flags, {}, library, pipeline)


def _check_assignments(typed: Any) -> None:
    """numba would round a fraction that is put in a whole-number field, and let a rule be changed."""
    for block in typed.blocks.values():
        for step in block.find_insts(ir.SetAttr):
            owner = typed.typemap[step.target.name]
            if isinstance(owner, StructType) and not isinstance(typed.typemap[step.value.name], UpdatedRow):
                label, fixed = f"{owner.part.label}.{step.attr}", owner.part.slots[step.attr].fixed
                check_store(label, fixed, owner.field_type(step.attr), typed.typemap[step.value.name], step.loc)


def _check_operators(typed: Any) -> None:
    """A global list is compiled as a read-only array, on which numba would work item by item."""
    steps = (step for block in typed.blocks.values() for step in block.find_exprs())
    for step in steps:
        if step.op in ("binop", "inplace_binop") and step.fn is not operator.contains:
            sides = (typed.typemap[side.name] for side in step.list_vars())
            if not isinstance(typed.typemap[step.lhs.name], RowType) and any(
                isinstance(side, types.Array) and not side.mutable for side in sides
            ):
                problem = "play cannot join, repeat or compare a global list or array"
                raise errors.TypingError(f"«{problem}; do it at the top of the file, or use tuples»", loc=step.loc)


def _dropped_fractions(typed: Any) -> Iterator[tuple[int, str]]:
    """The lines that put fractions in an array or a slice of whole numbers, unless they round them first."""
    rounded: set[str] = set()
    for step in (step for block in typed.blocks.values() for step in block.body):
        if isinstance(step, ir.Assign) and isinstance(made := step.value, ir.Expr) and made.op in ("call", "binop"):
            by = made.fn if made.op == "binop" else getattr(typed.typemap[made.func.name], "typing_key", None)
            rounded |= {step.target.name} if by in _ROUNDING else set()
        elif isinstance(step, ir.SetItem | ir.StaticSetItem) and step.value.name not in rounded:
            row, value = typed.typemap[step.target.name], typed.typemap[step.value.name]
            is_whole = isinstance(getattr(row, "item", getattr(row, "dtype", None)), types.Integer)
            if is_whole and isinstance(getattr(value, "dtype", value), types.Float):
                yield step.loc.line, f"g.{row.field}" if isinstance(row, RowType) else "the array"


class _Linker:
    def __init__(self, program: Program) -> None:
        self.program, self.is_game = program, bool(program.table.slots)
        self.callers = [_Caller()]
        self._helpers: dict[Function, _Helper] = {}
        self._sizes: dict[Function, int] = {}
        self._callees = {function: calls(function) for function in program.functions}
        self._callers = Counter(callee for callees in self._callees.values() for callee in callees)
        self.table = StructType(program.table, lambda method, owner: _HelperType(self.link(method), owner))
        self.as_table = primitives.table_view(self.table)
        self.describer = Describer(self.table, {_HelperType: ("helper", "owner")})
        self.store = UnitStore(self.describer)
        self.link((Batch, Scratch, Totals, *program.functions))

    def link(self, value: Any) -> Any:
        if isinstance(value, Function):
            return self._helpers.get(value) or self._helper(value)
        if isinstance(value, Primitive):
            home = primitives if hasattr(primitives, value.name) else machine
            return self.as_table if value.name == "as_table" else getattr(home, value.name)
        if isinstance(value, Library):
            return importlib.import_module(value.name)
        if isinstance(value, Namespace):
            module = ModuleType("namespace")
            vars(module).update({name: self.link(inner) for name, inner in value.scope.items()})
            return module
        if isinstance(value, Lookup):
            return replace(value, values=self.link(value.values))
        self.describer.name_class_of(value)
        if isinstance(value, tuple):
            return getattr(type(value), "_make", tuple)(map(self.link, value))
        return value

    def methods_named_in(self, code: CodeType) -> list[tuple[str, str, Any]]:
        """Of the table and its parts: those that this code may call."""
        named = set(names_in(code))
        return [
            (path, name, method)
            for path, struct in parts_of(self.table)
            for name, method in struct.part.methods.items()
            if named & {name, "getattr", "hasattr"}
        ]

    def dropped_fractions(self) -> list[tuple[str, int, str]]:
        """For each place: its function's name, its site, and what it writes to."""
        return [
            (taken.name, *place)
            for taken, helper in self._helpers.items()
            for unit in helper.compiled.values()
            if isinstance(unit, Unit)
            for place in unit.dropped_fractions
        ]

    def faults_of_all_hooks(self) -> list[Fault]:
        """With those already met."""
        for function in (each for each in self.program.functions if each.markers.unchecked):
            for name in (name for name in function.scope if name in _HOOKS):
                self.link(function.scope[name]).compile_if_possible((self.table, *[types.int64] * _HOOKS[name]))
        return list(self.callers[0].faults)

    def _size(self, function: Function) -> int:
        if function not in self._sizes:
            self._sizes[function] = len(function.code.co_code)
            self._sizes[function] += sum(self._size(each) for each in self._callees[function] if self.inlined(each))
        return self._sizes[function]

    def inlined(self, function: Function) -> bool:
        size = self._size(function)
        return size <= _ALWAYS_INLINED or size * (self._callers[function] - 1) <= _INLINED_COPIES

    def _helper(self, taken: Function) -> _Helper:
        scope: dict[str, Any] = {"__name__": __package__}
        cells = tuple(CellType() for _ in taken.code.co_freevars)
        function = FunctionType(taken.code, scope, None, None, cells)
        vars(function).update(name_in_program=taken.name, has_vast_constants=self.program.has_vast_constants)
        helper = self._helpers[taken] = _Helper(self, function, taken)
        self.describer.name(helper, _as_callers_see(taken))
        function.__defaults__ = self.link(taken.defaults) or None
        scope.update({name: self.link(value) for name, value in taken.scope.items()})
        for name, cell in zip(taken.code.co_freevars, cells, strict=True):
            cell.cell_contents = scope[name]
        return helper


@global_compiler_lock
def can_compile(value: Any) -> bool:
    """Whether numba knows this constant, or this function of a library's."""
    cpu_target.target_context.refresh()
    try:
        cpu_target.typing_context.resolve_value_type(value)
    except (ValueError, errors.NumbaError):
        return False
    return True


@global_compiler_lock
def compile_program(program: Program, watched: Sequence[Function] = ()) -> Compiled:
    """Raises `CompileFailure`. The word `RUNNING` says which of `watched` is running, counting from 1."""
    cpu_target.target_context.refresh()
    linker = _Linker(program)
    given = tuple(map(_record_type, (Batch, Scratch, Totals))) if linker.is_game else (types.int64, types.int64)
    try:
        entry = linker.link(program.entry).compile(given)
        served = [linker.link(program.serve).compile((linker.table, types.int64))] if program.serve else []
    except CompileFailure:
        raise CompileFailure(linker.faults_of_all_hooks()) from None
    linker.store.close()
    called = [*(entry.callees if linker.is_game else [entry]), *served]
    found = units.reached(called, past_apart=False)
    numbers = {linker.link(function): number for number, function in enumerate(watched, 1)}
    module = units.joined(found, {unit: numbers[unit.origin[0]] for unit in found if unit.origin[0] in numbers})
    has_pool = units.optimise(module, [RUNNING, ENVIRONMENT, _FROM_PYTHON, *(unit.symbol for unit in called)])
    may_leak = pool.may_leak(module)
    ways_in = {_FROM_PYTHON: "ptr (ptr, ptr, ptr)"}
    for unit in served if linker.is_game else [entry]:
        ways_in[unit.symbol] = str(module.get_function(unit.symbol).global_value_type)
    first, *others = pool.open_pool_round(module, ways_in) if has_pool else ways_in
    apart = [unit.object_code for unit in (entry, *found) if unit.object_code]
    has_addresses = any(unit.has_dynamic_globals for unit in units.reached(called))
    objects = [units.emit(module), *apart]
    return Compiled(objects, first, "".join(others), linker.dropped_fractions(), may_leak, has_addresses)
