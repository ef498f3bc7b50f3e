"""Finds a function's source, and compiles it again once it is rewritten."""

from __future__ import annotations

import ast
import dis
import functools
import linecache
from collections import defaultdict
from collections.abc import Mapping
from types import CodeType
from typing import Any

Definition = ast.FunctionDef | ast.Lambda

_MEANINGFUL = ("LOAD_CONST", "LOAD_COMMON_CONSTANT", "LOAD_SMALL_INT", "RETURN_CONST", "BINARY_OP", "COMPARE_OP")


def definition_of(code: CodeType) -> Definition | None:
    """Shared, so copy it before changing it. None with no source, or one that was edited after the import."""
    linecache.checkcache(code.co_filename)
    return _matching("".join(linecache.getlines(code.co_filename)), code)


@functools.lru_cache(maxsize=1024)
def _matching(source: str, code: CodeType) -> Definition | None:
    candidates = _definitions(source).get((code.co_name, code.co_firstlineno), [])
    found = [each for each in candidates if _outline(compiled(each, code.co_filename)) == _outline(code)]
    if len(found) > 1:  # lambdas on one line
        starts = [(line, column) for line, _, column, end in code.co_positions() if line and end]
        found = [each for each in found if (each.body.lineno, each.body.col_offset) in starts]  # type: ignore[union-attr]
    return found[0] if len(found) == 1 else None


def compiled(definition: Definition, filename: str) -> CodeType:
    statement = (
        ast.copy_location(ast.Expr(definition), definition) if isinstance(definition, ast.Lambda) else definition
    )
    module = compile(ast.Module([statement], []), filename, "exec", dont_inherit=True)
    name = getattr(definition, "name", "<lambda>")
    return [const for const in module.co_consts if isinstance(const, CodeType) and const.co_name == name][-1]


def names_in(code: CodeType) -> list[str]:
    """The globals, attributes and free variables that a function mentions, with its inner functions."""
    inner = [name for const in code.co_consts if isinstance(const, CodeType) for name in names_in(const)]
    return list(dict.fromkeys([*code.co_names, *code.co_freevars, *inner]))


def bound_in(node: ast.AST) -> set[str]:
    """The names that are given a value anywhere in it."""
    names = set()
    for each in ast.walk(node):
        if isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Load):
            names.add(each.id)
        elif isinstance(each, ast.arg):
            names.add(each.arg)
        elif isinstance(each, ast.alias):
            names.add((each.asname or each.name).partition(".")[0])
        elif each is not node and isinstance(getattr(each, "name", None), str):
            names.add(each.name)  # type: ignore[attr-defined]
    return names


def value_of(node: ast.expr, scope: Mapping[str, Any]) -> Any:
    """What a global name stands for, or an attribute of one."""
    if isinstance(node, ast.Attribute):
        return getattr(value_of(node.value, scope), node.attr, None)
    return scope.get(node.id) if isinstance(node, ast.Name) else None


@functools.lru_cache(maxsize=32)
def _definitions(source: str) -> dict[tuple[str, int], list[Definition]]:
    found: dict[tuple[str, int], list[Definition]] = defaultdict(list)
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            found[node.name, (node.decorator_list[0] if node.decorator_list else node).lineno].append(node)
        elif isinstance(node, ast.Lambda):
            found["<lambda>", node.lineno].append(node)
    return found


def _outline(code: CodeType) -> tuple[object, ...]:
    steps = [
        _outline(step.argval) if isinstance(step.argval, CodeType) else step.argrepr or step.arg
        for step in dis.get_instructions(code)
        if step.opname in _MEANINGFUL
    ]
    return steps, sorted(names_in(code)), code.co_varnames
