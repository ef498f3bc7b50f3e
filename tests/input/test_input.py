"""Scenarios and options as people write them: the same result, or one message that names the cause."""

import contextlib
import os
import re

import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim._input import values
from sim._input.scenario import open_scenario, parse_scenario
from sim._reading import decode
from sim._studies.commands import command
from sim.kit import Rule

CLEAN = """\
game = "pig"
title = "Příliš 'dlouhá' hra"  # it's a comment
games = 1_000
fixed_seats = true
policies = ["hold:at=25", "random"]

[rules]
head_start = 3

[vary]
goal = [50, 60]
"""


def meaning(path):
    scenario = open_scenario(path, {})
    return command("sweep", scenario), scenario.title


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("cp1250"),
        re.sub(r'"(.*?)"', r"“\1”", CLEAN).encode(),
        CLEAN.replace('"pig"', "‘pig’").replace('"random"', "„random“").encode(),
        CLEAN.replace(" = ", "\u00a0=\t").replace("true", "True").encode(),
        CLEAN.replace("head_start", "Head-Start").replace("[vary]", "[ VARY ]").replace("pig", " Pig").encode(),
        CLEAN.replace("hold:at=25", "HOLD: At = 25").replace("1_000", '"1k"').replace("= 3", "= 3.0").encode(),
        CLEAN.replace("[50, 60]", '"50, 60"').encode(),
    ],
)
def test_a_scenario_means_the_same_however_it_is_saved(folder, saved):
    (folder / "clean.toml").write_text(CLEAN, "utf-8")
    (folder / "SAVED.TOML").write_bytes(saved)
    assert meaning("SAVED.TOML") == meaning("clean.toml")


def test_curly_quotes_inside_a_text_stay(folder):
    assert parse_scenario('game = "pig"\ntitle = "The “True” story"', folder).title == "The “True” story"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", 'needs a line such as game = "pig"'),
        ('game = "pigg"', "Did you mean 'pig'"),
        ('game = "pig"\n[rule]\ngoal = 5', "unknown table 'rule'. Did you mean 'rules'"),
        ('game = "pig"\nsead = 5', "Did you mean 'seed'"),
        ('game = "pig"\n[rules]\ngaol = 5', r"\[rules\]: unknown rule 'gaol'. Did you mean 'goal'"),
        ('game = "pig"\n[rules]\ngoal = 0', "goal: 0 is not allowed; give a whole number from 1 to 10000"),
        ('game = "pig"\n[rules]\ngoal = nan', "goal: nan is not allowed"),
        ('game = "pig"\n[rules]\ngoal = true', "goal: true is not allowed"),
        ('game = "pig"\n[rules]\ngoal = 5\ngoal = 6', "line 4.*given twice"),
        ('game = "pig"\n[rules]\ngoal = 5\nGoal = 6', "goal is given twice"),
        ('game = "pig"\n[rules]\nseed = 5', r"above the first \[table\]"),
        ('game = "pig"\ngames = 10.000', "two ways; write 10 or 10000"),
        ('game = "pig"\nseed = 1.000', "two ways"),
        ('game = "pig"\n[rules]\ngoal = 1.000', "goal: 1.000 can be read in two ways"),
        ('game = "pig"\n[vary]\ngoal = [500, 1.000]', "two ways"),
        ('game = "pig"\ntolerance = 0,005', "line 2.*decimal point"),
        ('game = "pig"\n[vary]\ngoal = 1..4', 'line 3.*in "quotes"'),
        ('game = "pig"\n[vary]\ngoal = []', "give 1 to"),
        ('game = "pig"\n[expect]\nlength = { mx = 3 }', "Did you mean 'max'"),
        ('game = "pig"\n[expect]\nlength = { min = 4, max = 3 }', "min is above max"),
        ('game = "pig"\npolicies = ["hodl"]', "Did you mean 'hold'"),
        ('game = "pig"\npolicies = ["hold:a=3"]', "Did you mean 'at'"),
        ('game = "pig"\npolicies = ["hold:at=3,at=4"]', "given twice"),
        ('game = "pig"\nseed = -1', "from 0 to 18446744073709551615"),
        ('game = "pig"\ngames = 1e13', "from 1 to 1e12"),
        ('game = "pig"\ntolerance = 0.5%', "line 2.*without the % sign: as a share, 0.5% is 0.005"),
        ('game = "pig"\nprecision = "5%"', "precision: .*5% is 0.05"),
        ('game = "pig"\n[watch]\nlength = "10 %"', "10 % is 0.1"),
        ('game = "pig"\n[expect]\nseat_gap = { max = 2% }', "2% is 0.02"),
        ('game = "pig"\n[expect]\nseat_gap = { max = "0,02" }', "not a comma: 0.02"),
        ('game = "pig"\n[goals]\nseat_gap = "<=2%"', "2% is 0.02"),
        ('game = "pig"\n[rules]\ngoal = "1,000"', "thousands mark: write 1000$"),
        ('game = "pig"\nseed = "1 000"', "thousands mark: write 1000$"),
        ('game = "pig"\n[rules]\ngoal = 1 000', "no thousands mark"),
        ('game = "pig"\n[vary]\ngoal = [500, 1,000]', "no thousands mark"),
        ('game = "pig"\n[vary]\nsides = "1,500"', "'1,500' is read as 1 and 500"),
        ('game = "pig"\nfrom = "pos\\train.toml"', f"pos{re.escape(os.sep)}train.toml: no such file"),
        ('game = "pig"\nformat = 2', "upgrade"),
        ('game = "pig"\nfrom = "nowhere.toml"', "nowhere.toml: no such file"),
        pytest.param("a = " + "[" * 5000, "nested deeper", id="nesting"),
        pytest.param("#\n" * 2**20, "larger than the limit", id="size"),
    ],
)
def test_a_bad_scenario_is_named_with_its_cause(folder, text, message):
    (folder / "bad.toml").write_text(text)
    with pytest.raises(sim.InputError, match=f"^bad.toml: .*{message}"):
        sim.run("bad.toml")


@pytest.mark.parametrize(
    ("rule", "text", "expected"),
    [
        ("inert", "1..4", [1, 2, 3, 4]),
        ("inert", " 0 .. 10 : 5, 20", [0, 5, 10, 20]),
        ("least", "-2..-1", [-2, -1]),
        ("inert", range(1, 8, 3), [1, 4, 7]),
        ("tie_chance", "0..1:0.25", [0, 0.25, 0.5, 0.75, 1]),
        ("tie_chance", "0.1..0.3:0.1", [0.1, 0.2, 0.3]),
        ("tie_chance", "0,0.5,1", [0, 0.5, 1]),
        ("tie_chance", "0, 1", [0, 1]),
        ("tie_chance", "0.500,1.000", [0.5, 1]),
        ("winner", "First, NOBODY", ["first", "nobody"]),
    ],
)
def test_varied_values(rule, text, expected):
    assert list(values.axis_values(toy.game.rules[rule], text)) == expected


@pytest.mark.parametrize(
    ("rule", "text", "message"),
    [
        ("inert", "4..1", "backward"),
        ("inert", "1..4:0", "step"),
        ("inert", "1..4:2", "miss the end; end at 3"),
        ("inert", "1..20000", "from 0 to 10000"),
        ("inert", "1,2,1", "twice"),
        ("inert", "1,000", "two ways"),
        ("inert", "500,1.000", "two ways"),
        ("inert", "0..5000:1.000", "two ways"),
        ("inert", "1,,2", "not allowed"),
        ("tie_chance", "0,1", "two ways"),
        ("tie_chance", "0,1..0,3:0,1", "two ways"),
        ("tie_chance", "nan", "not allowed"),
        ("tie_chance", "0..1:1e-99", "too many steps"),
        ("least", "0..100000000000", "100,000,000,001 variants.*limit is 5,000"),
    ],
)
def test_bad_varied_values(rule, text, message):
    with pytest.raises(sim.InputError, match=message):
        sim.sweep(toy.game, {rule: text})


def test_a_comma_that_may_mark_thousands_shows_its_values(capsys):
    goal = Rule(1, range=(1, 10_000))
    assert (values.axis_values(goal, "50,100"), capsys.readouterr().err) == ([50, 100], "")
    assert (values.axis_values(goal, "1, 500"), capsys.readouterr().err) == ([1, 500], "")
    assert values.axis_values(goal, "800,1,500") == [800, 1, 500]
    assert "is read as 800, 1 and 500; for one number, write 1500" in capsys.readouterr().err


def test_quotes_and_commas_may_belong_to_a_choice():
    size = Rule('6"', choices=("6", '6"', '12"', "1,000", "'em"))
    assert size.default == '6"'
    assert [size._parse(text) for text in ('12"', "12”", "'12\"'", '"6"', "'EM")] == ['12"', '12"', '12"', "6", "'em"]
    assert values.axis_values(size, '6",1,000, 12"') == ['6"', "1,000", '12"']
    assert Rule("'a", letters="a'").default == "'a"


def test_a_windows_path_in_double_quotes_is_found(folder):
    (folder / "new").mkdir()
    (folder / "new" / "table.toml").write_text("[[seat]]\n[[seat]]")
    assert len(parse_scenario('game = "pig"\nfrom = ".\\new\\table.toml"', folder).position.seats) == 2


@pytest.mark.parametrize(
    ("title", "encoding", "read", "warns"),
    [("Niño", "cp1252", "Nińo", True), ("Dvořák", "cp1250", "Dvořák", True), ("Tomáš", "cp1250", "Tomáš", False)],
)
def test_a_guessed_encoding_is_said(folder, capsys, title, encoding, read, warns):
    (folder / "s.toml").write_text(f'game = "pig"\ntitle = "{title}"', encoding)
    assert meaning("s.toml")[1] == read
    warning = capsys.readouterr().err
    assert all(word in warning for word in ("s.toml", title, read, "UTF-8")) if warns else warning == ""


def test_counts_of_games():
    assert {values.game_count(text) for text in ("1e6", "1_000_000", "1M", "1m", "1000k", "1,000,000", 1e6)} == {10**6}
    for text in ("0", "1.5", "1,5M", "1.000", "inf", "", True):
        with pytest.raises(sim.InputError):
            values.game_count(text)


def test_options_override_the_scenario(folder):
    (folder / "s.toml").write_text(CLEAN, "utf-8")
    results = sim.sweep("s.toml", {"sides": [4, 5]}, rules={"goal": 30}, games=10, policies=["random"])
    assert [(v["varied"], v["rules"]["goal"], v["rules"]["head_start"], v["games"]) for v in results.variants] == [
        ({"sides": 4}, 30, 3, 10),
        ({"sides": 5}, 30, 3, 10),
    ]


WORDS = ["game", "games", "seed", "policies", "from", "orders", "title", "goal", "players", "length", "max", "day"]
VALUES = ['"pig"', "1", "-1", "nan", "1e400", '"1..3"', "[1, 2]", "[[]]", "{ max = 1 }", "true", "1979-05-27", '""']
LINES = st.one_of(
    st.builds("{} = {}".format, st.sampled_from(WORDS), st.sampled_from([*VALUES, '["hold:at=,"]', '"\\u0000.py"'])),
    st.sampled_from(["[rules]", "[vary]", "[expect]", "[watch]", "[[rules]]", "[rules.goal]"]),
    st.text(max_size=8),
)


@given(st.lists(LINES, max_size=4))
def test_any_scenario_text_gives_a_result_or_our_error(tmp_path, lines):
    with contextlib.suppress(sim.InputError):
        assert parse_scenario("\n".join(['game = "pig"', *lines]), tmp_path).game.name == "pig"


@given(st.sampled_from(list(toy.game.rules.values())), st.text("0123456789.,:-e []_tf", max_size=12))
def test_any_varied_text_gives_allowed_values_or_our_error(rule, text):
    with contextlib.suppress(sim.InputError):
        axis = values.axis_values(rule, text)
        assert rule._parse(axis[-1]) == axis[-1]


@given(st.binary(max_size=30))
def test_any_bytes_give_a_text_or_our_error(content):
    with contextlib.suppress(sim.InputError):
        assert "\r" not in decode(content)
