"""Comploty: a property game in which two players who meet on a field fight, and the loser is tortured."""

from sim.games.comploty.play import turn
from sim.games.comploty.policies import Builder, Collector, Raider, Random
from sim.games.comploty.position import invariants, read_position
from sim.games.comploty.rules import forbid
from sim.games.comploty.table import Comploty, prepare, standing
from sim.games.comploty.weapons import redeal
from sim.kit import Game

game = Game(
    "comploty",
    "A property game between secret societies: players who meet fight a melee, and the loser is tortured.",
    caveat=(
        "Only Comploty's melee is published in full; the frame round it is a model, with an assumed board and prices "
        "and with cards reduced to their effect on money and weapons. "
        "Trading between players, sabotage weapons and kamikaze attacks are left out."
    ),
    state=Comploty,
    policies=[Raider, Builder, Collector, Random],
    turn=turn,
    standing=standing,
    track={"wealth": standing},
    redeal=redeal,
    prepare=prepare,
    forbid=forbid,
    invariants=invariants,
    position=read_position,
)
