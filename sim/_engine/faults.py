"""Turns a fault in a game's or a policy's code into a few lines that its author can act on."""

from __future__ import annotations

import bdb
import linecache
import re
import sys
import sysconfig
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sim._engine.errors import REMEDIES, ArithmeticFault, Peek
from sim._errors import BrokenRule, GameError, InputError, is_closed_pipe

_PACKAGE = Path(__file__).parents[1]
_NOT_THEIRS = (str(_PACKAGE / "_"), str(_PACKAGE / "kit"), "<engine", "<frozen", "<string>")
_LIBRARY = re.compile(r"[\\/](numba|numpy|llvmlite|scipy)[\\/]")
_STANDARD = sysconfig.get_path("stdlib")

USUAL_REMEDIES: dict[type, str] = {
    IndexError: "Check the index and the size. A Field's indexes run from 0, and its -1 does not wrap round.",
    UnboundLocalError: "Give the variable a value before the `if` or the loop that sets it.",
    ZeroDivisionError: "Guard the division for the case that the divisor is 0.",
    NameError: "Define or import that name; the kit's come from `from sim.kit import ...`.",
    AttributeError: "Check the spelling, or declare it in rules=, state= or counters=.",
    ModuleNotFoundError: "Put the module beside this file, or install it.",
    BrokenRule: "Mend the policy so that it gives only allowed answers, or the rule if that is wrong.",
}


def is_user_code(filename: str) -> bool:
    """Whether a file is a game's or a policy's, and not the engine's or a library's."""
    standard = filename.startswith(_STANDARD) and "site-packages" not in filename
    return not (filename.startswith(_NOT_THEIRS) or standard or _LIBRARY.search(filename))


def message_at(filename: str, line: int | None, problem: str, remedy: str) -> str:
    linecache.checkcache(filename)
    source = linecache.getline(filename, line or 0).strip()
    return "\n".join(filter(None, [f"{filename}, line {line}: {problem}", source and f"    {source}", remedy]))


def warning(filename: str, line: int, problem: str) -> str:
    return f"{Path(filename).name}, line {line}: {problem}"


def caller() -> tuple[str, int]:
    """The innermost line of the author's that is running now."""
    places = ((frame.f_code.co_filename, line) for frame, line in traceback.walk_stack(sys._getframe()))
    return next((place for place in places if is_user_code(place[0])), ("the game", 0))


def describe(error: BaseException, remedy: str = "") -> str:
    """An exception in plain Python, placed at the innermost line of the author's code."""
    if isinstance(error, SyntaxError) and error.filename:
        return message_at(error.filename, error.lineno, f"this is not valid Python: {error.msg}", "")
    ours = isinstance(error, InputError | BrokenRule | ArithmeticFault)
    problem = (str(error) or "a requirement failed") if ours else f"{type(error).__name__}: {error}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_user_code(frame.filename)]
    if isinstance(error, Peek):
        codes = (frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__))
        problem = f"{policy_among(code.co_qualname for code in codes if is_user_code(code.co_filename))} {error}"
    remedy = remedy or USUAL_REMEDIES.get(type(error)) or REMEDIES.get(problem, "")
    return message_at(frames[-1].filename, frames[-1].lineno, problem, remedy) if frames else problem


def policy_among(titles: Iterable[str]) -> str:
    """The innermost class among these functions' qualified names."""
    classes = [words[-2] for title in titles if len(words := title.rpartition(">.")[2].split(".")) > 1]
    return f"the policy {classes[-1]}" if classes else "a policy"


@contextmanager
def game_error_context() -> Iterator[None]:
    """Round a call into a game's hooks: its refusals pass, and any other exception becomes a `GameError`."""
    try:
        yield
    except Exception as error:
        if isinstance(error, InputError | bdb.BdbQuit) or is_closed_pipe(error):
            raise
        raise GameError(describe(error)) from error
