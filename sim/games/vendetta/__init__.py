"""Vendetta, a dice race of the Ludo family. `play.py` follows the rules in `docs/games/vendetta.md`."""

from sim.games.vendetta.board import Vendetta, prepare
from sim.games.vendetta.play import standing, turn
from sim.games.vendetta.policies import BossRush, Escort, Hunter, Random, Veteran
from sim.games.vendetta.position import invariants, position
from sim.games.vendetta.rules import forbid
from sim.kit import Game

game = Game(
    "vendetta",
    "The underworld race: walk your boss round the city, past rival gangs and the gunmen of the fate wheel.",
    state=Vendetta,
    policies=[Veteran, BossRush, Escort, Hunter, Random],
    turn=turn,
    standing=standing,
    track={"boss_step": standing},
    prepare=prepare,
    forbid=forbid,
    invariants=invariants,
    position=position,
    caveat="The board and the wheel are assumed: the published description gives neither.",
)
