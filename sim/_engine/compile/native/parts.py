"""Teaches numba the table and its parts, and rules that are a choice of words."""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import errors
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global, signature
from numba.extending import intrinsic, lower_getattr_generic, lower_setattr_generic, models, overload, register_model

from sim._engine.compile.layout import FieldLayout, Size, Struct
from sim._engine.compile.native.cards import cell_type
from sim._engine.compile.native.rows import WORD, Reference, RowType, load, make_row, store
from sim._errors import unknown

_SCALARS = {"int": types.int64, "float": types.float64, "bool": types.boolean}
_serials = itertools.count()


class ChoiceType(types.Type):
    """One of a few words, held as its index. Comparing it with a misspelt word does not compile."""

    def __init__(self, choices: tuple[str, ...]) -> None:
        self.choices = choices
        super().__init__(f"choice{choices}")


class StructType(Reference):
    """With `whole`, it is that part as a policy sees it: the same words, of which the hidden ones cannot be named."""

    def __init__(
        self, part: Struct, method_type: Callable[[Any, StructType], Any], whole: StructType | None = None
    ) -> None:
        self.part = part
        self.method_type = method_type
        self.whole = whole
        self.inner: dict[str, StructType]
        if whole:
            self.inner = {name: each.public if each.part.has_secrets else each for name, each in whole.inner.items()}
        else:
            self.inner = {
                name: (PileType if slot.part.readers else StructType)(slot.part, method_type)
                for name, slot in part.slots.items()
                if slot.part
            }
        super().__init__(f"{part.label}#{next(_serials)}")

    @functools.cached_property
    def public(self) -> StructType:
        return type(self)(self.part, self.method_type, self)

    def field_type(self, name: str) -> Any:
        slot = self.part.slots[name]
        if slot.kind == "text":
            raise errors.TypingError(f"«{name} is a text, which play cannot read; turn it into numbers in prepare=»")
        if slot.kind in ("word", "tags", "numbers"):
            return RowType(cell_type(slot, name), _strides(slot), name, slot.fixed)
        if slot.points_to:
            return types.CPointer(types.int64 if slot.points_to == "words" else types.float32)
        item = self.inner.get(name) or _SCALARS.get(slot.kind) or ChoiceType(slot.choices)
        return RowType(item, _strides(slot), name, slot.fixed, self.part.journal_at) if slot.sizes else item


class PileType(StructType, types.IterableType):
    """`piles.py` says what can be done with it."""

    def require_allowed(self, name: str) -> None:
        if self.whole and (secret := self.part.pile_secret(name)):
            raise errors.TypingError(f"«a policy {secret}»")

    @property
    def iterator_type(self) -> Any:
        self.require_allowed("_listed")
        return RowType(types.int64, (1,), "_cards", True).iterator_type


def _strides(slot: FieldLayout) -> tuple[int, ...]:
    rooms = [size.room for size in reversed(slot.sizes[1:])]
    return tuple(reversed(list(itertools.accumulate(rooms, operator.mul, initial=slot.item_words))))


@register_model(StructType)
@register_model(PileType)
class AddressModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, WORD.as_pointer())


@register_model(ChoiceType)
class _ChoiceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, WORD)


@infer_getattr
class _Fields(AttributeTemplate):
    key = StructType

    def generic_resolve(self, owner: StructType, name: str) -> Any:
        part = owner.part
        if name in part.methods:
            return owner.method_type(part.methods[name], owner)
        if name in part.slots:
            if owner.whole and (secret := part.secret(name)):
                raise errors.TypingError(f"«a policy {secret}»")
            return owner.field_type(name)
        if name in ("names", "notes"):
            raise errors.TypingError(f"«g.{name} is for say(...) alone; compiled play has no texts»")
        known = [each for each in [*part.slots, *part.methods] if not each.startswith("_")]
        raise errors.TypingError(f"«{part.label}: {unknown(name, known, 'field')}»")


def _word_at(builder: Any, address: Any, offset: int) -> Any:
    return builder.gep(address, [WORD(offset)], inbounds=True)


def _length(builder: Any, address: Any, size: Size) -> Any:
    if size.length_at is None:
        return WORD(size.room)
    return load(builder, _word_at(builder, address, size.length_at), types.int64, size.rule, (size.least, size.room))


@lower_getattr_generic(StructType)
def _lower_get(context: Any, builder: Any, owner: StructType, address: Any, name: str) -> Any:
    if name in owner.part.methods:
        return address
    slot = owner.part.slots[name]
    if not slot.sizes:
        return load(builder, _word_at(builder, address, slot.at), owner.field_type(name), name, slot.span)
    lengths = [_length(builder, address, size) for size in slot.sizes]
    return make_row(builder, _word_at(builder, address, slot.at), lengths)


@lower_setattr_generic(StructType)
def _lower_set(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    owner, item = sig.args
    if isinstance(item, types.Number | types.Boolean):  # anything else is refused once the types are known
        store(
            builder, _word_at(builder, args[0], owner.part.slots[name].at), args[1], item, name, owner.part.journal_at
        )


def _register_comparison(comparison: Any, sign: str) -> None:
    @infer_global(comparison)
    class Comparison(AbstractTemplate):
        prefer_literal = True

        def generic(self, args: Any, kws: Any) -> Any:
            choice, word = args if isinstance(args[0], ChoiceType) else reversed(args)
            if not isinstance(choice, ChoiceType) or not isinstance(word, types.StringLiteral):
                return None
            if word.literal_value not in choice.choices:
                # After an error of its own kind, numba would try the comparison below.
                raise ValueError(f"«{unknown(word.literal_value, choice.choices, 'choice')}»")
            return signature(types.boolean, *args)

    @lower_builtin(comparison, ChoiceType, types.StringLiteral)
    @lower_builtin(comparison, types.StringLiteral, ChoiceType)
    def lower(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        at = 0 if isinstance(sig.args[0], ChoiceType) else 1
        return builder.icmp_signed(sign, args[at], WORD(sig.args[at].choices.index(sig.args[1 - at].literal_value)))

    # A word that is not written out, as in `choice in ("a", "b")`, is compared letter by letter.
    @overload(comparison, strict=False)
    def with_any_word(a: Any, b: Any) -> Any:
        if isinstance(a, ChoiceType) and isinstance(b, types.UnicodeType):
            words = a.choices
            return lambda a, b: comparison(words[_index_of(a)], b)
        if isinstance(b, ChoiceType) and isinstance(a, types.UnicodeType):
            return lambda a, b: comparison(b, a)
        return None


@intrinsic
def _index_of(typing: Any, choice: Any) -> Any:
    return types.int64(choice), lambda context, builder, sig, args: args[0]


_register_comparison(operator.eq, "==")
_register_comparison(operator.ne, "!=")
