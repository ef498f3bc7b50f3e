"""A snapshot of everything that compiled play depends on: each function that it reaches, and each constant.

The compiler sees nothing else, and the cache is keyed by the snapshot's fingerprint, so the cache cannot go stale.
A snapshot that holds something whose behaviour cannot be hashed is never cached.
"""

from __future__ import annotations

import dis
import enum
import hashlib
import inspect
import marshal
import sys
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import CodeType, EllipsisType, FunctionType, ModuleType, NoneType
from typing import Any, NamedTuple

import numpy as np

from sim._engine.compile.constants import MOST_KEYS, Lookup, as_lookup
from sim._engine.compile.layout import FieldLayout, Size, Struct
from sim._engine.compile.rewriting import rewritten
from sim._engine.compile.source import names_in
from sim._engine.kernel.markers import Markers, markers_of
from sim.kit import Policy
from sim.kit._builtins import BUILTINS
from sim.kit._policy import attributes_of, is_decision

# Symbols of compiled code: one that the loader fills in, and the number of the watched function that is running.
ENVIRONMENT, RUNNING = "balance_sim.environment", "balance_sim.running"
_LIBRARIES = sys.stdlib_module_names | {"numpy", "numba", "scipy"}


@dataclass(eq=False)
class Function:
    code: CodeType
    defaults: tuple[Any, ...] = ()
    scope: dict[str, Any] = field(default_factory=dict)
    title: str = ""  # with its class, for messages
    markers: Markers = field(default_factory=Markers)
    name: str = ""  # which no other in its program has, and which most edits leave as it is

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
    table: Struct
    functions: tuple[Function, ...]
    fingerprint: str
    is_cacheable: bool
    has_vast_constants: bool
    serve: Function | None = None  # a second way in, for the unscripted players' trials
    own_dice: tuple[tuple[str, int], ...] = ()  # the files and lines that use `random`; with any, it is never played

    def place(self, function: str, site: int) -> tuple[str, int]:
        """The file and the line of a site in the function of this name."""
        code = next(each.code for each in self.functions if each.name == function)
        lines = (line for start, end, line in code.co_lines() if start <= site < end and line)
        return code.co_filename, next(lines, code.co_firstlineno)


class Compiled(NamedTuple):
    """A program's machine code, and what the compiler found out about it."""

    objects: list[bytes]
    entry: str  # the symbol that Python calls
    serve: str  # and the one that other compiled code calls, if any
    dropped_fractions: list[tuple[str, int, str]]  # for each place: its function's name, its site, what it writes to
    may_leak: bool  # if an exception leaves the rules
    has_addresses: bool  # of this process, so that it is of no use to another


def site_of(code: CodeType, line: int) -> int:
    """A line as a place in the bytecode. Cached code outlives edits that only move its lines, so it holds these."""
    starts = {at: start for start, _, at in code.co_lines() if at and at <= line}
    return starts[max(starts)] if starts else 0


def calls(function: Function) -> list[Function]:
    """The functions that `function` names, once for each mention."""
    named = [function.scope.get(name) for name, _ in _free_names(function.code)]
    named += [item for value in named if isinstance(value, tuple) for item in value]
    return [value for value in named if isinstance(value, Function)]


def scope_of(function: FunctionType) -> dict[str, Any]:
    """What its names stand for in compiled play, but for those of Python's built-ins that numba has."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {**BUILTINS, **function.__globals__, **{name: cell.cell_contents for name, cell in cells}}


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
        self.own_dice: list[tuple[str, int]] = []

    def program(
        self,
        entry: Callable[..., Any],
        table: Struct,
        prepare: Callable[..., Any] | None,
        serve: Callable[..., Any] | None = None,
    ) -> Program:
        taken, served, part = self.take(entry), self.take(serve), self._part(table)
        functions, namesakes = tuple(self.functions.values()), Counter[str]()
        for function in functions:
            function.name = f"{function.code.co_name}.{namesakes[function.code.co_name]}"
            namesakes[function.code.co_name] += 1
        is_vast = _is_vast(table) or self._has_vast_constants() or _may_store_infinity(prepare)
        known = fingerprint((taken, served, part, is_vast))
        name = known or uuid.uuid4().hex
        return Program(taken, part, functions, name, known is not None, is_vast, served, tuple(self.own_dice))

    def _has_vast_constants(self) -> bool:
        own = [
            each
            for original, each in self.functions.items()
            if not str(original.__module__).startswith(("sim.kit", "sim._engine"))
        ]
        return _is_vast([(each.code, each.defaults, each.scope) for each in own])

    def take(self, value: Any, mentioned: tuple[str, ...] = ()) -> Any:
        if type(value).__module__.startswith("numba.") and hasattr(value, "py_func"):
            value = value.py_func
        if isinstance(value, FunctionType) and is_library(value.__module__, value.__globals__):
            return value
        if isinstance(value, FunctionType):
            value = self._stand_ins.get(value, value)
        if isinstance(value, FunctionType):
            return self.functions.get(value) or self._function(value)
        if isinstance(value, ModuleType) and is_library(value.__name__, vars(value)):
            return Library(value.__name__)
        if isinstance(value, ModuleType) or _is_plain_class(value):
            found = vars(value) if isinstance(value, ModuleType) else attributes_of(value, object)
            rest = {name: tuple(other for other in mentioned if other != name) for name in mentioned if name in found}
            return Namespace({name: self.take(found[name], others) for name, others in rest.items()})
        if isinstance(value, np.ndarray):
            return value.copy()
        if lookup := as_lookup(value):
            return replace(lookup, values=self.take(lookup.values, mentioned))
        if isinstance(value, list) and not _are_records(value) and (array := _as_array(value)) is not None:
            return array
        if isinstance(value, list | tuple):  # compiled code cannot read a global list, but it can read a tuple
            items = [self.take(item, mentioned) for item in (_evened(value) if _are_records(value) else value)]
            return getattr(type(value), "_make", tuple)(items)
        return value

    def _function(self, original: FunctionType) -> Function:
        scope = scope_of(original)
        code = rewritten(original.__code__, scope)
        function = self.functions[original] = Function(
            code, title=original.__qualname__.rpartition(">.")[2], markers=markers_of(original)
        )
        mentioned = tuple(names_in(code))
        function.defaults = self.take(original.__defaults__ or (), mentioned)
        if not is_decision(original):
            for name, line in _free_names(code):
                if name in scope and name not in function.scope:
                    if _has_own_dice(scope[name], mentioned):
                        self.own_dice.append((code.co_filename, line or code.co_firstlineno))
                    else:
                        function.scope[name] = self.take(scope[name], mentioned)
        return function

    def _part(self, part: Struct) -> Struct:
        slots = {name: replace(s, part=s.part and self._part(s.part), start=0) for name, s in part.slots.items()}
        return replace(part, slots=slots, methods={name: self.take(method) for name, method in part.methods.items()})


def _may_store_infinity(prepare: Callable[..., Any] | None) -> bool:
    """As in a table of distances, where infinity means "no way". Play must then let it pass."""
    snapshot = Snapshot({})
    try:
        snapshot.take(prepare)
    except ValueError:  # `prepare` is any Python; if it cannot be followed, checking each step is safe
        return True
    return bool(snapshot.own_dice) or snapshot._has_vast_constants()


def _free_names(code: CodeType) -> Iterator[tuple[str, int | None]]:
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL" or (step.opname == "LOAD_DEREF" and step.argval in code.co_freevars):
            yield step.argval, step.positions.lineno if step.positions else None
    yield from ((name, code.co_firstlineno) for name in code.co_freevars)
    for const in code.co_consts:
        if isinstance(const, CodeType):
            yield from _free_names(const)


def is_own_function(value: object) -> bool:
    """The game's or the kit's."""
    return isinstance(value, FunctionType) and not is_library(value.__module__, value.__globals__)


def is_library(module: str | None, scope: Mapping[str, Any]) -> bool:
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


def _is_vast(value: Any) -> bool:
    """Whether there is a constant in it from which one sum or product can make infinity or NaN."""
    if isinstance(value, float | np.floating | np.ndarray):
        return np.asarray(value).dtype.kind == "f" and not np.all(np.abs(value) < 1e30)
    if isinstance(value, str):  # as in math.inf and float("inf")
        return value.lower().lstrip("+-") in ("inf", "infinity", "nan", "finfo", "float_info")
    if isinstance(value, CodeType):
        value = value.co_consts + value.co_names
    elif isinstance(value, Namespace | Lookup | Struct | FieldLayout):
        value = vars(value)
    return isinstance(value, dict | tuple | list) and any(
        map(_is_vast, value.values() if isinstance(value, dict) else value)
    )


def _are_records(items: Sequence[Any]) -> bool:
    """Named tuples of one class, whose fields would lose their names in an array."""
    return len(items) <= MOST_KEYS and len(set(map(type, items))) == 1 and hasattr(items[0], "_fields")


def _evened(records: Sequence[Any]) -> list[Any]:
    """A field that is a fraction in one is so in all."""
    are_fractions = [set(map(type, column)) == {int, float} for column in zip(*records, strict=True)]
    return [
        record._make(float(value) if is_one else value for value, is_one in zip(record, are_fractions, strict=True))
        for record in records
    ]


def _as_array(items: list[Any]) -> np.ndarray | None:
    try:
        array = np.array(items)
    except ValueError:
        return None
    return array if array.dtype.kind in "bif" else None


class _Unhashable(Exception):
    pass


_SPELT_OUT = (bool, int, float, complex, str, bytes, range, slice, NoneType, EllipsisType, Size, Primitive, Library)


def fingerprint(value: object, name_of: Callable[[Function], str] | None = None) -> str | None:
    """A hash of what `value` does, whatever file or line it came from. None if part of that cannot be seen.

    With `name_of`, a function in it counts by that name alone.
    """
    digest = hashlib.sha256()
    try:
        for piece in _pieces(value, {}, name_of):
            digest.update(f"{piece}\0".encode(errors="backslashreplace"))
    except _Unhashable:
        return None
    return digest.hexdigest()[:32]


def _pieces(value: Any, seen: dict[int, int], name_of: Callable[[Function], str] | None) -> Iterator[object]:
    yield type(value).__qualname__
    inner: Any = ()
    if isinstance(value, Function) and name_of:
        yield name_of(value)
    elif isinstance(value, Function):
        if id(value) in seen:
            yield seen[id(value)]
            return
        seen[id(value)] = len(seen)
        inner = value.code, value.defaults, value.scope, value.markers, value.name
    elif isinstance(value, Namespace | Lookup | Struct | FieldLayout):
        inner = vars(value).values()
    elif isinstance(value, CodeType):
        yield value.co_name, value.co_code, value.co_exceptiontable, value.co_argcount, value.co_kwonlyargcount
        yield value.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
        yield value.co_names, value.co_varnames, value.co_freevars, value.co_cellvars
        inner = value.co_consts
    elif isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        yield value.dtype, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    elif isinstance(value, dict):
        inner = value.items()
    elif isinstance(value, tuple | list):
        yield getattr(value, "_fields", ())
        inner = value
    elif isinstance(value, frozenset | set):
        inner = sorted(value, key=repr)
    elif isinstance(value, enum.Enum):
        inner = value.name, type(value)
    elif isinstance(value, enum.EnumType):
        inner = [(name, each.value) for name, each in vars(value)["_member_map_"].items()]
    elif isinstance(value, type) and issubclass(value, tuple | BaseException):
        inner = value.__name__, getattr(value, "_fields", ()), getattr(value, "_field_defaults", {})
    elif (
        type(value) in _SPELT_OUT or isinstance(value, np.dtype) or type(value).__module__ == "numba.core.types.scalars"
    ):
        yield repr(value)
    elif name := _library_name(value):
        yield name
    else:
        raise _Unhashable
    yield len(inner)
    for each in inner:
        yield from _pieces(each, seen, name_of)


def _library_name(value: Any) -> str | None:
    """The name of a library's own function or class. One that only wraps a user's code has none."""
    module, name = getattr(value, "__module__", None) or "numpy", getattr(value, "__name__", "")
    is_its_own = isinstance(name, str) and getattr(sys.modules.get(module), name, None) is value
    return f"{module}.{name}" if is_its_own and module.partition(".")[0] in _LIBRARIES - {"__main__"} else None
