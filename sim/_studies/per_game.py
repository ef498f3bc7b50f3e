"""One row for each game of a run or a sweep, streamed to a file or gathered in a DataFrame.

The games are played again for it, variant by variant. So the rows have one order, whatever the threads, a precision
or an interruption did to the order of play.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sim import _folder
from sim._engine.config import VariantConfig
from sim._engine.execute.sheet import ratios
from sim._errors import InputError, as_spreadsheet_text, shown
from sim._files import MARK, drafted, probe_writing, with_home
from sim._formatting import format_value
from sim._model.measure import POLICY_SCORE, side_column
from sim._model.studies.sweep import VariantResult
from sim._model.tally import ONE
from sim._studies.context import StudyContext

MAX_IN_MEMORY = 20_000_000
_GROUP_VALUES = 2**21  # written at a time, and so in one row group of a Parquet file
_CSV_START = b'"variant","index",'


class PerGame:
    """`target` is a .csv or .parquet file, or True for a DataFrame."""

    def __init__(self, target: object, games: int, out: Path | None) -> None:
        self.path = None
        if target is True:
            if games > MAX_IN_MEMORY:
                raise InputError(f"True keeps at most {MAX_IN_MEMORY:,} rows, and this may be {games:,}; give a file")
            return
        if not isinstance(target, str | os.PathLike) or Path(target).suffix.lower() not in (".csv", ".parquet"):
            raise InputError(f"{shown(target)} is not allowed; give a file that ends in .csv or .parquet")
        self.path = with_home(target)
        if out and self.path.resolve() == (out / _folder.TABLE).resolve():
            raise InputError(f"{self.path} is the study's own table; give another name, such as games.csv")

    @contextlib.contextmanager
    def claimed(self) -> Iterator[None]:
        if self.path is None:
            yield
            return
        with _folder.writing_to(self.path):
            if (self.path.exists() or self.path.is_symlink()) and not _is_ours(self.path):
                raise InputError(f"{self.path} is not a table of games by {MARK}; move it, or choose another file")
            self.path.parent.mkdir(parents=True, exist_ok=True)
            probe_writing(self.path.parent)
        with _folder.holding_file(self.path):
            yield

    def write(self, context: StudyContext, variants: Sequence[VariantResult]) -> Any:
        """Returns the DataFrame, if there is no file."""
        import pyarrow as pa

        is_csv = self.path is not None and self.path.suffix.lower() == ".csv"
        context.progress.stage("Writing a row for each game", sum(variant.games for variant in variants))
        configs = [context.scenario.config(variant.varied) for variant in variants]
        nothing = np.zeros((context.build.columns.count(max(config.seats for config in configs)), 0), np.int64)
        blanks = [
            _table(context, 1, variant, config, 0, nothing, is_csv)
            for variant, config in zip(variants, configs, strict=True)
        ]
        # The largest table has every column. The mark tells us a Parquet file of ours.
        schema = pa.unify_schemas(sorted((blank.schema for blank in blanks), key=len, reverse=True))
        schema = schema.with_metadata({"generator": MARK})
        with _sink(self.path, schema, is_csv) as sink:
            for number, (variant, config) in enumerate(zip(variants, configs, strict=True), 1):
                for first, sheet in _regrouped(context.rows(config, variant.games)):
                    table = _table(context, number, variant, config, first, sheet, is_csv)
                    columns = [
                        table[each.name] if each.name in table.column_names else pa.nulls(len(table), each.type)
                        for each in schema
                    ]
                    sink.write_table(pa.Table.from_arrays(columns, schema=schema))
        return None if self.path else pa.concat_tables(sink.tables).to_pandas()


def _is_ours(path: Path) -> bool:
    import pyarrow.parquet

    with contextlib.suppress(OSError, ValueError), path.open("rb") as file:
        if path.suffix.lower() == ".csv":
            return file.read(len(_CSV_START)) == _CSV_START and not path.is_symlink()
        return (pyarrow.parquet.read_schema(file).metadata or {}).get(b"generator") == MARK.encode()
    return False


class _InMemory:
    def __init__(self) -> None:
        self.tables: list[Any] = []
        self.write_table = self.tables.append


@contextlib.contextmanager
def _sink(path: Path | None, schema: Any, is_csv: bool) -> Iterator[Any]:
    import pyarrow.csv
    import pyarrow.parquet

    if path is None:
        yield _InMemory()
        return
    writer = pyarrow.csv.CSVWriter if is_csv else pyarrow.parquet.ParquetWriter
    with _folder.writing_to(path), drafted(path) as file, writer(file, schema) as sink:
        yield sink


def _regrouped(sheets: Iterator[np.ndarray]) -> Iterator[tuple[int, np.ndarray]]:
    """Pieces of one size, each with its first game, so that the file's bytes do not depend on how tasks were cut."""
    first, held = 0, list[np.ndarray]()
    for sheet in sheets:
        held.append(sheet)
        size = max(1, _GROUP_VALUES // len(sheet))
        while sum(each.shape[1] for each in held) >= size:
            joined = np.hstack(held)
            yield first, joined[:, :size]
            first, held = first + size, [joined[:, size:]]
    if any(each.size for each in held):
        yield first, np.hstack(held)


def _table(
    context: StudyContext,
    number: int,
    variant: VariantResult,
    config: VariantConfig,
    first: int,
    sheet: np.ndarray,
    is_csv: bool,
) -> Any:
    import pyarrow as pa

    def text(value: str) -> str:
        return as_spreadsheet_text(value) if is_csv else value

    build, games = context.build, sheet.shape[1]
    columns = {"variant": pa.repeat(number, games), "index": pa.array(np.arange(first, first + games))}

    def add(name: str, prefix: str, values: Any) -> None:
        while name in columns:
            name = f"{prefix}_{name}"
        columns[name] = values

    for name, ratio in ratios(build, config).items():
        if not ratio.measure.gap_of:
            values, among = sheet[ratio.numerator], sheet[ratio.denominator]
            is_divided = ratio.measure.family or ratio.measure.row == POLICY_SCORE or ratio.denominator != ONE
            values = values / (ratio.divisor * np.maximum(among, 1)) if is_divided else values
            add(name, "count", pa.array(values, mask=among == 0))
    for seat in range(config.seats if build.about.teams else 0):
        teams = pa.array(list(map(text, build.about.teams)))
        add(f"team_seat{seat + 1}", "the", teams.take(sheet[build.columns.numerator(side_column(seat))]))
    for name, value in variant.varied.items():
        add(name, "rule", pa.repeat(text(format_value(value)) if isinstance(value, str | list) else value, games))
    return pa.table(columns)
