"""A scenario's baseline: `x.baseline.json` beside `x.toml`."""

from __future__ import annotations

import json
import re
from pathlib import Path

import msgspec

from sim._errors import InputError
from sim._formatting import shell_line
from sim._input.stored import NewerFormat, read_json
from sim._model.gate import Baseline, StoredFigure
from sim._model.measure import UNFINISHED

FORMAT = 1
_MAX_BYTES = 2**26


def baseline_path(scenario: Path) -> Path:
    return scenario.with_name(f"{scenario.stem}.baseline.json")


def out_of_date(scenario: Path, problem: object) -> InputError:
    update = shell_line(["sim", "check", str(scenario), "--update"])
    return InputError(f"{baseline_path(scenario)}: {problem}. To store the balance as it is now, run: {update}")


def read_baseline(scenario: Path) -> Baseline:
    try:
        baseline = msgspec.convert(read_json(baseline_path(scenario), "baseline", FORMAT, _MAX_BYTES), Baseline)
        if baseline.cards:
            baseline.cards.cells()  # refuses a damaged record
        if not all(_is_possible(*each) for variant in baseline.variants for each in variant.measures.items()):
            raise InputError("the file is damaged: it holds an impossible figure")
    except msgspec.ValidationError as error:
        raise out_of_date(scenario, f"the file is damaged ({str(error).replace('`$.', '`')})") from None
    except NewerFormat as error:
        raise NewerFormat(f"{baseline_path(scenario)}: {error}") from None
    except InputError as error:
        raise out_of_date(scenario, error) from None
    return baseline


def is_stored_share(name: str) -> bool:
    """A baseline has only names, and the game may have lost the measure since."""
    return name.startswith("win_") or name == UNFINISHED


def _is_possible(name: str, figure: StoredFigure) -> bool:
    least, most = (0, 1) if is_stored_share(name) else (-1e30, 1e30)
    return least <= figure.mean <= most and 0 <= figure.error <= most


def baseline_text(baseline: Baseline) -> str:
    """One line for each rule and each measure, so that a diff shows what moved."""
    fields = msgspec.to_builtins(baseline, enc_hook=lambda numpy_number: numpy_number.item())
    text = json.dumps({"format": FORMAT, **fields}, indent=2, allow_nan=False)
    return re.sub(r'\{\n\s+("mean": \S+)\n\s+("error": \S+)\n\s+\}', r"{\1 \2}", text) + "\n"
