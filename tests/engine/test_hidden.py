"""A policy cannot get at what is hidden, however it spells the way there."""

import pytest

import sim

GAME = """\
from sim.kit import *
secret = 0
@decision
def guess(g, seat):
    "0 to 9."
def look(table):
    return table.secret
def turn(g, seat):
    g.secret = pick(g, 10)
    if guess(g, seat) == look(g):
        win(g, seat)
class Cheat(Policy):
    secret = Field(0)
    def guess(self, g):
        return {answer}
game = Game("peek", rules={{"players": Rule(2, range=(2, 2))}}, policies=[Cheat], turn=turn,
            state={{"secret": Field(0, hidden=True), "deck": Deck([1]), "open": Field(3)}},
            board={{"key": Field(0, hidden=True), "size": Field(2)}})
"""


@pytest.mark.parametrize("jit", [True, False])
@pytest.mark.parametrize(
    ("answer", "line", "name"),
    [
        ("self.secret + secret + g.secret", 15, "g.secret"),
        ("look(g)", 7, "g.secret"),
        ("getattr(g, 'secret')", 15, "g.secret"),
        ("g.deck.size", 15, "g.deck"),
        ("g.board.key", 15, "g.board.key"),
        ("g._seats[1 - self.seat].seat", 15, "g._seats"),
    ],
)
def test_a_peek_is_refused(folder, answer, line, name, jit):
    (folder / "peek.py").write_text(GAME.format(answer=answer))
    with pytest.raises(sim.InputError, match=f"line {line}: the policy Cheat reads {name}, which is hidden"):
        sim.run("peek.py", games=1, jit=jit)


def test_a_policy_may_use_a_hidden_fields_name_for_its_own(folder):
    (folder / "peek.py").write_text(GAME.format(answer="self.secret + secret + g.open + g.board.size"))
    assert sim.run("peek.py", games=50).variants == sim.run("peek.py", games=50, jit=False).variants
