"""The legal answers to a decision, as its body returns them."""

from typing import Any, NamedTuple

from sim._errors import BrokenRule
from sim.kit._bits import bit_count, has, members, nth_bit
from sim.kit._luck import pick, whole

NO_ANSWER = "there is no legal answer here; ask only when there is one, or allow none with among_or_none"
NOT_A_SET = "among(...) takes a set of bits, a pile, or a list, tuple or row of whole numbers"


class Answers(NamedTuple):
    """Those from `low` to `high`, those in `bits` and those in `items`."""

    low: int
    high: int
    bits: int
    items: Any
    example: Any  # False or 0, so that the compiler knows a flag from a number
    are_amounts: bool  # near ones are much alike, so a player need not try each


def yes_no() -> Answers:
    """False or true."""
    return Answers(0, 1, 0, items_in(0), False, False)


def one_of(n: int) -> Answers:
    """0 to `n` - 1."""
    return Answers(0, whole(n) - 1, 0, items_in(0), 0, False)


def span(low: int, high: int) -> Answers:
    """An amount from `low` to `high`, both included, as for a bid."""
    return Answers(whole(low), whole(high), 0, items_in(0), 0, True)


def among(things: Any) -> Answers:
    """A member of a set of bits, of a list or of a pile."""
    return Answers(0, -1, bits_in(things), items_in(things), 0, False)


def among_or_none(things: Any) -> Answers:
    """As `among`, or -1 for none."""
    return Answers(-1, -1, bits_in(things), items_in(things), 0, False)


DECLARING = (yes_no, one_of, span, among, among_or_none)


# The next three depend on the type of what they are given, so each has a twin in machine code.


def bits_in(things: Any) -> int:
    if hasattr(type(things), "_answers"):
        return things._answers[0]
    return 0 if hasattr(things, "__len__") else whole(things)


def items_in(things: Any) -> Any:
    if isinstance(things, set | frozenset | dict | str):
        raise TypeError(NOT_A_SET)
    if hasattr(type(things), "_answers"):
        return things._answers[1]
    return [whole(item) for item in things] if hasattr(things, "__len__") else []


def like(example: Any, answer: Any) -> Any:
    """`answer` as a flag or as a whole number, whichever `example` is."""
    return bool(answer) if isinstance(example, bool) else whole(answer)


def allows(answers: Answers, answer: int) -> bool:
    if ((answers.low <= answer) & (answer <= answers.high)) | has(answers.bits, answer):
        return True
    for index in range(len(answers.items)):  # noqa: SIM110  # compiled play has no any()
        if answers.items[index] == answer:
            return True
    return False


def is_repeated(answers: Answers, index: int) -> bool:
    """Whether this item is an answer already without it. Two copies of a card are one answer."""
    item = answers.items[index]
    for earlier in range(index):
        if answers.items[earlier] == item:
            return True
    return answers.low <= item <= answers.high


def random_answer(source: Any, answers: Answers) -> int:
    """Any legal answer, each as likely."""
    in_range, in_bits = max(0, answers.high - answers.low + 1), bit_count(answers.bits)
    if in_range + in_bits + len(answers.items) == 0:
        raise BrokenRule(NO_ANSWER)
    while True:
        drawn = pick(source, in_range + in_bits + len(answers.items))
        if drawn < in_range:
            return answers.low + drawn
        if drawn < in_range + in_bits:
            return nth_bit(answers.bits, drawn - in_range)
        if not is_repeated(answers, drawn - in_range - in_bits):
            return whole(answers.items[drawn - in_range - in_bits])


def listed_answers(answers: Answers, most: int) -> list[int]:
    """The first so many, each once."""
    ranged = range(answers.low, answers.high + 1)[:most]
    return list(dict.fromkeys([*ranged, *members(answers.bits), *answers.items]))[:most]


def in_words(answers: Answers) -> str:
    """As a message lists them."""
    low, high = answers.low, answers.high
    ranged = [f"{low} to {high}"] if high > low else [str(low)] * (high == low)
    others = sorted({*members(answers.bits), *answers.items})
    return ", ".join([*ranged, *(str(each) for each in others if not low <= each <= high)])
