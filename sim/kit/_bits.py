"""Sets of up to 63 things, held as the bits of a whole number. Compiled, each is an instruction or a few."""

from collections.abc import Iterable

from sim.kit._luck import whole

NO_MEMBER = "a set of bits holds only the numbers 0 to 62"


def bit(n: int) -> int:
    """The set that holds only `n`."""
    if not 0 <= whole(n) < 63:
        raise ValueError(NO_MEMBER)
    return 1 << whole(n)


def has(bits: int, n: int) -> bool:
    """Whether `n` is in the set. A number that no set can hold, such as -1, is not."""
    bits, n = whole(bits), whole(n)
    return 0 <= n < 64 and bits >> n & 1 == 1


def with_bit(bits: int, n: int, when: bool = True) -> int:
    """The set with `n` added, if `when` holds. That is faster than an `if` that is hard to predict."""
    return whole(bits) | bit(n) & -whole(bool(when))


def without_bit(bits: int, n: int, when: bool = True) -> int:
    """The set with `n` taken out, if `when` holds."""
    return whole(bits) & ~(bit(n) & -whole(bool(when)))


def members(bits: int) -> Iterable[int]:
    """The numbers in the set as it is now, lowest first, for a `for` loop."""
    left, found = whole(bits) % 2**64, []
    while left:
        found.append((left & -left).bit_length() - 1)
        left &= left - 1
    return found


def bit_count(bits: int) -> int:
    """How many bits are set."""
    return (whole(bits) % 2**64).bit_count()


def lowest_bit(bits: int) -> int:
    """The place of the lowest set bit, from 0; 64 if none is set."""
    bits = whole(bits)
    return (bits & -bits).bit_length() - 1 if bits else 64


def nth_bit(bits: int, n: int) -> int:
    """The place of the set bit that has `n` set bits below it; 64 if there are too few."""
    if whole(n) < 0:
        raise ValueError("nth_bit counts from 0")
    for _ in range(min(n, 64)):
        bits &= bits - 1
    return lowest_bit(bits)
