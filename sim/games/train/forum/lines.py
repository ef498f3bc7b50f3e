"""Lines as they come pasted from a forum."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from sim.kit import InputError

MAX_LINE = 5000
DASH = "[-‐‑‒–—―−]"
NUMBER = "(?:[0-9]{1,3}(?: [0-9]{3}){1,5}|[0-9]{1,18})"


def pattern(source: str) -> re.Pattern[str]:
    """In any letter case. It meets tidy lines, so ` ?` stands for any amount of space."""
    return re.compile(source, re.IGNORECASE)


def tidy(line: str) -> str:
    """With single plain spaces, and without the bars that a forum's table leaves at the ends."""
    return " ".join(unicodedata.normalize("NFC", line).split()).strip("| ")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(map(tidy, text.split("\n")), 1):
        if len(line) > MAX_LINE:
            raise InputError(f"line {number}: it is longer than the limit of {MAX_LINE:,} characters")
        if line:
            yield number, line


@contextmanager
def at_line(number: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"line {number}: {error}") from None


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def whole(digits: str, what: str, low: int, high: int) -> int:
    """The value of a `NUMBER`, which must lie from `low` to `high`."""
    value = int(digits.replace(" ", ""))
    if not low <= value <= high:
        raise InputError(f"{what} must be {low} to {high}, not {value}")
    return value


def bare(text: str) -> str:
    """In lower case and without diacritics."""
    return "".join(
        letter for letter in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(letter)
    )
