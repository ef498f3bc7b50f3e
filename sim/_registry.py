"""The studies that there are. Each is registered on its public function in `_api.py`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
# The questions under which `sim --help` lists the commands.
FAIRNESS = "Is my game fair, and what does a rule change?"
STRATEGY = "Which strategy is best?"
DRIFT = "Did my edit move the balance?"
RULES = "Which rules should I choose?"


@dataclass(frozen=True)
class Flag:
    """An option of one study's command, for the argument `keyword` of its function. With no `value` it is a switch."""

    keyword: str
    flag: str
    value: str | None
    help: str
    repeatable: bool = False


@dataclass(frozen=True)
class Registration:
    """The parts are named as `module:attribute`, and imported only when they are needed."""

    plan: str  # a function of a `Call` and the study's own arguments; empty if it plays nothing and has its own command
    result: str  # its `StudyResult`
    report: str
    group: str
    help: str
    flags: Sequence[Flag] = ()
    shared: Sequence[str] = ()  # which of the options `precision` and `vary` it takes
    picks_folder: bool = True  # its command writes a report even without --out


STUDIES: dict[str, Registration] = {}


def register(registration: Registration) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        STUDIES[function.__name__] = registration
        return function

    return decorate


def study_name(result_type: type) -> str:
    path = f"{result_type.__module__}:{result_type.__name__}"
    return {study.result: name for name, study in STUDIES.items()}[path]
