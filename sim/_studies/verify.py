"""Is this game's code sound enough to trust its figures?"""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from sim._engine.block import UNFINISHED
from sim._engine.faults import blaming_the_game
from sim._engine.plain import PlainPart
from sim._engine.replay import Outcome
from sim._engine.runner import PlayFault
from sim._engine.scrutiny import EndlessTurn, Enough, Scrutiny
from sim._engine.setup import Player, Setup
from sim._errors import GameError, InputError
from sim._input.catalogue import find_players, policy_label, split_policy, told_apart
from sim._spelling import spell
from sim._studies.budget import turns_in
from sim._studies.commands import command, replay_of
from sim._studies.cross_check import DIFFERS, agree
from sim._studies.grid import grid
from sim._studies.lab import Lab
from sim._studies.space import span_of
from sim.kit import Rule
from sim.kit._policy import parameters

_VARIANTS = 60
_PLAIN_LINES = 8000  # for each variant; enough for several small games, or the start of a large one
_COMPILED_TURNS = 300_000  # for each variant
_GAMES_FOR_AN_EFFECT = 200
_LONGER = 20


@dataclass
class Review:
    faults: list[dict[str, str]] = field(default_factory=list)
    warnings: list[dict[str, str]] = field(default_factory=list)
    variants: int = 0
    games: int = 0

    def fault(self, problem: str, replay: str) -> None:
        """One fault for each line of code, however many games meet it."""
        if all(problem.partition(": ")[0] != known["problem"].partition(": ")[0] for known in self.faults):
            self.faults.append({"problem": problem, "command": replay})


def verify(lab: Lab) -> Review:
    review = Review()
    _examine(lab, review)
    review.warnings += [{"problem": each, "command": command("run", lab.scenario)} for each in lab.build.warnings]
    return review


def _examine(lab: Lab, review: Review) -> None:
    lot = random.Random(lab.scenario.seed)
    given = grid(lab.scenario)[0].setup
    game = lab.scenario.game
    own = [player for player in lab.scenario.players if player.policy not in game.policies]
    policies = list(told_apart(game, [*find_players(game, game.policies), *own]))
    setups = [given, *(lab.scenario.setup(players=[player]) for player in policies)]
    setups += [_random_setup(lab, lot, policies) for _ in range(_VARIANTS)]
    review.variants = len(setups)

    lab.watcher.stage("Playing in plain Python")
    ended = []
    with contextlib.suppress(EndlessTurn):  # each further one would take as long to find
        ended = [_scrutinise(lab, review, setup, _PLAIN_LINES * (20 if setup is given else 1)) for setup in setups]
    if review.faults:  # compiled play would meet them again, and cannot be stopped in a loop
        return
    lab.watcher.stage("Playing compiled")
    lab.runner.when_stuck = lambda setup, index: _diagnose(lab, setup, index)
    try:
        for setup, outcomes in zip(setups, ended, strict=True):
            _play_compiled(lab, review, setup, outcomes, setup is given)
        _find_endless_games(lab, review, given)
        _find_idle_rules(lab, review, lot, setups)
    except PlayFault as fault:
        review.fault(str(fault), replay_of(lab.scenario, fault.setup, fault.index))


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


def _free_rules(lab: Lab) -> dict[str, Rule]:
    held = {*lab.scenario.given_rules, "max_rounds"}
    return {name: rule for name, rule in lab.scenario.game.rules.items() if name not in held}


def _random_setup(lab: Lab, lot: random.Random, policies: list[Player]) -> Setup:
    for _ in range(100):
        players = []
        for player in lot.choices(policies, k=lot.randint(1, 3)):
            values = _random_values(parameters(player.policy), lot, lot.choice([0, 0.3]))
            players.append(Player(player.policy, values, policy_label(split_policy(player.label)[0], values)))
        try:
            return lab.scenario.setup(_random_values(_free_rules(lab), lot, lot.choice([0.2, 0.6])), players)
        except GameError:
            raise
        except InputError:
            continue
    return lab.scenario.setup()


def _ending(outcome: Outcome) -> tuple[Any, ...]:
    return outcome.winners, outcome.rounds, outcome.table._memory.words.tobytes()


def _scrutinise(lab: Lab, review: Review, setup: Setup, lines: int) -> list[Outcome]:
    """The first games of a variant, each played twice; as many as end within the lines allowed."""
    scrutiny, seed = Scrutiny(lab.build), lab.scenario.seed
    outcomes: list[Outcome] = []

    def stop_in_time(g: PlainPart, moment: int) -> None:
        if scrutiny.lines > lines:
            raise Enough

    try:
        with blaming_the_game(), contextlib.suppress(Enough):
            while len(outcomes) < 20:
                outcome = scrutiny.play(setup, seed, len(outcomes), watch=stop_in_time)
                if _ending(Scrutiny(lab.build).play(setup, seed, len(outcomes))) != _ending(outcome):
                    raise GameError(
                        "the result differs between two plays of one seed: something outside the table is remembered,"
                        " or drawn without the kit's dice"
                    )
                outcomes.append(outcome)
    except GameError as error:
        review.fault(str(error), replay_of(lab.scenario, setup, len(outcomes)))
        if isinstance(error, EndlessTurn):
            raise
    except InputError:  # a position that these rules do not fit
        outcomes = []
    lab.watcher.advance(len(outcomes))
    return outcomes


def _play_compiled(lab: Lab, review: Review, setup: Setup, outcomes: list[Outcome], is_given: bool) -> None:
    with _unless_refused():
        (pilot,) = lab.play([setup], 4)
        games = lab.scenario.games or min(
            50_000, 4 * _COMPILED_TURNS * (20 if is_given else 1) // turns_in([setup], [pilot])
        )
        (tally,) = lab.play([setup], max(games, 4))
        review.games += tally.games
        for index, outcome in enumerate(outcomes[:3]):
            if not agree(lab.build, setup, lab.play([setup], 1, first=index)[0], outcome):
                review.fault(DIFFERS, replay_of(lab.scenario, setup, index))
        if tally.product(UNFINISHED) == tally.games >= 20 and not is_given and not review.warnings:
            problem = f"under some rules or policies, none of {tally.games} games finished"
            review.warnings.append({"problem": problem, "command": replay_of(lab.scenario, setup, 0)})


@contextlib.contextmanager
def _unless_refused() -> Iterator[None]:
    try:
        yield
    except GameError:
        raise
    except InputError:
        pass


def _diagnose(lab: Lab, setup: Setup, index: int) -> None:
    """A compiled game has not ended for seconds. It may only be long, so it is watched for a while in plain Python."""
    scrutiny = Scrutiny(lab.build)

    def stop_in_time(g: PlainPart, moment: int) -> None:
        if scrutiny.lines > 300 * _PLAIN_LINES:
            raise Enough

    try:
        with blaming_the_game(), contextlib.suppress(Enough):
            scrutiny.play(setup, lab.scenario.seed, index, watch=stop_in_time)
    except GameError as error:
        raise PlayFault(str(error), setup, index) from None


def _find_endless_games(lab: Lab, review: Review, given: Setup) -> None:
    """A game that is only long ends when it is given many more rounds."""
    game = lab.scenario.game
    if game.lasts:
        return
    rounds = int(min(game.rules["max_rounds"].range[1], _LONGER * given.rules["max_rounds"]))
    patient = lab.scenario.setup({"max_rounds": rounds})
    (tally,) = lab.play([patient], 500)
    if tally.product(UNFINISHED) >= tally.games / 100:
        review.fault(
            f"{tally.product(UNFINISHED)} of {tally.games} games never end: still going after {rounds:,} rounds."
            " Check that win(g, seat) or finish(g) is always within reach.",
            replay_of(lab.scenario, given, tally.longest[1]),
        )


def _find_idle_rules(lab: Lab, review: Review, lot: random.Random, setups: list[Setup]) -> None:
    for name, rule in _free_rules(lab).items():
        tried = 0
        for setup in setups * 3:
            value = _random_value(rule, lot)
            with _unless_refused():
                changed = lab.scenario.setup({**setup.rules, name: value}, setup.players)
                if value != setup.rules[name]:
                    tried += 1
                    if _differs(lab, setup, changed):
                        break
        else:
            if tried:
                values = {spell(each): each for each in [rule.default, *(_random_value(rule, lot) for _ in range(20))]}
                sweep = replace(lab.scenario, vary={name: list(values.values())[:2]}, games=None)
                review.fault(
                    f"the rule {name} changes nothing: in {tried} variants, every figure stayed the same."
                    f" Read it as g.rules.{name}, or remove it. If it is read, the policies may never get to use it.",
                    command("sweep", sweep),
                )


def _differs(lab: Lab, setup: Setup, changed: Setup) -> bool:
    for games in (4, _GAMES_FOR_AN_EFFECT):
        before, after = lab.play([setup, changed], games)
        if before != after or turns_in([setup], [before]) > _COMPILED_TURNS // 50:
            break
    return before != after
