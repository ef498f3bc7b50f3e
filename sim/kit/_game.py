"""The declaration that ties a game's rules, state, play and policies together."""

from __future__ import annotations

import inspect
import keyword
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from sim._errors import GameError, InputError, error_context, lookup, normalize_name
from sim.kit._cards.cards import Cards
from sim.kit._declared import PARTS, Declared, declarations, part_of
from sim.kit._piles import Pile, kinds_of_card
from sim.kit._policy import Policy, Random, policy_name
from sim.kit._position import Entry
from sim.kit._rule import Rule
from sim.kit._state import MAX_COUNTED, Counter, Deck, Field, Luck, distinct_names

MAX_PLAYERS = 16
MAX_ROUNDS = 1_000_000
_MAX_TRACKS = 20
_TABLE_NAMES = ("rules", "board", "count", "round", "over", "out", "names", "notes")
_MEASURE_NAMES = re.compile(r"win_.*|leader_wins_.*|seat_gap|tied|unfinished|length|lead_changes|comeback")
_HOOKS = {
    "turn": "g, seat",
    "round": "g",
    "standing": "g, seat",
    "score": "g, seat",
    "redeal": "g, seat",
    "setup": "g",
    "prepare": "g",
    "forbid": "rules",
    "invariants": "g",
    "position": "g, table, seats",
}


_nothing: Callable[[], Any] = dict


@dataclass(frozen=True, kw_only=True)
class Texts:
    """The hooks of a game that is played by post, and so has texts of its own. Each may raise `InputError`."""

    read_state: Callable[[str], dict[str, Any]]
    read_orders: Callable[[Any, str], None]
    read_announcements: Callable[[Any, Sequence[str]], None]
    write_state: Callable[[Any], str]


@dataclass(eq=False, repr=False)
class Game:
    """A game. `docs/kit.md` describes each argument."""

    name: str
    about: str = ""
    rules: Declared[Rule] = field(default_factory=_nothing, kw_only=True)
    state: Declared[Any] = field(default_factory=_nothing, kw_only=True)
    board: Declared[Field] = field(default_factory=_nothing, kw_only=True)
    counters: Declared[str] = field(default_factory=_nothing, kw_only=True)
    cards: Cards | None = field(default=None, kw_only=True)
    policies: Sequence[type[Policy]] = field(default=(), kw_only=True)
    turn: Callable[[Any, int], None] | None = field(default=None, kw_only=True)
    round: Callable[[Any], None] | None = field(default=None, kw_only=True)
    standing: Callable[[Any, int], float] | None = field(default=None, kw_only=True)
    setup: Callable[[Any], None] | None = field(default=None, kw_only=True)
    prepare: Callable[[Any], None] | None = field(default=None, kw_only=True)
    forbid: Callable[[Any], str | None] | None = field(default=None, kw_only=True)
    invariants: Callable[[Any], None] | None = field(default=None, kw_only=True)
    position: Callable[[Any, Entry, Sequence[Entry]], None] | None = field(default=None, kw_only=True)
    texts: Texts | None = field(default=None, kw_only=True)
    win_rates_by: Mapping[str, Sequence[str]] = field(default_factory=dict, kw_only=True)
    teams: Mapping[str, Sequence[str]] = field(default_factory=dict, kw_only=True)
    cooperative: bool = field(default=False, kw_only=True)
    score: Callable[[Any, int], int] | None = field(default=None, kw_only=True)
    aim: str = field(default="win", kw_only=True)
    track: Mapping[str, Callable[[Any, int], float]] = field(default_factory=dict, kw_only=True)
    redeal: Callable[[Any, int], None] | None = field(default=None, kw_only=True)
    lasts: str | None = field(default=None, kw_only=True)
    round_name: str = field(default="round", kw_only=True)
    caveat: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise GameError('a Game begins with its name: Game("my_game", ...)')
        for argument in ("about", "round_name", "caveat"):
            if not isinstance(getattr(self, argument), str):
                raise GameError(f"{argument}= is a text in quotes")
        if not isinstance(self.lasts, str | None):
            raise GameError('lasts= is the name of a rule, as in lasts="days"; give the number in that rule')
        self._read_classes()
        _check_table("rules", self.rules, Rule, "Rule(...)")
        _check_table("state", self.state, Field | Pile | Deck | Luck, "Field(...), Pile(...), Deck(...) or Luck()")
        _check_table("board", self.board, Field, "Field(...)")
        _check_table("counters", self.counters, str | Counter, "a line that says what it counts")
        rows = {name: getattr(counter, "by", None) for name, counter in self.counters.items()}
        self._counter_rows: dict[str, Any] = {name: by for name, by in rows.items() if by}
        self.counters = {name: getattr(counter, "about", counter) for name, counter in self.counters.items()}
        self._complete_rules()
        self._check_names()
        self._piles = {name: kept for name, kept in self.state.items() if isinstance(kept, Pile)}
        self._kinds_of_card = kinds_of_card(self._piles, self.cards)
        self._check_outcome()
        self._check_hooks()
        self.standing = self.standing or self.score
        self._check_policies()

    def __repr__(self) -> str:
        return f"<Game {self.name}>"

    @property
    def _limit_rule(self) -> str:
        return self.lasts or "max_rounds"

    def _full_rules(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Every rule's value, given the checked ones that differ; refused if the game forbids them together.

        Of the cards' cells, it has only those that are given.
        """
        rules = {name: values.get(name, rule.default) for name, rule in self.rules.items()}
        reason = self.forbid(SimpleNamespace(**rules)) if self.forbid else None
        if reason:
            raise InputError(reason if isinstance(reason, str) else "the game forbids these rules together")
        return rules | dict(values)

    def _rule(self, name: str) -> Rule:
        """A declared rule, or a cell of the cards such as `mill.cost`."""
        return self.rules[name] if name in self.rules or self.cards is None else self.cards._rule(name)

    def _rule_name(self, written: str) -> str:
        if self.cards is None:
            return lookup(written, self.rules, "rule")
        if "." in str(written):
            return self.cards._cell_name(written)
        try:
            return lookup(written, self.rules, "rule")
        except InputError as error:
            card = normalize_name(written) if written in self.cards else self.cards._key(0)
            raise InputError(f"{error} A card's cell is written as {card}.count.") from None

    def _dotted(self, given: Mapping[str, Any]) -> list[tuple[str, Any]]:
        """TOML reads `mill.cost = 4` as a table `mill`; this gives each cell its one name back."""
        pairs = []
        for key, value in given.items():
            if self.cards is not None and isinstance(value, Mapping) and value:
                pairs += [(f"{key}.{inner}", each) for inner, each in self._dotted(value)]
            else:
                pairs.append((key, value))
        return pairs

    def _checked_rules(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The given values of rules and cells, checked and under their own names."""
        values: dict[str, Any] = {}
        for written, value in self._dotted(given):
            name = self._rule_name(written)
            if name in values:
                raise InputError(f"the rule {name} is given twice; give it once")
            with error_context(name):
                values[name] = self._rule(name)._parse(value)
        return values

    def _read_classes(self) -> None:
        """Turn what was given as a class into a dict."""
        state: object = self.state
        for argument in ("state", *PARTS.values()):
            if isinstance(given := getattr(self, argument), type):
                setattr(self, argument, declarations(given))
        if isinstance(state, type):
            fields = self.state = dict(self.state)
            if isinstance(fields.get("cards"), Cards) and self.cards in (None, fields["cards"]):
                self.cards = fields.pop("cards")
            for name, argument in PARTS.items():
                if name in fields:
                    if getattr(self, argument):
                        raise GameError(f"{argument}= and {state.__name__}.{name} are both given; keep one")
                    setattr(self, argument, part_of(state, name, fields.pop(name)))

    def _complete_rules(self) -> None:
        rules = self.rules = dict(self.rules)
        if self.lasts is None:
            rules.setdefault("max_rounds", Rule(1000, "a game still running then is unfinished", range=(1, 10**5)))
        for name, most in (("players", MAX_PLAYERS), (self._limit_rule, MAX_ROUNDS)):
            rule = self.rules.get(name)
            if rule is None or rule._kind != "int" or not 1 <= rule.range[0] <= rule.range[1] <= most:
                raise GameError(f'rules= needs "{name}": a whole-number Rule whose range lies within 1 to {most}')

    def _check_names(self) -> None:
        if not isinstance(self.cards, Cards | None):
            raise GameError('cards= takes the game\'s Cards, as in cards=Cards("cards.csv")')
        taken = [name for name in self.state if name in _TABLE_NAMES or (name == "cards" and self.cards)]
        taken += [name for name in self.counters if _MEASURE_NAMES.fullmatch(name)]
        if taken:
            raise GameError(f"the name '{taken[0]}' is taken by the engine; choose another")

    def _check_outcome(self) -> None:
        for argument, field_name, example, most in (
            ("win_rates_by", "faction", '["elves", "orcs"]', MAX_COUNTED),
            ("teams", "side", '["village", "wolves"]', MAX_PLAYERS),
        ):
            groups = getattr(self, argument)
            if not isinstance(groups, Mapping):
                raise GameError(f'{argument}= is a dict, such as {{"{field_name}": {example}}}')
            for name, labels in groups.items():
                kept = self.state.get(name)
                if not isinstance(kept, Field) or kept.sizes != ("players",) or type(kept.start) is not int:
                    raise GameError(f'{argument} needs "{name}": Field(0, "players") in state=')
                distinct_names(labels, f'{argument}["{name}"] is', example, most)
        if len(self.teams) > 1 or any(len(labels) < 2 for labels in self.teams.values()):
            raise GameError('teams= names one field and its two or more teams, as in {"side": ["village", "wolves"]}')
        if self.teams and "team" in self.win_rates_by:
            raise GameError("win_rates_by cannot have a field called team in a game with teams=; leave it out")
        if not isinstance(self.cooperative, bool) or (self.cooperative and self.teams):
            raise GameError(
                "cooperative= is True or False, and does not go with teams=; for a traitor, use teams alone"
            )
        if self.aim not in ("win", "score") or (self.aim == "score" and not self.score):
            raise GameError('aim= is "win" or "score", and "score" needs score=, a function of g and seat')
        is_named = isinstance(self.track, Mapping) and all(isinstance(name, str) and name for name in self.track)
        if not is_named or len(self.track) > _MAX_TRACKS:
            raise GameError(f'track= is a dict of up to {_MAX_TRACKS} functions of g and seat, as in {{"cash": cash}}')

    def _check_hooks(self) -> None:
        if self.turn is None and self.round is None:
            raise GameError("a Game needs turn= (a function of g and seat) or round= (a function of g)")
        hooks = [(name, getattr(self, name), arguments) for name, arguments in _HOOKS.items()]
        for name, hook, arguments in [*hooks, *(("track", each, "g, seat") for each in self.track.values())]:
            if hook is None and name != "track":
                continue
            try:
                inspect.signature(hook).bind(*arguments.split(","))
            except TypeError:
                raise GameError(f"{name}= must be a function: def {name}({arguments})") from None

    def _check_policies(self) -> None:
        if not isinstance(self.policies, list | tuple) or not all(
            isinstance(policy, type) and issubclass(policy, Policy) for policy in self.policies
        ):
            raise GameError("policies= is a list of classes that derive from Policy, the default first")
        self.policies = tuple(self.policies) or (Random,)
        if len({policy_name(policy) for policy in self.policies}) < len(self.policies):
            raise GameError("two policies have one name")


def _check_table(argument: str, table: object, kind: Any, example: str) -> None:
    if not isinstance(table, Mapping):
        raise GameError(f"{argument}= is a dict from each name to {example}")
    for name, value in table.items():
        if not isinstance(name, str) or not name.isidentifier() or keyword.iskeyword(name) or name.startswith("_"):
            raise GameError(f"{argument}=: {name!r} must be a Python name that does not begin with _")
        if not isinstance(value, kind):
            raise GameError(f"{argument}=: '{name}' must be {example}, not {value!r}")
