"""What a caller gives a study, before any of it is checked."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

if TYPE_CHECKING:
    from sim.kit import Game

File: TypeAlias = "str | os.PathLike[str]"
Target: TypeAlias = "File | Game"


class Options(TypedDict, total=False):
    """What every study takes. Each overrides the scenario, as the command line's option of that name does."""

    rules: Mapping[str, Any]
    policies: Sequence[Any]
    games: int | float | str
    seed: int
    fixed_seats: bool
    precision: float
    position: File
    orders: File
    day: int
    title: str
    jobs: int
    cluster: str
    jit: bool
    progress: bool
    out: File
    resume: bool
    per_game: bool | File


@dataclass(frozen=True)
class Call:
    target: Target
    options: Options
    from_shell: bool = False  # so messages name flags, not keywords
    picks_folder: bool = False  # if none is given
