"""Teaches numba the table's rows and grids.

Unlike an array, a row has no reference count, its strides are constants, and one unsigned comparison checks an index.
"""

from __future__ import annotations

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, errors
from numba.core.imputils import RefType, iternext_impl, lower_builtin, lower_cast
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import intrinsic, models, overload, register_model
from numba.np.arrayobj import populate_array

from sim._engine.thinking.records import JOURNAL

WORD = ir.IntType(64)


class Reference(types.Type):
    """A type whose value is the address of its words, so that reading it loads nothing."""


def tag(builder: Any, access: Any, name: str) -> Any:
    """Tell LLVM that fields of different names never overlap, so that it can keep them in registers."""
    metadata = builder.module.add_metadata
    kind = metadata([name, metadata(["table"]), WORD(0)])
    access.set_metadata("tbaa", metadata([kind, kind, WORD(0)]))
    return access


def load(builder: Any, address: Any, item: Any, name: str, span: tuple[int, int] | None = None) -> Any:
    if isinstance(item, Reference):
        return address
    word = tag(builder, builder.load(address), name)
    if span:  # with which LLVM drops checks that cannot fail
        word.set_metadata("range", builder.module.add_metadata([WORD(span[0]), WORD(span[1] + 1)]))
    if isinstance(item, types.CPointer):
        return builder.inttoptr(word, (WORD if item.dtype == types.int64 else ir.FloatType()).as_pointer())
    if item == types.boolean:
        return builder.icmp_unsigned("!=", word, WORD(0))
    return builder.bitcast(word, ir.DoubleType()) if item == types.float64 else word


def store(builder: Any, address: Any, value: Any, item: Any, name: str, journal_at: int) -> None:
    word = builder.zext(value, WORD) if item == types.boolean else builder.bitcast(value, WORD)
    tag(builder, builder.store(word, address), name)
    if journal_at:
        journal, count = _count_writes(builder, address, journal_at, 1)
        place = builder.and_(builder.lshr(builder.ptrtoint(address, WORD), WORD(3)), WORD(journal_at - 1))
        entry = builder.gep(journal, [builder.add(builder.and_(count, WORD(JOURNAL - 1)), WORD(1))])
        tag(builder, builder.store(place, entry), "#journal")


def _count_writes(builder: Any, address: Any, journal_at: int, writes: int) -> tuple[Any, Any]:
    """The journal of the table that `address` is in, and its count before. Such a table is aligned to its size."""
    table = builder.and_(builder.ptrtoint(address, WORD), WORD(-8 * journal_at))
    journal = builder.inttoptr(builder.add(table, WORD(8 * journal_at)), WORD.as_pointer())
    count = tag(builder, builder.load(journal), "#writes")
    tag(builder, builder.store(builder.add(count, WORD(writes)), journal), "#writes")
    return journal, count


def check_store(label: str, fixed: bool, item: Any, value: Any, loc: Any = None) -> None:
    """Our own words go between « and », where `diagnosis.py` finds them among numba's."""
    if fixed or not isinstance(item, types.Number | types.Boolean):
        raise errors.TypingError(f"«{label} cannot be assigned in play; keep what changes in state=»", loc=loc)
    if item == types.int64 and isinstance(value, types.Float):
        raise errors.TypingError(f"«{label} holds whole numbers; divide with //, or start it as 0.0»", loc=loc)


class RowType(types.IterableType):
    mutable = True  # so `+=` is not `+`

    def __init__(self, item: Any, strides: tuple[int, ...], field: str, fixed: bool, journal_at: int = 0) -> None:
        self.item, self.strides, self.field, self.fixed, self.journal_at = item, strides, field, fixed, journal_at
        super().__init__(f"row {field} of {item}#{'#'.join(map(str, strides))}#{fixed:d}#{journal_at}")

    def after(self, indexes: int) -> Any:
        """The type that is left after this many indexes."""
        left = self.strides[indexes:]
        return RowType(self.item, left, self.field, self.fixed, self.journal_at) if left else self.item

    @property
    def iterator_type(self) -> Any:
        return _RowIterator(self)


class UpdatedRow(RowType):
    """A row after `+=`, which Python then puts back where it was."""

    def __init__(self, row: RowType) -> None:
        super().__init__(row.item, row.strides, row.field, row.fixed, row.journal_at)
        self.name = f"{row.after(0).name}#updated"

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return Conversion.safe if other == self.after(0) else None

    def unify(self, context: Any, other: Any) -> Any:
        return other if other == self.after(0) else None


lower_cast(UpdatedRow, RowType)(lambda context, builder, updated, row, value: value)


class _RowIterator(types.SimpleIteratorType):
    def __init__(self, row: RowType) -> None:
        self.row = row
        super().__init__(f"iter({row})", row.after(1))


@register_model(RowType)
@register_model(UpdatedRow)
class _RowModel(models.StructModel):
    def __init__(self, manager: Any, row: RowType) -> None:
        lengths = types.UniTuple(types.int64, len(row.strides))
        super().__init__(manager, row, [("data", types.CPointer(types.int64)), ("lengths", lengths)])


@register_model(_RowIterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, iterator: _RowIterator) -> None:
        super().__init__(manager, iterator, [("row", iterator.row), ("index", types.EphemeralPointer(types.int64))])


def make_row(builder: Any, address: Any, lengths: list[Any]) -> Any:
    return cgutils.make_anonymous_struct(builder, [address, cgutils.pack_array(builder, lengths)])


def _lengths(builder: Any, row: Any) -> list[Any]:
    return cgutils.unpack_tuple(builder, builder.extract_value(row, 1))


def _index_type(row: Any, index: Any) -> Any:
    """What a whole-number index, or a tuple of them, is cast to. None for any other."""
    parts = tuple(index) if isinstance(index, types.BaseTuple) else (index,)
    if not isinstance(row, RowType) or not all(isinstance(part, _WHOLE) for part in parts):
        return None
    if len(parts) > len(row.strides):
        raise errors.TypingError(f"«{row.field} takes {len(row.strides)} index(es), not {len(parts)}»")
    return types.UniTuple(types.int64, len(parts)) if isinstance(index, types.BaseTuple) else types.int64


_WHOLE = (types.Integer, types.Boolean, types.IntEnumMember)


def _address(context: Any, builder: Any, row_type: RowType, row: Any, index: Any) -> tuple[Any, int]:
    """Where an index leads, once checked, and how many dimensions it used."""
    indexes = [index] if index.type == WORD else cgutils.unpack_tuple(builder, index)
    address = builder.extract_value(row, 0)
    for each, length, stride in zip(indexes, _lengths(builder, row), row_type.strides, strict=False):
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", each, length)):
            context.call_conv.return_user_exc(builder, IndexError, (f"an index of {row_type.field} is out of bounds",))
        address = builder.gep(address, [builder.mul(each, WORD(stride), flags=["nuw", "nsw"])], inbounds=True)
    return address, len(indexes)


def _get(context: Any, builder: Any, row_type: RowType, row: Any, index: Any) -> Any:
    address, used = _address(context, builder, row_type, row, index)
    if used < len(row_type.strides):
        return make_row(builder, address, _lengths(builder, row)[used:])
    return load(builder, address, row_type.item, row_type.field)


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        index = _index_type(*args)
        return None if index is None else signature(args[0].after(getattr(index, "count", 1)), args[0], index)


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        row, index, value = args[0], _index_type(*args[:2]), args[2]
        if index is None:
            return None
        if isinstance(value, UpdatedRow) and value.after(0) == row.after(getattr(index, "count", 1)):
            return signature(types.none, row, index, value)
        if getattr(index, "count", 1) < len(row.strides):
            raise errors.TypingError(f"«this is a whole row of {row.field}; set its items, or a slice such as [:]»")
        check_store(row.field, row.fixed, row.item, value)
        return signature(types.none, row, index, row.item) if self.context.can_convert(value, row.item) else None


@infer_global(len)
class _Len(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        return signature(types.int64, *args) if len(args) == 1 and isinstance(args[0], RowType) else None


@lower_builtin(operator.getitem, RowType, types.Integer)
@lower_builtin(operator.getitem, RowType, types.UniTuple)
def _lower_get(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return _get(context, builder, sig.args[0], *args)


@lower_builtin(operator.setitem, RowType, types.Integer, types.Any)
@lower_builtin(operator.setitem, RowType, types.UniTuple, types.Any)
def _lower_set(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    row = sig.args[0]
    address, _ = _address(context, builder, row, args[0], args[1])
    if not isinstance(sig.args[2], UpdatedRow):
        store(builder, address, args[2], row.item, row.field, row.journal_at)
    else:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned("!=", address, builder.extract_value(args[2], 0))):
            context.call_conv.return_user_exc(builder, TypeError, (f"a whole row of {row.field} cannot be assigned",))
    return context.get_dummy_value()


@lower_builtin(len, RowType)
def _lower_len(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return _lengths(builder, args[0])[0]


@lower_builtin("getiter", RowType)
def _lower_iter(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [args[0], cgutils.alloca_once_value(builder, WORD(0))])


@lower_builtin("iternext", _RowIterator)
@iternext_impl(RefType.UNTRACKED)
def _lower_next(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    row, counter = builder.extract_value(args[0], 0), builder.extract_value(args[0], 1)
    index = builder.load(counter)
    more = builder.icmp_unsigned("<", index, _lengths(builder, row)[0])
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(_get(context, builder, sig.args[0].row, row, index))
        builder.store(builder.add(index, WORD(1)), counter)


@intrinsic
def _as_array(typing: Any, row: Any) -> Any:
    item = types.float64 if row.item == types.float64 else types.int64
    array_type = types.Array(item, len(row.strides), "C" if len(row.strides) == 1 else "A", readonly=row.fixed)

    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        array = context.make_array(array_type)(context, builder)
        data = builder.bitcast(builder.extract_value(args[0], 0), array.data.type)
        if row.journal_at and not row.fixed:  # what is written through an array is not listed
            _count_writes(builder, builder.extract_value(args[0], 0), row.journal_at, JOURNAL + 1)
        strides = [WORD(8 * stride) for stride in row.strides]
        populate_array(array, data, _lengths(builder, args[0]), strides, WORD(8), meminfo=None)
        return array._getvalue()

    return array_type(row), generate


def _is_sliced(row: Any, index: Any) -> bool:
    parts = tuple(index) if isinstance(index, types.BaseTuple) else (index,)
    return isinstance(row, RowType) and any(isinstance(part, types.SliceType) for part in parts)


@overload(operator.getitem, jit_options={"boundscheck": True}, strict=False)
def _get_slice(row: Any, index: Any) -> Any:
    return (lambda row, index: _as_array(row)[index]) if _is_sliced(row, index) else None


@overload(operator.setitem, jit_options={"boundscheck": True}, strict=False)
def _set_slice(row: Any, index: Any, value: Any) -> Any:
    def set_slice(row: Any, index: Any, value: Any) -> None:
        _as_array(row)[index] = value

    def fill(row: Any, index: Any, value: Any) -> None:
        for at in range(*index.indices(len(row))):
            row[at] = value

    if not _is_sliced(row, index):
        return None
    is_flat = isinstance(index, types.SliceType) and len(row.strides) == 1 and not row.fixed
    # One by one, the writes are listed, where an array would mark the whole table.
    return fill if is_flat and row.journal_at and isinstance(value, types.Integer | types.Boolean) else set_slice


@overload(operator.contains, strict=False)
def _contains(row: Any, value: Any) -> Any:
    def contains(row: Any, value: Any) -> bool:
        for item in row:  # noqa: SIM110
            if item == value:
                return True
        return False

    if not isinstance(row, RowType):
        return None
    return contains if len(row.strides) == 1 else lambda row, value: value in _as_array(row)
