"""Teaches numba `grid[seat] += row` and `g.cash *= 2`: item by item and in place, as in numpy."""

from __future__ import annotations

import math
import operator
from typing import Any

from numba import types
from numba.core import cgutils, errors
from numba.extending import intrinsic, overload

from sim._engine.compile.native.rows import RowType, UpdatedRow, check_store

_WITH_OVERFLOW = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}


@intrinsic
def _updated(typing: Any, row: Any) -> Any:
    return UpdatedRow(row)(row), lambda context, builder, sig, args: args[0]


def _checked(operation: Any, item: Any) -> Any:
    """`operation` on two items. Plain Python finds the line of a fault."""

    @intrinsic
    def checked(typing: Any, a: Any, b: Any) -> Any:
        def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
            if item == types.int64 and operation in _WITH_OVERFLOW:
                pair = getattr(builder, f"{_WITH_OVERFLOW[operation]}_with_overflow")(*args)
                result, is_faulty = cgutils.unpack_tuple(builder, pair, 2)
            else:
                result, is_faulty = context.get_function(operation, sig)(builder, args), cgutils.false_bit
            if item == types.float64:
                fabs = builder.module.declare_intrinsic("llvm.fabs", [result.type])
                was_a, was_b, is_now = (
                    builder.fcmp_ordered("<", builder.call(fabs, [each]), result.type(math.inf))
                    for each in (*args, result)
                )
                arose = builder.and_(builder.and_(was_a, was_b), builder.not_(is_now))
                is_faulty = builder.or_(arose, builder.fcmp_unordered("uno", result, result))
            with cgutils.if_unlikely(builder, is_faulty):
                context.call_conv.return_user_exc(builder, OverflowError, ("an item of a row is too large",))
            return result

        return item(item, item), generate

    return checked


def _register(in_place: Any, operation: Any) -> None:
    @overload(in_place, strict=False)
    def update(row: Any, other: Any) -> Any:
        if not isinstance(row, RowType):
            return None
        is_number = isinstance(other, types.Number | types.Boolean)
        given = other if is_number else other.after(1) if isinstance(other, RowType) else getattr(other, "dtype", None)
        is_flat = len(row.strides) == 1 and getattr(other, "ndim", 1) == 1
        if not is_flat or row.item == types.boolean or not isinstance(given, types.Number | types.Boolean):
            raise errors.TypingError(f"«change one row of numbers of {row.field} at a time, by a number or a row»")
        check_store(row.field, row.fixed, row.item, types.float64 if operation is operator.truediv else given)
        apply = _checked(operation, row.item)

        def by_number(row: Any, other: Any) -> Any:
            for at in range(len(row)):
                row[at] = apply(row[at], other)
            return _updated(row)

        def by_items(row: Any, other: Any) -> Any:
            if len(other) != len(row):
                raise ValueError("the two rows differ in length")
            for at in range(len(row)):
                row[at] = apply(row[at], other[at])
            return _updated(row)

        def by_array(row: Any, other: Any) -> Any:
            items = other.copy()  # it may be a slice of this very row
            if len(items) != len(row):
                raise ValueError("the two rows differ in length")
            for at in range(len(row)):
                row[at] = apply(row[at], items[at])
            return _updated(row)

        return by_number if is_number else by_array if isinstance(other, types.Array) and other.mutable else by_items


for _name in ("add", "sub", "mul", "floordiv", "truediv", "mod"):
    _register(getattr(operator, f"i{_name}"), getattr(operator, _name))
