"""What any study's answer depends on, and what its reader must be told first."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from sim._files import MARK
from sim._formatting import format_value
from sim._model.results import StudyResult
from sim._model.studies.sweep import SweepResult
from sim._report.document import Command, ReportTable, Section
from sim._report.figures import counted, listed
from sim._report.players import second_training


def warnings(result: StudyResult) -> list[str]:
    cut_short = "The study was interrupted: these are the games played so far." if result.interrupted else ""
    return list(
        filter(None, [cut_short, *result.notes, second_training(result), result.about.caveat, _one_kind(result)])
    )


def _one_kind(result: StudyResult) -> str:
    if not isinstance(result, SweepResult) or not result.about.has_decisions or result.variants[0].replay:
        return ""
    is_alone = len({*result.policies, *(kind.policy for kind in result.across)}) == 1
    return "One kind of player played. --across all checks the findings with others." * is_alone


def basis(
    result: StudyResult,
    rules: Mapping[str, object] | None = None,
    facts: Sequence[tuple[str, str]] = (),
    commands: Sequence[Command] = (),
    names: Mapping[str, str] | None = None,
) -> Section:
    """The closing section. `rules` has each rule's value, or words for it, and `names` the policies' short names."""
    about = result.about
    assumed = [name for name, rule in about.rules.items() if rule.assumed]
    known = []
    for label, text in about.policies.items() if about.has_decisions else ():
        name = (names or {}).get(label, label)
        known.append((f"Policy {name}", text if name == label else f"{text} In full: {label}"))
    known += facts
    if about.cards:
        but = ", but for the cells among the rules" if any("." in name for name in about.rules) else ""
        sheet = f"{counted(about.cards.cards, 'card')} as in {about.cards.source}"
        known.append(("Cards", f"{sheet}{but}. The cells' checksum is {about.cards.digest}."))
    if assumed:
        known.append(("Assumed rules", f"The rulebook does not settle {listed(assumed)}."))
    known += [("Seed", str(result.seed)), ("Version", f"{MARK} {result.version}")]
    rows = [
        (name, format_value(rules[name]), "assumed" if rule.assumed else "published", rule.about)
        for name, rule in about.rules.items()
        if rules and name in rules
    ]
    columns = ["Rule", "Value", "Origin", "Meaning"]
    shown = [0, 1, 2, 3] if assumed else [0, 1, 3]
    table = ReportTable([columns[at] for at in shown], [[row[at] for at in shown] for row in rows], title="The rules")
    return Section(
        "How the study was made",
        "The figures hold for these rules and these policies (the simulated ways to play)."
        " People who play differently may get other results."
        if about.has_decisions
        else "The figures hold for these rules. The players make no decisions.",
        tables=[table] if rows else [],
        facts=known,
        commands=[Command("Repeat the study", result.command), *commands],
    )
