"""The sign of each kind of flaw, as one kind of player shows it under one set of rules."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from sim._engine.config import LEARNED_COST, PolicySpec, VariantConfig
from sim._engine.thinking.records import BARRED, FORCED
from sim._formatting import round_up
from sim._model.aim import Aim
from sim._model.interval import Interval
from sim._model.measure import (
    COMEBACK,
    HALFWAY_LEADER,
    RUNAWAY,
    SCORE_GAP,
    SEAT_GAP,
    TEAM_GAP,
    UNFINISHED,
    team_measure,
)
from sim._model.studies import audit as limits
from sim._model.studies.audit import FlawKind
from sim._model.tally import Tally
from sim._studies.budget import STAGE_GAP
from sim._studies.context import StudyContext
from sim._studies.details import teams_of
from sim._studies.options import Use, gain, play_until_clear, singled_out, uses
from sim.kit._policy import Random

Key = tuple[FlawKind, str, str]  # with what it is about, and an option's decision
THE_GAME = "the game"
RANDOM = PolicySpec(Random, {}, "random")
_FEWEST_GAMES = 200
# Figures cannot tell a bad card that is always thrown away from a good one that is always played, but names can.
_GIVING_UP = re.compile(r"(^|_)(discard|scrap|trash|dump|drop|burn|sell|throws?_away|gives?_up)s?(_|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Sign:
    """It is a flaw if every one of `margins` is above 0."""

    key: Key
    figures: Mapping[str, Interval]
    margins: Sequence[Interval]
    severity: float
    games: int

    @property
    def holds(self) -> bool:
        return all(margin.low > 0 for margin in self.margins)

    @property
    def is_likely(self) -> bool:
        return all(margin.mean > 0 for margin in self.margins)

    @property
    def is_cleared(self) -> bool:
        return any(margin.high <= 0 for margin in self.margins)

    @property
    def is_open(self) -> bool:
        return not self.holds and not self.is_cleared


def below(figure: Interval, limit: float) -> Interval:
    return figure.less(limit).times(-1)


class Budget:
    """The most games for one figure. It also keeps each figure's games apart from all others'."""

    def __init__(self, most: int, turns: float, stages: Iterator[int]) -> None:
        self._most, self._turns, self._stages = most, turns, stages

    def games(self, config: VariantConfig, turns_a_game: float) -> int:
        cost = max(config.cost, LEARNED_COST)
        affordable = min(self._most * LEARNED_COST / cost, self._turns / turns_a_game / config.cost)
        return min(self._most, round_up(max(_FEWEST_GAMES, affordable)))

    def fresh(self) -> int:
        return next(self._stages) * (STAGE_GAP >> 12)


class Inspection:
    """`table` has one kind of player in all its seats."""

    def __init__(self, context: StudyContext, table: VariantConfig, budget: Budget, *, counts: bool) -> None:
        self.context, self.table, self.budget = context, table, budget
        config = replace(table, counts_choices=counts)
        (pilot,) = context.play([table], 20, first=budget.fresh())
        self._turns_a_game = context.measures(table, pilot)["length"].mean * table.seats + 4

        def is_open(_: int, tally: Tally) -> bool:
            self._read(tally)
            return any(sign.is_open for sign in (*self.table_signs(), *self._shunned()))

        self._read(self._play([config], is_open)[0])

    def _read(self, tally: Tally) -> None:
        self.tally, self.measures = tally, self.context.measures(self.table, tally)
        self.aim: Aim = self.context.aim(self.table, tally)
        self.uses = uses(self.context, tally)
        share = 1 / self.table.seats if self.aim.splits_one_win else 0.5
        self.spread = self.aim.yardstick if self.aim.is_score else math.sqrt(share * (1 - share))

    def _play(
        self, configs: Sequence[VariantConfig], is_open: Callable[[int, Tally], bool], base: VariantConfig | None = None
    ) -> list[Tally]:
        games = min((self.budget.games(config, self._turns_a_game) for config in configs), default=0)
        return play_until_clear(self.context, configs, games, is_open, first=self.budget.fresh(), base=base)

    def _judge(
        self, configs: Sequence[VariantConfig], base: VariantConfig, sign: Callable[[int, Interval, Tally], Sign]
    ) -> list[Sign]:
        """`sign` is given a variant's place, its gain over the base, and its tally."""

        def judged(at: int, tally: Tally) -> Sign:
            return sign(at, gain(self.context, configs[at], base, tally), tally)

        tallies = self._play(configs, lambda at, tally: judged(at, tally).is_open, base)
        return list(itertools.starmap(judged, enumerate(tallies)))

    def table_signs(self, wanted: Collection[Key] = ()) -> list[Sign]:
        """Those that need no further games. They are of the best seat and team, and of any that are `wanted`."""
        found = [self._never_ends()]
        if not self.aim.is_cooperative and self.table.fresh:  # a position need not be fair
            for signs in (self._seats(), self._teams()):
                found += [sign for at, sign in enumerate(signs) if at == 0 or sign.key in wanted]
            found += self._runaway()
        return found

    def _sign(self, kind: FlawKind, about: str, margins: list[Interval], severity: float, **figures: Interval) -> Sign:
        return Sign((kind, about, ""), figures, margins, min(1, severity), self.tally.games)

    def _never_ends(self) -> Sign:
        share = self.measures[UNFINISHED]
        margins = [share.less(limits.UNFINISHED_LIMIT)]
        return self._sign("never_ends", THE_GAME, margins, 0.4 + 2 * share.mean, unfinished=share)

    def _seats(self) -> list[Sign]:
        teams = teams_of(self.context.build, self.table, self.tally)
        groups = teams.alike if teams else [list(range(1, self.table.seats + 1))]
        gap, found = self.measures[SCORE_GAP if self.aim.is_score else SEAT_GAP], []
        for group in (each for each in groups if len(each) > 1):
            results = {seat: self.measures[self.aim.of_seat(seat - 1)] for seat in group}
            average = fmean(each.mean for each in results.values())
            for seat, result in results.items():
                margins = [gap.less(limits.SEAT_GAP_LIMIT * self.spread), result.less(average)]
                figures = {"seat": result, "worst_seat": min(results.values()), "gap": gap}
                found.append(
                    self._sign("seat_advantage", f"seat {seat}", margins, 0.35 + gap.mean / self.spread / 2, **figures)
                )
        return sorted(found, key=lambda sign: -sign.margins[1].mean)

    def _teams(self) -> list[Sign]:
        teams = teams_of(self.context.build, self.table, self.tally)
        wins = {team: self.measures[team_measure(team)] for team, size in teams.sizes.items() if size} if teams else {}
        if len(wins) < 2:
            return []
        gap, average = self.measures[TEAM_GAP], fmean(each.mean for each in wins.values())
        return [
            self._sign(
                "team_advantage",
                team,
                [gap.less(limits.TEAM_GAP_LIMIT), share.less(average)],
                0.35 + gap.mean,
                team=share,
                worst_team=min(wins.values()),
                team_gap=gap,
            )
            for team, share in sorted(wins.items(), key=lambda each: -each[1].mean)
        ]

    def _runaway(self) -> list[Sign]:
        if HALFWAY_LEADER not in self.measures or COMEBACK not in self.measures or self.aim.is_score:
            return []
        teams = teams_of(self.context.build, self.table, self.tally)
        sides = sum(size > 0 for size in teams.sizes.values()) if teams else self.table.seats
        limit, wins, comeback = RUNAWAY + (1 - RUNAWAY) / sides, self.measures[HALFWAY_LEADER], self.measures[COMEBACK]
        margins = [wins.less(limit), below(comeback, 1 - limit)]
        return [self._sign("runaway_leader", THE_GAME, margins, wins.mean / 2, leader_wins=wins, comeback=comeback)]

    def against(self, challenger: PolicySpec, others: PolicySpec) -> VariantConfig:
        """Where all are on one side, all play alike."""
        return replace(self.table, players=(challenger,) if self.aim.is_cooperative else (challenger, others))

    def challenges(
        self, kind: FlawKind, challengers: Sequence[PolicySpec], others: PolicySpec, limit: float
    ) -> list[Sign]:
        """Whether each gains more than `limit` at a table of `others`. For `no_skill`, whether it gains less."""
        configs = [self.against(each, others) for each in challengers]

        def sign(at: int, more: Interval, tally: Tally) -> Sign:
            figures = {"challenger": self.context.measures(configs[at], tally)[self.aim.of_policy(0)], "gain": more}
            if kind == "no_skill":
                return Sign((kind, THE_GAME, ""), figures, [below(more, limit * self.spread)], 0.9, tally.games)
            severity = min(0.3, 0.15 + more.mean / self.spread / 10)
            return Sign((kind, others.label, ""), figures, [more.less(limit * self.spread)], severity, tally.games)

        return self._judge(configs, self.against(others, others), sign)

    def no_skill(self, player: PolicySpec | None = None) -> Sign:
        return self.challenges("no_skill", [player or self.table.players[0]], RANDOM, limits.LEAST_SKILL)[0]

    def _namesakes(self, use: Use) -> list[Use]:
        """A card is one thing, whichever decision takes it: one that is bought need not also be thrown away."""
        questions = self.context.build.questions
        names = questions[use.option.decision].names
        alike = [
            other
            for other in self.uses
            if other is use
            or (names and other.option.answer == use.option.answer and questions[other.option.decision].names == names)
        ]
        return [other for other in alike if not _GIVING_UP.search(other.option.decision)] or alike

    def _main_uses(self) -> list[Use]:
        return [use for use in self.uses if use is max(self._namesakes(use), key=lambda each: each.offers)]

    def _shunned(self) -> list[Sign]:
        found = []
        for use in (each for each in self._main_uses() if each.option.answer >= 0):
            elsewhere = sum(other.takes for other in self._namesakes(use) if other is not use) / use.offers
            limit = min(limits.SHUNNED, limits.SHUNNED_OF_CHANCE / use.breadth)
            key: Key = "dead_option", use.option.name, use.option.decision
            found.append(Sign(key, {"taken": use.taken}, [below(use.taken, limit - elsewhere)], 0.1, self.tally.games))
        return found

    def _favoured(self) -> list[Sign]:
        """An option that is seldom there to take may be needed to win, but it leaves the rest of the game to play."""
        return [
            Sign(
                ("dominant_option", use.option.name, use.option.decision),
                {"taken": use.taken},
                [use.taken.less(limits.DOMINANT_TAKEN)],
                0.3 + use.presence / 2,
                self.tally.games,
            )
            for use in self._main_uses()
            if use.presence >= limits.DOMINANT_PRESENCE
        ]

    def is_punished(self, key: Key, rivals: PolicySpec) -> bool:
        """Whether always taking an option fails once `rivals` have trained against that habit."""
        (number,) = (use.option.number for use in self.uses if (use.option.name, use.option.decision) == key[1:])
        base = self.against(self.table.players[0], rivals)

        def sign(_: int, more: Interval, tally: Tally) -> Sign:
            return Sign(key, {}, [below(more, -limits.ABOUT_AS_GOOD * self.spread)], 0, tally.games)

        return self._judge([replace(base, habits={number: FORCED}, shows_habits=True)], base, sign)[0].is_likely

    def option_signs(self, wanted: Collection[Key] | None = None) -> list[Sign]:
        """Only options that are taken very often or very seldom cost further games."""
        signs = {
            sign.key: sign for sign in (*self._favoured(), *self._shunned()) if wanted is None or sign.key in wanted
        }
        numbers = {(use.option.name, use.option.decision): use.option.number for use in self.uses}
        base = singled_out(self.table)

        def test(kind: FlawKind, habit: int, figure: str, margin: Callable[[Interval], Interval]) -> None:
            going = [sign for sign in signs.values() if sign.key[0] == kind and sign.is_likely]

            def further(at: int, more: Interval, tally: Tally) -> Sign:
                loss = more.times(-1)
                return replace(going[at], figures={**going[at].figures, figure: loss}, margins=[margin(loss)])

            configs = [replace(base, habits={numbers[sign.key[1:]]: habit}) for sign in going]
            for before, after in zip(going, self._judge(configs, base, further), strict=True):
                signs[before.key] = replace(after, margins=[*before.margins, *after.margins])

        tolerance = limits.ABOUT_AS_GOOD * self.spread
        test("dominant_option", FORCED, "loss_if_always", lambda loss: below(loss, tolerance))
        # Where the choice makes no difference, always taking one option is no worse either.
        test("dominant_option", BARRED, "worth", lambda loss: loss.less(tolerance))
        test("dead_option", BARRED, "worth", lambda loss: below(loss, limits.NO_LOSS * self.spread))
        return list(signs.values())
