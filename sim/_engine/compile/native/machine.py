"""The machine code of `thinking/machine.py`, and of the views that lead a game's code to it."""

from __future__ import annotations

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import intrinsic, models, overload, register_model

from sim._engine.compile.layout import record_struct
from sim._engine.compile.native.parts import StructType
from sim._engine.compile.native.primitives import whole
from sim._engine.compile.native.rows import WORD, RowType
from sim._engine.thinking import records

_VECTOR = ir.VectorType(ir.FloatType(), records.WIDTH)
_INDEX = ir.IntType(32)


RECORDS: list[StructType] = []


def _record_type(record: type) -> StructType:
    RECORDS.append(StructType(record_struct(record), lambda method, owner: None))
    return RECORDS[-1]


def _viewer(record: StructType) -> Any:
    @intrinsic
    def view(typing: Any, address: Any) -> Any:
        return record(types.int64), lambda context, builder, sig, args: builder.inttoptr(args[0], WORD.as_pointer())

    return view


def _item_viewer(record: StructType) -> Any:
    @intrinsic
    def view(typing: Any, address: Any, index: Any) -> Any:
        def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
            first = builder.inttoptr(args[0], WORD.as_pointer())
            return builder.gep(first, [builder.mul(args[1], WORD(record.part.words))])

        return record(types.int64, types.int64), generate

    return view


_MIND = _record_type(records.Mind)
mind_at = _viewer(_MIND)
model_at = _viewer(_record_type(records.Model))
code_at = _item_viewer(_record_type(records.Code))
head_at = _item_viewer(_record_type(records.Head))
point_at = _item_viewer(_record_type(records.Point))
census_at = _item_viewer(_record_type(records.Census))
decision_census_at = _item_viewer(_record_type(records.DecisionCensus))


def _field(builder: Any, struct: StructType, address: Any, name: str) -> Any:
    return builder.load(builder.gep(address, [WORD(struct.part.slots[name].at)]))


def _call(context: Any, builder: Any, function: Any, first: Any, second: Any) -> Any:
    kinds = (types.int64, types.int64)
    pointer = builder.inttoptr(function, context.call_conv.get_function_type(types.none, kinds).as_pointer())
    return context.call_conv.call_function(builder, pointer, types.none, kinds, (first, second))[0]


@intrinsic
def call(typing: Any, function: Any, first: Any, second: Any, mind: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        status = _call(context, builder, args[0], builder.ptrtoint(args[1], WORD), args[2])
        is_running = builder.icmp_signed("!=", _field(builder, _MIND, args[3], "mode"), WORD(records.STOPPED))
        with cgutils.if_unlikely(builder, builder.and_(status.is_error, is_running)):
            context.call_conv.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return types.none(types.int64, first, types.int64, mind), generate


@intrinsic
def mind_of(typing: Any, table: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        address = _field(builder, table, args[0], "_mind")
        return builder.inttoptr(address, WORD.as_pointer())

    return _MIND(table), generate


def _tell(context: Any, builder: Any, mind: Any, event: Any) -> Any:
    status = _call(context, builder, _field(builder, _MIND, mind, "think"), builder.ptrtoint(mind, WORD), event)
    with cgutils.if_unlikely(builder, status.is_error):
        context.call_conv.return_status_propagate(builder, status)
    return context.get_dummy_value()


@intrinsic
def tell(typing: Any, table: Any, event: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        mind = builder.inttoptr(_field(builder, table, args[0], "_mind"), WORD.as_pointer())
        return _tell(context, builder, mind, args[1])

    return types.none(table, types.int64), generate


@intrinsic
def tell_mind(typing: Any, mind: Any, event: Any) -> Any:
    return types.none(mind, types.int64), lambda context, builder, sig, args: _tell(context, builder, *args)


@intrinsic
def mind_behind(typing: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        table = builder.and_(builder.ptrtoint(args[0], WORD), WORD(-8 * source.part.journal_at))
        word = builder.inttoptr(builder.add(table, WORD(8 * source.part.mind_at)), WORD.as_pointer())
        return builder.inttoptr(builder.load(word), WORD.as_pointer())

    return (_MIND(source), generate) if isinstance(source, StructType) else None


@intrinsic
def stream_of(typing: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        if not source.part.journal_at or "_policy" in source.part.slots:
            return WORD(-1)
        place = builder.and_(builder.lshr(builder.ptrtoint(args[0], WORD), WORD(3)), WORD(source.part.journal_at - 1))
        return builder.add(place, WORD(source.part.slots["_luck"].at))

    return (types.int64(source), generate) if isinstance(source, StructType) else None


def numbers_in(detail: Any) -> Any:
    raise NotImplementedError


@overload(numbers_in, strict=False)
def _numbers_in(detail: Any) -> Any:
    item = detail.after(1) if isinstance(detail, RowType) else getattr(detail, "dtype", detail)
    is_listed = isinstance(detail, RowType | types.List | types.UniTuple) or getattr(detail, "ndim", 0) == 1
    if isinstance(detail, types.Float):
        return lambda detail: (int(max(-1e15, min(1e15, detail)) * 128),)
    if isinstance(detail, types.Integer | types.Boolean | types.IntEnumMember):
        return lambda detail: (whole(detail),)
    if is_listed and isinstance(item, types.Float):
        return lambda detail: [int(max(-1e15, min(1e15, each)) * 128) for each in detail]
    if is_listed and isinstance(item, types.Integer | types.Boolean):
        return lambda detail: detail
    return lambda detail: range(0)


@intrinsic
def copy_words(typing: Any, target: Any, target_at: Any, source: Any, source_at: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        cgutils.raw_memcpy(
            builder, builder.gep(args[0], [args[1]]), builder.gep(args[2], [args[3]]), args[4], 8, align=8
        )
        return context.get_dummy_value()

    return types.none(target, types.int64, source, types.int64, types.int64), generate


@intrinsic
def differing(typing: Any, one: Any, one_at: Any, other: Any, other_at: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        eight = ir.VectorType(WORD, 8).as_pointer()
        sides = (builder.load(builder.bitcast(builder.gep(args[at], [args[at + 1]]), eight), align=8) for at in (0, 2))
        return builder.zext(builder.bitcast(builder.icmp_unsigned("!=", *sides), ir.IntType(8)), WORD)

    return types.int64(one, types.int64, other, types.int64), generate


@intrinsic
def as_float(typing: Any, word: Any) -> Any:
    return types.float64(types.int64), lambda context, builder, sig, args: builder.bitcast(args[0], ir.DoubleType())


@intrinsic
def bit_length(typing: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return builder.sub(WORD(64), builder.ctlz(args[0], cgutils.false_bit))

    return types.int64(types.int64), generate


class _Lanes(types.Type):
    pass


LANES = _Lanes("lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, _VECTOR)


def _register(operation: Any, instruction: str) -> None:
    @infer_global(operation)
    class Operation(AbstractTemplate):
        def generic(self, args: Any, kws: Any) -> Any:
            return signature(LANES, *args) if tuple(args) == (LANES, LANES) else None

    lower_builtin(operation, LANES, LANES)(lambda context, builder, sig, args: getattr(builder, instruction)(*args))


_register(operator.add, "fadd")
_register(operator.sub, "fsub")
_register(operator.mul, "fmul")


def _row(builder: Any, rows: Any, row: Any) -> Any:
    return builder.bitcast(builder.gep(rows, [builder.mul(row, WORD(records.WIDTH))]), _VECTOR.as_pointer())


def _lanes_at(builder: Any, lanes: Any, places: range | list[int]) -> Any:
    return builder.shuffle_vector(lanes, lanes, ir.Constant(ir.VectorType(_INDEX, len(places)), list(places)))


@intrinsic
def load_row(typing: Any, rows: Any, row: Any) -> Any:
    return LANES(rows, types.int64), lambda context, builder, sig, args: builder.load(_row(builder, *args), align=4)


@intrinsic
def store_row(typing: Any, rows: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        builder.store(args[2], _row(builder, *args[:2]), align=4)
        return context.get_dummy_value()

    return types.none(rows, types.int64, LANES), generate


@intrinsic
def spread(typing: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return _lanes_at(builder, builder.insert_element(_VECTOR(None), args[0], _INDEX(0)), [0] * records.WIDTH)

    return LANES(types.float32), generate


@intrinsic
def total(typing: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        left = args[0]
        while (half := left.type.count // 2) >= 1:
            left = builder.fadd(_lanes_at(builder, left, range(half)), _lanes_at(builder, left, range(half, 2 * half)))
        return builder.fpext(builder.extract_element(left, _INDEX(0)), ir.DoubleType())

    return types.float64(LANES), generate


@intrinsic
def where_positive(typing: Any, test: Any, positive: Any, otherwise: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", args[0], _VECTOR(None)), args[1], args[2])

    return LANES(LANES, LANES, LANES), generate
