"""Sets of up to 63 things, held as the bits of a whole number. Compiled, each is an instruction or a few."""


def bit_count(bits: int) -> int:
    """How many bits are set."""
    return (int(bits) % 2**64).bit_count()


def lowest_bit(bits: int) -> int:
    """The place of the lowest set bit, from 0; 64 if none is set."""
    return int(bits & -bits).bit_length() - 1 if bits else 64


def nth_bit(bits: int, n: int) -> int:
    """The place of the set bit that has `n` set bits below it; 64 if there are too few."""
    for _ in range(n):
        bits &= bits - 1
    return lowest_bit(bits)
