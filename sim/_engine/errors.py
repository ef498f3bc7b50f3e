"""The faults that compiled play and plain Python both raise."""

LIMIT = 2.0**63
OVERFLOW = "a number here is too large, or infinite: whole numbers end at about 9.2e18, and fractions at 1e308"
NOT_A_NUMBER = "the result here is not a number, as with the root of a negative number or 0 / 0"
NEGATIVE_POWER = "a whole number to a negative power is a fraction"
NEGATIVE_SHIFT = "a shift is by a negative number of places"
PEEK = "which only its owner may; of a rival's pile, a policy may read len(...)"
REMEDIES = {
    OVERFLOW: "Cap the value with min(...), or narrow the range of the rule that makes it grow.",
    NOT_A_NUMBER: "Guard the calculation, as in max(0, x) ** 0.5.",
    NEGATIVE_POWER: "Write the base as a fraction, as in 2.0 ** -n.",
    NEGATIVE_SHIFT: "Check for -1 before the shift.",
}


class ArithmeticFault(ArithmeticError):
    """Its first argument is the problem. From compiled play, the function's number and the site in it follow."""

    def __str__(self) -> str:
        return str(self.args[0])


def dropped_fractions(label: str) -> str:
    return (
        f"{label} holds whole numbers, so the fractions that are put in it here are dropped."
        " Round on purpose, as with // or np.floor, or start it as 0.0."
    )


class Peek(Exception):
    """A policy touched what is hidden from it."""
