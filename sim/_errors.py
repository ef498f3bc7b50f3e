"""The errors that reach users, and the lookup by name that words most of them."""

from __future__ import annotations

import difflib
import errno
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

_MOST_LISTED = 60


class InputError(ValueError):
    """Something that the user gave cannot be used. The message says what, and what is allowed."""


class GameError(InputError):
    """The code of a game or a policy is at fault."""


class OwnDice(GameError):
    """A game or a policy draws random numbers without the kit."""


class BrokenRule(Exception):
    """A `require` failed in play."""


def is_closed_pipe(error: BaseException) -> bool:
    """Whether the reader of the output has gone. Windows calls that an invalid argument."""
    if sys.platform == "win32" and isinstance(error, OSError) and (error.errno, error.filename) == (errno.EINVAL, None):
        return True
    return isinstance(error, BrokenPipeError)


@contextmanager
def error_context(place: object) -> Iterator[None]:
    """Put the file, option or variant at fault in front of any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def normalize_name(name: str) -> str:
    """A name without what people vary in it: letter case, outer spaces, and `-` or a space for `_`."""
    return "_".join(name.casefold().replace("-", " ").split())


def shown(value: object) -> str:
    """A user's value as a message quotes it: on one line, and short."""
    if isinstance(value, int) and value.bit_length() > 256:
        return "a number of over 70 digits"
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def unknown(name: object, known: Iterable[str], kind: str) -> str:
    """The message for a name that is not known, with the nearest one that is."""
    folded = {normalize_name(each): each for each in known}
    nearest = difflib.get_close_matches(normalize_name(str(name)[:100]), folded, n=1, cutoff=0.5)
    hint = f" Did you mean '{folded[nearest[0]]}'?" if nearest else ""
    listed = ", ".join(list(folded.values())[:_MOST_LISTED])
    more = f" and {len(folded) - _MOST_LISTED:,} more" if len(folded) > _MOST_LISTED else ""
    allowed = f"Allowed: {listed}{more}." if folded else "There are none."
    return f"unknown {kind} {shown(name)}.{hint} {allowed}"


def lookup(name: object, known: Collection[str], kind: str) -> str:
    """The known name that `name` spells, however it is typed."""
    if isinstance(name, str):
        if name in known:
            return name
        for each in known:
            if normalize_name(each) == normalize_name(name):
                return each
    raise InputError(unknown(name, known, kind))


def printable(text: str) -> str:
    """Users' text without the control characters that would steer a terminal, or break XML."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", lambda found: ascii(found[0])[1:-1], text)


def warn(message: str) -> None:
    """Say how input was read, where the user may have meant something else."""
    print(printable(f"Warning: {message}"), file=sys.stderr)


def as_spreadsheet_text(text: str) -> str:
    """For a CSV file. A spreadsheet would take a text that begins with one of these signs for a formula."""
    return ("'" if text.lstrip().startswith(("=", "+", "-", "@")) else "") + printable(text)
