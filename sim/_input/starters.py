"""Files to start from: a game, and a policy for any game."""

from __future__ import annotations

import inspect
import json
import keyword
import re
import textwrap
from importlib.metadata import entry_points
from pathlib import Path
from string import Template
from types import FunctionType

from sim import games
from sim._engine.compile.build import Build
from sim._errors import InputError, normalize_name, shown
from sim._input.catalogue import ENTRY_POINTS, is_python_file
from sim._input.scenario import Scenario
from sim._input.writing import path_from
from sim.kit import Field, Rule
from sim.kit._policy import Random, attributes_of, policy_name


def starting_game(name: str) -> str:
    name = name.strip().removesuffix(".py")
    if not re.fullmatch(r"\w[\w -]{0,59}", name):
        raise InputError(f"the name {shown(name)} is not allowed; give up to 60 letters, digits, spaces, - and _")
    template = Template(Path(__file__).with_name("starting_game.txt").read_text("utf-8"))
    return template.substitute(name=json.dumps(name), file=f"{name.replace(' ', '_')}.py")


def starting_policy(scenario: Scenario) -> str:
    game = scenario.game
    build = Build(game)
    decisions = build.decisions
    if not decisions:
        raise InputError(f"{game.name} asks no decisions, so a policy has nothing to do")
    if game.policies == (Random,):
        return _first_script(build)
    usual, other = game.policies[0], game.policies[-1]
    # Another policy's answers can be borrowed only if they need nothing of their own on `self`.
    borrows = (
        other is not usual
        and not attributes_of(other, Rule | Field)
        and attributes_of(other, FunctionType).keys() == decisions.keys()
    )
    whim = "how often it plays as the other policy does" if borrows else "yours to use"
    lines = [
        f'"""A policy of your own. Try: sim run GAME --policy mine.py --policy {policy_name(usual)}',
        "",
        "`sim exploit GAME --candidate mine.py` searches its parameters.",
        '"""',
        "",
        *_import_lines(scenario.source),
        "from sim.kit import Rule, chance" if borrows else "from sim.kit import Rule",
        "",
        f"Usual = game.policies[0]  # {policy_name(usual)}",
        *([f"Other = game.policies[-1]  # {policy_name(other)}"] if borrows else []),
        "",
        "",
        "class Mine(Usual):",
        '    """Say here, in plain words, how it plays."""',
        "",
        "    # A parameter: read it as self.whim, and set it with --policy mine.py:whim=0.2",
        f'    whim = Rule(0.1, "{whim}", range=(0, 1))',
        "",
        "    # `self.seat` is where it sits, and `self` is its own dice. Delete the methods that you do not change.",
    ]
    for name, question in decisions.items():
        arguments = ", ".join(["self", "g", *list(inspect.signature(question).parameters)[2:]])
        lines += ["", f"    def {name}({arguments}):"]
        lines += [
            textwrap.indent(f"# {line}".rstrip(), " " * 8) for line in (inspect.getdoc(question) or "").splitlines()
        ]
        lines += ["        if chance(self, self.whim):", f"            return Other.{name}({arguments})"] * borrows
        lines.append(f"        return Usual.{name}({arguments})")
    return "\n".join(lines) + "\n"


def _first_script(build: Build) -> str:
    """For a game that has no policy to derive from."""
    lines = [
        '"""A script of your own. Try: sim run GAME --policy mine.py --policy learned',
        "",
        "`sim exploit GAME --candidate mine.py` searches its parameters.",
        '"""',
        "",
        "from sim.kit import Policy, Rule",
        "",
        "",
        "class Mine(Policy):",
        '    """Say here, in plain words, how it plays."""',
        "",
        "    # A parameter: read it as self.whim, and set it with --policy mine.py:whim=0.2",
        '    whim = Rule(0.1, "yours to use", range=(0, 1))',
        "",
        "    # `self.seat` is where it sits, and `self` is its own dice.",
        "    # Take the # away from a method and return a legal answer. The other decisions are made at random.",
    ]
    for name, question in build.decisions.items():
        arguments = ", ".join(["self", "g", *list(inspect.signature(question).parameters)[2:]])
        names = vars(question)["names"]
        told = (inspect.getdoc(question) or "").splitlines()
        told += (
            [", ".join(f"{at} is {each!r}" for at, each in enumerate(names[:8]))] if isinstance(names, tuple) else []
        )
        lines += ["", f"    # def {name}({arguments}):", *(f"    #     # {line}".rstrip() for line in told)]
        lines.append("    #     return ...")
    return "\n".join(lines) + "\n"


def _import_lines(source: str) -> list[str]:
    if not is_python_file(source):
        if source in games.NAMES:
            return [f"from {games.__name__}.{source} import game"]
        entry = next(each for each in entry_points(group=ENTRY_POINTS) if normalize_name(each.name) == source)
        return [f"from {entry.module} import {entry.attr or 'game'} as game"]
    path = Path(source)
    if path.resolve().parent == Path.cwd().resolve() and path.stem.isidentifier() and not keyword.iskeyword(path.stem):
        return [f"from {path.stem} import game  # so keep this file beside that one"]
    folder = json.dumps(path_from(Path.cwd(), str(path.parent)))
    return [
        "import importlib",
        "import pathlib",
        "import sys",
        "",
        f"sys.path.insert(0, str(pathlib.Path(__file__).parent / {folder}))",
        f"game = importlib.import_module({json.dumps(path.stem)}).game",
    ]
