"""One row for each game."""

import pandas as pd
import pytest
from shell import means_of, sim_command, sim_json

import sim
from sim._studies import per_game

VARY = {"players": [2, 3], "goal": [20]}


def test_the_rows_add_up_to_the_measures():
    results = sim.sweep("pig", VARY, policies=["hold:at=9", "hold"], games=500, per_game=True)
    rows = results.per_game
    assert list(rows["index"]) == [*range(500)] * 2
    for variant, (_, own) in enumerate(rows.groupby("variant")):
        means = {name: mean for name, mean in means_of(results, variant).items() if name != "seat_gap"}
        assert own[list(means)].mean().to_dict() == pytest.approx(means)
    assert list(rows.groupby("players")["win_seat3"].count()) == [0, 500]


def test_a_rows_index_replays_that_game(folder):
    sim_command("run", "pig", "--games", 300, "--per-game", "games.csv")
    row, told = pd.read_csv("games.csv").iloc[257], sim_json("replay", "pig", "--index", 257)
    assert (row["length"], row["rolls"]) == (told["length"], told["counters"]["rolls"])
    assert row[f"win_seat{told['winners'][0]}"] == 1


@pytest.mark.parametrize("name", ["games.csv", "games.parquet"])
def test_the_file_is_the_same_however_it_is_played(folder, monkeypatch, name):
    monkeypatch.setattr(per_game, "_GROUP_VALUES", 2000)
    written = set()
    for how in ({"jobs": 1}, {"jobs": 3}, {"jit": False}):
        sim.sweep("pig", VARY, games=250, per_game=name, **how)
        written.add((folder / name).read_bytes())
    assert len(written) == 1
    assert len((pd.read_csv if name.endswith("csv") else pd.read_parquet)(name)) == 500
    assert [path.name for path in folder.iterdir()] == [name]


@pytest.mark.parametrize("name", ["games.csv", "games.parquet"])
def test_the_file_is_the_same_from_a_cluster(folder, monkeypatch, name):
    monkeypatch.setattr(per_game, "_GROUP_VALUES", 2000)
    sim.sweep("pig", VARY, games=250, per_game=name, jobs=1)
    alone = (folder / name).read_bytes()
    (folder / name).unlink()
    sim.sweep("pig", VARY, games=250, per_game=name, cluster="local", jobs=2)
    assert (folder / name).read_bytes() == alone


@pytest.mark.parametrize(
    ("study", "options", "problem"),
    [
        (sim.run, {"per_game": "mine.csv"}, "not a table of games"),
        (sim.run, {"per_game": "mine.parquet"}, "not a table of games"),
        (sim.run, {"per_game": "games.xlsx"}, "ends in .csv or .parquet"),
        (sim.run, {"per_game": "out/results.csv", "out": "out"}, "the study's own table"),
        (sim.run, {"per_game": True, "games": "1B"}, "give a file"),
        (sim.tournament, {"per_game": "games.csv"}, "is for run and sweep"),
    ],
)
def test_what_cannot_be_written_is_refused_before_play(folder, study, options, problem):
    for name in ("mine.csv", "mine.parquet"):
        (folder / name).write_text("my notes")
    with pytest.raises(sim.InputError, match=problem):
        study("pig", **options)
    assert [path.read_text() for path in folder.iterdir()] == ["my notes"] * 2
