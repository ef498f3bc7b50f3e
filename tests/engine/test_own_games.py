"""A designer's own game and policy files: they run, edits count, and faults are told in their terms."""

import linecache
import math
import re
import textwrap

import pytest
from shell import ROOT, means_of, sim_command, sim_json, words_of

import sim
from sim._input.scenario import open_scenario
from sim._input.starters import starting_game, starting_policy
from sim._input.writing import starting_scenario
from sim._studies import verify
from sim._studies.context import ExecutionOptions, StudyContext
from sim.games import NAMES

GAME = """\
from sim.kit import *
{top}

@decision
def goes(g, seat, most):
    "How far to go: 1 to `most`."

def turn(g, seat):
    {body}
    step = goes(g, seat, g.rules.most)
    require(1 <= step <= g.rules.most, f"{{step}} is too far")
    g.place[seat] += step + roll(g)
    if g.place[seat] > 20:
        win(g, seat)

class Far(Policy):
    "Goes as far as it may."
    def goes(self, g, most):
        {answer}

game = Game(
    "own",
    rules={{"players": Rule(2, range=(2, 4)), "most": Rule(3, range=(1, 5)), {rules}}},
    state={{"place": Field(0, "players"), "row": Field(0, 4), "secret": Field(0, hidden=True), "deck": Deck(range(5))}},
    counters={{"marks": ""}},
    policies=[Far],
    turn=turn,
)
"""


def write_game(path, *, top="", body="pass", answer="return most", rules=""):
    path.parent.mkdir(exist_ok=True)
    body = textwrap.indent(body, "    ").lstrip()
    path.write_text(GAME.format(top=top, body=body, answer=answer, rules=rules))
    return path


def test_three_dice_against_two_have_the_exact_odds():
    count = 1_000_000
    means = means_of(sim.run(ROOT / "examples" / "battle.py", rules={"max_rounds": 1}, games=count))
    found = [means[f"defender_lost_{lost}"] for lost in ("two", "one", "none")]
    assert found == pytest.approx([2890 / 7776, 2611 / 7776, 2275 / 7776], abs=4 * math.sqrt(0.25 / count))


def test_factions_get_intervals_findings_a_chart_and_the_gate(folder):
    guilds = ROOT / "examples" / "guilds.py"
    results = sim.run(guilds, games=20_000, out="out")
    assert "thieves wins" in results.findings[0]
    assert "![Wins by faction." in (folder / "out" / "report.md").read_text("utf-8")
    (folder / "s.toml").write_text(f"game = '{guilds}'\ntolerance = 0.02")
    sim.check("s.toml", update=True)
    assert "win_faction_thieves went from" in repr(sim.check("s.toml", rules={"thief_trump": False}))


def test_the_starting_files_run_as_printed(folder):
    (folder / "race.py").write_text(sim_command("new", "game", "race").stdout, "utf-16")  # as PowerShell saves it
    (folder / "mine.py").write_text(sim_command("new", "policy", "race.py").stdout)
    (folder / "s.toml").write_text(sim_command("new", "scenario", "race.py").stdout)
    assert sim.run("s.toml", policies=["mine.py"], games=5, jit=False).notes == []
    assert "--policy learned" in sim.run("race.py", games=5, jit=False).notes[0]
    script = (
        (folder / "mine.py")
        .read_text()
        .replace("# def", "def")
        .replace("#     return ...", "    return self.whim > 0.5")
    )
    (folder / "mine.py").write_text(script)
    # A sprint that never fails gains twice as much as a walk.
    found = sim.exploit("race.py", candidates=["mine.py"], rules={"fall_chance": 0}, games=200, trials=20)
    assert float(found.policy.partition("whim=")[2]) > 0.5


@pytest.mark.parametrize("game", NAMES)
def test_the_starting_policy_and_scenario_fit_each_built_in_game(folder, game):
    (folder / "mine.py").write_text(starting_policy(open_scenario(game, {})))
    (folder / "s.toml").write_text(starting_scenario(open_scenario(game, {})), "utf-8")
    mine = sim.run("s.toml", policies=["mine.py"], games=1, jit=False)
    assert means_of(mine)["length"] > 0


def test_a_policy_that_lacks_a_decision_takes_the_defaults(folder):
    (folder / "mine.py").write_text(
        "from sim.kit import *\nclass Mine(Policy):\n    def choose_target(self, g, targets):\n        return 0"
    )
    options = {"rules": {"gunmen": 0}, "games": 2, "jit": False}  # with no gunmen, its one decision never comes up
    assert sim.run("vendetta", policies=["mine.py"], **options).variants == sim.run("vendetta", **options).variants


def test_a_misspelt_decision_is_not_left_to_the_default_in_silence(folder):
    (folder / "mine.py").write_text("from sim.games.pig import Hold\nclass Mine(Hold):\n    def hold(self, g, n): pass")
    with pytest.raises(sim.InputError, match=r"mine.py, line 3: Mine.hold is never called.*Did you mean 'holds'"):
        sim.run("pig", policies=["mine.py"])


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("return g.score[seat]", "return g.score[seat], seat"), r"line \d+: standing must return one number"),
        (("class Random(Policy):", "class Random(Hold):\n    att = 3"), "Random.att is never read.*Did you mean 'at'"),
        (("self, g: Pig, points: int", "self, g: Pig"), r"write def holds\(self, g, points\)"),
    ],
)
def test_a_slip_in_a_declaration_is_named(folder, edit, message):
    (folder / "own.py").write_text((ROOT / "sim" / "games" / "pig.py").read_text().replace(*edit))
    with pytest.raises(sim.InputError, match=message):
        sim.run("own.py", games=1)


def test_a_decisions_arguments_go_by_their_names(folder):
    source = write_game(folder / "game.py").read_text().replace("seat, most)", "seat, most, least=1)")
    source = source.replace("seat, g.rules.most)", "seat, most=g.rules.most)")
    (folder / "game.py").write_text(source.replace("g, most)", "g, most, least)"))
    assert sim.run("game.py", games=20).variants == sim.run("game.py", games=20, jit=False).variants
    (folder / "game.py").write_text(source.replace("g, most)", "g, least, most)"))
    with pytest.raises(sim.InputError, match=r"write def goes\(self, g, most, least\)"):
        sim.run("game.py", games=20)


def test_every_run_says_when_compiled_play_differs_from_python(folder):
    write_game(folder / "game.py", body="g.count.marks += ~(roll(g) > 3)")
    for _ in range(2):
        assert "compiled play differs from plain Python" in sim.run("game.py", games=10).notes[0]


def test_edits_count_and_equal_names_do_not_mix(folder):
    def marks_a_turn(place, value):
        write_game(folder / place / "game.py", top="import helper", body="g.count.marks += helper.marks()")
        (folder / place / "helper.py").write_text("from deeper import N\ndef marks():\n    return N")
        (folder / place / "deeper.py").write_text(f"N = {value}")
        return means_of(sim.run(f"{place}/game.py", rules={"max_rounds": 1}, games=10))["marks"] / 2

    assert [marks_a_turn("a", 1), marks_a_turn("a", 2), marks_a_turn("b", 1)] == [1, 2, 1]


def test_the_kit_gives_the_same_compiled_and_in_plain_python(folder):
    body = """\
g.row[:] = roll(g)
g.row[pick(g, 4)] = between(g, -3, 9)
shuffle(g, g.row)
g.count.marks += max(g.row) + sum(g.row) + (3 in g.row) + any(g.row) + all(g.row) + COSTS[seat]
g.count.marks += weighted(g, COSTS) + best_by_lot(g, g.row) + chance(g, 0.3) + int(9 * fraction(g))
g.count.marks += sorted([roll(g) for _ in range(3)])[1] + nth_bit(0b101100, seat) + (g.rules.mode in ("b", "c"))
g.deck.discard(g.deck.draw())
g.count.marks += g.deck.size + g.row[0]
print("compiled play leaves this out", g.row)
if chance(g, 0.1):
    knock_out(g, seat)"""
    rules = '"mode": Rule("b", choices=("a", "b", "c"))'
    path = write_game(folder / "game.py", top="COSTS = [1, 0, 3, 2]", body=body, rules=rules)
    options = {"rules": {"players": 3}, "games": 100}
    assert sim.run(path, **options).variants == sim.run(path, jit=False, **options).variants


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"body": "g.plac[seat] = 1"}, r"line 9: .*Did you mean 'place'.*\n    g.plac"),
        ({"body": "g.row[0] = seat / 2"}, "line 9: row holds whole numbers; divide with //"),
        ({"body": "g.rules.most = 1"}, "line 9: g.rules.most cannot be assigned"),
        ({"body": "g.row[0] = roll(6)"}, "line 9: .*no source of luck\n.*\nPass g"),
        (
            {"body": "g.row[0] = g.rules.m == 'c'", "rules": '"m": Rule("a", choices=["a"])'},
            "line 9: unknown choice 'c'",
        ),
        ({"body": "missing(g)"}, "line 9: the name 'missing' is not defined"),
        ({"body": "g.row[0] = D[1]", "top": "D = {1: 2, 'a': 3}"}, "line 9: compiled play cannot use 'D'"),
        ({"body": "g.row[seat - 1] = 1"}, r"(?s)line 9: IndexError: g.row\[-1\].*sim replay game.py .*--index 0"),
        ({"body": "x = ("}, "this is not valid Python"),
        ({"body": "random.random()", "top": "import random"}, "line 9: .*draw with the kit's"),
        ({"answer": "return g.secret"}, "line 19: the policy Far reads g.secret, which is hidden"),
        ({"top": "A = [1, 2]", "body": "g.row[0] = (A + A)[1]"}, "line 9: play cannot join, repeat or compare"),
        ({"body": "if roll(g) == 6:\n    bonus = 5\ng.row[0] = bonus"}, r"line 11: UnboundLocalError.*\n.*\nGive"),
        ({"body": "g.row[0] = chance(g, 50)"}, "line 9: .*50% is 0.5"),
        ({"top": "def use(f): return f(1)", "body": "g.row[0] = use(lambda n: n * seat)"}, "line 9: .*lambda"),
        ({"answer": "g.row[0] += 1\n        return 1"}, "line 18: Far.goes changed the table"),
        ({"answer": "return super().goes(g, most)"}, "line 18: play cannot use super"),
        (
            {"top": "def six(g):\n    if roll(g) == 6: return True", "body": "if six(g): g.row[0] = 1"},
            "line 2: six returns a value on some paths",
        ),
        ({"rules": '"x": Rule(1)'}, r"line 23: .*needs range=\(low, high\)"),
        ({"top": "import nowhere"}, "line 2: ModuleNotFoundError"),
    ],
)
def test_a_fault_is_told_with_its_file_line_and_remedy(folder, parts, message):
    write_game(folder / "game.py", **parts)
    with pytest.raises(sim.InputError, match=message) as caught:
        sim.run("game.py", games=10, jobs=1)
    assert "game.py" in str(caught.value)
    assert len(str(caught.value).splitlines()) <= 4


@pytest.mark.parametrize(
    ("parts", "problem"),
    [
        ({"body": "g.row[g.rules.most] = 1"}, "out of bounds"),
        ({"body": "while g.rules.most == 5:\n    pass"}, "this turn never ends"),
        ({"answer": "return 2"}, "2 is too far"),
        ({"answer": "return min(most, roll(g))"}, "draws the table's dice"),
        ({"top": "seen = []", "body": "seen.append(1)\ng.count.marks = len(seen)"}, "differs between two plays"),
        (
            {"body": "g.place[seat] = 0", "rules": '"idle": Rule(True)'},
            "(?s)games never end.*rule idle changes nothing",
        ),
        ({"body": "g.row[4 * chance(g, 0.00002)] = 1"}, "out of bounds"),
    ],
)
def test_verify_finds_each_kind_of_fault(folder, monkeypatch, parts, problem):
    monkeypatch.setattr(verify, "VARIANTS", 12)
    context = StudyContext(open_scenario(write_game(folder / "game.py", **parts), {}), ExecutionOptions())
    with context.working():
        faults = verify.verify(context, 12).faults
    assert re.search(problem, "\n".join(fault.problem for fault in faults))


def test_verify_gives_the_command_that_replays_a_fault(folder):
    write_game(folder / "game.py", body="g.row[g.rules.most] = 1")
    (fault,) = sim_json("verify", "game.py", code=1)["faults"]
    assert "out of bounds" in sim_command(*words_of(fault["command"]), code=2).stderr


def test_plain_python_prints_and_keeps_the_json_clean(folder):
    write_game(folder / "game.py", top="print('loading')", body="print('at', g.round)")
    done = sim_command("run", "game.py", "--no-jit", "--games", 1, "--json")
    assert (done.stdout[0], done.stderr.splitlines()[:2]) == ("{", ["loading", "at 1"])


def test_a_game_in_a_notebook_cell(monkeypatch):
    source, cell = starting_game("race"), {"__name__": "__main__"}
    monkeypatch.setitem(linecache.cache, "<cell-1>", (len(source), None, source.splitlines(True), "<cell-1>"))
    exec(compile(source, "<cell-1>", "exec"), cell)
    results = sim.sweep(cell["game"], {"goal": [10, 30]}, games=5000)
    assert "<table" in results._repr_html_()
    assert "seat 1" in results._repr_html_()


def test_an_installed_package_adds_a_game(folder):
    write_game(folder / "site-packages" / "my_games.py")
    metadata = folder / "site-packages" / "my_games-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: my-games\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[balance_sim.games]\nown = my_games:game\nbroken = nowhere:game\n")
    installed = {"PYTHONPATH": str(folder / "site-packages")}
    assert [game["name"] for game in sim_json("games", **installed)] == [*NAMES, "own"]
    assert sim_json("run", "own", "--games", 5, "--no-jit", **installed)["game"] == "own"
