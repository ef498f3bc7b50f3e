"""Everything that a game or a policy is written with. `docs/kit.md` is the reference."""

import sys as _sys
import typing as _typing

from sim._errors import InputError
from sim.kit._answers import among, among_or_none, one_of, span, yes_no
from sim.kit._bits import bit, bit_count, has, lowest_bit, members, nth_bit, with_bit, without_bit
from sim.kit._cards.cards import Cards
from sim.kit._game import Game, Texts
from sim.kit._luck import best_by_lot, between, chance, fraction, pick, roll, shuffle, weighted
from sim.kit._piles import Pile
from sim.kit._play import finish, knock_out, lose, require, say, win
from sim.kit._policy import Policy, decision
from sim.kit._position import Entry
from sim.kit._rule import Rule
from sim.kit._state import Counter, Deck, Field, Luck, State, Table

__all__ = [
    "Deck",
    "Entry",
    "Field",
    "Game",
    "InputError",
    "Luck",
    "Policy",
    "Rule",
    "Table",
    "Texts",
    "best_by_lot",
    "between",
    "bit_count",
    "chance",
    "decision",
    "finish",
    "fraction",
    "knock_out",
    "lowest_bit",
    "nth_bit",
    "pick",
    "require",
    "roll",
    "say",
    "shuffle",
    "weighted",
    "win",
]
# Names that came after the first release. A game may have its own, such as `collections.Counter`.
__all__ += ["Counter", "State", "bit", "has", "lose", "members", "with_bit", "without_bit"]
__all__ += ["Cards", "Pile"]
__all__ += ["among", "among_or_none", "one_of", "span", "yes_no"]

if not _typing.TYPE_CHECKING:
    _NAMES = globals().pop("__all__")
    _LATER = _NAMES[_NAMES.index("win") + 1 :]

    def __getattr__(name: str) -> list[str]:
        """`from sim.kit import *` never replaces a game's own name by a later one of the kit's."""
        if name != "__all__":
            raise AttributeError(f"module 'sim.kit' has no attribute {name!r}", name=name, obj=_sys.modules[__name__])
        own = _sys._getframe(1).f_globals
        return [each for each in _NAMES if each not in _LATER or own.get(each, globals()[each]) is globals()[each]]
