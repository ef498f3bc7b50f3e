"""Dice and lots.

A `source` is the table `g`, a `Luck` field such as `g.wheel`, or a policy's `self`. Each is a wyrand stream: a
counter, scrambled by one wide multiplication.
"""

import math
from typing import Any

WORD = 2**64
FOLD_MASK = 0x8BB84B93962EACC9
MIXERS = (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)


NOT_WHOLE = "it needs a whole number; divide with //, or round with int(...)"
NOT_A_ROW = "it needs one row, not a grid; give it a row such as grid[0]"


def whole(number: Any) -> int:
    """`number`, which must not be a fraction."""
    if isinstance(number, float) or not (hasattr(number, "__index__") or number in (True, False)):
        raise TypeError(f"the kit cannot work with {number!r}: {NOT_WHOLE}")
    return int(number)


def require_row(items: Any) -> None:
    if not isinstance(items, list | tuple) and len(items) and hasattr(items[0], "__len__"):
        raise TypeError(f"the kit cannot work with this: {NOT_A_ROW}")


def wrap(number: int) -> int:
    """The signed 64-bit word that compiled arithmetic leaves of `number`."""
    return (number + WORD // 2) % WORD - WORD // 2


def advance(word: int, steps: int, stride: int) -> int:
    """`word + steps * stride`, wrapping round. Compiled `+` and `*` may assume that nothing overflows."""
    return wrap(word + steps * stride)


def mix(word: int) -> int:
    """Scramble a word thoroughly, one to one, as SplitMix64 does. Streams are seeded with it."""
    word %= WORD
    word = (word ^ word >> 30) * MIXERS[0] % WORD
    word = (word ^ word >> 27) * MIXERS[1] % WORD
    return wrap(word ^ word >> 31)


def output(counter: int) -> int:
    """A stream's word at this count."""
    product = (counter % WORD) * (counter % WORD ^ FOLD_MASK)
    return wrap(product >> 64 ^ product)


def scale(word: int, count: int) -> int:
    """A uniform word as a number from 0 to `count` - 1. The bias is below `count` in 2^64."""
    return word % WORD * count >> 64


STEP = 0x2D358DCCAA6C78A5


def pick(source: Any, count: int) -> int:
    """A whole number from 0 to `count` - 1, each as likely."""
    count = whole(count)
    if count < 1:
        raise ValueError("there is nothing to pick from")
    source._luck = advance(source._luck, 1, STEP)
    return scale(output(source._luck), count)


def roll(source: Any, sides: int = 6) -> int:
    """A die: 1 to `sides`."""
    return 1 + pick(source, sides)


def between(source: Any, low: int, high: int) -> int:
    """A whole number from `low` to `high`, both included."""
    if high < low:
        raise ValueError("between(source, low, high) needs low <= high")
    return whole(low) + pick(source, high - low + 1)


def fraction(source: Any) -> float:
    """A number from 0 up to, but never, 1."""
    return pick(source, 2**53) * 2.0**-53


def chance(source: Any, probability: float) -> bool:
    """True with this probability."""
    if not -1e-9 < probability < 1 + 1e-9:  # a sum of fractions may be a hair outside
        raise ValueError("a chance is from 0 to 1, so 50% is 0.5")
    # As `fraction(source) < probability`, but the answer need not wait for the draw to become a float.
    return pick(source, 2**53) < int(probability * 2.0**53)


def weighted(source: Any, weights: Any) -> int:
    """An index of `weights`, as likely as its weight."""
    require_row(weights)
    total = 0.0
    for index in range(len(weights)):
        if not 0 <= weights[index] < math.inf:
            raise ValueError("a weight is below 0, or is no finite number")
        total += weights[index]
    if not total > 0:
        raise ValueError("no weight is above 0")
    left = fraction(source) * total
    chosen = 0
    for index in range(len(weights)):
        if weights[index] > 0:
            chosen = index
            left -= weights[index]
            if left < 0:
                break
    return chosen


def shuffle(source: Any, items: Any) -> None:
    """Put `items` in a random order."""
    require_row(items)
    for index in range(1, len(items)):
        other = pick(source, index + 1)
        items[index], items[other] = items[other], items[index]


def best_by_lot(source: Any, values: Any) -> int:
    """The index of the greatest of `values`; among equals, one drawn by lot."""
    require_row(values)
    if len(values) == 0 or values[0] != values[0]:
        raise ValueError("there is no best of no numbers")
    best, equals = 0, 1
    for index in range(1, len(values)):
        if values[index] > values[best]:
            best, equals = index, 1
        elif values[index] == values[best]:
            equals += 1
            if pick(source, equals) == 0:
                best = index
        elif values[index] != values[index]:
            raise ValueError("one of the values is not a number")
    return best
