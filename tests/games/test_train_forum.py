"""The forum's texts: the state, the orders and the announcements."""

import contextlib
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables import table, told

from sim._errors import InputError
from sim.games.train import game
from sim.games.train.forum.lines import bare
from sim.games.train.forum.names import name_key, seat_of
from sim.games.train.position import fit_name

POSITIONS = Path(__file__).parents[2] / "scenarios" / "positions"
STATE = (POSITIONS / "train-day39.txt").read_text("utf-8")
ORDERS = (POSITIONS / "train-day40-orders.txt").read_text("utf-8")
texts = game.texts
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def play(g):
    g.round += 1
    with told() as lines:
        game.round(g)
    game.invariants(g)
    return lines


def contents(g):
    rows = g.names, g.dollars, g.gold, g.free, g.jailed, map(list, g.jail)
    return g.round, *map(list, rows), g.notes.get("named", [])


def test_the_posted_state():
    g = table(game, STATE)
    assert (g.round, g.names) == (39, ["Vichr", "Kovboj", "Havran", "Tomáš", "Bouda", "Liška"])
    assert (g.dollars[2], g.gold[2], g.free[3], list(g.jail[3])[: g.jailed[3]]) == (108, 23, 2, [31, 34, 38])
    assert [(each["name"], each["owner"]) for each in g.notes["named"]] == [
        ("Diplomat", "Kovboj"),
        ("Advokát", "Tomáš"),
    ]


def test_the_example_position():
    g = table(game, (POSITIONS / "train.toml").read_text("utf-8"))
    assert (g.round, list(g.free), list(g.jailed)) == (40, [1, 4, 2], [2, 0, 1])


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("Vězení", "VEZENI").replace("Pojmenovaní:", "pojmenovani").replace("Stav", "STAV "),
        lambda text: text.replace(" - ", "–"),
        lambda text: text.replace(" - ", "  —\t").replace("\n", " |\n\n"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(". den: ", ".Den - ").replace("G\n", " g\n"),
        lambda text: text.replace("Stav:\n", "").replace("den: Tomáš", "den: tomas"),
        lambda text: text.replace("Vězení:\n", "Vězení: ") + "\nDalsi den 40",
    ],
)
def test_untidy_paste_reads_the_same(change):
    assert contents(table(game, change(STATE)))[:-1] == contents(table(game, STATE))[:-1]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Boudy", "Bouda"),
        ("lisky", "Liška"),
        ("Pavla", "Pavel"),
        ("Zdeňka", "Zdeněk"),
        ("Starého Psa 2", "Starý Pes 2"),
        ("Jiřího", "Jiří"),
        ("Petra", "Petr"),
        ("Petry", "Petra"),
        ("xX_77", "xX_77"),
    ],
)
def test_inflected_owners(written, name):
    names = ["Bouda", "Liška", "Pavel", "Zdeněk", "Starý Pes 2", "Jiří", "Petr", "Petra", "xX_77"]
    assert names[seat_of(written, names, after_u=True)] == name


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("Bouda - (2/3)", "Bouda - (1/3)", "line 6: Bouda has 1 free and 1 in"),
        ("Bouda - (2/3)", "Bouda - (3/3)", "line 18: .* line 6 has 3 of 3"),
        ("Bouda - (2/3)", "Bouda - (4/3)", "line 6: Bouda's free bandits"),
        ("Bouda - (2/3)", "Bouda - (8/9)", "line 6: Bouda's gang"),
        ("Bouda - (2/3)", "vichr - (2/3)", "line 6: vichr is listed twice"),
        ("103$", "-103$", "line 6: .* neither"),
        ("103$", "10,3$", "line 6: .* neither"),
        (", 46G", "", "line 6: .* neither"),
        ("u Kovboje", "u Kováře", "line 9: 'Kováře' is not a player"),
        ("Advokát", "Diplomat", "line 10: .* twice"),
        ("35. den: Havran", "35. den: Šerif", "line 14: 'Šerif' is not a player"),
        ("35. den", "34. den", "line 14: .* twice"),
        ("35. den", "0. den", "line 14: a cell's day"),
        ("35. den: Havran", "35. den:", "line 14: .* neither"),
        ("Stav:", "Další den: 39", "line 1: the next day cannot be day 39"),
        ("Stav:", "Den: 41\nDen: 42", "line 2: .* twice"),
    ],
)
def test_a_faulty_state_is_refused_with_its_line(old, new, problem):
    with pytest.raises(InputError, match=f"^{problem}"):
        texts.read_state(STATE.replace(old, new))


def test_a_day_is_refereed():
    g = table(game, "Stav:\nEva - (1/2) banditi - 9$, 0G\nJan 2 - (1/1) banditi - 0$, 1G\nVězení:\n3. den: Eva")
    texts.read_announcements(g, ["Vlak dolů 20 G", "train up 30$, armored"])
    texts.read_orders(g, "Eva:\n7. den\nb: 8\nP: 1\nU: 4 $\n\njan 2\nB 2\nP – 1")
    play(g)
    assert texts.write_state(g) == (
        "Stav:\nEva - (2/2) banditi - 5$, 20G\nJan 2 - (1/1) banditi - 0$, 1G\nVězení:\nDalší den: 8\n"
    )


def test_the_day_is_written_only_if_the_newest_cell_does_not_give_it():
    g = table(game, STATE)
    assert texts.write_state(g).endswith("38. den: Vichr, Kovboj, Tomáš\n39. den: Kovboj, Bouda\n")
    assert "Pojmenovaní:\nDiplomat u Kovboje, cena 89$+49G\n" in texts.write_state(g)
    g.round += 1
    assert texts.write_state(g).endswith("Bouda\nDalší den: 41\n")


def test_orders_and_announcements_bind_for_one_day_and_leave_the_others_to_their_policy():
    g = table(game, STATE)
    texts.read_announcements(g, ["train up 9999$"])
    texts.read_orders(g, ORDERS)
    first, second = play(g), play(g)
    assert "Tomáš: bandits on 2, 8; policeman on 1; 15$ for the sheriff." in first
    assert "Kovboj: sits out; policeman on 9." in first
    assert sum("policeman on" in line for line in first) == 6
    assert "9999" in first[0]
    assert "9999" not in second[0]
    assert first[4] not in second


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("2,8", "2", "line 3: .* has 2, and this is 1"),
        ("2,8", "2,8,8", "line 3: .* has 2, and this is 3"),
        ("2,8", "2,10", "line 3: a place must be 1 to 9"),
        ("2,8", "2-8", "line 3: .* cannot be read"),
        ("B: 2,8", "", "line 1: .* free bandits"),
        ("P: 1", "", "line 1: .* policeman"),
        ("P: 1", "P: 1,2", "line 4: give one place"),
        ("P: 1", "B: 1,2", "line 4: B: is given twice"),
        ("15$", "121$", "line 5: .* 1 to 120"),
        ("15$", "15G", "line 5: .* cannot be read"),
        ("15$", "-15$", "line 5: .* cannot be read"),
        ("U: 15$", "L: 15$", "line 5: .* no lockpick"),
        ("U: 15$", "R: 15$", "line 5: .* no recruit"),
        ("Kovboj", "Šerif", "line 7: 'Šerif' is not a player"),
        ("Kovboj", "tomas", "line 7: Tomáš has orders on line 1"),
        ("Tomáš", "", "line 3: a player's name"),
        ("40.den", "39.den", "line 2: .* day 39, but the next day to play is day 40"),
        ("40.den", "51.den", "line 2: with days=50"),
        ("40.den\nB: -", "41.den\nB: -", "line 8: .* day 41, but line 2 has day 40"),
    ],
)
def test_faulty_orders_are_refused_with_their_line(old, new, problem):
    g = table(game, STATE)
    texts.read_announcements(g, ["train up 30$"])
    with pytest.raises(InputError, match=f"^{problem}"):
        texts.read_orders(g, ORDERS.replace(old, new))


@pytest.mark.parametrize(
    ("order", "problem"),
    [("B: -", "cannot sit out"), ("B: 1,1,1\nU: 1", "no bandit"), ("B: 1,1,1\nR: 1", "bandits_max")],
)
def test_orders_that_the_gang_cannot_give(order, problem):
    with pytest.raises(InputError, match=problem):
        texts.read_orders(table(game, bandits_max=3), f"Seat 2\nP: 1\n{order}")


def test_orders_move_only_a_day_that_was_inferred():
    later = ORDERS.replace("40", "43")
    g = table(game, STATE)
    texts.read_orders(g, later)
    assert g.round == 42
    overridden = table(game, STATE)
    overridden.notes["round_given"] = True
    for g in (overridden, table(game, STATE + "\nDalší den: 40")):
        with pytest.raises(InputError, match="line 2: these orders are for day 43"):
            texts.read_orders(g, later)


@pytest.mark.parametrize("chance", [0, 1])
def test_an_offer_lapses_if_nobody_comes(chance):
    g = table(game, STATE, lockpick_chance=chance, recruit_chance=chance)
    texts.read_orders(g, "Vichr\nB: 1\nP: 2\nL: 50$\nR: 60$")
    play(g)
    assert (g.count.lockpick_paid, g.count.recruits) == (100 * chance, chance)


@pytest.mark.parametrize(
    "lines",
    [
        ["lockpick"],
        ["train up"],
        ["train 30$"],
        ["train up down 30$"],
        ["train up 30"],
        ["train up -30$"],
        ["train up 0$"],
        ["train up 1,5$"],
        ["train up 30$ 20G"],
        ["train up 30$ fast"],
        ["train up 30$"] * 7,
        ["train up 30$", "recruit", "recruit"],
    ],
)
def test_faulty_announcements_are_refused(lines):
    with pytest.raises(InputError, match="announcement"):
        texts.read_announcements(table(game), lines)


PIECES = [*"\n\n :,-–()/$G|.u0²٣", "9" * 30, "Stav:", "Vězení:", "den", "B:", "U:", "Tomáš", " u ", "12"]


@st.composite
def damaged(draw, text):
    pieces = re.findall(r"\w+|.", text, re.DOTALL)
    for _ in range(draw(st.integers(0, 4))):
        at = draw(st.integers(0, len(pieces)))
        pieces[at : at + draw(st.integers(0, 3))] = [draw(st.sampled_from(PIECES) | st.text(max_size=3))]
    return "".join(pieces)


@seeded
@given(damaged(STATE) | st.text())
def test_any_state_is_read_or_refused_with_a_line(text):
    try:
        texts.read_state(text)
    except InputError as error:
        assert re.match(r"line \d+: ", str(error))
        return
    with contextlib.suppress(InputError):
        play(table(game, text))


@seeded
@given(damaged(ORDERS) | st.text(), damaged("train down 20G guarded") | st.text())
def test_any_orders_and_announcements_are_played_or_refused(orders, announcement):
    g = table(game, STATE)
    with contextlib.suppress(InputError):
        texts.read_announcements(g, [announcement])
    try:
        texts.read_orders(g, orders)
    except InputError as error:
        assert re.match(r"line \d+: ", str(error))
    else:
        play(g)


AWKWARD = [
    "Stav",
    "Vězení",
    "Den 5",
    "3. den",
    "-Bob-",
    "a (1/2)",
    "Petr",
    "Petra",
    "Liška",
    "Liska",
    "Jan u Lesa",
    "7",
]
names = (st.sampled_from(AWKWARD) | st.text("aBčŠ 1-–_.()/$>*•", min_size=1, max_size=8)).map(
    lambda n: " ".join(n.split())
)


@seeded
@given(st.lists(names.filter(fit_name), min_size=2, max_size=8, unique_by=name_key), st.integers(0, 6), st.integers())
def test_a_written_state_reads_back(names, days, luck):
    g = table(game, "".join(f'[[seat]]\nname = "{name}"\n' for name in names), recruit_chance=0.5)
    g._luck = g.timetable._luck = luck % 2**63
    for seat in range(len(names)):
        g._seats[seat]._luck = (luck + seat) % 2**63
    for _ in range(days):
        play(g)
    assert contents(table(game, texts.write_state(g))) == contents(g)


BULLETS = ["- ", "– ", "* ", "+ ", "• ", "•", "·\t", "-", "> ", ">", ">> ", "> - ", "[*]", "» "]
MARKED = [f"{mark}{{line}}" for mark in [*BULLETS, "{n}. ", "{n}) ", "({n}) ", "> {n}. ", "{letter}) "]]
MARKED += ["„{line}“", "[li]{line}[/li]"]


def marked(text, form):
    lines = enumerate(text.replace(" |", "").splitlines(), 1)
    return "\n".join(form.format(line=line, n=n, letter=chr(96 + n)) for n, line in lines)


@pytest.mark.parametrize("form", MARKED)
def test_a_forums_marks_change_nothing(form):
    def day(change):
        g = table(game, change(STATE))
        before = contents(g)
        texts.read_announcements(g, change("train up 30$\nlockpick").splitlines())
        texts.read_orders(g, change(ORDERS.replace("\n\n", "\n")))
        return before, play(g), texts.write_state(g)

    assert day(lambda text: marked(text, form)) == day(str)


def test_tags_on_lines_of_their_own_are_skipped():
    g = table(game, f"[quote=Šerif]\n{STATE}\n>\n[/quote]")
    assert contents(g) == contents(table(game, STATE))
    texts.read_orders(g, f"[quote]\n{ORDERS}\n>\n[/quote]")
    assert g.orders_posted == 0b1010


@pytest.mark.parametrize(
    ("first", "second", "rest", "names"),
    [
        ("- Vichr", "Bo", "", ["Vichr", "Bo"]),
        ("1. Vichr", "2. Bo", "", ["Vichr", "Bo"]),
        ("1. pluk", "Bo", "", ["1. pluk", "Bo"]),
        ("- 1. pluk", "- *Star*x", "3. den: 1. pluk, *Star*x", ["1. pluk", "*Star*x"]),
        ("- *Star*", "- Bo", "", ["*Star*", "Bo"]),
        ("1. pluk", "2. pluk", "", ["1. pluk", "2. pluk"]),
        ("J. Novák", "K. Bo", "", ["J. Novák", "K. Bo"]),
        ("- Vichr", "- Bo", "3. den: Vichr, Bo", ["Vichr", "Bo"]),
        ("- Vichr", "> Bo", "3. den: - Vichr, > Bo", ["- Vichr", "> Bo"]),
        ("- Vichr", "1. Bo", "Další den: 2", ["- Vichr", "1. Bo"]),
    ],
)
def test_where_a_name_begins(first, second, rest, names):
    lines = [f"{name} - ({2 if '. den' in rest else 3}/3) banditi - 5$, 0G" for name in (first, second)]
    assert table(game, "\n".join(["Stav:", *lines, "Vězení:", rest])).names == names


def test_named_bandits_survive_the_round_trip():
    g = table(game, STATE.replace("u Tomáše", bare("u Tomáše")))
    play(g)
    assert contents(table(game, texts.write_state(g))) == contents(g)
