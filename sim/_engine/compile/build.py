"""A game joined to its policies and to the engine's loop, ready to be played in plain Python or compiled."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from types import FunctionType, ModuleType
from typing import Any

from sim import kit
from sim._engine.compile import generated, piles
from sim._engine.compile.cards import cards_struct, columns_read, sheet_words, stored_cards
from sim._engine.compile.decisions import Question, dispatch, require_answers, thinks
from sim._engine.compile.layout import Struct, lay_out
from sim._engine.compile.policies import completed, place_of
from sim._engine.compile.program import Primitive, Program, Snapshot
from sim._engine.compile.stocks import require_stocks
from sim._engine.config import VariantConfig
from sim._engine.kernel import block, consulting, details, loop, questions, views
from sim._engine.kernel.columns import Columns
from sim._engine.thinking import driver, machine
from sim._errors import GameError
from sim._model.about import About, AboutRule
from sim.kit import Game, Policy, _answers, _builtins, _luck
from sim.kit._policy import Random, is_decision

_PRIMITIVES: tuple[Any, ...] = (
    *(_luck.mix, _luck.output, _luck.scale, _luck.advance, _luck.whole, _luck.require_row),
    *(kit.bit, kit.bit_count, kit.has, kit.lowest_bit, kit.members),
    *(_answers.bits_in, _answers.items_in, _answers.like),
    *(kit.say, views.reset, views.public_view, views.whole_table),
    *(views.mind_of, views.tell, views.numbers_in, views.mind_behind, views.stream_of, views.tell_mind),
    *(_builtins.if_list, _builtins.keep_last, _builtins.only_read),
)


class Build:
    """`extra` are policies besides the game's own. One that lacks a decision takes the default policy's."""

    def __init__(self, game: Game, extra: Sequence[type[Policy]] = ()) -> None:
        self.game = game
        hooks = [
            hook
            for hook in (game.setup, game.round, game.turn, game.standing, game.score, *game.track.values())
            if hook
        ]
        rules = Snapshot({})
        rules.take(tuple(hooks))
        reached, self.own_dice = list(rules.functions), rules.own_dice
        self.decisions: dict[str, FunctionType] = {}
        for question in filter(is_decision, reached):
            if self.decisions.setdefault(question.__name__, question) is not question:
                raise GameError(f"{place_of(question)}: two decisions are called {question.__name__}; rename one")
        self.questions = {name: Question(number, asked) for number, (name, asked) in enumerate(self.decisions.items())}
        self.narrates = any("say" in function.__code__.co_names for function in reached)
        self._has_knock_outs = any("out" in function.__code__.co_names for function in reached)
        # What is doubtful in the game's code but no fault, each with its place, as play or the compiler meets it.
        self.warnings: dict[str, None] = {}
        self.has_minds = bool(self.decisions) and any(map(thinks, (*game.policies, *extra)))
        # Training begins by watching random play.
        self.declared = tuple(dict.fromkeys((*game.policies, *extra, *[Random] * self.has_minds)))
        # Trains the unscripted players of a variant for a seed. Whoever plays such a build sets it.
        self.seating: Callable[[VariantConfig, int], Any] = lambda config, seed: None
        self.policies = [completed(policy, game.policies[0], self.decisions) for policy in self.declared]
        require_answers(self.questions.values(), self.policies)
        if self.has_minds:
            require_stocks(game._piles)
        self.redeal_piles = piles.redeal_piles(game)
        self.owners_piles = piles.owners_piles(game)
        cards = cards_struct(game.cards, columns_read(game, extra)) if game.cards else None
        self.layout = lay_out(game, self.policies, list(self.decisions), cards, self.has_minds)
        self.layout.table.methods = generated.table_methods(game)
        self.about = _about(game, can_lose=kit.lose in reached, has_decisions=bool(self.decisions))
        if game.cards and cards:
            self.sheet_words, self.about.cards = sheet_words(game.cards, cards), stored_cards(game.cards, cards)
        self.columns = Columns(self.about)

    @property
    def has_legal_answers(self) -> bool:
        """Whether there are decisions, and a player without a script can make them all."""
        return bool(self.questions) and all(question.legal_answers for question in self.questions.values())

    def engine(self, as_table: Any, watch: Callable[..., None] | None = None) -> dict[str, Any]:
        """The functions of `loop` and `block`, with this game in their blanks."""
        game = self.game
        blanks = {
            "HAS_ROUNDS": game.round is not None,
            "HAS_TURNS": game.turn is not None,
            "HAS_KNOCK_OUTS": self._has_knock_outs,
            "ENDS_AT_LIMIT": game.lasts is not None,
            "SEATS_AT": self.columns.seats_at,
            "SEAT_WIDTH": self.columns.seat_width,
            "setup": game.setup or _no_hook,
            "play_round": game.round or _no_hook,
            "play_turn": game.turn or _no_turn,
            "standing": game.standing or _level,
            "watch": watch or _no_turn,
            "as_table": as_table,
            "HAS_SCORES": game.score is not None,
            "HAS_SHARED_SIDES": bool(game.teams or game.cooperative),
            "HAS_TRACKS": bool(game.track),
            "CURVES_AT": details.match_up_cells(game.win_rates_by)[1],
        }
        blanks |= {"begin_game": _no_hook, "end_game": _no_turn, "AIMS_AT_SCORE": game.aim == "score"}
        blanks |= {"own_setup": blanks["setup"], "own_round": blanks["play_round"], "own_turn": blanks["play_turn"]}
        engine = _filled_in(
            (consulting, loop, block), blanks | {"own_redeal": game.redeal or _no_turn} | self._generated
        )
        if self.has_minds:
            told = {"begin_game": "begin", "setup": "setup", "play_turn": "turn", "end_game": "end"}
            told |= {"play_round": "round"} if game.round else {}
            engine |= {blank: engine[f"told_{name}"] for blank, name in told.items()}
        return engine

    @functools.cached_property
    def _generated(self) -> dict[str, FunctionType]:
        game = self.game
        functions = (
            generated.seed_streams(self.layout),
            self.redeal_piles,
            piles.count_owned(game),
            generated.record_game(game, self.columns),
            *(write(game) for write in (generated.score, generated.track, generated.match_ups)),
        )
        return {function.__name__: function for function in functions}

    @functools.cached_property
    def program(self) -> Program:
        stand_ins: dict[Any, Any] = {function: Primitive(function.__name__) for function in _PRIMITIVES}
        stand_ins |= {
            question.asked: dispatch(question, self.policies, self.layout, self.game)
            for question in self.questions.values()
        }
        stand_ins |= {kit.pick: questions.noticed_pick} if self.has_minds else {}
        engine = self.engine(as_table=Primitive("as_table"))
        serve = engine["serve"] if self.has_minds else None
        return Snapshot(stand_ins).program(engine["play_block"], self.layout.table, self.game.prepare, serve)


@functools.cache
def thinking_program() -> Program:
    """`thinking/`, which is the same for all games."""
    own = [each for each in vars(machine).values() if isinstance(each, FunctionType)]
    stand_ins = {function: Primitive(function.__name__) for function in [*_PRIMITIVES, *own]}
    return Snapshot(stand_ins).program(driver.think, Struct("no table"), None)


def _about(game: Game, *, can_lose: bool, has_decisions: bool) -> About:
    return About(
        game=game.about,
        caveat=game.caveat,
        round_name=game.round_name,
        rules={name: AboutRule(rule.about, rule.assumed, rule.default) for name, rule in game.rules.items()},
        policies={},
        counters=dict(game.counters),
        groups={name: list(labels) for name, labels in game.win_rates_by.items()},
        counter_rows={name: by if by == "players" else list(by) for name, by in game._counter_rows.items()},
        teams=[team for teams in game.teams.values() for team in teams],
        cooperative=game.cooperative,
        can_lose=can_lose,
        has_scores=game.score is not None,
        aim="score" if game.aim == "score" else "win",
        tracks=list(game.track),
        has_standing=game.standing is not None,
        has_decisions=has_decisions,
    )


def _no_hook(g: Any) -> None:
    pass


def _no_turn(g: Any, seat: int) -> None:
    pass


def _level(g: Any, seat: int) -> int:
    return 0


def _filled_in(modules: Sequence[ModuleType], blanks: Mapping[str, Any]) -> dict[str, Any]:
    """Copies of the modules' functions that share one scope, with `blanks` in it."""
    scope = {name: value for module in modules for name, value in vars(module).items()} | dict(blanks)
    for module in modules:
        for name, value in vars(module).items():
            if isinstance(value, FunctionType) and value.__module__ == module.__name__:
                scope[name] = FunctionType(value.__code__, scope, name, value.__defaults__)
                vars(scope[name]).update(vars(value))
    return scope
