"""Is this game's code sound enough to trust its figures?"""

from __future__ import annotations

import contextlib
import itertools
import random
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import msgspec

from sim._engine.compile.build import Build
from sim._engine.compile.decisions import thinks
from sim._engine.config import PolicySpec, VariantConfig
from sim._engine.execute.runner import PlayFault
from sim._engine.faults import game_error_context
from sim._engine.kernel.columns import COLUMN
from sim._engine.python.checked_play import CheckedPlay, EndlessTurn, LineBudgetSpent
from sim._engine.python.piles import require_same_cards
from sim._engine.python.plain import PlainStruct
from sim._engine.python.replay import PlayedGame
from sim._engine.python.secrets import check_redeal, refusal, unredealt_fields
from sim._errors import GameError, InputError
from sim._formatting import format_value
from sim._input.catalogue import find_policies, policy_label, split_policy, with_distinct_labels
from sim._input.scenario import Scenario
from sim._studies.budget import turns_in
from sim._studies.commands import command, replay_of
from sim._studies.context import StudyContext
from sim._studies.cross_check import DIFFERS, agree
from sim._studies.grid import grid
from sim._studies.space import span_of
from sim.kit import Rule
from sim.kit._policy import Random, parameters

VARIANTS = 60
_PLAIN_LINES = 8000  # for each variant; enough for several small games, or the start of a large one
_COMPILED_TURNS = 300_000  # for each variant
_GAMES_FOR_AN_EFFECT = 200
_LONGER = 20
_REDEALS = 12  # in one game


class Problem(msgspec.Struct):
    problem: str
    command: str  # that shows it


class Review(msgspec.Struct):
    faults: list[Problem] = []
    warnings: list[Problem] = []
    variants: int = 0
    games: int = 0

    def fault(self, problem: str, replay: str) -> None:
        """One fault for each line of code, however many games meet it."""
        if all(problem.partition(": ")[0] != known.problem.partition(": ")[0] for known in self.faults):
            self.faults.append(Problem(problem, replay))


def verify(context: StudyContext, variants: int = VARIANTS) -> Review:
    review = Review()
    _examine(context, review, variants)
    review.warnings += [Problem(each, command("run", context.scenario)) for each in context.build.warnings]
    return review


def _examine(context: StudyContext, review: Review, variants: int) -> None:
    lot = random.Random(context.scenario.seed)
    given = grid(context.scenario)[0].config
    game = context.scenario.game
    own = [player for player in context.scenario.players if player.policy not in game.policies]
    policies = list(with_distinct_labels(game, [*find_policies(game, game.policies), *own]))
    configs = [given, *(context.scenario.config(players=[player]) for player in policies)]
    configs += [_random_config(context, lot, policies) for _ in range(variants)]
    review.variants = len(configs)

    context.progress.stage("Playing in plain Python")
    ended = []
    with contextlib.suppress(EndlessTurn):  # each further one would take as long to find
        ended = [
            _play_checked(context, review, config, _PLAIN_LINES * (20 if config is given else 1)) for config in configs
        ]
    if not review.faults:
        _check_secrets(context, review, given)
    if review.faults:  # compiled play would meet them again, and cannot be stopped in a loop
        return
    context.progress.stage("Playing compiled")
    context.runner.when_stuck = lambda config, index: _diagnose(context, config, index)
    try:
        for config, outcomes in zip(configs, ended, strict=True):
            _play_compiled(context, review, config, outcomes, config is given)
        _find_endless_games(context, review, given)
        if variants >= VARIANTS:  # a rule may act only together with others, which few variants would miss
            _find_idle_rules(context, review, lot, configs)
    except PlayFault as fault:
        review.fault(str(fault), replay_of(context.scenario, fault.config, fault.index))


def without_thought(scenario: Scenario) -> Scenario:
    """`search` and `learned` give legal answers as `random` does, which finds the same faults far sooner."""
    players = [PolicySpec(Random, {}, "random") if thinks(each.policy) else each for each in scenario.players]
    return replace(scenario, players=with_distinct_labels(scenario.game, players))


def _check_secrets(context: StudyContext, review: Review, given: VariantConfig) -> None:
    """A game that has scripts and no `redeal` may never be meant for other players."""
    game = context.scenario.game
    if not (game.redeal or game.policies == (Random,)) or not context.build.has_legal_answers:
        return
    if fields := unredealt_fields(game, given.rules):
        line = command(
            "replay", replace(context.scenario, players=find_policies(game, ["search"]), names_policies=True)
        )
        (review.faults if game.redeal else review.warnings).append(Problem(refusal(game, fields), line))


def _play_redealing(build: Build, config: VariantConfig, seed: int, index: int) -> PlayedGame:
    """`redeal` is tried on copies of the table: at the first questions and turns, and then ever more rarely."""
    if not build.game.redeal:
        return CheckedPlay(build).play(config, seed, index)
    moments = itertools.count()

    def try_redeal(g: PlainStruct, seat: int, between_turns: bool) -> None:
        if (number := next(moments)) < _REDEALS or number % _REDEALS == 0:
            check_redeal(build, g, seat, number, between_turns=between_turns)

    def watch(g: PlainStruct, moment: int) -> None:
        seats = [seat for seat in range(config.seats) if not g.out[seat]]
        if seats and not g.over:
            try_redeal(g, seats[(g.round + index) % len(seats)], True)

    def at_questions(g: PlainStruct) -> None:
        ask = g._ask

        def asked(decision: str, seat: int, details: tuple[Any, ...]) -> Any:
            try_redeal(g, seat, False)
            return ask(decision, seat, details)

        g.__dict__["_ask"] = asked

    return CheckedPlay(build).play(config, seed, index, watch=watch, dress=at_questions)


def _random_value(rule: Rule, lot: random.Random) -> Any:
    """Faults gather at the ends of a range, so those come up often."""
    if rule._numeric and lot.random() < 0.3:
        return rule._parse(lot.choice(rule.range))
    if rule._kind == "list" and lot.random() < 0.5:
        return [lot.choice([*rule.range, lot.randint(int(rule.range[0]), int(rule.range[1]))]) for _ in rule.default]
    if rule._kind == "text" and lot.random() < 0.5:
        at = lot.randrange(len(rule.default))
        return rule.default[:at] + lot.choice(rule.letters) + rule.default[at + lot.randrange(2) :]
    span = span_of(rule)
    return lot.choice(rule.choices) if rule.choices else span.at(lot.random()) if span else rule.default


def _random_values(rules: dict[str, Rule], lot: random.Random, share: float) -> dict[str, Any]:
    return {name: _random_value(rule, lot) for name, rule in rules.items() if lot.random() < share}


def _free_rules(context: StudyContext) -> dict[str, Rule]:
    held = {*context.scenario.given_rules, "max_rounds"}
    return {name: rule for name, rule in context.scenario.game.rules.items() if name not in held}


def _random_config(context: StudyContext, lot: random.Random, policies: list[PolicySpec]) -> VariantConfig:
    for _ in range(100):
        players = []
        for player in lot.choices(policies, k=lot.randint(1, 3)):
            values = _random_values(parameters(player.policy), lot, lot.choice([0, 0.3]))
            players.append(PolicySpec(player.policy, values, policy_label(split_policy(player.label)[0], values)))
        try:
            return context.scenario.config(_random_values(_free_rules(context), lot, lot.choice([0.2, 0.6])), players)
        except GameError:
            raise
        except InputError:
            continue
    return context.scenario.config()


def _ending(outcome: PlayedGame) -> tuple[Any, ...]:
    return outcome.winners, outcome.rounds, outcome.table._memory.words.tobytes()


def _play_checked(context: StudyContext, review: Review, config: VariantConfig, lines: int) -> list[PlayedGame]:
    """The first games of a variant, each played twice; as many as end within the lines allowed."""
    checked_play, seed = CheckedPlay(context.build), context.scenario.seed
    outcomes: list[PlayedGame] = []

    cards: dict[int, Any] = {}

    def stop_in_time(g: PlainStruct, moment: int) -> None:
        require_same_cards(context.scenario.game, g, cards, len(outcomes))
        if checked_play.lines > lines:
            raise LineBudgetSpent

    try:
        with game_error_context(), contextlib.suppress(LineBudgetSpent):
            while len(outcomes) < 20:
                outcome = checked_play.play(config, seed, len(outcomes), watch=stop_in_time)
                if _ending(_play_redealing(context.build, config, seed, len(outcomes))) != _ending(outcome):
                    raise GameError(
                        "the result differs between two plays of one seed: something outside the table is remembered,"
                        " or drawn without the kit's dice"
                    )
                outcomes.append(outcome)
    except GameError as error:
        review.fault(str(error), replay_of(context.scenario, config, len(outcomes)))
        if isinstance(error, EndlessTurn):
            raise
    except InputError:  # a position that these rules do not fit
        outcomes = []
    context.progress.advance(len(outcomes))
    return outcomes


def _play_compiled(
    context: StudyContext, review: Review, config: VariantConfig, outcomes: list[PlayedGame], is_given: bool
) -> None:
    with _unless_refused():
        (pilot,) = context.play([config], 4)
        games = context.scenario.games or min(
            50_000, 4 * _COMPILED_TURNS * (20 if is_given else 1) // turns_in([config], [pilot])
        )
        (tally,) = context.play([config], max(games, 4))
        review.games += tally.games
        for index, outcome in enumerate(outcomes[:3]):
            if not agree(context.build, config, context.play([config], 1, first=index)[0], outcome):
                review.fault(DIFFERS, replay_of(context.scenario, config, index))
        if tally.product(COLUMN.unfinished) == tally.games >= 20 and not is_given and not review.warnings:
            problem = f"under some rules or policies, none of {tally.games} games finished"
            review.warnings.append(Problem(problem, replay_of(context.scenario, config, 0)))


@contextlib.contextmanager
def _unless_refused() -> Iterator[None]:
    try:
        yield
    except GameError:
        raise
    except InputError:
        pass


def _diagnose(context: StudyContext, config: VariantConfig, index: int) -> None:
    """A compiled game has not ended for seconds. It may only be long, so it is watched for a while in plain Python."""
    checked_play = CheckedPlay(context.build)

    def stop_in_time(g: PlainStruct, moment: int) -> None:
        if checked_play.lines > 300 * _PLAIN_LINES:
            raise LineBudgetSpent

    try:
        with game_error_context(), contextlib.suppress(LineBudgetSpent):
            checked_play.play(config, context.scenario.seed, index, watch=stop_in_time)
    except GameError as error:
        raise PlayFault(str(error), config, index) from None


def _find_endless_games(context: StudyContext, review: Review, given: VariantConfig) -> None:
    """A game that is only long ends when it is given many more rounds."""
    game = context.scenario.game
    if game.lasts:
        return
    rounds = int(min(game.rules["max_rounds"].range[1], _LONGER * given.rules["max_rounds"]))
    patient = context.scenario.config({"max_rounds": rounds})
    (tally,) = context.play([patient], 500)
    if tally.product(COLUMN.unfinished) >= tally.games / 100:
        review.fault(
            f"{tally.product(COLUMN.unfinished)} of {tally.games} games never end: still going after {rounds:,} rounds."
            " Check that win(g, seat), lose(g) or finish(g) is always within reach.",
            replay_of(context.scenario, given, tally.longest[1]),
        )


def _find_idle_rules(context: StudyContext, review: Review, lot: random.Random, configs: list[VariantConfig]) -> None:
    for name, rule in _free_rules(context).items():
        tried = 0
        for config in configs * 3:
            value = _random_value(rule, lot)
            with _unless_refused():
                changed = context.scenario.config({**config.rules, name: value}, config.players)
                if value != config.rules[name]:
                    tried += 1
                    if _differs(context, config, changed):
                        break
        else:
            if tried:
                values = {
                    format_value(each): each for each in [rule.default, *(_random_value(rule, lot) for _ in range(20))]
                }
                sweep = replace(context.scenario, vary={name: list(values.values())[:2]}, games=None)
                review.fault(
                    f"the rule {name} changes nothing: in {tried} variants, every figure stayed the same."
                    f" Read it as g.rules.{name}, or remove it. If it is read, play may never get to use it.",
                    command("sweep", sweep),
                )


def _differs(context: StudyContext, config: VariantConfig, changed: VariantConfig) -> bool:
    for games in (4, _GAMES_FOR_AN_EFFECT):
        before, after = context.play([config, changed], games)
        if before != after or turns_in([config], [before]) > _COMPILED_TURNS // 50:
            break
    return before != after
