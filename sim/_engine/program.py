"""A snapshot of everything that compiled play depends on: each function that it reaches, and each constant.

The compiler sees nothing else, and the cache is keyed by the snapshot's fingerprint, so the cache cannot go stale.
"""

from __future__ import annotations

import dis
import enum
import hashlib
import inspect
import marshal
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from sim._engine.layout import Part, Slot
from sim._engine.silence import names_in, silenced
from sim._errors import OwnDice
from sim.kit import Policy
from sim.kit._policy import is_decision, members

_LIBRARIES = sys.stdlib_module_names | {"numpy", "numba", "scipy"}
_OWN_DICE = "makes two plays of one seed differ; draw with the kit's roll, pick, chance or shuffle"


@dataclass(eq=False)
class Function:
    code: CodeType
    defaults: tuple[Any, ...] = ()
    scope: dict[str, Any] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "code": marshal.dumps(self.code)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, code=marshal.loads(state["code"]))


@dataclass(eq=False)
class Namespace:
    """The attributes that play uses of a user's module or class."""

    scope: dict[str, Any]


@dataclass(frozen=True)
class Primitive:
    """A function that `native/primitives.py` writes in machine code."""

    name: str


@dataclass(frozen=True)
class Library:
    """A module that numba knows itself, such as `math`."""

    name: str


@dataclass(frozen=True)
class Program:
    entry: Function
    table: Part
    functions: tuple[Function, ...]
    fingerprint: str


def calls(function: Function) -> list[Function]:
    """The functions that `function` names, once for each mention."""
    named = [function.scope.get(name) for name, _ in _free_names(function.code)]
    return [value for value in named if isinstance(value, Function)]


def reachable(function: Callable[..., Any]) -> list[FunctionType]:
    """`function` and all that it may call in compiled play, decisions included."""
    snapshot = Snapshot({})
    snapshot.take(function)
    return list(snapshot.functions)


class Snapshot:
    """Follows names from function to function. `stand_ins` replaces some functions by others or by primitives."""

    def __init__(self, stand_ins: Mapping[Any, Any]) -> None:
        self._stand_ins = stand_ins
        self.functions: dict[FunctionType, Function] = {}

    def program(self, entry: Callable[..., Any], table: Part) -> Program:
        taken, part = self.take(entry), self._part(table)
        return Program(taken, part, tuple(self.functions.values()), fingerprint((taken, part)))

    def take(self, value: Any, mentioned: tuple[str, ...] = ()) -> Any:
        if type(value).__module__.startswith("numba.") and hasattr(value, "py_func"):
            value = value.py_func
        if isinstance(value, FunctionType):
            value = self._stand_ins.get(value, value)
        if isinstance(value, FunctionType) and not _is_library(value.__module__, value.__globals__):
            return self.functions.get(value) or self._function(value)
        if isinstance(value, ModuleType) and _is_library(value.__name__, vars(value)):
            return Library(value.__name__)
        if isinstance(value, ModuleType) or _is_plain_class(value):
            found = vars(value) if isinstance(value, ModuleType) else members(value, object)
            rest = {name: tuple(other for other in mentioned if other != name) for name in mentioned if name in found}
            return Namespace({name: self.take(found[name], others) for name, others in rest.items()})
        return _constant(value)

    def _function(self, original: FunctionType) -> Function:
        cells = dict(zip(original.__code__.co_freevars, original.__closure__ or (), strict=True))
        scope = {
            "any": _any,
            "all": _all,
            **original.__globals__,
            **{name: cell.cell_contents for name, cell in cells.items()},
        }
        code = silenced(original.__code__, scope)
        function = self.functions[original] = Function(code, tuple(map(_constant, original.__defaults__ or ())))
        if not is_decision(original):
            mentioned = tuple(names_in(code))
            for name, line in _free_names(code):
                if name in scope and name not in function.scope:
                    if _has_own_dice(scope[name], mentioned):
                        raise OwnDice(f"{code.co_filename}, line {line}: Python's and numpy's `random` {_OWN_DICE}")
                    function.scope[name] = self.take(scope[name], mentioned)
        return function

    def _part(self, part: Part) -> Part:
        slots = {name: replace(s, part=s.part and self._part(s.part), start=0) for name, s in part.slots.items()}
        methods = {name: self.take(method) for name, method in part.methods.items()}
        return Part(part.label, slots, methods, part.words, part.changing_words)


def _any(items: Any) -> bool:
    for item in items:  # noqa: SIM110  # numba has no `any` or `all` of its own
        if item:
            return True
    return False


def _all(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def _free_names(code: CodeType) -> Iterator[tuple[str, int | None]]:
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL" or (step.opname == "LOAD_DEREF" and step.argval in code.co_freevars):
            yield step.argval, step.positions.lineno if step.positions else None
    yield from ((name, code.co_firstlineno) for name in code.co_freevars)
    for const in code.co_consts:
        if isinstance(const, CodeType):
            yield from _free_names(const)


def _is_library(module: str | None, scope: Mapping[str, Any]) -> bool:
    """A user's own `code.py` or `types.py` is no library, whatever its name."""
    root = (module or "").partition(".")[0]
    return root in _LIBRARIES and root != "__main__" and not scope.get("__users_own__")


def _is_plain_class(value: object) -> bool:
    if not inspect.isclass(value) or value.__module__.partition(".")[0] in _LIBRARIES:
        return False
    return issubclass(value, Policy) or not issubclass(value, enum.Enum | tuple | BaseException)


def _has_own_dice(value: object, mentioned: tuple[str, ...]) -> bool:
    if value is np:
        return "random" in mentioned
    home = value.__name__ if isinstance(value, ModuleType) else type(getattr(value, "__self__", value)).__module__
    return home == "random" or home.startswith("numpy.random")


def _constant(value: Any) -> Any:
    """Compiled code cannot read a global list, but it can read the same as an array or a tuple."""
    if isinstance(value, np.ndarray):
        return value.copy()
    if not isinstance(value, list):
        return value
    try:
        array = np.array(value)
    except ValueError:
        return tuple(map(_constant, value))
    return array if array.dtype.kind in "bif" else tuple(map(_constant, value))


def fingerprint(value: object) -> str:
    """A hash of what `value` does, whatever file or line it came from."""
    digest = hashlib.sha256()
    for piece in _pieces(value, {}):
        digest.update(f"{piece}\0".encode(errors="backslashreplace"))
    return digest.hexdigest()[:32]


def _pieces(value: Any, seen: dict[int, int]) -> Iterator[object]:
    yield type(value).__qualname__
    inner: Any = ()
    if isinstance(value, Function):
        if id(value) in seen:
            yield seen[id(value)]
            return
        seen[id(value)] = len(seen)
    if isinstance(value, Function | Namespace | Part | Slot):
        inner = vars(value).values()
    elif isinstance(value, CodeType):
        yield value.co_name, value.co_code, value.co_exceptiontable, value.co_argcount, value.co_kwonlyargcount
        yield value.co_names, value.co_varnames, value.co_freevars, value.co_cellvars
        inner = value.co_consts
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    elif isinstance(value, dict):
        inner = value.items()
    elif isinstance(value, tuple | list):
        yield getattr(value, "_fields", ())
        inner = value
    elif isinstance(value, frozenset | set):
        yield sorted(map(repr, value))
    elif isinstance(value, enum.EnumType):
        yield list(value.__members__.items())
    elif callable(value) and hasattr(value, "__name__"):
        yield getattr(value, "__module__", ""), value.__name__
        yield getattr(value, "_fields", ()), getattr(value, "_field_defaults", ())
    else:
        yield repr(value)
    yield len(inner)
    for each in inner:
        yield from _pieces(each, seen)
