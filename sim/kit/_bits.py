"""Sets of up to 63 things, held as the bits of a whole number. Compiled, each is an instruction or a few."""

from sim.kit._luck import whole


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
