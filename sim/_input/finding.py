"""Finds the scenarios in a folder."""

from __future__ import annotations

import contextlib
import difflib
import os
from collections.abc import Iterator
from pathlib import Path

from sim._errors import InputError
from sim._input.baseline import baseline_path
from sim._input.text import parse_toml
from sim._reading import decode, read_bytes

# Any of these marks a scenario, even one whose `game` is misspelt or missing.
_SCENARIO_SIGNS = {"policies", "tolerance", "vary", "expect"}


def find_scenarios(target: Path) -> Iterator[Path]:
    if not os.path.isdir(target):  # noqa: PTH112  # never raises
        if target.suffix.lower() != ".toml":
            raise InputError(
                f"{target}: give a scenario (.toml) or a folder of them; `sim new scenario GAME` makes one"
            )
        yield target
        return
    found = []
    for folder, inner, files in os.walk(target):
        inner[:] = [name for name in inner if not name.startswith(".")]
        found += [Path(folder, name) for name in files if name.lower().endswith(".toml") and not name.startswith(".")]
    scenarios = sorted(filter(_may_be_scenario, found))
    if not scenarios:
        raise InputError(f"{target}: this folder holds no scenario (.toml)")
    yield from scenarios


def _may_be_scenario(path: Path) -> bool:
    """Positions and other tools' files are passed over. One that cannot be read is not: it is reported."""
    with contextlib.suppress(InputError):
        keys = {key.lower() for key in parse_toml(decode(read_bytes(path)))}
        names_a_game = any(difflib.get_close_matches(key, ["game"], cutoff=0.75) for key in keys - {"name"})
        return baseline_path(path).exists() or ("seat" not in keys and (names_a_game or bool(keys & _SCENARIO_SIGNS)))
    return True
