"""The public functions. A study's function is also where it is registered, which gives it its command and report.

Each imports what it needs when called, so that `import sim` is instant.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from sim._options import Call, File, Options, Target
from sim._registry import DRIFT, FAIRNESS, RULES, STRATEGY, Flag, Registration, register
from sim._results import Results, Verdict

_TRIALS = Flag("trials", "--trials", "N", "How many candidates to try. Each gets --games games.")


def _run(study: str, target: Target, options: Options, **own: Any) -> Results:
    from sim._run import run_study

    return run_study(study, Call(target, options), **own)


@register(
    Registration(
        plan="sim._studies.audit.study:plan",
        result="sim._model.studies.audit:AuditResult",
        report="sim._report.audit:STUDY",
        group=FAIRNESS,
        help="Find what is wrong with a game, from its rules alone.\n\n"
        "It checks the code, trains players, and looks for flaws at each number of players.",
        flags=[
            Flag("effort", "--effort", "PERCENT", "How long to train and play: 100 by default, 20 for a quick look.")
        ],
    )
)
def audit(target: Target, *, effort: int | None = None, **options: Unpack[Options]) -> Results:
    """Look for every kind of flaw, for `effort` percent of the usual time. Gives `flaws`, `checked` and `unjudged`."""
    return _run("audit", target, options, effort=effort)


@register(
    Registration(
        plan="sim._studies.sweep:plan_run",
        result="sim._model.studies.sweep:RunResult",
        report="sim._report.sweep:STUDY",
        group=FAIRNESS,
        help="Play one set of rules, and see who wins.",
        shared=["precision"],
        picks_folder=False,
    )
)
def run(target: Target, **options: Unpack[Options]) -> Results:
    """Play one set of rules. `target` is a game's name, a scenario or game file, or a `Game`."""
    return _run("run", target, options)


@register(
    Registration(
        plan="sim._studies.sweep:plan_sweep",
        result="sim._model.studies.sweep:SweepResult",
        report="sim._report.sweep:STUDY",
        group=FAIRNESS,
        help="Play several variants of the rules, and compare them.",
        flags=[
            Flag(
                "across",
                "--across",
                "POLICY",
                "Repeat the sweep with this policy in every seat, to see which findings hold for all players."
                " `all` is the game's policies and learned.",
                True,
            )
        ],
        shared=["precision", "vary"],
    )
)
def sweep(
    target: Target, vary: Mapping[str, Any] | None = None, *, across: Sequence[Any] = (), **options: Unpack[Options]
) -> Results:
    """Play every combination of the values in `vary`, and compare each with the base on the same luck.

    It is repeated for each policy in `across`, and the findings then say for whom they hold.
    """
    return _run("sweep", target, options, vary=vary, across=across)


@register(
    Registration(
        plan="sim._studies.tournament:plan",
        result="sim._model.studies.tournament:TournamentResult",
        report="sim._report.tournament:STUDY",
        group=STRATEGY,
        help="Rank the policies (the ways to play) by playing them against each other.\n\n"
        "It ranks each --policy given. With fewer than two, the game's own take part as well: random, search"
        " and learned, if it has none.",
    )
)
def tournament(target: Target, **options: Unpack[Options]) -> Results:
    """Play each of `policies` against each; with fewer than two, the game's own as well. Gives `ranking`."""
    return _run("tournament", target, options)


@register(
    Registration(
        plan="sim._studies.skill:plan",
        result="sim._model.studies.skill:SkillResult",
        report="sim._report.skill:STUDY",
        group=STRATEGY,
        help="Find how much is skill, and how much is luck.\n\n"
        "Players who think more and more each meet the one below. Each --policy gets a place among them.",
        flags=[Flag("effort", "--effort", "N", "The most trials for one decision that search gets: 256 by default.")],
    )
)
def skill(target: Target, *, effort: int | None = None, **options: Unpack[Options]) -> Results:
    """Play a ladder from `random` up through `search` with growing `effort`, and place `learned`. Gives `ladder`."""
    return _run("skill", target, options, effort=effort)


@register(
    Registration(
        plan="sim._studies.exploit:plan",
        result="sim._model.studies.exploit:ExploitResult",
        report="sim._report.exploit:STUDY",
        group=STRATEGY,
        help="Search for a strategy that breaks the game.\n\n"
        "One challenger plays against the policies that --policy gives.",
        flags=[
            Flag(
                "candidates",
                "--candidate",
                "POLICY",
                "Search only this policy or file. Parameters given with it stay fixed.",
                True,
            ),
            _TRIALS,
            Flag(
                "training",
                "--training",
                "PERCENT",
                "How long to train a player against the table: 100 by default, and 0 for not at all.",
            ),
        ],
    )
)
def exploit(
    target: Target,
    *,
    candidates: Sequence[Any] = (),
    trials: int | None = None,
    training: int | None = None,
    **options: Unpack[Options],
) -> Results:
    """Search the game's policies, or `candidates`, for what wins most against `policies`. Gives `policy` and `win`.

    It also trains a player against them, for `training` percent of the usual time. Gives `unscripted`.
    """
    return _run("exploit", target, options, candidates=candidates, trials=trials, training=training)


@register(
    Registration(
        plan="sim._studies.tune:plan",
        result="sim._model.studies.tune:TuneResult",
        report="sim._report.tune:STUDY",
        group=RULES,
        help="Find the rules that come closest to your goals.",
        flags=[
            Flag(
                "goals",
                "--goal",
                "MEASURE=VALUE",
                "Such as length=30; also <= and >=. Add :2 to double its weight. By default, a fair game.",
                True,
            ),
            Flag("max_changes", "--max-changes", "N", "Change at most this many rules."),
            _TRIALS,
        ],
        shared=["vary"],
    )
)
def tune(
    target: Target,
    vary: Mapping[str, Any] | None = None,
    goals: Mapping[str, Any] | None = None,
    *,
    trials: int | None = None,
    max_changes: int | None = None,
    **options: Unpack[Options],
) -> Results:
    """Search the values in `vary` for the rules that come closest to `goals`. Gives `rules` and `measures`."""
    return _run("tune", target, options, vary=vary, goals=goals, trials=trials, max_changes=max_changes)


@register(
    Registration(
        plan="sim._studies.sensitivity:plan",
        result="sim._model.studies.sensitivity:SensitivityResult",
        report="sim._report.sensitivity:STUDY",
        group=RULES,
        help="Find which rules matter most.",
        flags=[
            Flag(
                "assumed",
                "--assumed",
                None,
                "Give random values to the rules that the rulebook leaves open, and compare --vary under each.",
            ),
            Flag("samples", "--samples", "N", "How many random sets of rules to try."),
        ],
        shared=["vary"],
    )
)
def sensitivity(
    target: Target,
    vary: Mapping[str, Any] | None = None,
    *,
    assumed: bool = False,
    samples: int | None = None,
    **options: Unpack[Options],
) -> Results:
    """Find which rules move which measures: those in `vary`, the `assumed` ones, or all. Gives `effects`.

    A scenario's `[vary]`, and with `assumed` also `vary`, is compared under each draw of them. Gives `comparisons`.
    """
    return _run("sensitivity", target, options, vary=vary, assumed=assumed, samples=samples)


@register(
    Registration(
        plan="sim._studies.worth:plan",
        result="sim._model.studies.worth:WorthResult",
        report="sim._report.worth:STUDY",
        group=STRATEGY,
        help="Find what each card and each option is worth.\n\n"
        "It measures what one player loses when they alone may not take it. The players are the game's first policy,"
        " or learned if it has none.",
        flags=[Flag("only", "--option", "NAME", "Measure only this option or card.", True)],
    )
)
def worth(target: Target, *, only: Sequence[str] = (), **options: Unpack[Options]) -> Results:
    """Bar each card and named option, or those in `only`, for one player. Gives `options`, `pairs` and `swaps`."""
    return _run("worth", target, options, only=only)


@register(
    Registration(
        plan="",
        result="sim._model.studies.compare:CompareResult",
        report="sim._report.compare:STUDY",
        group=DRIFT,
        help="Compare two stored runs or sweeps: what changed in the rules and cards, and what that moved.",
    )
)
def compare(before: File | Results, after: File | Results, *, out: File | None = None) -> Results:
    """Compare two runs or sweeps, each a folder or a study's results. Gives `changes` and `variants`."""
    from sim._run import run_comparison

    return run_comparison(before, after, out)


def check(
    *scenarios: File, update: bool = False, tolerance: float | None = None, **options: Unpack[Options]
) -> Verdict:
    """Compare scenarios, or folders of them, with their baselines and their `[expect]` tables.

    `games` is the cap for each variant. With `update`, it stores the baselines instead, from at least that many games.
    """
    from sim._studies.gate.check import check

    return Verdict(check(scenarios, update, tolerance, options))
