"""Teaches numba `for n in members(bits)`, as a loop that takes off the lowest bit until none is left."""

from __future__ import annotations

from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl, lower_builtin
from numba.extending import models, register_model

from sim._engine.compile.native.rows import WORD


class _Iterator(types.SimpleIteratorType):
    pass


class _Members(types.SimpleIterableType):
    pass


MEMBERS = _Members("members of a set", _Iterator("iter(members of a set)", types.int64))


@register_model(_Members)
class _MembersModel(models.PrimitiveModel):
    def __init__(self, manager: Any, members: _Members) -> None:
        super().__init__(manager, members, WORD)


@register_model(_Iterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, iterator: _Iterator) -> None:
        super().__init__(manager, iterator, [("left", types.EphemeralPointer(types.int64))])


@lower_builtin("getiter", _Members)
def _lower_iter(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [cgutils.alloca_once_value(builder, args[0])])


@lower_builtin("iternext", _Iterator)
@iternext_impl(RefType.UNTRACKED)
def _lower_next(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    address = builder.extract_value(args[0], 0)
    left = builder.load(address)
    more = builder.icmp_unsigned("!=", left, WORD(0))
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(builder.cttz(left, cgutils.true_bit))
        builder.store(builder.and_(left, builder.sub(left, WORD(1))), address)
