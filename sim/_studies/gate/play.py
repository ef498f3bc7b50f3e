"""Plays one scenario for the gate: until a new baseline is precise enough, or until each verdict is clear."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sim._engine.config import PolicySpec
from sim._engine.execute.sheet import ratios
from sim._errors import InputError, error_context, lookup, normalize_name
from sim._formatting import format_rules, round_up
from sim._input.baseline import is_stored_share, out_of_date
from sim._input.catalogue import distinct_names, policy_label
from sim._input.values import MAX_GAMES
from sim._model.cards import changed_rules
from sim._model.gate import (
    FAIL,
    GONE,
    NO_GAMES,
    NOT_STORED,
    OPEN,
    SKIPPED,
    Baseline,
    BaselineVariant,
    ChangedSetting,
    NotCompared,
    Row,
    StoredFigure,
    VariantVerdict,
)
from sim._model.measure import LOST, POLICY, SEAT, UNFINISHED, WON, Unit
from sim._model.tally import Tally
from sim._stats import sequential
from sim._stats.sequential import Reading
from sim._studies.context import StudyContext
from sim._studies.gate.rows import drift_row, limit_row, settled
from sim._studies.grid import Variant, grid
from sim.kit._policy import parameters, policy_name

DEFAULT_RELATIVE_TOLERANCE = 0.05
_MOST_OVER_USUAL = 30


class Gate:
    """One scenario, with its variants and the names in its `[expect]` and `[watch]` checked."""

    def __init__(self, context: StudyContext) -> None:
        self.context, self.scenario = context, context.scenario
        if self.scenario.across:
            context.note("The gate guards the scenario's own policies, and not those of `across`.")
        self.variants = grid(context.scenario)
        self._configs = [variant.config for variant in self.variants]
        names = [context.measure_names(config) for config in self._configs]
        self._measures = {name: each for config in self._configs for name, each in context.describe(config).items()}
        self.aim = context.aim(max(self._configs, key=lambda config: config.seats))
        # A gap is watched through its members.
        self._gaps = {name for name, each in self._measures.items() if each.gap_of}
        # These are held to the scenario's tolerance, and all others to a part of their own size.
        self._shares = {
            name
            for name, each in self._measures.items()
            if each.family or (name in (UNFINISHED, WON, LOST) and each.is_outcome)
        }
        watchable = [name for name in self._measures if name not in self._shares | self._gaps]
        with error_context(f"{self.scenario.path}: [expect]"):
            self._expect = self._by_measure(self.scenario.expect, list(self._measures), "measure")
            for name, ends in self._expect.items():
                config = next(config for config in self._configs if name in context.describe(config))
                context.check_targets(config, name, [end for end in ends if end is not None])
        with error_context(f"{self.scenario.path}: [watch]"):
            self._watch = self._by_measure(self.scenario.watch, [*watchable, "default"], "measure to watch")
        self._questions = sum(len(listed) + len(self._expect) for listed in names)
        self._resolution = sequential.resolution(self._questions)

    def _by_measure(self, given: Mapping[str, Any], known: list[str], kind: str) -> dict[str, Any]:
        """The name of a row of counters stands for each of its members that is not named itself."""
        rows = [row for row in self.context.build.about.counter_rows if row not in known]
        named = {lookup(name, [*known, *rows], kind): value for name, value in given.items()}
        members = {name: named[each.row] for name, each in self._measures.items() if each.row in named.keys() & rows}
        return members | {name: value for name, value in named.items() if name not in rows}

    def _part(self, name: str) -> float | None:
        return self._watch.get(name, self._watch.get("default", DEFAULT_RELATIVE_TOLERANCE))

    def _is_watched(self, name: str) -> bool:
        return name in self._shares or (name not in self._gaps and self._part(name) is not None)

    def _named(self, variant: Variant) -> list[str]:
        """The measures that `[watch]` asks for by name."""
        return [name for name in self.context.measure_names(variant.config) if self._watch.get(name)]

    def _allowed(self, name: str, old: Reading) -> float | None:
        """How far a measure may move; None if it is not watched."""
        tolerance, part = self.scenario.tolerance, self._part(name)
        if name in self._shares:
            return tolerance
        if part is None or name in self._gaps:
            return None
        measure, spread = self._measures[name], old.error * math.sqrt(old.games)
        # A mean score may be near 0 while the scores are not.
        size = max(abs(old.mean), spread) if measure.unit is Unit.SCORE else abs(old.mean)
        if name in self._watch:
            return part * size or tolerance
        if self.aim.is_score and self.aim.is_measured_by(measure):  # as closely as a win share, whose spread is a half
            return tolerance * max(2 * spread, 1)
        # Unless asked to, the gate does not chase a rare counter beyond what its baseline can tell.
        return max(part * size, self._resolution * old.error, tolerance)

    def _figures(self, variant: Variant, tally: Tally) -> dict[str, Reading]:
        found = self.context.measures(variant.config, tally)
        return {name: Reading(f.mean, f.error, tally.games) for name, f in found.items() if name not in self._gaps}

    def _extend(self, tallies: list[Tally], which: Iterable[int], games: int) -> None:
        which = list(which)
        done = tallies[which[0]].games
        later = self.context.play(
            [self._configs[at] for at in which], games - done, first=done, shaped_for=self._configs
        )
        for at, tally in zip(which, later, strict=True):
            tallies[at].add(tally)

    def new_baseline(self, at_least: int) -> tuple[Baseline, list[Tally]]:
        """Plays until each watched measure is known well enough for its tolerance."""
        usual = (self._resolution * 0.5 / self.scenario.tolerance) ** 2  # for a share of one half
        if usual > MAX_GAMES / sequential.CAP_OVER_BASELINE:
            raise InputError(f"{self.scenario.path}: tolerance: it would take over 1e12 games; give a larger one")
        most = max(at_least, round_up(_MOST_OVER_USUAL * usual))
        tallies = [Tally() for _ in self.variants]
        wanted = dict.fromkeys(range(len(tallies)), round_up(max(usual / 4, sequential.FIRST_LOOK)))
        wanted = {at: max(games, at_least) for at, games in wanted.items()}
        while wanted:
            games = min(wanted.values())
            self.context.progress.stage(
                f"Storing {self.scenario.path}", (games - tallies[min(wanted)].games) * len(wanted)
            )
            self._extend(tallies, wanted, games)
            short = {at: self._shortfall(self.variants[at], tallies[at]) for at in wanted}
            wanted = {at: min(most, round_up(games * by * 1.02)) for at, (by, _) in short.items() if by > 1}
            if wanted and games >= most:
                name = short[min(wanted)][1]
                self.context.note(
                    f"{games:,} games are too few to watch {name} this closely; checks of it may stay open."
                )
                break
        entries = [self._baseline_entry(variant, tally) for variant, tally in zip(self.variants, tallies, strict=True)]
        for variant, entry in zip(self.variants, entries, strict=True):
            self._refuse_unmeasured(variant, entry.measures, entry.games)
        return self._baseline(entries), tallies

    def _shortfall(self, variant: Variant, tally: Tally) -> tuple[float, str]:
        """By what factor the games must grow, and for which measure."""
        figures = self._figures(variant, tally).items()
        limits = ((name, each, self._allowed(name, each)) for name, each in figures)
        return max(((self._resolution * each.error / allowed) ** 2, name) for name, each, allowed in limits if allowed)

    def _baseline(self, variants: list[BaselineVariant]) -> Baseline:
        scenario = self.scenario
        names = distinct_names(scenario.game, [player.policy for player in scenario.players])
        return Baseline(
            game=scenario.game.name,
            policies=[policy_label(names[player.policy], _all_values(player)) for player in scenario.players],
            fixed_seats=scenario.fixed_seats,
            rules={name: value for name, value in self._configs[0].rules.items() if name not in scenario.vary},
            seed=scenario.seed,
            variants=variants,
            cards=self.context.build.about.cards,
        )

    def _baseline_entry(self, variant: Variant, tally: Tally) -> BaselineVariant:
        figures = {name: _rounded(figure) for name, figure in self._figures(variant, tally).items()}
        return BaselineVariant(variant.varied, tally.games, figures)

    def matched(self, baseline: Baseline) -> list[dict[str, Reading]]:
        """The baseline's figures for each of our variants. Refused if it answers another question."""
        assert self.scenario.path
        stored = {_key(entry.varied): entry for entry in baseline.variants}
        ours = [_key(variant.varied) for variant in self.variants]
        problem = ""
        if normalize_name(baseline.game) != normalize_name(self.scenario.game.name):
            problem = f"it is of the game {baseline.game}"
        elif odd := sorted(stored.keys() ^ set(ours)):
            problem = f"its variants no longer match: only one side has {odd[-1] or 'no varied rule'}"
        else:
            for key, variant in zip(ours, self.variants, strict=True):
                shares = {
                    name
                    for name in self.context.measure_names(variant.config)
                    if self._measures[name].family in (SEAT, POLICY)
                }
                if odd := sorted(shares ^ set(filter(_is_seat_or_policy, stored[key].measures))):
                    problem = f"its seats or policies no longer match: only one side has {odd[0]}"
        if problem:
            raise out_of_date(self.scenario.path, problem)
        entries = [stored[key] for key in ours]
        return [{name: Reading(f.mean, f.error, e.games) for name, f in e.measures.items()} for e in entries]

    def refuse_unstored(self, olds: list[dict[str, Reading]]) -> None:
        assert self.scenario.path
        for variant, old in zip(self.variants, olds, strict=True):
            if missing := [name for name in self._named(variant) if name not in old]:
                problem = f"it has no figure for {', '.join(missing)}{_place(variant)}, which [watch] names"
                raise out_of_date(self.scenario.path, problem)

    def _refuse_unmeasured(self, variant: Variant, measured: Collection[str], games: int) -> None:
        if missing := [name for name in self._named(variant) if name not in measured]:
            raise InputError(
                f"{self.scenario.path}: [watch]: {missing[0]} cannot be compared{_place(variant)}, as none of"
                f" {games:,} games gave a value for it; play more with --games, or take it out of [watch]"
            )

    def _left_out(self, variant: Variant, tally: Tally, old: Mapping[str, Reading]) -> list[NotCompared]:
        """The watched measures that lack a figure on one side, or on both."""
        names, new = self.context.measure_names(variant.config), self._figures(variant, tally)
        return [
            NotCompared(name, GONE if name not in names else NO_GAMES if name not in new else NOT_STORED)
            for name in dict.fromkeys([*old, *names])
            if (self._is_watched(name) or (name not in names and is_stored_share(name)))
            and not (name in old and name in new)
        ]

    def _awaits_a_figure(self, variant: Variant, tally: Tally, old: Mapping[str, Reading]) -> bool:
        """A measure that few games give a value for may still turn up, in as many games as its baseline had."""
        left_out = self._left_out(variant, tally, old)
        rare = [old[row.measure] for row in left_out if row.reason == NO_GAMES and row.measure in old]
        return any(tally.games < figure.games for figure in rare)

    def _verdict(self, variant: Variant, tally: Tally, old: Mapping[str, Reading], checks: list[Row]) -> VariantVerdict:
        left_out = self._left_out(variant, tally, old) if old else []
        return VariantVerdict(variant.varied, tally.games, checks, left_out)

    def changes(self, baseline: Baseline) -> list[ChangedSetting]:
        """What the scenario now has that the baseline did not."""
        now = self._baseline([])
        # Some baselines do not number the policies that share a name.
        if baseline.policies == [policy_label(policy_name(p.policy), _all_values(p)) for p in self.scenario.players]:
            now.policies = baseline.policies
        old, new = (
            {**side.rules, "policies": side.policies, "fixed_seats": side.fixed_seats} for side in (baseline, now)
        )
        changed = changed_rules(old, new, baseline.cards, now.cards)
        return [ChangedSetting(name, *values) for name, values in changed.items() if name not in self.scenario.vary]

    def check(self, olds: list[dict[str, Reading]], cap: int | None) -> list[VariantVerdict]:
        """Each variant is played until its answer is clear. A measure keeps the first verdict that it gets."""
        baseline_games = max(old[UNFINISHED].games for old in olds)
        usual_cap = max(sequential.CAP_OVER_BASELINE * baseline_games, self.scenario.games or 0)
        looks = sequential.looks(cap or min(MAX_GAMES, usual_cap))
        tail = sequential.failing_tail(self._questions, len(looks))
        tallies = [Tally() for _ in self.variants]
        rows: list[dict[tuple[type, str], Row]] = [{} for _ in self.variants]
        left = list(range(len(tallies)))
        self.context.progress.stage(f"Checking {self.scenario.path}")
        for games in looks:
            self._extend(tallies, left, games)
            for at in left:
                enough = games >= min(baseline_games, looks[-1])
                for row in self.rows(self.variants[at], tallies[at], olds[at], tail, enough=enough):
                    key = type(row), row.measure
                    earlier = rows[at][key].verdict if key in rows[at] else OPEN
                    rows[at][key] = row if earlier == OPEN else settled(row, earlier)
            failed = any(row.verdict == FAIL for each in rows for row in each.values())
            left = [
                at
                for at in left
                if _goes_on(rows[at].values(), self._shares, failed, games, baseline_games)
                or (not failed and self._awaits_a_figure(self.variants[at], tallies[at], olds[at]))
            ]
            if not left:
                break
        for each in rows if failed else []:
            each.update({key: settled(row, SKIPPED) for key, row in each.items() if row.verdict == OPEN})
        if not failed:  # a failure cuts play short, and is the more useful answer
            for variant, tally in zip(self.variants, tallies, strict=True):
                self._refuse_unmeasured(variant, self._figures(variant, tally), tally.games)
        return [
            self._verdict(variant, tally, old, list(each.values()))
            for variant, tally, old, each in zip(self.variants, tallies, olds, rows, strict=True)
        ]

    def after_update(self, olds: list[dict[str, Reading]], tallies: list[Tally]) -> list[VariantVerdict]:
        tail = sequential.failing_tail(self._questions, 1)
        return [
            self._verdict(v, tally, old, self.rows(v, tally, old, tail, enough=True))
            for v, tally, old in zip(self.variants, tallies, olds, strict=True)
        ]

    def rows(self, variant: Variant, tally: Tally, old: dict[str, Reading], tail: float, *, enough: bool) -> list[Row]:
        found = []
        for name, new in self._figures(variant, tally).items():
            if name in old and (allowed := self._allowed(name, old[name])):
                found.append(drift_row(name, old[name], new, allowed, tail))
        if self._expect:
            clear, sure = (self.context.measures(variant.config, tally, each) for each in (sequential.CLEAR_TAIL, tail))
            columns = ratios(self.context.build, variant.config)
            for name in filter(self.context.measure_names(variant.config).__contains__, self._expect):
                steady = enough and name not in self._gaps and len(set(tally.ranges[columns[name].numerator])) == 1
                found.append(limit_row(name, clear.get(name), sure.get(name), self._expect[name], tally.games, steady))
        return found


def _goes_on(rows: Iterable[Row], shares: Collection[str], failed: bool, games: int, baseline_games: int) -> bool:
    """After a failure the verdict is known, and play goes on only a little, to tell what became of the win shares."""
    unsettled = [row for row in rows if row.verdict == OPEN]
    if failed:
        return games < baseline_games / 4 and any(row.measure in shares for row in unsettled)
    return bool(unsettled)


def _rounded(figure: Reading) -> StoredFigure:
    """To the digits that mean something."""
    digits = 2 - math.floor(math.log10(figure.error)) if figure.error else 12
    return StoredFigure(round(figure.mean, digits), round(figure.error, digits))


def _all_values(player: PolicySpec) -> dict[str, Any]:
    """Defaults too, so that one changed in the code is listed beside the drift."""
    return {name: player.values.get(name, rule.default) for name, rule in parameters(player.policy).items()}


def _key(varied: Mapping[str, Any]) -> str:
    return format_rules(dict(sorted(varied.items())))


def _place(variant: Variant) -> str:
    return f" in the variant {format_rules(variant.varied)}" if variant.varied else ""


def _is_seat_or_policy(stored_name: str) -> bool:
    return any(stored_name.removeprefix(family).isdigit() for family in (SEAT, POLICY))
