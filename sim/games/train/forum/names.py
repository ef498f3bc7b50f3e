"""Which player a written name means."""

import re
from collections.abc import Sequence

from sim.games.train.forum.lines import DASH, bare, quoted
from sim.games.train.forum.marks import readings, unmarked
from sim.kit import InputError

# How the end of a word may change after "u", without diacritics: Kovboj-e, Boud-y, Čern-ého, Pav-la, Jiří-ho.
_GENITIVES = (
    ("(?<=[^aeiou])$", ("a", "e", "u", "i", "ho")),
    ("a$", ("y", "i", "e")),
    ("[eo]$", ("a", "eho", "ete", "y")),
    ("y$", ("eho",)),
    ("(?<=[eiou])$", ("ho", "a")),
    ("e([^aeiouy])$", (r"\1a", r"\1e", r"\1u")),
    ("u([^aeiouy])$", (r"o\1a", r"o\1e", r"o\1u")),
)


def name_key(name: str) -> str:
    """Two players' names must differ in more than letter case, spaces, dashes and underscores."""
    return " ".join(re.sub(f"{DASH}|_", " ", name.casefold()).split())


def seats_meant(written: str, names: Sequence[str], *, after_u: bool = False) -> list[int]:
    """The seats that fit best. After "u" an inflected form fits better, so "u Petra" is Petr and not Petra."""
    for known in (names, [unmarked(name) for name in names]):
        for reading in readings(written):
            if seats := _best_fits(reading, known, after_u):
                return seats
    return []


def _best_fits(written: str, names: Sequence[str], after_u: bool) -> list[int]:
    key = name_key(written)
    words = bare(key).split()
    keys = [name_key(name) for name in names]
    exact = [seat for seat, each in enumerate(keys) if each == key]
    if exact and not after_u:
        return exact
    plain = [seat for seat, each in enumerate(keys) if bare(each).replace(" ", "") == "".join(words)]
    inflected = [seat for seat, each in enumerate(keys) if _inflects(bare(each).split(), words)]
    if len(inflected) > 1:
        inflected = [seat for seat in inflected if key.startswith(keys[seat][:-1])] or inflected
    return (inflected or exact or plain) if after_u else (plain or inflected)


def seat_of(written: str, names: Sequence[str], *, after_u: bool = False) -> int:
    seats = seats_meant(written, names, after_u=after_u)
    if not seats:
        raise InputError(f"{quoted(written)} is not a player; the players are {', '.join(names)}")
    if len(seats) > 1:
        raise InputError(f"{quoted(written)} could be {' or '.join(names[seat] for seat in seats)}")
    return seats[0]


def _inflects(name: list[str], written: list[str]) -> bool:
    if len(name) != len(written) or name == written:
        return False
    return all(form == word or form in _genitives(word) for word, form in zip(name, written, strict=True))


def _genitives(word: str) -> set[str]:
    return {re.sub(end, ending, word, count=1) for end, endings in _GENITIVES for ending in endings}
