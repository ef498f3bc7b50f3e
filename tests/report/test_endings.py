"""The reports of team, co-op and score games, from small games in plain Python whose figures follow from the rules."""

import functools
import json
import re

import pytest

import sim
from sim._input.stored import typed_results
from sim._model.interval import Interval
from sim._report import drawing, terminal
from sim._report.canvas import new_canvas
from sim._report.charts import HeatMap
from sim._report.document import study_of
from sim._report.files import report_files
from sim.kit import Counter, Field, Game, Rule, finish, lose, pick, win


def deal(g):
    g.side[pick(g, g.rules.players) if g.rules.dealt else 0] = 1


def hunt(g):
    if pick(g, 100) < g.rules.plague:
        lose(g)
        return
    side = int(pick(g, 100) < g.rules.bite + g.rules.first * g.side[0])
    win(g, next(seat for seat in range(g.rules.players) if g.side[seat] == side))


def escape(g):
    if pick(g, 4) < g.rules.players + g.rules.help:
        win(g, 0)
    else:
        lose(g)


def earn(g, seat):
    """Seat 1 wins three games in four, by 1, and loses the fourth by `fine`."""
    if seat == 0:
        g.cash[0] = 1 if pick(g, 4) else -g.rules.fine
        g.cash[1] = -g.cash[0]
        finish(g)


def cash(g, seat):
    return g.cash[seat]


def shop(g, seat):
    g.cash[seat] += 1 + pick(g, 6)
    g.count.bought[max(pick(g, 100), pick(g, 100)) if g.rules.dear else min(pick(g, 100), pick(g, 100))] += 1
    if g.cash[seat] >= 12:
        win(g, seat)


def duel(g):
    g.hand[0], g.hand[1] = pick(g, 3), pick(g, 3)
    win(g, (pick(g, 2), 0, 1)[(g.hand[0] - g.hand[1]) % 3])


TWO = {"players": Rule(2, range=(2, 2))}
CASH = {"cash": Field(0, "players")}
WOLF = Game(
    "wolf",
    rules={"players": Rule(4, range=(3, 6)), "dealt": Rule(False)}
    | {name: Rule(usual, range=(0, 100)) for name, usual in (("bite", 50), ("first", 0), ("plague", 0))},
    state={"side": Field(0, "players")},
    teams={"side": ["village", "wolves"]},
    setup=deal,
    round=hunt,
)
CAVE = Game(
    "cave", rules={"players": Rule(2, range=(1, 3)), "help": Rule(0, range=(0, 1))}, round=escape, cooperative=True
)
BET = Game("bet", rules=TWO | {"fine": Rule(7, range=(0, 9))}, state=CASH, turn=earn, score=cash, aim="score")
SHOP = Game(
    "shop",
    rules={"players": Rule(2, range=(1, 2)), "dear": Rule(False)},
    state=CASH,
    counters={"bought": Counter("Cards bought", by=[f"Card {number}" for number in range(100)])},
    turn=shop,
    score=cash,
    track={"cash": cash},
)
DUEL = Game(
    "duel",
    rules=TWO,
    state={"hand": Field(0, "players")},
    win_rates_by={"hand": ["rock", "paper", "scissors"]},
    round=duel,
)


class Report:
    def __init__(self, game, vary=None, games=1500, **rules):
        play = functools.partial(sim.sweep, vary=vary) if vary else sim.run
        results = play(game, rules=rules, games=games, jit=False)
        self.result = typed_results(json.loads(results.to_json()))
        self.said = "\n".join(results.findings)
        self.sections = {section.title: section for section in study_of(self.result).sections(self.result)}
        self.charts = {chart.name: chart for section in self.sections.values() for chart in section.charts}
        self.terminal = terminal.as_text(self.result)

    @property
    def page(self):
        return report_files(self.result)["report.md"].decode()


def test_an_even_game_of_one_against_three_has_no_seat_finding():
    report = Report(WOLF)
    assert "teams are even" in report.said
    assert not re.search("seat|tie", report.said + " ".join(report.sections))
    assert report.charts["teams"].mark.value == 50


def test_uneven_teams_are_named_with_their_remedy_and_their_seats_are_not_blamed():
    report = Report(WOLF, {"bite": [20, 50]}, bite=20, dealt=True)
    assert re.search(r"the team village wins [78]\d\S* \(fair: 50%.*bite=50 brings that to", report.said)
    assert not re.search(r"seat \d wins \S+ \(fair: 25%|win rate of seat", report.said)
    # A seat is in the village in three games of four.
    assert report.charts["seats"].mark.value == pytest.approx(0.75 * 80 + 0.25 * 20, abs=2)


def test_seats_that_are_dealt_the_same_teams_are_compared():
    """The wolf wins only from seat 1, which therefore wins every game."""
    assert "Seat 1 wins 100" in Report(WOLF, games=400, dealt=True, bite=0, first=100).said


def test_games_that_nobody_wins_lower_the_fair_share_and_blame_no_team():
    report = Report(WOLF, {"plague": [0, 40]})
    assert "often nobody wins" in report.said
    assert "plague=40 raises the share of games that nobody wins" in report.said
    assert not re.search("win rate of the team|uneven", report.said)


def test_a_cooperative_game_speaks_of_difficulty():
    report = Report(CAVE, {"players": [1, 2, 3], "help": [0, 1]}, games=800)
    by_players = re.search(r"By number of players.*", report.said)[0]
    rates = {int(players): float(rate) for rate, players in re.findall(r"([\d.]+)% \(.*?\) with (\d)", by_players)}
    assert rates == pytest.approx({1: 25, 2: 50, 3: 75}, abs=5)
    assert "help=1 makes the game easier" in report.said
    assert not re.search(r"(?i)\b(ties?|tied|seats?|comebacks?|polic\w+|fair)\b", report.page + report.terminal)


def test_a_game_for_points_is_judged_by_score_and_not_by_wins():
    """With a fine of 7, seat 1 wins 75% and scores -1. With 3 the scores are even, and the wins are the same."""
    report = Report(BET, {"fine": [3, 7]})
    gap = re.search(r"seat 2 scores ([\d.]+) more .* than seat 1.*; fine=3 brings the gap to", report.said)
    assert float(gap[1]) == pytest.approx(2, abs=0.5)
    assert "fine=3 narrows the gap between the seats' scores" in report.said
    assert "seat 1 wins" not in report.said
    scores = report.charts["scores"]
    heights = {scores.start + at: height for at, height in enumerate(scores.series["scores"]) if height}
    assert heights == pytest.approx({-7: 12.5, -1: 37.5, 1: 37.5, 7: 12.5}, abs=2)


@pytest.fixture(scope="module")
def shop_report():
    return Report(SHOP, {"dear": [False, True]}, games=400)


def test_a_hundred_counters_are_one_sorted_chart_and_flood_nothing(shop_report):
    chart = shop_report.charts["row-1"]
    base, other = ([figure.mean for figure in series] for series in chart.series.values())
    assert len(chart.labels) == 100
    assert base == sorted(base, reverse=True) != other
    assert shop_report.said.count("Cards bought") == 1
    assert shop_report.page.count("(bought_card_") == 2 + 4
    assert Report(SHOP, games=20).terminal.count("bought_card_") == 2


def test_curves_say_how_many_games_still_run(shop_report):
    track, running = shop_report.charts["track-1"], shop_report.charts["running"].series[""]
    winners, rest = track.series.values()
    assert winners[2].low > rest[2].high
    assert track.spreads["the rest"][1] == pytest.approx(1.6, abs=0.2)
    # Nobody reaches 12 in one round.
    assert [games.mean for games in running[:3]] == [400] * 3
    assert 4 <= running[-1].mean < 400


def test_factions_that_beat_each_other_in_a_circle():
    report = Report(DUEL, games=600)
    assert "3 match-ups by hand are one-sided" in report.said
    (table,) = report.sections["Match-ups by hand"].tables
    assert [float(cell.text.rstrip("%")) for cell in table.rows[0][1:]] == [50, 0, 100]


@pytest.mark.parametrize(("size", "numbers"), [(3, 9), (16, 256), (40, 0)])
def test_a_heat_map_carries_its_numbers_where_they_fit(size, numbers):
    names = list(map(str, range(size)))
    values = [[Interval(a + b + 0.25, a + b + 0.2, a + b + 0.3) for a in range(size)] for b in range(size)]
    chart = HeatMap(name="", title="", axis="", x_axis="", y_axis="", columns=names, rows=names, values=values)
    with new_canvas() as canvas:
        drawing._plot(chart, canvas)
        assert len(canvas.axes.texts) == numbers
