"""Exact sums of products, and bins for whole numbers of any size."""

from sim._engine.kernel.records import Vector

UNCHECKED = True  # see `markers.py`

# Products are added in limbs of 21 bits: three products of 42 bits, from this many games, still fit a word.
LIMB_BITS, LIMBS, MAX_BLOCK = 21, 5, 2**19
SMALL = 1 << LIMB_BITS
# Histograms count one by one up to 1023, and past that in 512 bins for each doubling.
EXACT_BINS = 1024


def limb(value: int, place: int) -> int:
    shifted = value >> LIMB_BITS * place
    return shifted if place == 2 else shifted & SMALL - 1


def add_product(limbs: Vector, a: int, b: int) -> None:
    if max(abs(a), abs(b)) < SMALL:
        limbs[0] += a * b
    else:
        for i in range(3):
            for j in range(3):
                limbs[i + j] += limb(a, i) * limb(b, j)


def bin_of(value: int, exact: int = EXACT_BINS) -> int:
    offset = 0
    while value >= exact:
        value >>= 1
        offset += exact // 2
    return offset + value


def bin_start(number: int, exact: int = EXACT_BINS) -> int:
    """The least value in a bin."""
    doublings = max(0, number // (exact // 2) - 1)
    return number - doublings * (exact // 2) << doublings
