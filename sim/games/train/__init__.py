"""The train robbery, a Czech forum game of sealed orders. `docs/games/train.md` has its rules."""

from sim.games.train.forum.announcements import read_announcements
from sim.games.train.forum.orders import read_orders
from sim.games.train.forum.state import read_state, write_state
from sim.games.train.play import day, redeal
from sim.games.train.policies import Farmer, Lurker, Miser, Outlaw, Raider, Random
from sim.games.train.position import invariants, position
from sim.games.train.rules import forbid
from sim.games.train.table import Train, prepare, wealth
from sim.kit import Game, Texts

game = Game(
    "train",
    "A forum game of sealed orders: rob trains, set the police on rivals and buy your bandits out of jail.",
    state=Train,
    policies=[Outlaw, Raider, Lurker, Miser, Farmer, Random],
    round=day,
    score=wealth,
    track={"wealth": wealth},
    redeal=redeal,
    prepare=prepare,
    forbid=forbid,
    invariants=invariants,
    position=position,
    texts=Texts(
        read_state=read_state, read_orders=read_orders, read_announcements=read_announcements, write_state=write_state
    ),
    lasts="days",
    round_name="day",
    caveat="The published rules do not say how trains are drawn, when the game ends or who wins; all that is assumed.",
)
