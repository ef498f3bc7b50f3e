"""Takes narration out of a function before it is compiled, much as `python -O` drops `assert`."""

from __future__ import annotations

import ast
import copy
import dis
import functools
import linecache
from collections.abc import Mapping
from types import CodeType
from typing import Any

from sim.kit import require, say

_SPOKEN = ("say", "require", "print")
_MEANINGFUL = ("LOAD_CONST", "LOAD_SMALL_INT", "BINARY_OP", "COMPARE_OP")


def strip_narration(code: CodeType, scope: Mapping[str, Any]) -> CodeType:
    """`code` without its `say` and `print` statements and its `require` messages.

    With no source, or a source that was edited after the import, `code` itself is right, though slower.
    """
    if not any(scope.get(name) is say or scope.get(name) is require or name in _SPOKEN for name in names_in(code)):
        return code
    linecache.checkcache(code.co_filename)
    source = "".join(linecache.getlines(code.co_filename))
    definition = _definitions(source).get((code.co_name, code.co_firstlineno))
    if definition is None or _outline(_compile(definition, code)) != _outline(code):
        return code
    return _compile(_NarrationStripper(scope).visit(copy.deepcopy(definition)), code)


def names_in(code: CodeType) -> list[str]:
    """The globals, attributes and free variables that a function mentions, with its inner functions."""
    inner = [name for const in code.co_consts if isinstance(const, CodeType) for name in names_in(const)]
    return list(dict.fromkeys([*code.co_names, *code.co_freevars, *inner]))


@functools.lru_cache(maxsize=32)
def _definitions(source: str) -> dict[tuple[str, int], ast.FunctionDef]:
    try:
        nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
    except SyntaxError:
        return {}
    return {(node.name, (node.decorator_list[0] if node.decorator_list else node).lineno): node for node in nodes}


def _compile(definition: ast.FunctionDef, like: CodeType) -> CodeType:
    module = compile(ast.Module([definition], []), like.co_filename, "exec", dont_inherit=True)
    return next(const for const in module.co_consts if isinstance(const, CodeType) and const.co_name == like.co_name)


def _outline(code: CodeType) -> tuple[object, ...]:
    steps = [
        _outline(step.argval) if isinstance(step.argval, CodeType) else step.argrepr
        for step in dis.get_instructions(code)
        if step.opname in _MEANINGFUL
    ]
    return steps, sorted(names_in(code)), code.co_varnames


class _NarrationStripper(ast.NodeTransformer):
    def __init__(self, scope: Mapping[str, Any]) -> None:
        self._scope = scope

    def _value(self, node: ast.expr) -> object:
        if isinstance(node, ast.Attribute):
            return getattr(self._value(node.value), node.attr, None)
        if isinstance(node, ast.Name):
            return self._scope.get(node.id, print if node.id == "print" else None)
        return None

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        if isinstance(node.value, ast.Call):
            called = self._value(node.value.func)
            if called is say or called is print:
                return ast.copy_location(ast.Pass(), node)
            if called is require and node.value.args:
                node.value.args, node.value.keywords = node.value.args[:1], []
        return node
