"""Teaches numba the cells of cards that are no plain number: a word, a set of tags and a list of numbers."""

from __future__ import annotations

import operator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import intrinsic, models, overload, register_model

from sim._engine.compile.layout import FieldLayout
from sim._engine.compile.native.rows import WORD, Reference, RowType, load, make_row
from sim._errors import normalize_name, unknown


class WordType(types.Type):
    """One of a column's words, held as its index. Letter case does not count."""

    def __init__(self, words: tuple[str, ...]) -> None:
        self.words = words
        super().__init__(f"word{words}")


class TagsType(Reference):
    """A bit for each of the column's words."""

    def __init__(self, words: tuple[str, ...], column: str) -> None:
        self.words, self.column = words, column
        super().__init__(f"tags {column}{words}")


class NumbersType(Reference, types.IterableType):
    """A length, and then the numbers."""

    def __init__(self, column: str) -> None:
        self.row = RowType(types.int64, (1,), column, True)
        super().__init__(f"list of numbers {column}")

    @property
    def iterator_type(self) -> Any:
        return self.row.iterator_type


def cell_type(slot: FieldLayout, column: str) -> Any:
    if slot.kind == "word":
        return WordType(slot.choices)
    return TagsType(slot.choices, column) if slot.kind == "tags" else NumbersType(column)


@register_model(WordType)
@register_model(TagsType)
@register_model(NumbersType)
class _CellModel(models.PrimitiveModel):
    def __init__(self, manager: Any, cell: Any) -> None:
        super().__init__(manager, cell, WORD.as_pointer() if isinstance(cell, Reference) else WORD)


def _index_among(cell: Any, text: Any, kind: str) -> int:
    word = normalize_name(text.literal_value)
    if word and word not in cell.words:
        # After an error of its own kind, numba would try the text as one that is not written out.
        raise ValueError(f"«{unknown(text.literal_value, filter(None, cell.words), kind)}»")
    return cell.words.index(word) if word in cell.words else -1


@intrinsic
def _index_of(typing: Any, word: Any) -> Any:
    return types.int64(word), lambda context, builder, sig, args: args[0]


@overload(int, strict=False)
def _as_number(word: Any) -> Any:
    return (lambda word: _index_of(word)) if isinstance(word, WordType) else None


def _folded(text: str) -> str:
    return normalize_name(text)


@overload(_folded)
def _fold(text: Any) -> Any:
    def fold(text: Any) -> Any:
        for letter in text:
            if not 95 <= ord(letter) <= 122:
                return "_".join(text.casefold().replace("-", " ").split())
        return text

    return fold


def _register_comparison(comparison: Any, sign: str) -> None:
    @infer_global(comparison)
    class Comparison(AbstractTemplate):
        prefer_literal = True

        def generic(self, args: Any, kws: Any) -> Any:
            word, text = args if isinstance(args[0], WordType) else reversed(args)
            if not isinstance(word, WordType) or not isinstance(text, types.StringLiteral):
                return None
            _index_among(word, text, "choice")
            return signature(types.boolean, *args)

    @lower_builtin(comparison, WordType, types.StringLiteral)
    @lower_builtin(comparison, types.StringLiteral, WordType)
    def lower(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        at = 0 if isinstance(sig.args[0], WordType) else 1
        return builder.icmp_signed(sign, args[at], WORD(_index_among(sig.args[at], sig.args[1 - at], "choice")))

    @overload(comparison, strict=False)
    def with_any_word(a: Any, b: Any) -> Any:
        if not isinstance(a, WordType):
            is_text = isinstance(a, types.UnicodeType) or hasattr(a, "choices")
            return (lambda a, b: comparison(b, a)) if is_text and isinstance(b, WordType) else None
        if a == b:
            return lambda a, b: comparison(_index_of(a), _index_of(b))
        if others := getattr(b, "choices", isinstance(b, WordType) and b.words):  # a rule, or another column
            ours = {word: at for at, word in enumerate(a.words)}
            same = tuple(ours.get(normalize_name(word), -1) for word in others)
            return lambda a, b: comparison(_index_of(a), same[_index_of(b)])
        words = a.words
        return (lambda a, b: comparison(words[_index_of(a)], _folded(b))) if isinstance(b, types.UnicodeType) else None


_register_comparison(operator.eq, "==")
_register_comparison(operator.ne, "!=")


@infer_global(operator.contains)
class _HasTag(AbstractTemplate):
    prefer_literal = True

    def generic(self, args: Any, kws: Any) -> Any:
        if not isinstance(args[0], TagsType) or not isinstance(args[1], types.StringLiteral):
            return None
        _index_among(args[0], args[1], "tag")
        return signature(types.boolean, *args)


@lower_builtin(operator.contains, TagsType, types.StringLiteral)
def _lower_has_tag(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    index = _index_among(sig.args[0], sig.args[1], "tag")
    if index < 0:
        return cgutils.false_bit
    word = load(builder, builder.gep(args[0], [WORD(index // 64)]), types.int64, sig.args[0].column)
    return builder.trunc(builder.lshr(word, WORD(index % 64)), cgutils.bool_t)


def _row_at(builder: Any, numbers: NumbersType, address: Any) -> Any:
    return make_row(builder, builder.gep(address, [WORD(1)]), [load(builder, address, types.int64, numbers.row.field)])


@intrinsic
def _as_row(typing: Any, numbers: Any) -> Any:
    return numbers.row(numbers), lambda context, builder, sig, args: _row_at(builder, numbers, args[0])


@lower_builtin("getiter", NumbersType)
def _lower_iter(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    row = _row_at(builder, sig.args[0], args[0])
    return cgutils.make_anonymous_struct(builder, [row, cgutils.alloca_once_value(builder, WORD(0))])


@overload(len, strict=False)
def _len(cell: Any) -> Any:
    if getattr(getattr(cell, "part", None), "label", "") == "g.cards" and "count" in cell.part.slots:
        return lambda cell: len(cell.count)
    return (lambda cell: len(_as_row(cell))) if isinstance(cell, NumbersType) else None


@overload(operator.getitem, strict=False)
def _item(numbers: Any, index: Any) -> Any:
    return (lambda numbers, index: _as_row(numbers)[index]) if isinstance(numbers, NumbersType) else None


@overload(operator.contains, strict=False)
def _has_number(numbers: Any, number: Any) -> Any:
    def has(numbers: Any, number: Any) -> bool:
        found = False
        for each in numbers:
            found |= each == number
        return found

    return has if isinstance(numbers, NumbersType) else None
