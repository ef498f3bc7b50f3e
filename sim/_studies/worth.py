"""What is each card and each option worth?"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sim._engine.compile.build import Build
from sim._engine.compile.decisions import require_answers
from sim._engine.compile.options import NONE, Option, named_options
from sim._engine.config import PolicySpec, VariantConfig
from sim._engine.faults import game_error_context
from sim._engine.thinking.records import BARRED
from sim._errors import InputError, error_context, lookup, normalize_name
from sim._model.aim import Aim
from sim._model.interval import Interval
from sim._model.studies.worth import OptionWorth, Pair, Standing, WorthResult
from sim._model.tally import Tally
from sim._options import Call
from sim._stats.intervals import bounded, independent_difference, jointly
from sim._studies.budget import STAGE_GAP, affordable_games
from sim._studies.commands import command
from sim._studies.context import StudyContext
from sim._studies.grid import grid
from sim._studies.options import LOOKS, Use, gain, play_until_clear, singled_out, uses
from sim._studies.request import Plan, request
from sim._studies.swaps import dealt_cards, play_swaps
from sim.kit._policy import Learned, Random

_MOST_GAMES = 200_000
_PAIRED = 6  # so many of the most valuable options are tried in pairs
_CLOSE_ENOUGH = 0.1  # of a large worth, as its margin of error
_RARE_SPREADS = 4  # what one rare choice is taken to change a score by, in standard deviations
_ONE_TRAINING = "The figures are for one training of learned. --policy learned:seed=1 shows how far another differs."


def plan(call: Call, only: Any) -> Plan:
    asked = request(call).unvaried()
    game = asked.scenario.game
    with game_error_context():
        build = Build(game)
    options = named_options(build.questions.values())[0]
    if not options and not game.cards:
        raise InputError(
            f"{game.name} has no cards and no named options. Give a decision its legal answers and their names, as in"
            ' @decision(names=["harvest", "sell"]) with `return one_of(2)`.'
        )
    if options:
        require_answers(build.questions.values(), [Learned])
    learned = PolicySpec(Learned, {}, "learned")
    if build.has_legal_answers and game.policies == (Random,) and not asked.scenario.names_policies:
        asked = replace(asked, scenario=replace(asked.scenario, players=(learned,), names_policies=True))
    known = dict.fromkeys(map(normalize_name, [*(option.name for option in options), *(game.cards or ())]))
    with error_context(asked.label("option") if call.from_shell else "only"):
        if not isinstance(only, str | list | tuple | None):
            raise InputError("give a list of names of options or cards")
        names = [lookup(str(each), known, "option") for each in ([only] if isinstance(only, str) else only or ())]
    # Options are barred and counted by the code of the players that need no script, even where none of them sits.
    return Plan(asked, worth, {"only": names}, also=[learned] * bool(options), retrains=lambda *_: None)


def worth(context: StudyContext, only: Sequence[str]) -> WorthResult:
    table = grid(context.scenario)[0].config
    named = named_options(context.build.questions.values())[0]

    def is_wanted(name: str) -> bool:
        return not only or normalize_name(name) in only

    # Most options are settled by the first looks, so the budget allows for a third of the most that they could take.
    plays = 2 + sum(is_wanted(name) for name in [each.name for each in named] or context.scenario.game.cards or ()) / 3
    games = context.scenario.games or min(_MOST_GAMES, affordable_games(context, [table], plays))
    context.progress.stage("Counting choices", games)
    (usual,) = context.play([replace(table, counts_choices=True)], games)
    aim, offered = context.aim(table, usual), uses(context, usual)
    level = context.measures(table, usual)[aim.of_policy(0)]
    wanted = [use for use in offered if is_wanted(use.option.name)]

    context.progress.stage("Barring each option")
    ranked = sorted(
        zip(wanted, _bar_each(context, table, aim, wanted, games), strict=True), key=lambda each: -each[1].worth.mean
    )
    context.progress.stage("Barring pairs")
    pairs = _pairs(context, table, aim, level.mean, ranked, Counter(use.option.decision for use in offered), games)
    context.progress.stage("Swapping dealt cards")
    chosen = {use.option.name for use in offered}
    dealt = [each for each in dealt_cards(context, chosen) if is_wanted(each[0])]
    swaps = play_swaps(context, dealt, table, usual, games, 3 * STAGE_GAP)
    if context.scenario.trains:
        context.notes.append(_ONE_TRAINING)
    seen = {NONE, *chosen, *(swap.card for swap in swaps)}
    met = {use.option.decision for use in offered}
    names = dict.fromkeys(
        [*(each.name for each in named if each.decision in met), *(context.scenario.game.cards or ())]
    )
    unmet = dict.fromkeys(each.decision for each in named if each.decision not in met and is_wanted(each.name))
    return context.results(
        WorthResult,
        command("worth", context.scenario, *(word for name in only for word in ("--option", name))),
        table,
        rules=dict(table.rules),
        games=games,
        options=[each for _, each in ranked],
        pairs=pairs,
        swaps=swaps,
        never_offered=[name for name in names if name not in seen and is_wanted(name)] + list(unmet),
        unnamed=[name for name in context.build.questions if all(each.decision != name for each in named)],
        usual=level,
        comparisons=len(wanted),
        score_spread=aim.spread if aim.is_score else 0,
    )


def _verdict(figure: Interval, matters: float, comparisons: int) -> Standing:
    joint = jointly(figure, comparisons * LOOKS)
    if abs(figure.mean) >= matters and not joint.low <= 0 <= joint.high:
        return "helps" if figure.mean > 0 else "misleads"
    return "negligible" if -matters < figure.low and figure.high < matters else "open"


def _without(table: VariantConfig, *options: Option) -> VariantConfig:
    return replace(singled_out(table), habits={option.number: BARRED for option in options})


def _bar_each(
    context: StudyContext, table: VariantConfig, aim: Aim, wanted: Sequence[Use], games: int
) -> list[OptionWorth]:
    base, configs = _without(table), [_without(table, use.option) for use in wanted]

    def judged(at: int, tally: Tally) -> OptionWorth:
        use, loss = wanted[at], gain(context, configs[at], base, tally).times(-1)
        if use.takes and not loss.half_width:  # it is taken so seldom that no game has differed yet
            reach = _RARE_SPREADS * aim.spread if aim.is_score else 1
            loss = bounded(0, 0, tally.games, -reach, reach) if reach else loss
        return OptionWorth(
            decision=use.option.decision,
            option=use.option.name,
            taken=use.taken,
            win_when_taken=use.win_when_taken,
            worth=loss,
            verdict=_verdict(loss, aim.matters, len(wanted)),
            games=tally.games,
        )

    def is_open(at: int, tally: Tally) -> bool:
        found = judged(at, tally)
        is_rough = found.worth.half_width > max(aim.matters, _CLOSE_ENOUGH * abs(found.worth.mean))
        return found.verdict == "open" or is_rough

    tallies = play_until_clear(context, configs, games, is_open, first=STAGE_GAP, base=base)
    return list(itertools.starmap(judged, enumerate(tallies)))


def _pairs(
    context: StudyContext,
    table: VariantConfig,
    aim: Aim,
    level: float,
    ranked: Sequence[tuple[Use, OptionWorth]],
    widths: Counter[str],
    games: int,
) -> list[Pair]:
    """An option's worth with the other, against its worth without it on new games."""
    best = [(use.option, each.worth) for use, each in ranked if each.verdict == "helps" and use.option.answer >= 0]
    worth_a_take = {use.option.number: each.worth.mean / use.taken.mean for use, each in ranked if use.takes}
    tried = [
        (one, other)
        for other, one in itertools.combinations(best[:_PAIRED], 2)
        if one[0].name != other[0].name and (one[0].decision != other[0].decision or widths[one[0].decision] > 2)
    ]

    def play(one: Option, own: Interval, other: Option, others: Interval) -> Pair | None:
        base = _without(table, other)
        config = replace(_without(table, one, other), counts_choices=one.decision == other.decision)
        expected = own if aim.is_score else own.times(_shrinking(level, own.mean, others.mean))

        def judged(tally: Tally) -> Pair:
            alone = gain(context, config, base, tally).times(-1)
            extra = independent_difference(expected, alone)
            return Pair(
                decisions=(one.decision, other.decision),
                options=(one.name, other.name),
                worth_without=alone,
                extra=extra,
                verdict=_verdict(extra, max(aim.matters, expected.mean / 4), len(tried)),
                games=tally.games,
            )

        def is_barred(tally: Tally) -> bool:
            """Where the two are all that is on offer, one is taken all the same. That would pass for a link."""
            taken = [use for use in uses(context, tally) if use.option.number in config.habits]
            return sum(use.taken.mean * worth_a_take.get(use.option.number, 0) for use in taken) < aim.matters / 2

        (tally,) = play_until_clear(
            context,
            [config],
            -(-games // 2),
            lambda _, tally: is_barred(tally) and judged(tally).verdict == "open",
            first=2 * STAGE_GAP,
            base=base,
        )
        return judged(tally) if is_barred(tally) else None

    return sorted(filter(None, (play(*one, *other) for one, other in tried)), key=lambda pair: -pair.extra.mean)


def _shrinking(level: float, own: float, others: float) -> float:
    """The part of its worth that an option keeps without an unrelated one: each changes the odds by its own factor.

    A player who already wins little has little left to lose, which must not pass for a link between the two.
    """

    def odds(share: float) -> float:
        share = min(1 - 1e-6, max(1e-6, share))
        return share / (1 - share)

    both = odds(level - own) * odds(level - others) / odds(level)
    return max(0, level - others - both / (1 + both)) / own
