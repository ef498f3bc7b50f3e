"""A person at the table, and the decisions that a replay shows."""

import re
import signal
import subprocess

import pytest
from shell import COMMAND, ROOT

import sim
from sim._input.scenario import open_scenario
from sim._studies.choices import Choice, Option
from sim._studies.context import ExecutionOptions, StudyContext
from sim._studies.menu import Menu
from sim._studies.replay import replay
from sim._studies.sitting import Left, Sitting, with_person
from sim.kit import Field, Game, Luck, Rule, among_or_none, decision, one_of, pick, say, span, yes_no

EXAMPLES = ROOT / "examples"


def played(target, typed, seat=0, index=0, **options):
    """All that the person sees, with a line `>` at each prompt."""
    context = StudyContext(with_person(open_scenario(target, options), seat), ExecutionOptions(jobs=1))
    lines, left = [], iter(typed)

    def read():
        lines.append(">")
        return next(left, None)

    try:
        Sitting(context, seat, index, lines.append, read).play()
    except Left as reason:
        lines.append(str(reason))
    return "\n".join(lines)


def test_options_are_picked_by_number_or_name_and_amounts_as_they_are():
    flags = Menu(yes_no(), ["roll", "hold"].__getitem__)
    assert [flags.answer(each) for each in ("1", "2", "HOLD", "r", "yes")] == [False, True, True, False, True]
    amounts, unnamed = Menu(span(0, 10**12), str), Menu(among_or_none([7, 7, 2]), str)
    assert [amounts.answer("0"), amounts.answer("99999"), unnamed.answer("2"), unnamed.answer("-1")] == [
        0,
        99999,
        2,
        -1,
    ]
    alike = Menu(one_of(2), ["buy", "build"].__getitem__)
    for menu, typed in [(flags, "0"), (flags, "3"), (amounts, "-1"), (amounts, "1.5"), (unnamed, "1"), (alike, "bu")]:
        with pytest.raises(sim.InputError, match="is not an answer here"):
            menu.answer(typed)


@decision(sealed=True)
def bids(g, seat):
    return span(0, 9)


def deal(g):
    for seat in range(2):
        g.card[seat] = pick(g, 2)
        say(f"{g.names[seat]} is dealt {g.card[seat]}.")


def redeal(g, seat):
    g.card[1 - seat] = pick(g, 2)


def gossip(g):
    g.weather = pick(g, 5)
    say(f"The weather is {g.weather}.")
    omen = pick(g.unseen, 2)
    say(f"The omen is {omen}.")
    for seat in range(2):
        say(f"{g.names[seat]} still holds {g.card[seat]}.")
        g.bid[seat] = 100 + bids(g, seat)
        say(f"{g.names[seat]} bids {g.bid[seat]}.")


GOSSIP = Game(
    "gossip",
    rules={"players": Rule(2, range=(2, 2)), "rounds": Rule(2, range=(2, 2))},
    state={
        "card": Field(0, "players", hidden=True),
        "bid": Field(0, "players"),
        "weather": Field(0),
        "unseen": Luck(hidden=True),
    },
    setup=deal,
    redeal=redeal,
    round=gossip,
    lasts="rounds",
)


@pytest.mark.parametrize("index", range(8))
def test_a_person_sees_no_secret_before_its_time(index):
    first, table, second, ending = played(GOSSIP, ["table", "3", "4"], seat=1, index=index).split("\n>\n")
    for secret in ("Seat 1 is dealt", "Seat 1 still holds", "The omen"):
        assert secret not in first + table + second
        assert secret in ending
    card = re.search(r"Seat 2 is dealt (\d)", first)[1]
    assert "The weather is" in first
    assert "Seat 1 bids" not in first
    assert f"your card={card}" in table
    assert "bid=[0 0]" in table
    assert second.count("Seat 1 bids") == 1
    assert "Seat 2 bids 103" in second


def test_a_card_that_was_played_is_no_secret():
    seen = played(EXAMPLES / "guilds.py", ["1"], seat=1).split("\n>\n")
    assert ["plays a" in part for part in seen] == [False, True, False]
    assert seen[1].count("plays a") == 3


def test_a_person_sees_their_own_hand_and_no_card_that_a_rival_draws(folder):
    source = (EXAMPLES / "guilds.py").read_text("utf-8")
    telling = 'say(f"{g.names[seat]} holds {g.hand[seat]}.")\n        say(f"{g.names[seat]} leads'
    (folder / "telling.py").write_text(source.replace('say(f"{g.names[seat]} leads', telling), "utf-8")
    seen = played("telling.py", ["table"], seat=1)
    assert [f"Seat {seat} holds" in seen for seat in (1, 2, 3)] == [False, True, False]
    assert "your hand=[2 × 1, 8]" in seen
    assert "Seat 1's hand=[3 face down]" in seen


def test_only_a_wolf_sees_the_sides():
    tables = [played(EXAMPLES / "werewolf.py", ["table"], seat=seat).split("\n>\n")[1] for seat in range(7)]
    assert sum("your side=village" in table and "wolves" not in table for table in tables) == 5
    assert sum("side=[" in table for table in tables) == 2


def test_a_hint_is_sound_and_changes_nothing():
    hinted, plain = (played("pig", typed, rules={"goal": 6}) for typed in (["hint", "2", "2"], ["2", "2"]))
    assert "Hint: " in hinted
    assert re.sub(r"\n  Hint: .*\n>", "", hinted) == plain
    kuhn = [played(EXAMPLES / "kuhn.py", ["hint"], 1, index, policies=["always_bet"]) for index in range(4)]
    for card, advice in (("card=0", "Hint: fold"), ("card=2", "Hint: call")):
        assert {advice in each for each in kuhn if card in each} == {True}


def test_a_hint_names_no_option_where_all_look_alike():
    def advice(*values):
        options = [Option(at, name, value) for at, (name, value) in enumerate(zip("ab", values, strict=True))]
        return Choice(1, 1, "sells", 0, "a", "lead", options).advice

    assert advice(0, 0) == "search sees no difference between these by the end of this turn."
    assert advice(1, 0) == "a (lead: a = +1.00, b = +0.00)"


def test_a_replay_is_the_game_of_the_run_and_tells_the_values():
    options = {"policies": ["search:effort=20"], "rules": {"goal": 30}}
    rows = sim.run("pig", games=4, per_game=True, **options).per_game
    context = StudyContext(open_scenario("pig", options), ExecutionOptions(jobs=1))
    for index, row in rows.iterrows():
        lines = []
        found = replay(context, index, lines.append)
        assert (found.length, found.winners) == (row["length"], [1 if row["win_seat1"] else 2])
        assert all(found.counters[name] == row[name] for name in found.counters)
        assert len(found.decisions) == sum(line.startswith("  > Seat") for line in lines) > 0
        for choice in found.decisions:
            assert {option.name for option in choice.options} == {"roll", "hold"}
            assert choice.options[0].name == choice.name


def test_the_command_ends_cleanly_with_its_input():
    command = [*COMMAND, "play", str(EXAMPLES / "connect_four.py")]
    done = subprocess.run(command, input=b"\xef\xbb\xbfColumn 4\r\n\n\xff\n", capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    for words in (b"Seat 1 drops an X into column 4", b"is not an answer here", b"The input has ended"):
        assert words in done.stdout


def test_the_command_ends_cleanly_on_ctrl_c():
    command = [*COMMAND, "play", str(EXAMPLES / "connect_four.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        next(line for line in process.stdout if b"column 7" in line)
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, b"Interrupted.\n")
