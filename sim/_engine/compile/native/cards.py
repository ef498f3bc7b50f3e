"""Teaches numba the cells of cards that are no plain number: a word, a set of tags and a list of numbers."""

from __future__ import annotations

import hashlib
import operator
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils, ir, ir_utils, rewrites
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import intrinsic, models, overload, register_model

from sim._engine.compile.layout import FieldLayout
from sim._engine.compile.native.rows import WORD, Reference, RowType, load, make_row
from sim._errors import normalize_name, unknown


def _serial(words: tuple[str, ...]) -> int:
    """Types are told apart by their names, and thousands of words would be too long for one."""
    return int.from_bytes(hashlib.sha256(repr(words).encode()).digest()[:8])


class WordType(types.Type):
    """One of a column's words, held as its index. Letter case does not count."""

    def __init__(self, words: tuple[str, ...]) -> None:
        self.words = words
        super().__init__(f"a card's choice#{_serial(words)}")


class TagsType(Reference):
    """A bit for each of the column's words."""

    def __init__(self, words: tuple[str, ...], column: str) -> None:
        self.words, self.column = words, column
        super().__init__(f"tags {column}#{_serial(words)}")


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


def _translation(other: Any, words: tuple[str, ...]) -> np.ndarray | None:
    """For each choice of a rule or of another column, its index in `words`, or -1."""
    choices = other.words if isinstance(other, WordType) else getattr(other, "choices", None)
    ours = {word: at for at, word in enumerate(words)}
    return np.array([ours.get(normalize_name(each), -1) for each in choices], np.int64) if choices else None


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
            return (lambda a, b: comparison(b, a)) if hasattr(a, "choices") and isinstance(b, WordType) else None
        if a == b:
            return lambda a, b: comparison(_index_of(a), _index_of(b))
        if (same := _translation(b, a.words)) is not None:
            return lambda a, b: comparison(_index_of(a), same[_index_of(b)])
        return None


_register_comparison(operator.eq, "==")
_register_comparison(operator.ne, "!=")


def _constant_tuple(function: Any, variable: Any) -> Any:
    made = ir_utils.get_definition(function, variable)
    if isinstance(made, ir.Expr) and made.op == "build_tuple":
        return tuple(ir_utils.find_const(function, item) for item in made.items)
    return ir_utils.find_const(function, variable)


@rewrites.register_rewrite("before-inference")
class _CompareOneByOne(rewrites.Rewrite):
    """Turns `kind[card] in ("a", "b")` into a comparison with each text, since numba forgets a tuple's texts."""

    def match(self, function: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        self._block, self._found = block, {}
        is_a_games = hasattr(function.func_id.func, "has_vast_constants")
        for step in block.find_insts(ir.Assign) if is_a_games else ():
            test = step.value
            if isinstance(test, ir.Expr) and test.op == "binop" and test.fn is operator.contains:
                texts = ir_utils.guard(_constant_tuple, function, test.lhs)
                item = ir_utils.guard(ir_utils.get_definition, function, test.rhs)
                are_texts = isinstance(texts, tuple) and texts and all(isinstance(each, str) for each in texts)
                if are_texts and isinstance(item, ir.Expr) and item.op in ("getitem", "static_getitem"):
                    self._found[id(step)] = texts
        return bool(self._found)

    def apply(self) -> Any:
        body: list[Any] = []

        def assigned(value: Any) -> Any:
            body.append(ir.Assign(value, self._block.scope.redefine("$among", value.loc), value.loc))
            return body[-1].target

        for step in self._block.body:
            if id(step) in self._found:
                item, loc = step.value.rhs, step.loc
                step.value = assigned(ir.Const(False, loc))
                for text in self._found[id(step)]:
                    is_it = assigned(ir.Expr.binop(operator.eq, item, assigned(ir.Const(text, loc)), loc))
                    step.value = assigned(ir.Expr.binop(operator.or_, step.value, is_it, loc))
            body.append(step)
        self._block.body = body
        return self._block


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
    return _bit(builder, sig.args[0], args[0], WORD(index)) if index >= 0 else cgutils.false_bit


def _bit(builder: Any, tags: TagsType, address: Any, index: Any) -> Any:
    word = load(builder, builder.gep(address, [builder.lshr(index, WORD(6))]), types.int64, tags.column)
    return builder.trunc(builder.lshr(word, builder.and_(index, WORD(63))), cgutils.bool_t)


@intrinsic
def _has_bit(typing: Any, tags: Any, index: Any) -> Any:
    return types.boolean(tags, types.int64), lambda context, builder, sig, args: _bit(builder, tags, *args)


@overload(operator.contains, strict=False)
def _has_word(tags: Any, word: Any) -> Any:
    if not isinstance(tags, TagsType) or (same := _translation(word, tags.words)) is None:
        return None
    return lambda tags, word: same[_index_of(word)] >= 0 and _has_bit(tags, same[_index_of(word)])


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
