"""What a sensitivity study drew and played."""

from __future__ import annotations

from typing import Any

from sim._formatting import format_rules, format_value
from sim._model.studies.sensitivity import SensitivityResult
from sim._report.basis import basis
from sim._report.document import Section
from sim._report.figures import counted, listed
from sim._report.policies import short_names, table_of


def drawn_rules(result: SensitivityResult) -> str:
    return "the assumed rules" if result.assumed else "the drawn rules"


def question(result: SensitivityResult) -> str:
    if result.comparisons:
        compared = listed(result.comparisons[0].varied)
        return f"Does {compared} matter in {result.game}, whatever {drawn_rules(result)} are?"
    return f"Which {'assumed ' * result.assumed}rules matter in {result.game}?"


def scope(result: SensitivityResult) -> str:
    rules = counted(len(result.factors), "assumed rule" if result.assumed else "rule")
    played = f"{result.samples:,} draws of {rules} of {result.game}, {counted(result.games, 'game')} for each variant"
    text = f"{played}; {table_of(result, result.rules.get('players'))}"
    return f"{text} The base is {format_rules(result.comparisons[0].base)}." if result.comparisons else text


def tidy_rows(result: SensitivityResult) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    for name, effect in result.effects.items():
        rows += [
            {"measure": name, "figure": key, "rule": None, "mean": value}
            for key, value in (("mean", effect.mean), ("spread", effect.spread), ("noise", effect.noise))
        ]
        rows += [
            {"measure": name, "figure": key, "rule": rule, **figure.as_dict(), "clear": found.clear}
            for rule, found in effect.rules.items()
            for key, figure in (("swing", found.swing), ("share", found.share))
            if figure
        ]
    for comparison in result.comparisons:
        rows += [
            {"measure": name, "figure": key, "variant": format_rules(comparison.varied), **figure.as_dict()}
            for name, found in comparison.measures.items()
            for key, figure in (
                ("difference", found.difference),
                ("average", found.average),
                ("keeps_sign", found.keeps_sign),
            )
        ]
    return rows


def sensitivity_basis(result: SensitivityResult) -> Section:
    rules = result.rules | {name: f"drawn: {span.replace(',', ', ')}" for name, span in result.factors.items()}
    method = (
        "Each rule is drawn evenly over its range, so a wider range gives a larger effect. An effect is a finding if it"
        " stands out from the noise of play after allowing for all rules and measures, and is large enough to matter:"
        " about a point of a share, or 5% of a length or a count."
    )
    facts = [("Findings", method)]
    if result.comparisons:
        first = result.comparisons[0]
        rules |= {name: f"compared with {format_value(value)}" for name, value in first.base.items()}
        games = f"{first.standing_games:,} games with the current rules, and {first.games:,} under each draw"
        facts.append(("Comparisons", f"Each variant played the same games as the base: {games}."))
    return basis(result, rules, facts, names=short_names(result.policies))
