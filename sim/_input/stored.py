"""JSON that we stored, read back with distrust: it may be cut short, edited, or from a later version."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import Any

from sim._errors import InputError
from sim._input.text import read_text

NUMBER = (int, float)
_INTERVAL = {"mean": NUMBER, "low": NUMBER, "high": NUMBER}
_MEASURES = {"length": _INTERVAL, "unfinished": _INTERVAL, "win_seat1": _INTERVAL, str: _INTERVAL}
_VARIANT = {"varied": dict, "rules": {"players": int}, "games": int, "measures": _MEASURES, "lengths": dict}
_COMMON = {"study": str, "game": str, "title": str, "seed": int, "policies": [str], "command": str, "about": dict}
_BY_STUDY: dict[str, Any] = {
    "run": {"variants": [_VARIANT]},
    "sweep": {"variants": [{**_VARIANT, "versus_base": {str: _INTERVAL}}], "vary": list},
    "tournament": {"ranking": [{"policy": str, "win": _INTERVAL}], "match_ups": [{"win": _INTERVAL}], "fair": NUMBER},
    "exploit": {"policy": str, "win": _INTERVAL, "gain": _INTERVAL, "finalists": [dict], "trials": [dict]},
    "tune": {"rules": dict, "measures": _MEASURES, "goals": dict, "runners_up": list, "trials": [dict]},
    "sensitivity": {"factors": dict, "effects": {str: {"rules": dict}}, "comparisons": list},
}


class NewerFormat(InputError):
    """The file is from a later version, so it is neither read nor replaced."""


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is no number")
    return number


def read_json(path: Path, kind: str, newest_format: int, limit: int) -> dict[str, Any]:
    text = read_text(path, limit)
    try:
        data = json.loads(text, parse_float=_finite, parse_constant=_finite)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the file is damaged, or is not JSON ({error})") from None
    if not isinstance(data, dict) or type(data.get("format")) is not int or data["format"] < 1:
        raise InputError(f"the file is damaged, or is no {kind} file of balance-sim: it has no format")
    if data["format"] > newest_format:
        raise NewerFormat(
            f"it has format {data['format']}, and this version reads {newest_format}; upgrade balance-sim"
        )
    return data


def check_shape(value: Any, shape: Any, where: str = "") -> None:
    """A dict's shape names its keys, or has `str` for all of them; a list's has that of each item, and one at least."""
    kind: Any = type(shape) if isinstance(shape, dict | list) else shape
    if not isinstance(value, kind) or (isinstance(shape, list) and not value):
        raise InputError(f"the file is damaged: {where.lstrip('.')} is missing or wrong")
    if isinstance(shape, list):
        for index, item in enumerate(value):
            check_shape(item, shape[0], f"{where}[{index}]")
    elif isinstance(shape, dict):
        for key, inner in shape.items():
            for name in value if key is str else [key]:
                check_shape(value.get(name), inner, f"{where}.{name}")


def check_results(data: dict[str, Any]) -> None:
    check_shape(data, _COMMON)
    if data["study"] not in _BY_STUDY:
        raise InputError(f"it holds a study that this version does not know, {data['study']!r}; upgrade balance-sim")
    check_shape(data, _BY_STUDY[data["study"]])
