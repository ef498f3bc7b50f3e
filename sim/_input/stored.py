"""JSON that we stored, read back with distrust: it may be cut short, edited, or from a later version."""

from __future__ import annotations

import json
import math
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import msgspec

from sim._errors import InputError
from sim._model.results import StudyResult
from sim._reading import read_text
from sim._registry import STUDIES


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


def typed_results(data: dict[str, Any]) -> StudyResult:
    """Keys that the study's type does not know are passed over."""
    try:
        study = msgspec.convert(data, StudyResult).study
        if study not in STUDIES:
            raise InputError(f"it holds a study that this version does not know, {study!r}; upgrade balance-sim")
        result: StudyResult = msgspec.convert(data, resolve_name(STUDIES[study].result))
    except msgspec.ValidationError as error:
        raise InputError(f"the file is damaged ({str(error).replace('`$.', '`')}); run the study again") from None
    return result
