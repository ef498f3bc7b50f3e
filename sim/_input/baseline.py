"""A scenario's baseline: `x.baseline.json` beside `x.toml`."""

from __future__ import annotations

import json
import re
import shlex
from pathlib import Path
from typing import Any

from sim._errors import InputError
from sim._input.stored import NUMBER, NewerFormat, check_shape, read_json

FORMAT = 1
_MAX_BYTES = 2**26
_FIGURE = {"mean": NUMBER, "error": NUMBER}
_VARIANT = {"varied": dict, "games": int, "measures": {"win_seat1": _FIGURE, "unfinished": _FIGURE, str: _FIGURE}}
_SHAPE = {"game": str, "policies": [str], "fixed_seats": bool, "rules": dict, "variants": [_VARIANT]}


def baseline_path(scenario: Path) -> Path:
    return scenario.with_name(f"{scenario.stem}.baseline.json")


def out_of_date(scenario: Path, problem: object) -> InputError:
    update = shlex.join(["sim", "check", str(scenario), "--update"])
    return InputError(f"{baseline_path(scenario)}: {problem}. To store the balance as it is now, run: {update}")


def read_baseline(scenario: Path) -> dict[str, Any]:
    try:
        data = read_json(baseline_path(scenario), "baseline", FORMAT, _MAX_BYTES)
        check_shape(data, _SHAPE)
        for variant in data["variants"]:
            figures = variant["measures"].items()
            if not 1 <= variant["games"] <= 10**13 or not all(_is_possible(*each) for each in figures):
                raise InputError("the file is damaged: it holds a figure that cannot be")
    except NewerFormat as error:
        raise NewerFormat(f"{baseline_path(scenario)}: {error}") from None
    except InputError as error:
        raise out_of_date(scenario, error) from None
    return data


def _is_possible(name: str, figure: dict[str, float]) -> bool:
    least, most = (0, 1) if name.startswith("win_") or name == "unfinished" else (-1e30, 1e30)
    return least <= figure["mean"] <= most and 0 <= figure["error"] <= most


def baseline_text(baseline: dict[str, Any]) -> str:
    """One line for each rule and each measure, so that a diff shows what moved."""
    text = json.dumps({"format": FORMAT, **baseline}, indent=2, allow_nan=False)
    return re.sub(r'\{\n\s+("mean": \S+)\n\s+("error": \S+)\n\s+\}', r"{\1 \2}", text) + "\n"
