"""Puts what the compiler or compiled play reports in the author's terms."""

from __future__ import annotations

import re
import traceback
from collections.abc import Iterable, Sequence

from sim._engine.compile.failures import CALLEE_FAILED, CompileFailure, Fault, being_typed
from sim._engine.compile.program import Program
from sim._engine.errors import REMEDIES
from sim._engine.faults import USUAL_REMEDIES, is_user_code, message_at, policy_among
from sim._errors import GameError, OwnDice
from sim.kit._bytecode import returns_none

_MOST_TOLD = 20
OWN_DICE = (
    "Python's and numpy's `random` makes two plays of one seed differ;"
    " draw with the kit's roll, pick, chance or shuffle"
)
_RETURN_ALWAYS = "Return a value on every path, in every policy; use False or -1 for none."
_PLAIN_ONLY = "Play compiles numbers, flags, tuples, loops and functions; keep the rest in say(...) or prepare=."
NAMED_EXCEPTION = "play cannot catch one kind of exception, or name it", "Test first, as in `if 6 in dice:`."
# What numba says, what that means, and the usual remedy.
_IN_COMPILING = (
    (r"«(.*?)»", "{}", ""),
    (r"name '(\w+)' is not defined", "the name '{}' is not defined", USUAL_REMEDIES[NameError]),
    (
        r"Untyped global name '(\w+)'",
        "compiled play cannot use '{}'",
        "Make it a number, a tuple or a list of numbers.",
    ),
    (
        r"Cannot unify (\S+) and (\S+) for '(\w+)",
        "a variable is {} in one place and {} in another: '{}'",
        "Give each variable one type; use -1 for none.",
    ),
    (r"Cannot capture the non-constant", "play cannot pass on a lambda that uses local names", "Write a `for` loop."),
    (r"Invalid use of getiter", "play cannot loop over this", "Loop over a range, a tuple, a list or a row."),
    (r"yield in a closure", "play cannot keep or pass on `(... for ...)`", "Put it in [ ] as a list."),
    (
        r"imprecise type: list|Cannot refine type list|list\(undefined\)",
        "play cannot tell what this list holds, or its items differ in type",
        "Give its items one type. To name that of an empty list, write [(0, 0)][:0] for pairs.",
    ),
    (r">>> (?:eq|ne)\(list[^\n]*Tuple", "play cannot compare this with a tuple", "Use lists on both sides."),
    (
        r">>> (?:static_)?getitem\((?:Named)?Tuple",
        "the items of this tuple, list or dict differ in type, so play cannot pick one by a variable",
        "Give them all the same type and the same keys.",
    ),
    (r"attribute 'bit_count'", "a number has no such method in play", "Use the kit's bit_count(n)."),
    (
        r">>> tuple\((?:row|list|array)|\*args in function call should be a tuple",
        "play cannot make a tuple of a row or a list, nor spread one with *",
        "Use list(items), or name the items, as in (row[0], row[1]). For a column, write [row[n] for row in grid].",
    ),
    (r">>> (?:int|float)\(unicode", "play cannot read a number from a text", "Work it out, as in 10 * tens + ones."),
    (r"In '<class '[^']*?(\w+)'>': ([^\n]+)", "{}(...): {}", "Give it the fields that its class names."),
    (r"Can't index at \[\d+\] in", "play cannot fill in a named tuple's defaults here", "Give all its fields."),
    (r">>> (?:static_)?setitem\((?:Uni)?Tuple", "a tuple cannot be changed", "Use a list, or make a new tuple."),
    (r"attribute '_replace'", "a named tuple has no ._replace in play", "Make a new one, with all its fields."),
    (
        r">>> setitem\(DictType\[[^\n]*,int64\][^\n]*float64\)",
        "this dict holds whole numbers",
        "Divide with //, or start its values as 0.0.",
    ),
    (r"attribute 'fromkeys'", "play cannot use this dict.fromkeys", "Write {key: value for key in keys}."),
    (r"Exception matching is limited|Exception object cannot be stored", *NAMED_EXCEPTION),
    (r"IMPORT_NAME", "play cannot import", "Import at the top of the file."),
    (r"Cannot cast \S+ to row (\w+)", "g.{} is a whole row", "Set its items, or a slice such as [:]."),
    (r"attribute '_luck'", "its first argument is no source of luck", "Pass g, or in a policy self."),
    (r"Can't unify return type", "this function returns values of different types", "Return one type on every path."),
    (r"Cannot modify readonly|setitem\(readonly", "a global cannot be changed in play", "Keep it in state=."),
    (r"STORE_GLOBAL", "a global cannot be changed in play", "Keep it in state=."),
    (
        r"(?i)(?:\(|, |cast |type )(none|Optional)\b|none to ",
        "a value here can be None, since a function ends without `return`",
        _RETURN_ALWAYS,
    ),
    (
        r"Unknown attribute '(\w+)' of type row (\w+) of g\.",
        "g.{1} is one pile for each player",
        "Say whose, as in g.hand[seat].",
    ),
    (r"Unknown attribute '(\w+)' of type row", "a row has no .{}", "Use sum(row) or max(row), or row[:] for an array."),
    (r"Unknown attribute '(\w+)' of type ([^\s(]+)", "there is no .{} on a {} in compiled play", _PLAIN_ONLY),
    (r">>> (?:static_)?[gs]etitem\((row \w+)[^\n]*float", "an index of {} is a fraction", "Divide with //, not /."),
    (r">>> ([^\n]+)", "compiled play cannot do {}", "Check the types of the values. " + _PLAIN_ONLY),
)
_SIGNS = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "and_": "&", "or_": "|"}
_SIGNS |= {"xor": "^", "pow": "**", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}
_TYPE = r"((?:[^(),]|\([^()]*\))+)"
# In this order. A type that is nested too deeply for them keeps numba's spelling.
_IN_PYTHONS_WORDS = (
    ("unicode_type", "str"),
    ("(int|float)64", r"\1"),
    (r"\b(?:Uni)?Tuple\([^()]*\)", "tuple"),
    (r"\bDictType\[[^\]]*\]", "dict"),
    (r"\b(?:reflected )?(list|set)\((\w+)\)", r"\1[\2]"),
    (r"\bOptionalType\(([^()]*)\)", r"(\1 or None)"),
    *((rf"\bi?{name}\({_TYPE}, {_TYPE}\)$", rf"\1 {sign} \2") for name, sign in _SIGNS.items()),
    (rf"\b(?:static_)?getitem\({_TYPE}, {_TYPE}\)$", r"\1[\2]"),
    (rf"\b(?:static_)?setitem\({_TYPE}, {_TYPE}, {_TYPE}\)$", r"\1[\2] = \3"),
)


def arithmetic_in_compiled_play(program: Program, problem: str, function: str, site: int) -> str | None:
    """None if it was in the kit, where only a replay can tell which line called it."""
    filename, line = program.place(function, site)
    return message_at(filename, line, problem, REMEDIES[problem]) if is_user_code(filename) else None


def unseen_in_plain_python(error: str, program: Program) -> str:
    """Compiled play alone refuses None where a value is wanted, so the fault is likely a missing `return`."""
    suspects = [
        each.code
        for each in program.functions
        if is_user_code(each.code.co_filename) and len(returns_none(each.code)) == 2
    ]
    if "got None" not in error or not suspects:
        return f"{error} (in compiled play alone; --no-jit plays the code as written)"
    problem = f"{suspects[0].co_name} returns a value on some paths, and None on others"
    return message_at(suspects[0].co_filename, suspects[0].co_firstlineno, problem, _RETURN_ALWAYS)


def all_told(messages: Sequence[str], kind: type[GameError] = GameError) -> GameError:
    first = ", of which these are the first" if len(messages) > _MOST_TOLD else ""
    heading = [f"{len(messages)} things in this game cannot be compiled{first}:"] * (len(messages) > 1)
    return kind("\n\n".join([*heading, *messages[:_MOST_TOLD]]))


def refuse_own_dice(places: Iterable[tuple[str, int]]) -> None:
    """For plain Python, where nothing else is refused."""
    if messages := [message_at(*place, OWN_DICE, "") for place in sorted(set(places))]:
        raise OwnDice("\n\n".join(messages[:_MOST_TOLD]))


def compile_fault(failure: CompileFailure) -> GameError:
    """One message for a line, however many ways lead to it."""
    faults = [each for each in failure.faults if CALLEE_FAILED not in str(each.error)] or failure.faults
    told = {(filename, line): words for filename, line, *words in map(_diagnosis, reversed(faults))}
    places = [place for place in sorted(told) if is_user_code(place[0])] or [min(told)]
    return all_told([message_at(*place, *told[place]) for place in places])


def _diagnosis(fault: Fault) -> tuple[str, int, str, str]:
    """The last line of the author's that numba was typing, what it found there, and the remedy."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(fault.error))
    compiling, own = fault.compiling, getattr(fault.error, "loc", None)
    places = [*fault.places, (compiling.co_filename, compiling.co_firstlineno)]
    places += being_typed(traceback.walk_tb(fault.error.__traceback__))
    mentioned = re.findall(rf"{re.escape(compiling.co_filename)} \((\d+)\)", text)
    places += [(compiling.co_filename, int(line)) for line in mentioned[:1]]
    places += [(own.filename, own.line)] if own and own.line else []
    filename, line = next((place for place in reversed(places) if is_user_code(place[0])), places[-1])

    lines = [each.strip() for each in text.splitlines() if each.strip() and not each.startswith("Failed in")]
    problem, remedy = (lines or [type(fault.error).__name__])[0][:200], _PLAIN_ONLY
    for pattern, meaning, advice in _IN_COMPILING:
        if found := re.search(pattern, text):
            problem, remedy = meaning.format(*found.groups()), advice
            break
    problem = re.sub(r"#\d+|__\d+\b|<iv=[^>]*>|Literal\[(\w+)\]\([^)]*\)", lambda match: match[1] or "", problem)
    for technical, plain in _IN_PYTHONS_WORDS:
        problem = re.sub(technical, plain, problem)
    if problem.startswith("a policy "):
        problem = policy_among(fault.titles) + problem.removeprefix("a policy")
    elif not is_user_code(compiling.co_filename):
        problem = f"the kit cannot work with what it is given here: {problem}"
    return filename, line, problem, remedy
