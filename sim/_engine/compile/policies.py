"""Checks a policy against a game's decisions, and fills in those that it leaves out."""

from __future__ import annotations

import difflib
import inspect
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any

from sim._engine.compile.program import reachable
from sim._engine.compile.source import names_in
from sim._errors import GameError, unknown
from sim.kit import Field, Policy
from sim.kit._policy import Random, Unscripted, attributes_of, parameters

Decisions = Mapping[str, FunctionType]


def place_of(function: Callable[..., Any]) -> str:
    code = inspect.unwrap(function).__code__
    return f"{code.co_filename}, line {code.co_firstlineno}"


def completed(policy: type[Policy], default: type[Policy], decisions: Decisions) -> type[Policy]:
    """`policy`, with the answers of `default` to the decisions that it lacks."""
    methods = attributes_of(policy, FunctionType)
    _check_methods(policy, default, decisions)
    missing = [name for name in decisions if name not in methods]
    if Unscripted in policy.__bases__:
        return policy
    if missing and policy is default:
        question = decisions[missing[0]]
        raise GameError(
            f"{place_of(question)}: the default policy {policy.__name__} does not answer this decision;"
            f" give it {_header(question)}"
        )
    if missing and len(missing) == len(decisions) and default is not Random:
        raise GameError(f"the policy {policy.__name__} answers no decision; they are {', '.join(decisions)}")
    if missing:
        policy = type(policy.__name__, (default,), {**attributes_of(policy, object), "__doc__": policy.__doc__})
    _check_memory(policy)
    return policy


def _reached(policy: type[Policy]) -> list[FunctionType]:
    return [function for method in attributes_of(policy, FunctionType).values() for function in reachable(method)]


def _details(function: FunctionType) -> list[str]:
    return list(inspect.signature(function).parameters)[2:]


def _header(question: FunctionType) -> str:
    return f"def {question.__name__}({', '.join(['self', 'g', *_details(question)])})"


def _check_methods(policy: type[Policy], default: type[Policy], decisions: Decisions) -> None:
    methods = attributes_of(policy, FunctionType)
    used = {name for method in methods.values() for name in names_in(method.__code__)}
    for name, method in methods.items():
        if "super" in names_in(method.__code__):
            call = f"{policy.__mro__[1].__name__}.{name}({', '.join(inspect.signature(method).parameters)})"
            raise GameError(f"{place_of(method)}: play cannot use super(); name the class, as in {call}")
        if name in decisions:
            asked = _details(decisions[name])
            swapped = any(own != due and own in asked for own, due in zip(_details(method), asked, strict=False))
            if swapped or method.__code__.co_argcount != 2 + len(asked):
                raise GameError(f"{place_of(method)}: write {_header(decisions[name])}")
        elif name not in used and not name.startswith("_") and not hasattr(default, name):
            problem = unknown(name, decisions, "decision")
            raise GameError(f"{place_of(method)}: {policy.__name__}.{name} is never called: {problem}")


def _check_memory(policy: type[Policy]) -> None:
    """A misspelt new default for a parameter would pass for a piece of memory."""
    for name in attributes_of(policy, Field):
        is_near = difflib.get_close_matches(name, parameters(policy), cutoff=0.75)
        if is_near and not any(name in names_in(function.__code__) for function in _reached(policy)):
            raise GameError(f"{policy.__name__}.{name} is never read: {unknown(name, parameters(policy), 'parameter')}")
