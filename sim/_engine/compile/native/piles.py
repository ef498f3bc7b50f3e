"""Teaches numba `len`, `in`, `for` and `[place]` on a pile, and what a policy may see of one."""

from __future__ import annotations

import functools
import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, errors
from numba.core.imputils import lower_builtin, lower_getattr
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global, signature
from numba.extending import overload

from sim._engine.compile.native.parts import PileType
from sim._engine.compile.native.rows import WORD, RowType, load, make_row
from sim._engine.errors import PEEK
from sim.kit._piles import KINDS_IN_A_SET, NO_PLACES

_VIEWS = {"_listed": "_cards", "_counted": "_counts"}


def pile_word(builder: Any, pile: PileType, address: Any, name: str) -> Any:
    slot = pile.part.slots[name]
    return load(builder, builder.gep(address, [WORD(slot.at)], inbounds=True), types.int64, name, slot.span)


def _view_type(name: str) -> RowType:
    return RowType(types.int64, (1,), _VIEWS[name], True)


def _view(context: Any, builder: Any, pile: PileType, address: Any, name: str) -> Any:
    if pile.whole and pile.part.readers[name] == "owner":
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, pile_word(builder, pile, address, "_shown"))):
            context.call_conv.return_user_exc(builder, ValueError, (f"a policy looks into {pile.part.label}, {PEEK}",))
    slot = pile.part.slots[_VIEWS[name]]
    length = pile_word(builder, pile, address, "_size") if name == "_listed" else WORD(slot.words)
    return make_row(builder, builder.gep(address, [WORD(slot.at)], inbounds=True), [length])


@infer_getattr
class _Views(AttributeTemplate):
    key = PileType

    def generic_resolve(self, pile: PileType, name: str) -> Any:
        if name in _VIEWS or name in pile.part.methods:
            pile.require_allowed(name)
        return _view_type(name) if name in _VIEWS else None


for _name in _VIEWS:
    lower_getattr(PileType, _name)(functools.partial(_view, name=_name))


def _register_size(function: Any, result: Any) -> None:
    @infer_global(function)
    class Size(AbstractTemplate):
        def generic(self, args: Any, kws: Any) -> Any:
            return signature(result, *args) if len(args) == 1 and isinstance(args[0], PileType) else None

    @lower_builtin(function, PileType)
    def lower(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        size = pile_word(builder, sig.args[0], args[0], "_size")
        if function is operator.not_:
            return cgutils.is_null(builder, size)
        return size if function is len else cgutils.is_not_null(builder, size)


_register_size(len, types.int64)
for _test in (bool, operator.truth, operator.not_):
    _register_size(_test, types.boolean)


@overload(operator.contains, strict=False, jit_options={"forceinline": True})
def _contains(pile: Any, card: Any) -> Any:
    if not isinstance(pile, PileType):
        return None
    pile.require_allowed("_counted")
    if not isinstance(card, types.Integer | types.IntEnumMember):
        raise errors.TypingError('«a card is a whole number; name it at the top of the file: MILL = CARDS["Mill"]»')
    return lambda pile, card: 0 <= card < len(pile._counted) and pile._counted[card] > 0


@overload(operator.getitem, strict=False, jit_options={"forceinline": True})
def _card_at(pile: Any, place: Any) -> Any:
    if not isinstance(pile, PileType):
        return None
    pile.require_allowed("_listed")
    if pile.part.readers["_listed"] == "nobody":
        raise errors.TypingError(f"«{pile.part.label} {NO_PLACES}»")
    if not isinstance(place, types.Integer):
        raise errors.TypingError(f"«a place in {pile.part.label} is one whole number»")
    return lambda pile, place: pile._listed[place]


@lower_builtin("getiter", PileType)
def _lower_iter(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    """The rules loop over a copy, so that they can move the cards meanwhile."""
    pile = sig.args[0]
    row = _view(context, builder, pile, args[0], "_listed")
    if not pile.whole:
        size = builder.extract_value(row, [1, 0])
        with builder.goto_entry_block():
            room = builder.alloca(ir.ArrayType(WORD, pile.part.slots["_cards"].words))
        copy = builder.bitcast(room, WORD.as_pointer())
        cgutils.raw_memcpy(builder, copy, builder.extract_value(row, 0), size, 8, align=8)
        row = make_row(builder, copy, [size])
    return cgutils.make_anonymous_struct(builder, [row, cgutils.alloca_once_value(builder, WORD(0))])


def _is_a_set(pile: PileType) -> bool:
    return pile.part.slots["_counts"].words <= KINDS_IN_A_SET and pile.part.readers["_listed"] != "nobody"


def pile_bits(pile: PileType) -> Any:
    """With `pile_items`, the pile's cards as the answers to a decision."""
    pile.require_allowed("among")
    return types.int64(pile), lambda context, builder, sig, args: pile_word(builder, pile, args[0], "_held")


def pile_items(pile: PileType) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        row = _view(context, builder, pile, args[0], "_listed")
        return make_row(builder, builder.extract_value(row, 0), [WORD(0)]) if _is_a_set(pile) else row

    return _view_type("_listed")(pile), generate
