"""The gate's verdict, for a terminal, a pull request and a CI server."""

from __future__ import annotations

import json
import math
import re
import textwrap
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from sim._errors import printable
from sim._files import MARK
from sim._formatting import shell_line
from sim._model.gate import (
    FAIL,
    NO_GAMES,
    OPEN,
    PASS,
    SKIPPED,
    UPDATED,
    CheckResult,
    DriftRow,
    LimitRow,
    Row,
    ScenarioVerdict,
    VariantVerdict,
)
from sim._model.measure import POLICY, POLICY_SCORE, SEAT, SEAT_SCORE, WON
from sim._report.markdown import markdown_text

_HEADER = ("measure", "old", "new", "difference", "allowed", "verdict")
_LEGENDS = {
    "win": "win_seat1 is the share of games that seat 1 wins, and so on: 0.25 is 25%.",
    WON: "won is the share of games that the players win: 0.25 is 25%.",
    "score": "score_seat1 is the mean score of seat 1, and so on.",
}
_MOST_CHANGES = 40
_MOST_VARIANTS = 12
_MOST_LISTED = 10  # of measures that can come by the hundred, as in a row of counters
_VERDICTS = {PASS: "passed", FAIL: "FAILED", OPEN: "OPEN, too few games to tell", UPDATED: "baseline stored"}


def _as_text_value(value: Any) -> str:
    return "none" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _variant_name(variant: VariantVerdict) -> str:
    return ", ".join(f"{name}={_as_text_value(value)}" for name, value in variant.varied.items())


def _cells(row: Row, updating: bool = False) -> tuple[str, ...]:
    scale = row.allowed if isinstance(row, DriftRow) else max(row.margin or 0, 0.001)
    digits = min(8, max(0, 1 - math.floor(math.log10(scale))))
    if isinstance(row, LimitRow):
        limits = " ".join(f"{word} {end:g}" for word, end in (("min", row.min), ("max", row.max)) if end is not None)
        new = "no games" if row.new is None else f"{row.new:.{digits}f} ±{row.margin:.{digits}f}"
        return row.measure, "", new, "", limits, row.verdict
    verdict = {PASS: "same", FAIL: "moved", OPEN: "unclear"}[row.verdict] if updating else row.verdict
    old, new, margin, allowed = (f"{figure:.{digits}f}" for figure in (row.old, row.new, row.margin, row.allowed))
    return row.measure, old, new, f"{row.difference:+z.{digits}f} ±{margin}", f"±{allowed}", verdict


def _sentence(row: Row) -> str:
    name, old, new, difference, allowed, _ = _cells(row)
    if isinstance(row, LimitRow):
        text = f"{name} is {new}, expected {allowed}"
    else:
        text = f"{name} went from {old} to {new} ({difference}, allowed {allowed})"
    return text + (f"; open: {_remedy(row)}" if row.verdict == OPEN else "")


def _remedy(row: Row) -> str:
    if row.new is None:
        return "no game gave a value for it"
    if row.needs is None:
        return "it is right on its limit, so no number of games would settle it"
    also = ", with a baseline of as many games" if row.needs_baseline else ""
    return f"--games {row.needs} would settle it{also}"


def _troubles(variant: VariantVerdict) -> list[Row]:
    return [row for row in variant.checks if row.verdict in (FAIL, OPEN)]


def _worst(variant: VariantVerdict, aim: str) -> tuple[list[Row], int]:
    """The troubles that are listed, and how many more there are."""

    def weight(row: Row) -> tuple[bool, float]:
        return row.verdict != FAIL, -abs(row.difference) / row.allowed if isinstance(row, DriftRow) else -math.inf

    lesser = sorted((row for row in _troubles(variant) if not _is_aim(row, aim)), key=weight)[_MOST_LISTED:]
    return [row for row in _troubles(variant) if row not in lesser], len(lesser)


def _more(count: int) -> str:
    return f"{count} more did not pass; --json lists all"


def _changes(scenario: ScenarioVerdict) -> list[str]:
    told = [f"{each.what}: {_as_text_value(each.old)} -> {_as_text_value(each.new)}" for each in scenario.changed]
    return [*told[:_MOST_CHANGES], f"{len(told) - _MOST_CHANGES:,} more"] if len(told) > _MOST_CHANGES else told


def _headline(scenario: ScenarioVerdict) -> str:
    but = caveat([scenario]) if scenario.verdict == PASS else ""
    return f"{scenario.scenario}: {_VERDICTS[scenario.verdict]}{but} ({scenario.games:,} games)"


def caveat(scenarios: list[ScenarioVerdict]) -> str:
    """What follows the word "passed"."""
    count = sum(len({row.measure for row in scenario.not_compared}) for scenario in scenarios)
    return f", but {count} {'measure was' if count == 1 else 'measures were'} not compared" if count else ""


def _left_out(scenario: ScenarioVerdict) -> Iterator[str]:
    by_reason: dict[str, list[str]] = {}
    for row in scenario.not_compared:
        count = sum(row in variant.not_compared for variant in scenario.variants)
        where = f" in {count} of {len(scenario.variants)} variants" if count < len(scenario.variants) else ""
        by_reason.setdefault(row.reason, []).append(row.measure + where)
    for reason, names in by_reason.items():
        more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
        yield f"Not compared ({reason}): {', '.join(names[:_MOST_LISTED])}{more}."
    if scenario.verdict == PASS and by_reason.keys() - {NO_GAMES}:
        yield "To store the measures as they are now, run the check with --update."


def _blocks(scenario: ScenarioVerdict) -> Iterator[tuple[str, list[tuple[str, ...]]]]:
    """Each a line of text, and the rows of a table under it. Of many variants, those in trouble come first."""
    if scenario.changed:
        yield f"Changed since the baseline: {'; '.join(_changes(scenario))}", []
    yield from ((line, []) for line in _left_out(scenario))
    variants, updating = scenario.variants, scenario.verdict == UPDATED
    if len(variants) > _MOST_VARIANTS:
        variants = sorted(variants, key=lambda variant: not _troubles(variant))
    hidden = 0
    for variant in variants[:_MOST_VARIANTS]:
        troubles, more = _worst(variant, scenario.aim)
        shown = _shown(variant, troubles, scenario.aim)
        hidden += sum(row.verdict == PASS for row in variant.checks if row not in shown)
        if shown:
            yield _variant_name(variant), [_cells(row, updating) for row in shown]
        if more:
            yield f"{more} more moved or are unclear." if updating else f"{_more(more)}.", []
        for row in troubles:
            if row.verdict == OPEN and row in shown and not updating:
                yield f"{row.measure} is open: {_remedy(row)}.", []
    if rest := variants[_MOST_VARIANTS:]:
        yield f"{len(rest)} more variants, of which {sum(bool(_troubles(v)) for v in rest)} did not pass.", []
    if hidden:
        yield f"{hidden} other figures are within their tolerance.", []


def _is_aim(row: Row, aim: str) -> bool:
    if aim == "score":
        return row.measure.startswith((SEAT_SCORE, POLICY_SCORE))
    return row.measure == WON if aim == WON else row.measure.startswith("win_")


def _shown(variant: VariantVerdict, troubles: list[Row], aim: str) -> list[Row]:
    """What players are after, the first few limits, and whatever is in trouble."""
    policies = [row for row in variant.checks if row.measure.startswith(POLICY_SCORE if aim == "score" else POLICY)]
    central = [row for row in variant.checks if _is_aim(row, aim) and [row] != policies]
    kept = [row for row in variant.checks if isinstance(row, LimitRow) and row.verdict not in (FAIL, OPEN)]
    if aim == WON and central:  # each seat's wins would repeat the table's
        troubles = [row for row in troubles if isinstance(row, LimitRow) or not row.measure.startswith((SEAT, POLICY))]
    return [row for row in variant.checks if row in (*central, *kept[:_MOST_LISTED], *troubles)]


def _legend(data: CheckResult) -> list[str]:
    rows = ((row, each.aim) for each in data.scenarios for variant in each.variants for row in variant.checks)
    return [_LEGENDS[aim] for aim in dict.fromkeys(aim for row, aim in rows if _is_aim(row, aim))]


def _has_drifted(scenario: ScenarioVerdict) -> bool:
    return any(isinstance(row, DriftRow) and row.verdict == FAIL for each in scenario.variants for row in each.checks)


def as_text(data: CheckResult) -> str:
    lines = []
    for scenario in data.scenarios:
        lines.append(_headline(scenario))
        for text, rows in _blocks(scenario):
            lines += textwrap.wrap(text, 80, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)
            widths = [max(map(len, column)) for column in zip(_HEADER, *rows, strict=True)]
            for name, *figures, verdict in [_HEADER, *rows] if rows else []:
                aligned = (figure.rjust(width) for figure, width in zip(figures, widths[1:-1], strict=True))
                lines.append("  ".join(["  ", name.ljust(widths[0]), *aligned, verdict]))
        lines.append("")
    lines += _legend(data)
    if drifted := [each.scenario for each in data.scenarios if each.verdict == FAIL and _has_drifted(each)]:
        lines.append(f"If you meant this change, store it: {shell_line(['sim', 'check', *drifted, '--update'])}")
    return printable("\n".join(lines).rstrip())


def failures(data: CheckResult) -> list[str]:
    """One sentence for each thing that moved or stayed open."""
    found = []
    for scenario in (each for each in data.scenarios if each.verdict in (FAIL, OPEN)):
        for variant in scenario.variants:
            place = ", ".join(filter(None, [scenario.scenario, _variant_name(variant)]))
            troubles, more = _worst(variant, scenario.aim)
            found += [f"{_sentence(row)} in {place}" for row in troubles]
            found += [f"in {place}, {_more(more)}"] if more else []
        found += [f"changed {change}" for change in _changes(scenario)]
    return found


def as_markdown(data: CheckResult) -> str:
    checked = [scenario for scenario in data.scenarios if scenario.verdict != UPDATED]
    outcome = f"passed{caveat(checked)}" if data.passed else "did not pass"
    lines = [f"<!-- Written by {MARK} -->", f"## Balance check {outcome}", ""]
    for scenario in data.scenarios:
        lines += [f"### {markdown_text(_headline(scenario))}", ""]
        for text, rows in [(scenario.title, []), *_blocks(scenario)]:
            lines += [markdown_text(text), ""] if text else []
            if rows:
                cells = [
                    [f"**{cell}**" if cell in (FAIL, OPEN) else markdown_text(cell) for cell in row] for row in rows
                ]
                lines += [f"| {' | '.join(row)} |" for row in [_HEADER, ["---", *["---:"] * 4, "---"], *cells]] + [""]
    return "\n".join([*lines, *(f"{line}\n" for line in _legend(data))])


def is_verdict(content: bytes) -> bool:
    """Whether a file of ours came from `as_markdown` or `as_junit`, and is no study's result."""
    return bool(re.match(rb"(?:\xef\xbb\xbf)?<[^\n]*\n(## Balance check |<testsuites )", content))


def _class_name(scenario: str) -> str:
    """Jenkins takes what follows the last dot for the class, and the rest for its package."""
    return "balance." + re.sub(r"\.toml$", "", scenario, flags=re.IGNORECASE).replace(".", "_")


def as_junit(data: CheckResult) -> str:
    """A suite for each scenario and a case for each variant. An open answer is a failure, of the type `open`.

    A measure that was not compared is a further case, which is skipped.
    """
    root = ElementTree.Element("testsuites", name=MARK)
    root.append(ElementTree.Comment(f" Written by {MARK} "))
    for scenario in data.scenarios:
        name = printable(scenario.scenario)
        suite = ElementTree.SubElement(root, "testsuite", name=name, errors="0")
        for variant in scenario.variants:
            title = printable(_variant_name(variant) or scenario.title or "balance")
            case = ElementTree.SubElement(suite, "testcase", classname=_class_name(name), name=title)
            troubles = _troubles(variant) if scenario.verdict != UPDATED else []
            if troubles:
                kind = FAIL if any(row.verdict == FAIL for row in troubles) else OPEN
                failure = ElementTree.SubElement(case, "failure", type=kind, message=printable(_sentence(troubles[0])))
                failure.text = printable("\n".join([*map(_sentence, troubles), *_changes(scenario)]))
            elif any(row.verdict == SKIPPED for row in variant.checks):
                ElementTree.SubElement(case, "skipped", message="not played to the end, as another variant failed")
        for row in scenario.not_compared if scenario.verdict != UPDATED else []:
            case = ElementTree.SubElement(suite, "testcase", classname=_class_name(name), name=printable(row.measure))
            ElementTree.SubElement(case, "skipped", message=f"not compared: {row.reason}")
        suite.set("tests", str(len(suite)))
        suite.set("skipped", str(len(suite.findall(".//skipped"))))
        suite.set("failures", str(len(suite.findall(".//failure"))))
    root.set("tests", str(len(root.findall(".//testcase"))))
    root.set("failures", str(len(root.findall(".//failure"))))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n"
