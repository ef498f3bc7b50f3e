"""Machine code for the few functions whose Python form is slow or does not compile. Each has its twin's name."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, errors
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic

from sim._engine.compile.native.lists import keep_last  # noqa: F401
from sim._engine.compile.native.members import MEMBERS
from sim._engine.compile.native.parts import PileType
from sim._engine.compile.native.piles import pile_bits, pile_items
from sim._engine.compile.native.rows import WORD, RowType, make_row
from sim.kit._answers import NOT_A_SET
from sim.kit._bits import NO_MEMBER
from sim.kit._luck import FOLD_MASK, MIXERS, NOT_A_ROW, NOT_WHOLE, wrap

_WIDE = ir.IntType(128)


def _mix(builder: Any, word: Any) -> Any:
    for shift, mixer in zip((30, 27), MIXERS, strict=True):
        word = builder.mul(builder.xor(word, builder.lshr(word, WORD(shift))), WORD(wrap(mixer)))
    return builder.xor(word, builder.lshr(word, WORD(31)))


def _wide_product(builder: Any, a: Any, b: Any) -> tuple[Any, Any]:
    product = builder.mul(builder.zext(a, _WIDE), builder.zext(b, _WIDE))
    return builder.trunc(builder.lshr(product, _WIDE(64)), WORD), builder.trunc(product, WORD)


def _output(builder: Any, counter: Any) -> Any:
    return builder.xor(*_wide_product(builder, counter, builder.xor(counter, WORD(wrap(FOLD_MASK)))))


def _scale(builder: Any, word: Any, count: Any) -> Any:
    return _wide_product(builder, word, count)[0]


def _advance(builder: Any, word: Any, steps: Any, stride: Any) -> Any:
    return builder.add(word, builder.mul(steps, stride))


def _same(builder: Any, word: Any) -> Any:
    return word


def _bit_count(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


def _lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, cgutils.false_bit)


def _has(builder: Any, bits: Any, n: Any) -> Any:
    is_set = builder.trunc(builder.lshr(bits, builder.and_(n, WORD(63))), cgutils.bool_t)
    return builder.and_(builder.icmp_unsigned("<", n, WORD(64)), is_set)


def _on_words(generate: Callable[..., Any], *given: Any, result: Any = types.int64) -> Any:
    if not all(isinstance(each, types.Integer | types.Boolean | types.IntEnumMember) for each in given):
        raise errors.TypingError(f"«{NOT_WHOLE}»")
    return result(*[types.int64] * len(given)), lambda context, builder, sig, args: generate(builder, *args)


def _nothing(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return context.get_dummy_value()


@intrinsic
def mix(typing: Any, word: Any) -> Any:
    return _on_words(_mix, word)


@intrinsic
def output(typing: Any, counter: Any) -> Any:
    return _on_words(_output, counter)


@intrinsic
def scale(typing: Any, word: Any, count: Any) -> Any:
    return _on_words(_scale, word, count)


@intrinsic
def advance(typing: Any, word: Any, steps: Any, stride: Any) -> Any:
    return _on_words(_advance, word, steps, stride)


@intrinsic
def bit_count(typing: Any, bits: Any) -> Any:
    return _on_words(_bit_count, bits)


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    return _on_words(_lowest_bit, bits)


@intrinsic
def bit(typing: Any, n: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", args[0], WORD(63))):
            context.call_conv.return_user_exc(builder, ValueError, (NO_MEMBER,))
        return builder.shl(WORD(1), args[0])

    return _on_words(_same, n)[0], generate


@intrinsic
def has(typing: Any, bits: Any, n: Any) -> Any:
    return _on_words(_has, bits, n, result=types.boolean)


@intrinsic
def members(typing: Any, bits: Any) -> Any:
    return _on_words(_same, bits, result=MEMBERS)


@intrinsic
def say(typing: Any, text: Any) -> Any:
    return types.none(text), _nothing


def _first(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return args[0]


@intrinsic
def whole(typing: Any, number: Any) -> Any:
    return _on_words(_same, number)


@intrinsic
def require_row(typing: Any, items: Any) -> Any:
    if getattr(items, "ndim", 1) > 1 or len(getattr(items, "strides", ())) > 1:
        raise errors.TypingError(f"«{NOT_A_ROW}»")
    return types.none(items), _nothing


@intrinsic
def public_view(typing: Any, table: Any) -> Any:
    return table.public(table), _first


@intrinsic
def whole_table(typing: Any, table: Any) -> Any:
    return (table.whole or table)(table), _first


@intrinsic
def reset(typing: Any, part: Any, original: Any) -> Any:
    words = part.part.changing_words or part.part.words

    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        target, source = (builder.gep(address, [WORD(part.part.words - words)]) for address in args)
        step = 16 if words <= 128 else words  # LLVM copies so short a piece without a call
        for at in range(0, words, step):
            ends = (builder.gep(each, [WORD(at)]) for each in (target, source))
            cgutils.raw_memcpy(builder, *ends, WORD(min(step, words - at)), 8, align=8)
        return context.get_dummy_value()

    return types.none(part, original), generate


def table_view(table: Any) -> Any:
    """The `as_table` of one game: its words, seen as its table."""

    @intrinsic
    def as_table(typing: Any, words: Any) -> Any:
        def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
            return context.make_array(words)(context, builder, args[0]).data

        return table(words), generate

    return as_table


_WHOLE = (types.Integer, types.Boolean, types.IntEnumMember)
_NO_ITEMS = RowType(types.int64, (1,), "answers", True)


@intrinsic
def bits_in(typing: Any, things: Any) -> Any:
    if isinstance(things, PileType):
        return pile_bits(things)
    if isinstance(things, types.Number | types.Boolean):
        return _on_words(_same, things)
    return types.int64(things), lambda context, builder, sig, args: WORD(0)


@intrinsic
def items_in(typing: Any, things: Any) -> Any:
    if isinstance(things, PileType):
        return pile_items(things)
    if isinstance(things, types.Number | types.Boolean) or things == types.Tuple(()):
        return _NO_ITEMS(things), lambda context, builder, sig, args: make_row(
            builder, WORD.as_pointer()(None), [WORD(0)]
        )
    things = types.unliteral(things)
    item = things.after(1) if isinstance(things, RowType) else getattr(things, "dtype", None)
    if not isinstance(item, _WHOLE) or isinstance(things, types.Set) or getattr(things, "ndim", 1) > 1:
        raise errors.TypingError(f"«{NOT_A_SET}»")
    return things(things), lambda context, builder, sig, args: impl_ret_borrowed(context, builder, things, args[0])


@intrinsic
def like(typing: Any, example: Any, answer: Any) -> Any:
    if not isinstance(example, types.Boolean):
        return _on_words(_same, example, getattr(answer, "type", answer))[0], lambda context, builder, sig, args: args[
            1
        ]
    return types.boolean(example, answer), lambda context, builder, sig, args: context.is_true(builder, answer, args[1])


@intrinsic
def if_list(typing: Any, items: Any, then: Any, otherwise: Any) -> Any:
    chosen = then if isinstance(items, types.List) else otherwise
    return chosen(items, then, otherwise), lambda context, builder, sig, args: args[1]


@intrinsic
def only_read(typing: Any, row: Any) -> Any:
    seen = RowType(row.item, row.strides, row.field, row.fixed) if isinstance(row, RowType) else row
    return seen(row), lambda context, builder, sig, args: impl_ret_borrowed(context, builder, seen, args[0])
