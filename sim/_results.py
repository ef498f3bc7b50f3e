"""What a study returns."""

from __future__ import annotations

import functools
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim import _folder
from sim._errors import InputError, error_context
from sim._files import MARK, with_home, write_atomically
from sim._version import RESULTS_FORMAT

if TYPE_CHECKING:
    import pandas as pd

    from sim._model.gate import CheckResult
    from sim._model.results import StudyResult

_MAX_BYTES = 2**30


class Results:
    """The answer of a study. Each key of `results.json` is there as `results["variants"]` and `results.variants`."""

    def __init__(self, data: dict[str, Any], source: Path | None = None) -> None:
        self._data = data
        self._source = source
        self._written_to: Path | None = None
        self._per_game: pd.DataFrame | None = None

    def __getitem__(self, key: str) -> Any:
        return self._data[key]

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_") or key not in self._data:
            raise AttributeError(f"these results have no '{key}'")
        return self._data[key]

    @functools.cached_property
    def _typed(self) -> StudyResult:
        """For the report. `_data` stays as it was stored, with any keys that this version does not know."""
        from sim._input.stored import typed_results

        return typed_results(self._data)

    @property
    def table(self) -> pd.DataFrame:
        """A tidy table, as in `results.csv`: for a run or a sweep, one row for each variant and measure."""
        import pandas as pd

        from sim._report.rows import rows

        return pd.DataFrame(rows(self._typed))

    @property
    def per_game(self) -> pd.DataFrame:
        """One row for each game, from a run or a sweep with `per_game=True`."""
        if self._per_game is None:
            raise InputError("these results have no row for each game; give sim.run or sim.sweep per_game=True")
        return self._per_game

    @property
    def findings(self) -> list[str]:
        """What the figures say, in plain words, the largest first."""
        from sim._report.findings import findings

        return [finding.text for finding in findings(self._typed)]

    def to_json(self) -> str:
        """The text of `results.json`."""
        return json.dumps(self._data, indent=1, allow_nan=False) + "\n"

    def report(self, folder: str | os.PathLike[str]) -> Path:
        """Write the results and their report to `folder`. Returns the path of `report.html`."""
        folder = with_home(folder)
        # Results that are only drawn again stay exactly as they were stored.
        kept = [self._source.name] if self._source and self._source.parent.resolve() == folder.resolve() else []
        files = self._files(with_results=not kept)
        with _folder.holding(folder, keeping=kept):
            _folder.store(folder, files)
        return folder / "report.html"

    def workbook(self, file: str | os.PathLike[str]) -> Path:
        """Write the table and the findings to an .xlsx file."""
        from sim._report.rows import as_workbook, is_our_workbook

        path = with_home(file)
        if path.suffix.lower() != ".xlsx":
            raise InputError(f"{path}: a workbook's name ends in .xlsx")
        with _folder.writing_to(path):
            if path.exists() and not is_our_workbook(path):
                raise InputError(f"{path} was not written by {MARK}, or was edited; move it, or choose another file")
            path.parent.mkdir(parents=True, exist_ok=True)
            with _folder.holding_file(path):
                write_atomically(path, as_workbook(self._typed, self.findings))
        return path

    def _files(self, *, with_results: bool = True) -> dict[str, bytes]:
        from sim._report.files import report_files

        name = _folder.PARTIAL if self._typed.interrupted else _folder.RESULTS
        return report_files(self._typed) | ({name: self.to_json().encode()} if with_results else {})

    def __repr__(self) -> str:
        from sim._report.terminal import as_text

        return as_text(self._typed)

    def _repr_html_(self) -> str:
        from sim._report.files import notebook_html

        return notebook_html(self._typed)


def load(folder: str | os.PathLike[str]) -> Results:
    """The results that a study stored in `folder`; those of an interrupted one if there are no others."""
    from sim._input.stored import read_json, typed_results

    path = with_home(folder)
    if path.suffix.lower() != ".json" or os.path.isdir(path):  # noqa: PTH112  # never raises
        stored = [path / name for name in (_folder.RESULTS, _folder.PARTIAL) if os.path.exists(path / name)]  # noqa: PTH110
        if not stored:
            raise InputError(f"{path}: it holds no {_folder.RESULTS}; give a folder that --out wrote")
        path = stored[0]
    with error_context(path):
        results = Results(read_json(path, "results", RESULTS_FORMAT, _MAX_BYTES), path)
        results._typed = typed_results(results._data)
    return results


class Verdict:
    """What `sim.check` found. `scenarios` has the details, as in `sim check --json`."""

    def __init__(self, result: CheckResult) -> None:
        self._result = result
        self.passed: bool = result.passed
        self.scenarios: list[dict[str, Any]] = json.loads(json.dumps(result.as_dict()["scenarios"]))

    @property
    def message(self) -> str:
        """The table that the command prints."""
        from sim._report.gate import as_text

        return as_text(self._result)

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        return self.message

    def __repr__(self) -> str:
        # pytest prints this when an assertion fails, and cuts a long one in the middle.
        from sim._report.gate import caveat, failures

        if self.passed:
            return f"<balance check passed{caveat(self._result.scenarios)}>"
        return f"<{'; '.join(failures(self._result))}>"
