"""What a sensitivity study drew and played."""

from __future__ import annotations

from typing import Any

from sim._formatting import format_rules, format_value
from sim._report.basis import basis
from sim._report.document import Data, Section
from sim._report.figures import counted, listed
from sim._report.policies import short_names, table_of


def drawn_rules(data: Data) -> str:
    return "the assumed rules" if data["assumed"] else "the drawn rules"


def question(data: Data) -> str:
    if data["comparisons"]:
        compared = listed(data["comparisons"][0]["varied"])
        return f"Does {compared} matter in {data['game']}, whatever {drawn_rules(data)} are?"
    return f"Which {'assumed ' * data['assumed']}rules matter in {data['game']}?"


def scope(data: Data) -> str:
    rules = counted(len(data["factors"]), "assumed rule" if data["assumed"] else "rule")
    played = (
        f"{data['samples']:,} draws of {rules} of {data['game']}, {counted(data['games'], 'game')} for each variant"
    )
    text = f"{played}; {table_of(data, data['rules'].get('players'))}"
    return f"{text} The base is {format_rules(data['comparisons'][0]['base'])}." if data["comparisons"] else text


def tidy_rows(data: Data) -> list[dict[str, Any]]:
    rows = []
    for name, effect in data["effects"].items():
        rows += [
            {"measure": name, "figure": key, "rule": None, "mean": effect[key]} for key in ("mean", "spread", "noise")
        ]
        rows += [
            {"measure": name, "figure": key, "rule": rule, **found[key], "clear": found["clear"]}
            for rule, found in effect["rules"].items()
            for key in ("swing", "share")
            if found[key]
        ]
    for comparison in data["comparisons"]:
        rows += [
            {"measure": name, "figure": key, "variant": format_rules(comparison["varied"]), **found[key]}
            for name, found in comparison["measures"].items()
            for key in ("difference", "average", "keeps_sign")
        ]
    return rows


def sensitivity_basis(data: Data) -> Section:
    rules = {name: format_value(value) for name, value in data["rules"].items()}
    rules |= {name: f"drawn: {span.replace(',', ', ')}" for name, span in data["factors"].items()}
    method = (
        "Each rule is drawn evenly over its range, so a wider range gives a larger swing. A swing is a finding if it"
        " stands out from the noise of play after allowing for all rules and measures, and is large enough to matter:"
        " about a point of a share, or 5% of a length or a count."
    )
    facts = [("Findings", method)]
    if data["comparisons"]:
        first = data["comparisons"][0]
        rules |= {name: f"compared with {format_value(value)}" for name, value in first["base"].items()}
        games = f"{first['standing_games']:,} games as the rules stand, and {first['games']:,} under each draw"
        facts.append(("Comparisons", f"Each variant played the same games as the base: {games}."))
    return basis(data, rules, facts, names=short_names(data["policies"]))
