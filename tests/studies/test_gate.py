"""`sim check`. `make error-rates` measures its error rates over many more seeds."""

import json
import os
import shutil
from xml.etree import ElementTree

import pytest
from shell import ROOT, sim_command, sim_json

import sim
from sim._engine.kernel import loop

PIG = 'game = "pig"\n'


@pytest.fixture
def stored(folder):
    def store(text=PIG):
        (folder / "s.toml").write_text(text, "utf-8")
        assert sim.check("s.toml", update=True).passed
        return folder / "s.toml"

    return store


def verdicts(verdict):
    return {row["measure"]: row["verdict"] for row in verdict.scenarios[0]["variants"][0]["checks"]}


@pytest.mark.parametrize("scenario", sorted((ROOT / "scenarios" / "gate").glob("*.toml")), ids=lambda path: path.stem)
def test_our_own_games_have_not_drifted(scenario):
    verdict = sim.check(scenario)
    assert verdict.passed, verdict.message


def test_other_dice_pass_and_twice_the_tolerance_fails(stored):
    stored()
    for seed in range(2, 12):
        assert sim.check("s.toml", seed=seed).passed
        assert verdicts(sim.check("s.toml", seed=seed, rules={"head_start": 2}))["win_seat1"] == "fail"


def test_a_refactoring_of_the_dice_passes(stored, monkeypatch):
    stored(PIG + "tolerance = 0.05\n[rules]\ngoal = 8\n")
    before = sim.run("s.toml", games=50, jit=False).variants
    monkeypatch.setattr(loop, "TURN_STRIDE", 0x2545F4914F6CDD1D)
    assert sim.run("s.toml", games=50, jit=False).variants != before
    assert sim.check("s.toml", jit=False).passed


def test_a_clear_answer_takes_fewer_games_than_the_baseline(stored):
    baseline = json.loads(stored().with_suffix(".baseline.json").read_text())
    assert sim.check("s.toml").scenarios[0]["games"] < baseline["variants"][0]["games"] / 2
    assert sim.check("s.toml", rules={"head_start": 40}).scenarios[0]["games"] == 2000


def test_a_failure_says_what_moved_and_which_rule_changed(stored):
    stored().write_text(PIG + "[rules]\nhead_start = 6\n")
    verdict = sim.check("s.toml")
    assert not verdict
    assert repr(verdict).startswith("<win_seat1 went from 0.53")
    assert "head_start: 0 -> 6" in verdict.message
    assert "sim check s.toml --update" in verdict.message
    assert "moved" in sim.check("s.toml", update=True).message
    assert sim.check("s.toml").passed


def test_an_open_answer_is_no_pass_and_says_what_would_settle_it(stored):
    stored()
    (scenario,) = sim_json("check", "s.toml", "--games", "3000", code=1)["scenarios"]
    needs = max(row["needs"] or 0 for row in scenario["variants"][0]["checks"])
    assert (scenario["verdict"], needs > 3000) == ("open", True)
    assert sim.check("s.toml", games=needs).passed


def test_a_measure_right_on_its_limit_ends_open(stored):
    stored(PIG + "tolerance = 0.02\n[expect]\nwin_seat1 = { max = 0.534698 }\n")
    assert sim.check("s.toml").scenarios[0]["verdict"] == "open"


@pytest.mark.parametrize(
    ("expect", "passes"),
    [
        ("unfinished = { max = 0 }", True),
        ("tied = { min = 0, max = 0 }", True),
        ("length = { min = 9, max = 11 }", True),
        ("seat_gap = { max = 0.02 }", False),
        ("unfinished = { max = 0 }\n[rules]\nmax_rounds = 22", False),
    ],
)
def test_expectations(stored, expect, passes):
    stored(f"{PIG}tolerance = 0.02\n[expect]\n{expect}\n")
    verdict = sim.check("s.toml")
    assert verdict.scenarios[0]["verdict"] == ("pass" if passes else "fail")
    assert "--update" not in verdict.message  # a new baseline would not meet a missed target


def test_each_measure_has_a_relative_tolerance_of_its_own(stored):
    # A goal of 103 adds 3% to the length, and leaves the win shares as they are.
    for watch, passes in (("", True), ("length = 0.01", False), ("default = 0.001\nlength = false", False)):
        stored(f"{PIG}[watch]\n{watch}\n")
        verdict = sim.check("s.toml", rules={"goal": 103})
        assert (verdict.passed, "length" in verdicts(verdict)) == (passes, "false" not in watch)


@pytest.mark.parametrize(
    ("scenario", "damage", "message"),
    [
        (PIG, lambda text: None, "no such file"),
        (PIG, lambda text: text[:100], "damaged"),
        (PIG, lambda text: text.replace('"error": 0.', '"error": -0.'), "damaged"),
        (PIG + "[rules]\nplayers = 3", str, "seats or policies no longer match"),
        (PIG + "[vary]\ngoal = [50]", str, "variants no longer match"),
        ('game = "vendetta"', str, "it is of the game pig"),
    ],
)
def test_a_baseline_that_does_not_fit_says_what_to_run(stored, scenario, damage, message):
    path = stored(PIG + "tolerance = 0.05")
    baseline = path.with_suffix(".baseline.json")
    damaged = damage(baseline.read_text())
    baseline.unlink() if damaged is None else baseline.write_text(damaged)
    path.write_text(scenario)
    with pytest.raises(sim.InputError, match=f"s.baseline.json: .*{message}.*run: sim check s.toml --update"):
        sim.check("s.toml")


def test_a_baseline_is_stable_and_one_of_a_later_format_is_left_alone(stored):
    baseline = stored(PIG + "tolerance = 0.05").with_suffix(".baseline.json")
    text = baseline.read_text()
    sim.check("s.toml", update=True, jobs=5)
    assert baseline.read_text() == text
    baseline.write_text(text.replace('"format": 1', '"format": 2'))
    with pytest.raises(sim.InputError, match="upgrade"):
        sim.check("s.toml", update=True)


def test_a_folder_is_checked_whole_with_junit_and_markdown(stored, folder):
    stored(PIG + 'title = "<b>a|b</b> & \\u0007"\ntolerance = 0.02')
    (folder / "more").mkdir()
    shutil.copy("s.baseline.json", "more/t.baseline.json")
    (folder / "more/t.toml").write_text(PIG + "tolerance = 0.02\n[rules]\nhead_start = 30")
    (folder / "pyproject.toml").write_text("[project]")
    (folder / "position.toml").write_text(PIG + "[[seat]]")
    for _ in range(2):  # our own files are replaced
        sim_command("check", ".", "--junit", "out/j.xml", "--markdown", "m.md", code=1)
    suites = ElementTree.parse("out/j.xml").getroot()
    failures = [(suite.get("name"), suite.get("failures")) for suite in suites]
    assert failures == [(f"more{os.sep}t.toml", "1"), ("s.toml", "0")]
    assert r"&lt;b&gt;a\|b&lt;/b&gt;" in (folder / "m.md").read_text("utf-8")
    assert "not written by balance-sim" in sim_command("check", "s.toml", "--junit", "pyproject.toml", code=2).stderr


@pytest.mark.parametrize("text", ['gmae = "pig"', "[expect]\nseat_gap = { max = 0.02 }"])
def test_a_scenario_that_fails_to_name_its_game_is_not_passed_over(stored, folder, text):
    stored(PIG + "tolerance = 0.05")
    (folder / "typo.toml").write_text(text)
    with pytest.raises(sim.InputError, match=r"typo\.toml"):
        sim.check(".")


def test_a_limit_in_percent_is_refused(stored):
    with pytest.raises(sim.InputError, match=r"\[expect\]: seat_gap is a share"):
        stored(PIG + "[expect]\nseat_gap = { max = 2 }")


def test_a_limit_on_what_no_game_measures_stays_open(stored):
    stored(PIG + "tolerance = 0.05\n[rules]\nmax_rounds = 1\n[expect]\ncomeback = { min = 0.2 }")
    assert "comeback is open: no game gave a value for it" in sim.check("s.toml").message


def rename_in_baseline(scenario, old, new):
    baseline = scenario.with_suffix(".baseline.json")
    baseline.write_text(baseline.read_text().replace(f'"{old}"', f'"{new}"'))


def test_what_was_not_compared_is_listed_in_every_format(stored, folder):
    rename_in_baseline(stored(PIG + "tolerance = 0.05"), "rolls", "throws")
    (scenario,) = sim_json("check", "s.toml", "--junit", "j.xml", "--markdown", "m.md")["scenarios"]
    assert (
        scenario["not_compared"]
        == scenario["variants"][0]["not_compared"]
        == [
            {"measure": "throws", "reason": "no longer in the game"},
            {"measure": "rolls", "reason": "not in the baseline"},
        ]
    )
    verdict = sim.check("s.toml")
    assert repr(verdict) == "<balance check passed, but 2 measures were not compared>"
    for text in (verdict.message, (folder / "m.md").read_text("utf-8")):
        assert "passed, but 2 measures were not compared" in text
        assert "Not compared (not in the baseline): rolls." in text
    (suite,) = ElementTree.parse("j.xml").getroot()
    assert [case.get("name") for case in suite if case.find("skipped") is not None] == ["throws", "rolls"]
    assert (suite.get("tests"), suite.get("skipped"), suite.get("failures")) == ("3", "2", "0")


def test_a_named_measure_that_the_baseline_lacks_is_an_error(stored):
    rename_in_baseline(stored(PIG + "tolerance = 0.05\n[watch]\nlength = 0.1"), "length", "other")
    with pytest.raises(sim.InputError, match=r"no figure for length, which \[watch\] names.*--update"):
        sim.check("s.toml")
    sim.check("s.toml", update=True)
    assert repr(sim.check("s.toml")) == "<balance check passed>"


def test_a_measure_that_is_turned_off_is_not_listed(stored):
    rename_in_baseline(stored(PIG + "tolerance = 0.05\n[watch]\ndefault = false"), "rolls", "throws")
    assert sim.check("s.toml").scenarios[0]["not_compared"] == []


def test_a_measure_that_no_game_bears_on_is_listed_and_if_named_an_error(stored):
    never_ends = PIG + "tolerance = 0.05\n[rules]\nmax_rounds = 1\ngoal = 10000\n"
    baseline = stored(never_ends).with_suffix(".baseline.json")
    assert {"measure": "comeback", "reason": "no game gave a value for it"} in sim.check("s.toml").scenarios[0][
        "not_compared"
    ]
    with pytest.raises(sim.InputError, match="comeback cannot be compared"):
        stored(never_ends + "[watch]\ncomeback = 0.1")
    data = json.loads(baseline.read_text())
    data["variants"][0]["measures"]["comeback"] = {"mean": 0.3, "error": 0.001}
    data["variants"][0]["games"] = 5000
    baseline.write_text(json.dumps(data))
    with pytest.raises(sim.InputError, match=r"comeback cannot be compared, as none of [56],\d+ games"):
        sim.check("s.toml")
