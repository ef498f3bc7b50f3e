"""Finds what cannot compile before the compiler starts, so that a designer hears of all of it at once.

It never refuses what would compile. So it looks only at code that surely is compiled, and leaves the rest, with all
that depends on types, to the compiler.
"""

from __future__ import annotations

import ast
import builtins
import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from types import FunctionType, ModuleType
from typing import Any

from sim._engine.compile.build import Build
from sim._engine.compile.constants import MOST_KEYS, as_lookup
from sim._engine.compile.diagnosis import NAMED_EXCEPTION, OWN_DICE, all_told
from sim._engine.compile.layout import Struct
from sim._engine.compile.program import Namespace, Snapshot, is_own_function, scope_of
from sim._engine.compile.rewriting import simplified
from sim._engine.compile.source import Definition, bound_in
from sim._engine.faults import USUAL_REMEDIES, is_user_code, message_at
from sim._errors import GameError, OwnDice, unknown
from sim.kit._policy import is_decision

_MISSING = object()

_CHANGES_GLOBAL = "a global cannot be changed in play", "Keep it in state=."
_IMPORTS = "play cannot import", "Import at the top of the file."
_OWN_OBJECTS = "Use a NamedTuple for a few values, and a Field in state= for what changes."
_STATEMENTS: dict[type, tuple[str, str]] = {
    ast.Import: _IMPORTS,
    ast.ImportFrom: _IMPORTS,
    ast.ClassDef: ("play cannot define a class", _OWN_OBJECTS),
    ast.MatchMapping: ("play cannot match a dict", "Use `if`, or match plain values."),
    ast.MatchSequence: ("play cannot match a sequence", "Unpack it and use `if`, or match plain values."),
    ast.MatchClass: ("play cannot match a class", "Use `if`, or match plain values."),
    ast.YieldFrom: ("play cannot use `yield from`", "Return a list."),
    ast.GeneratorExp: (
        "play cannot keep or pass on `(... for ...)`",
        "Put it in [ ] as a list, or give it straight to sum, min, max, any, all, next, sorted or list.",
    ),
}
_CHANGING_METHODS = {"append", "extend", "insert", "pop", "remove", "clear", "add", "discard", "update", "setdefault"}
# What to write instead, by the name of a function or its module.
_INSTEAD = {
    "Counter": "Use items.count(x), or count into a list: counts = [0] * 7, then counts[x] += 1.",
    "defaultdict": "Use a list with a place for each key, or a dict with .get(key, 0).",
    "deque": "Use a list, with pop(0).",
    "bin": "Use the kit's bit_count(n), has(n, place) or members(n).",
    "copy": "Use list(items).",
    "statistics": "Use sum(items) / len(items), or sorted(items)[len(items) // 2].",
    "itertools": "Write `for` loops, or make a tuple of the results at the top of the file.",
    "bisect": "Use sum(x <= value for x in items).",
    "functools": "Write a `for` loop or a function of your own.",
    "input": "Ask a @decision.",
    "open": "Read files at the top of the file, or in prepare=.",
}
_INSTEAD_OF_OTHERS = "Work it out at the top of the file or in prepare=, or write it with loops and numbers."


def screen(build: Build, can_compile: Callable[[Any], bool]) -> None:
    """`can_compile` says whether the compiler knows a library's function or a constant."""
    game, found = build.game, _Findings(build, can_compile)
    for hook in (game.setup, game.round, game.turn, game.standing, game.score, *game.track.values()):
        found.follow(hook, [build.layout.table])
    own_dice = build.program.own_dice
    faults = {place: remedy for place, remedy in found.faults.items() if place[:2] not in own_dice}
    faults |= {(*place, OWN_DICE): "" for place in own_dice}
    if faults:
        messages = [message_at(*place, remedy) for place, remedy in sorted(faults.items())]
        raise all_told(messages, OwnDice if own_dice else GameError)


class _Findings:
    def __init__(self, build: Build, can_compile: Callable[[Any], bool]) -> None:
        self.build, self.can_compile = build, can_compile
        self.faults: dict[tuple[str, int, str], str] = {}  # the remedy, by file, line and problem
        self.callers: list[FunctionType] = []
        self._seen: set[tuple[Any, ...]] = set()

    def follow(self, function: Any, given: list[Any]) -> None:
        """`given` has, for each argument, its part of the table, its policy, or None."""
        key = (function, *map(id, given))
        if not isinstance(function, FunctionType) or key in self._seen:
            return
        self._seen.add(key)
        if is_decision(function):
            table = self.build.layout.table
            question = self.build.questions.get(function.__name__)
            self.follow(question and question.legal_answers, [table])
            for policy in self.build.policies if question else ():
                self.follow(getattr(policy, function.__name__, None), [policy, table])
        elif is_user_code(function.__code__.co_filename):
            scope = scope_of(function)
            if definition := vars(function).get("definition") or simplified(function.__code__, scope, loops=True):
                self.callers.append(function)
                _Reader(self, function.__code__.co_filename, definition, scope, given).read()
                self.callers.pop()


class _Unsure(Exception):
    """The rest of the function may never be compiled."""


class _Reader(ast.NodeVisitor):
    def __init__(
        self, found: _Findings, filename: str, definition: Definition, scope: Mapping[str, Any], given: list[Any]
    ) -> None:
        self._found, self._filename, self._definition, self._scope = found, filename, definition, scope
        nodes = list(ast.walk(definition))
        self._globals = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        self._locals = bound_in(definition) - self._globals
        body = definition.body if isinstance(definition.body, list) else [definition.body]
        self._body, assigned = body, {name for part in body for name in bound_in(part)}
        parameters = [each.arg for each in (*definition.args.posonlyargs, *definition.args.args)]
        self._known = {name: each for name, each in zip(parameters, given, strict=False) if name not in assigned}
        # These may hold a constant, with which the compiler drops a branch.
        self._settled = set(parameters[len(parameters) - len(definition.args.defaults) :])
        for node in nodes:
            if isinstance(node, ast.Assign | ast.AnnAssign | ast.NamedExpr) and not self._varies(node.value, False):
                self._settled |= bound_in(node)

    def read(self) -> None:
        try:
            self._block(self._body)
        except _Unsure:
            return

    def _tell(self, node: Any, problem: str, remedy: str) -> None:
        self._found.faults[self._filename, node.lineno, re.sub(r"__\d+\b", "", problem)] = remedy

    def _block(self, statements: Iterable[ast.AST]) -> None:
        for statement in statements:
            self.visit(statement)
            if _ends(statement):
                return

    def _varies(self, node: Any, by_names: bool = True) -> bool:
        """Whether a value surely is not known until play."""
        for each in ast.walk(node) if node else ():
            if isinstance(each, ast.Is | ast.IsNot) or getattr(each, "id", "") in ("isinstance", "hasattr"):
                return False
            if getattr(each, "attr", "") == "ndim" or (isinstance(each, ast.Constant) and each.value is None):
                return False
        if isinstance(node, ast.BoolOp | ast.Tuple):
            parts = node.values if isinstance(node, ast.BoolOp) else node.elts
            return bool(parts) and all(self._varies(each, by_names) for each in parts)
        if isinstance(node, ast.UnaryOp):
            return self._varies(node.operand, by_names)
        if isinstance(node, ast.Compare):
            sides = [node.left, *node.comparators]
            with_numbers = any(isinstance(getattr(each, "value", None), int | float) for each in sides)
            is_open = any(getattr(each, "id", "") in self._locals - self._settled for each in sides)
            return (by_names and with_numbers and is_open) or any(self._varies(each, by_names) for each in sides)
        is_computed = isinstance(node, ast.Call | ast.Subscript | ast.Attribute | ast.BinOp)
        return is_computed and any(getattr(each, "id", "") in self._locals for each in ast.walk(node))

    def _branch(self, node: ast.If | ast.While | ast.IfExp) -> None:
        self.visit(node.test)
        is_endless = isinstance(node, ast.While) and getattr(node.test, "value", None) is True
        if is_endless or self._varies(node.test):
            for part in [node.body] if is_endless else [node.body, node.orelse]:
                self._block(part if isinstance(part, list) else [part])
            if is_endless and not any(isinstance(each, ast.Break) for each in ast.walk(node)):
                raise _Unsure
        elif isinstance(node, ast.While) or any(isinstance(each, _EXITS) for each in ast.walk(node)):
            raise _Unsure

    visit_If = visit_While = visit_IfExp = _branch

    def visit_For(self, node: ast.For) -> None:
        self._block([node.iter, node.target, *node.body])

    def visit_BoolOp(self, node: ast.BoolOp) -> None:
        for each in node.values:
            self.visit(each)
            if not self._varies(each):
                return

    def visit_ListComp(self, node: ast.ListComp) -> None:
        for loop in node.generators:
            self.visit(loop.iter)
            for test in loop.ifs:
                self.visit(test)
                if not self._varies(test):
                    return
        self.visit(node.elt)

    def visit_Match(self, node: ast.Match) -> None:
        self._block([node.subject, node.cases[0].pattern])
        raise _Unsure

    def visit_Assert(self, node: ast.Assert) -> None:
        if not self._varies(node.test):
            raise _Unsure

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        self._block([node.value, node.target] if node.value else [])

    def visit_With(self, node: ast.With) -> None:
        self._block(item.context_expr for item in node.items if "objmode" not in ast.unparse(item))
        raise _Unsure

    def visit_Try(self, node: ast.Try) -> None:
        self._block(node.body)
        for handler in node.handlers[:1]:
            if handler.type and self._value(handler.type) not in (Exception, _MISSING):
                self._tell(handler, *NAMED_EXCEPTION)
        if any(isinstance(each, _EXITS) for each in ast.walk(node)):
            raise _Unsure

    def _pass_over(self, node: ast.AST) -> None:
        pass

    visit_Raise = visit_Lambda = visit_FunctionDef = _pass_over

    def generic_visit(self, node: ast.AST) -> None:
        if type(node) in _STATEMENTS:
            self._tell(node, *_STATEMENTS[type(node)])
        else:
            super().generic_visit(node)

    def _value(self, node: ast.AST) -> Any:
        """A global, or something in a module or a class. `_MISSING` for all else."""
        if isinstance(node, ast.Attribute):
            owner = self._value(node.value)
            return getattr(owner, node.attr, _MISSING) if isinstance(owner, ModuleType | type) else _MISSING
        if not isinstance(node, ast.Name) or node.id in self._locals:
            return _MISSING
        return self._scope.get(node.id, vars(builtins).get(node.id, _MISSING))

    def _part(self, node: ast.AST) -> Any:
        """The part of the table, or the policy, that it stands for."""
        if isinstance(node, ast.Attribute) and isinstance(owner := self._part(node.value), Struct):
            slot = owner.slots.get(node.attr)
            return slot.part if slot and not slot.sizes else None
        return self._known.get(node.id) if isinstance(node, ast.Name) else None

    def visit_Name(self, node: ast.Name) -> None:
        if node.id in self._locals:
            return
        if not isinstance(node.ctx, ast.Load):
            self._tell(node, *_CHANGES_GLOBAL)
        elif self._value(node) is _MISSING:
            self._tell(node, f"the name '{node.id}' is not defined", USUAL_REMEDIES[NameError])
        else:
            self._check_constant(node)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        part = self._part(node.value)
        if isinstance(part, Struct) and node.attr not in (*part.slots, *part.methods):
            known = [each for each in [*part.slots, *part.methods] if not each.startswith("_")]
            if node.attr in ("names", "notes"):
                self._tell(node, f"g.{node.attr} is for say(...) alone; compiled play has no texts", "")
            else:
                self._tell(node, f"{part.label}: {unknown(node.attr, known, 'field')}", "")
        elif self._value(node) is not _MISSING and isinstance(self._value(node.value), ModuleType):
            self._check_constant(node)
        else:
            self.visit(node.value)

    def visit_Subscript(self, node: ast.Subscript) -> None:
        if not isinstance(node.ctx, ast.Load) and isinstance(self._value(node.value), list | dict):
            self._tell(node, *_CHANGES_GLOBAL)
        else:
            self.generic_visit(node)

    def _check_constant(self, node: ast.Name | ast.Attribute) -> None:
        value, name = self._value(node), ast.unparse(node)
        if isinstance(value, dict | set | frozenset):
            if as_lookup(value) is None:
                kinds = f"1 to {MOST_KEYS} keys of one type, with numbers, texts, tuples or lists as values"
                self._tell(node, f"compiled play cannot use '{name}'", f"Make it a plain dict or set of {kinds}.")
        elif isinstance(value, tuple | int | float | str) or is_own_function(value):
            return
        elif Snapshot({}).take(value) is value and not self._found.can_compile(value):
            home = str(getattr(value, "__module__", "")).lstrip("_")
            remedy = _INSTEAD.get(getattr(value, "__name__", "")) or _INSTEAD.get(home, _INSTEAD_OF_OTHERS)
            self._tell(node, f"compiled play cannot use '{name}'", remedy if callable(value) else _OWN_OBJECTS)

    def _has_plain_arguments(self, call: ast.Call) -> bool:
        """Not None or a default, with which a call of itself may be compiled as another function, and end."""
        is_all = len(call.args) + isinstance(call.func, ast.Attribute) == len(self._definition.args.args)
        is_defaulted = bool(self._definition.args.defaults)
        return is_all and not is_defaulted and all(getattr(each, "value", 0) is not None for each in call.args)

    def visit_Call(self, node: ast.Call) -> None:
        called, given = self._value(node.func), [self._part(each) for each in node.args]
        if any(isinstance(each, ast.Starred) for each in node.args):
            given = []
        if isinstance(node.func, ast.Attribute):
            if node.func.attr in _CHANGING_METHODS and isinstance(self._value(node.func.value), list | dict | set):
                self._tell(node, *_CHANGES_GLOBAL)
                return
            if inspect.isclass(policy := self._part(node.func.value)):
                called, given = inspect.getattr_static(policy, node.func.attr, None), [policy, *given]
        if any(each.arg is None for each in node.keywords):
            self._tell(node, "play cannot pass arguments with **", "Name each of them.")
        if inspect.isclass(called) and isinstance(Snapshot({}).take(called), Namespace):
            self._tell(node, f"play cannot make an object of the class {called.__name__}", _OWN_OBJECTS)
        elif self._found.callers[-1] is called and self._has_plain_arguments(node):
            self._tell(node, f"{called.__name__} calls itself, which play cannot", "Use a loop.")
        else:
            self._found.follow(called, given)
        self.generic_visit(node)


_EXITS = (ast.Return, ast.Raise, ast.Break, ast.Continue)


def _ends(statement: ast.AST) -> bool:
    """Whether nothing after it can run."""
    if isinstance(statement, ast.If):
        return any(map(_ends, statement.body)) and any(map(_ends, statement.orelse))
    return isinstance(statement, _EXITS) or (
        isinstance(statement, ast.For | ast.While) and any(map(_ends, statement.orelse))
    )
