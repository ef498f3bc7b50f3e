"""Teaches numba what Python does with tuples, rows and global lists, and numba does not."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, impl_ret_borrowed, iternext_impl, lower_builtin
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer, infer_global, signature
from numba.cpython.listobj import build_list
from numba.extending import intrinsic, models, overload, overload_method, register_model

from sim._engine.compile.native.rows import WORD, RowType

_WHOLE = (types.Integer, types.Boolean, types.IntEnumMember)


def _common(kinds: Sequence[Any]) -> Any:
    """The type that holds each of these, if they are all numbers or all tuples of one length."""
    kinds = [types.unliteral(kind) for kind in kinds]
    if len(set(kinds)) == 1:
        return kinds[0]
    if not kinds or not all(isinstance(kind, (*_WHOLE, types.Float, types.BaseTuple)) for kind in kinds):
        return None
    if any(isinstance(kind, types.BaseNamedTuple) for kind in kinds):
        return None
    return cpu_target.typing_context.unify_types(*(types.int64 if isinstance(k, _WHOLE) else k for k in kinds))


def _evened(items: Any) -> Any:
    """A tuple of mixed types as one of a single type, as `(0.2, 0)` is `(0.2, 0.0)`."""
    common = _common(items) if isinstance(items, types.Tuple) else None
    return common and types.UniTuple(common, len(items))


@infer_global(operator.getitem)
class _PickMixed(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        even = _evened(args[0]) if isinstance(args[1], _WHOLE) else None
        return signature(even.dtype, even, types.intp) if even else None


@infer_global(operator.getitem)
class _PickByFlag(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        items, is_whole = args[0], isinstance(args[1], types.Boolean | types.IntEnumMember)
        is_known = isinstance(items, types.List | types.UniTuple | types.Array) and _is_listlike(items)
        return signature(items.dtype, items, types.intp) if is_known and is_whole else None


@infer_global(operator.setitem)
class _SetByFlag(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        items, index, value = args
        if isinstance(items, types.List) and isinstance(index, types.Boolean | types.IntEnumMember):
            return self.context.resolve_function_type(operator.setitem, (items, types.intp, value), {})
        return None


@infer_global(operator.mul)
class _RepeatByFlag(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        if not all(any(isinstance(each, kind) for each in args) for kind in (types.List, types.Boolean)):
            return None
        whole = tuple(each if isinstance(each, types.List) else types.intp for each in args)
        return self.context.resolve_function_type(operator.mul, whole, {})


@infer
class _LoopMixed(AbstractTemplate):
    key = "getiter"

    def generic(self, args: Any, kws: Any) -> Any:
        even = _evened(args[0])
        return signature(even.iterator_type, even) if even else None


@intrinsic
def _pick_as_list(typing: Any, rows: Any, index: Any) -> Any:
    kind = types.List(_common([item for row in rows for item in row]))

    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        made = cgutils.alloca_once(builder, context.get_value_type(kind))
        outside, after = builder.append_basic_block("outside"), builder.append_basic_block("picked")
        switch = builder.switch(args[1], outside)
        for at, row in enumerate(rows):
            builder.position_at_end(builder.append_basic_block("row"))
            for index in (at, at - len(rows)):
                switch.add_case(WORD(index), builder.block)
            values = cgutils.unpack_tuple(builder, builder.extract_value(args[0], at), len(row))
            items = [context.cast(builder, *each, kind.dtype) for each in zip(values, row, strict=True)]
            builder.store(build_list(context, builder, kind, items), made)
            builder.branch(after)
        builder.position_at_end(outside)
        context.call_conv.return_user_exc(builder, IndexError, ("tuple index out of range",))
        builder.position_at_end(after)
        return builder.load(made)

    return kind(rows, types.int64), generate


@overload(operator.getitem, strict=False)
def _pick_ragged(rows: Any, index: Any) -> Any:
    """Tuples of several lengths, such as each field's neighbours, have no one type. So the one picked is a list."""
    is_nested = isinstance(rows, types.Tuple) and all(isinstance(row, types.BaseTuple) for row in rows)
    if is_nested and isinstance(index, _WHOLE) and len({len(row) for row in rows}) > 1:
        return (lambda rows, index: _pick_as_list(rows, index)) if _common([x for row in rows for x in row]) else None
    return None


def _register_extreme(extreme: Any, beats: Any) -> None:
    @overload(extreme, strict=False)
    def of_tuples(*values: Any) -> Any:
        def choose(*values: Any) -> Any:
            best = values[0]
            for value in values[1:]:
                if beats(value, best):
                    best = value
            return best

        return choose if len(values) > 1 and all(isinstance(v, types.BaseTuple | types.List) for v in values) else None


_register_extreme(max, operator.gt)
_register_extreme(min, operator.lt)


@overload(operator.not_, strict=False)
def _is_empty(items: Any) -> Any:
    return (lambda items: len(items) == 0) if isinstance(items, types.List | types.Set | types.DictType) else None


def _is_listlike(items: Any) -> bool:
    """A global list is compiled as a read-only array."""
    return not isinstance(items, types.Array) or (items.ndim == 1 and not items.mutable)


def _count(items: Any, value: Any) -> Any:
    def count(items: Any, value: Any) -> int:
        found = 0
        for item in items:
            found += item == value
        return found

    return count if _is_listlike(items) else None


def _index(items: Any, value: Any) -> Any:
    def index(items: Any, value: Any) -> int:
        for at in range(len(items)):
            if items[at] == value:
                return at
        raise ValueError("the value is not there")

    return index if _is_listlike(items) else None


for _kind in (types.BaseTuple, RowType, types.Array):
    overload_method(_kind, "count", strict=False)(_count)
for _kind in (RowType, types.Array):
    overload_method(_kind, "index", strict=False)(_index)


@overload(reversed, strict=False)
def _reversed_range(items: Any) -> Any:
    if isinstance(items, types.RangeType):
        return lambda items: range(items.start + (len(items) - 1) * items.step, items.start - items.step, -items.step)
    return None


class _Backwards(types.SimpleIteratorType):
    def __init__(self, items: Any) -> None:
        self.items = items
        super().__init__(f"reversed({items})", items.iterator_type.yield_type)


@register_model(_Backwards)
class _BackwardsModel(models.StructModel):
    def __init__(self, manager: Any, kind: _Backwards) -> None:
        super().__init__(manager, kind, [("items", kind.items), ("left", types.EphemeralPointer(types.int64))])


@infer_global(reversed)
class _Reversed(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        items = _evened(args[0]) or args[0]
        is_known = isinstance(items, RowType | types.List | types.Array | types.UniTuple)
        return signature(_Backwards(items), items) if is_known and len(args) == 1 else None


def _length(context: Any, builder: Any, kind: Any, items: Any) -> Any:
    return context.get_function(len, signature(types.intp, kind))(builder, [items])


def _lower_reversed(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    left = cgutils.alloca_once_value(builder, _length(context, builder, sig.args[0], args[0]))
    return impl_ret_borrowed(context, builder, sig.return_type, cgutils.make_anonymous_struct(builder, [args[0], left]))


for _kind in (RowType, types.List, types.Array, types.UniTuple):
    lower_builtin(reversed, _kind)(_lower_reversed)


@lower_builtin("iternext", _Backwards)
@iternext_impl(RefType.NEW)
def _lower_previous(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    kind, part = sig.args[0], functools.partial(builder.extract_value, args[0])
    index = builder.sub(builder.load(part(1)), WORD(1))
    more = builder.icmp_unsigned("<", index, _length(context, builder, kind.items, part(0)))  # a list may have shrunk
    result.set_valid(more)
    with builder.if_then(more):
        get = context.get_function(operator.getitem, signature(kind.yield_type, kind.items, types.intp))
        result.yield_(get(builder, [part(0), index]))
        builder.store(index, part(1))
