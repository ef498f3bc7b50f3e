import copy
import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser

import matplotlib
import numpy as np
import pytest
from rich.cells import cell_len
from scipy import stats
from shell import words_of

import sim
from sim import _folder
from sim._input.stored import typed_results as typed
from sim._model.interval import Interval
from sim._report import terminal
from sim._report.charts import Curves, Dots, HeatMap
from sim._report.document import Kind, study_of
from sim._report.drawing import draw
from sim._report.files import notebook_html, report_files
from sim._report.findings import findings
from sim._report.rows import as_csv, rows
from sim._stats.intervals import bounded

HOSTILE = r"=<b>&|$\frac$ [/red] :smile: Žluťoučký 红方" + "\x1b[2J"
BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def figure(mean, half_width=0.001):
    return {"mean": mean, "low": mean - half_width, "high": mean + half_width}


def entry(varied=None, seats=(0.5, 0.5), length=20, games=1_000_000, half_width=0.001, **more):
    shares = {f"win_seat{seat}": share for seat, share in enumerate(seats, 1)}
    shares |= {"seat_gap": max(seats) - min(seats), "tied": 0, "unfinished": 0, "length": length, **more}
    percentiles = {at: figure(length, 0) for at in ("5", "25", "50", "75", "95", "99")}
    ends = {"shortest": {"length": length - 1, "index": 3}, "longest": {"length": length + 1, "index": 7}}
    return {
        "varied": varied or {},
        "rules": {"players": len(seats), **(varied or {})},
        "games": games,
        "measures": {
            name: figure(mean, 2 * half_width if name == "seat_gap" else half_width) for name, mean in shares.items()
        },
        "lengths": {
            "percentiles": percentiles,
            "bar_width": 1,
            "beyond_bars": 0,
            "bars": [0] * length + [games],
            **ends,
        },
    }


def results(*variants, **more):
    """The first variant is the base."""
    base, rules = variants[0], list(variants[0]["varied"])
    for variant in variants if rules else ():
        is_same = variant["measures"] == base["measures"]
        variant.setdefault(
            "versus_base",
            {
                name: figure(own["mean"] - base["measures"][name]["mean"], 0 if is_same else own["high"] - own["mean"])
                for name, own in variant["measures"].items()
                if name in base["measures"]
            },
        )
    about = {"game": "", "caveat": "", "round_name": "round", "policies": {}, "counters": {}, "groups": {}}
    about["rules"] = {rule: {"about": "", "assumed": False, "default": 0} for rule in rules}
    data = {"study": "run", "game": "race", "title": "", "seed": 1, "version": "1", "policies": ["plain"]}
    data |= {"format": 1, "generator": "balance-sim", "seats_out": [], "play_seconds": 0}
    data |= {"fixed_seats": False, "names": None, "notes": [], "command": "sim run race", "replay": "sim replay race"}
    data |= {"study": "sweep", "vary": rules, "base": base} if rules else {}
    return data | {"variants": list(variants), "about": about | more.pop("about", {})} | more


def said(data):
    return "\n".join(finding.text for finding in findings(typed(data)))


def charts_of(data):
    return {chart.name: chart for section in study_of(typed(data)).sections(typed(data)) for chart in section.charts}


@pytest.fixture(scope="module")
def pig():
    return json.loads(sim.sweep("pig", vary={"head_start": [0, 3, 7, 12]}, games=100_000).to_json())


@pytest.fixture(scope="module")
def hostile():
    variants = [entry({"side": side}, (0.6, 0.4), 20 + at) for at, side in enumerate((HOSTILE, "x" * 200))]
    about = {"game": HOSTILE, "caveat": HOSTILE, "round_name": HOSTILE, "policies": {HOSTILE: HOSTILE}}
    return results(*variants, title=HOSTILE, game=HOSTILE, names=[HOSTILE, "红方"], notes=[HOSTILE], about=about)


@pytest.fixture(scope="module")
def hostile_files(hostile):
    return report_files(typed(hostile))


def test_a_seat_advantage_comes_with_its_remedy():
    data = results(
        entry({"limit": 3}, (0.521, 0.479), half_width=0.002), entry({"limit": 2}, length=16, half_width=0.002)
    )
    expected = "seat 1 wins 52.1% (fair: 50%; interval: 51.9 to 52.3); limit=2 makes the seats even"
    assert f"{expected} and makes the game 20% shorter" in said(data)


def test_pig_is_evened_by_the_head_start_that_is_known_to_do_it(pig):
    assert re.search(r"seat 1 wins 53\.\d% \(fair: 50%.*\); head_start=7 makes the seats even", said(pig))
    sizes = [finding.size for finding in findings(typed(pig))]
    assert sizes == sorted(sizes, reverse=True)


def test_a_lead_that_changes_sides_is_an_effect_though_the_gap_stays():
    data = results(entry({"a": 0}, (0.55, 0.45)), entry({"a": 1}, (0.45, 0.55)))
    assert "a=1 raises the win rate of seat 2 by 10.0 percentage points" in said(data)


@pytest.mark.parametrize(
    ("share", "half_width", "kind"),
    [(0.504, 0.001, Kind.CLEAR), (0.5, 0.02, Kind.OPEN), (0.522, 0.02, Kind.OPEN), (0.56, 0.02, Kind.PROBLEM)],
)
def test_a_finding_needs_size_and_evidence(share, half_width, kind):
    [finding] = findings(typed(results(entry(seats=(share, 1 - share), half_width=half_width))))
    assert finding.kind is kind


def test_the_games_that_it_asks_for_do_tell():
    def at(games, share):
        return findings(typed(results(entry(seats=(share, 1 - share), games=games, half_width=0.98 / games**0.5))))[0]

    games = int(re.search(r"about ([\d,]+) games", at(500, 0.5).text)[1].replace(",", ""))
    assert games < 100_000
    assert (at(games, 0.5).kind, at(games, 0.5101).kind) == (Kind.CLEAR, Kind.PROBLEM)


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ({}, "nothing with these policies: all 1,000,000 games went the same way. These policies may never use it"),
        ({"seats": (0.501, 0.499)}, "has almost no effect"),
        ({"seats": (0.501, 0.499), "half_width": 0.03}, "It is not yet clear whether a (0 to 1) changes who wins"),
    ],
)
def test_no_effect_is_said_only_where_it_is_shown(other, words):
    assert words in said(results(entry({"a": 0}), entry({"a": 1}, **other)))


def test_a_rule_that_acts_only_beside_another_is_found():
    grid = [
        entry({"rule": r, "price": p}, length=30 if (r, p) == ("fixed", 2) else 20)
        for r in ("bid", "fixed")
        for p in (1, 2)
    ]
    assert "With rule=fixed, and compared with price=1, price=2 makes the game 50% longer" in said(results(*grid))


def test_more_players_are_no_finding_about_a_seat():
    text = said(results(entry({"players": 2}), entry({"players": 4}, (0.25,) * 4)))
    assert "even in every variant" in text
    assert "seat 1" not in text


def test_unfinished_games_lower_the_fair_share():
    problems = [
        f.text for f in findings(typed(results(entry(seats=(0.4, 0.4), unfinished=0.2)))) if f.kind is Kind.PROBLEM
    ]
    assert problems == ["Some games do not end: 20.0% (19.9 to 20.1) reached the limit on rounds without a winner."]


def test_policies_and_factions_are_judged_like_seats():
    variant = entry(win_policy1=0.7, win_policy2=0.3, win_side_high_elves=0.45, win_side_orcs=0.55)
    data = results(variant, policies=["bold", "shy"], about={"groups": {"side": ["High Elves", "Orcs"]}})
    assert "The policy bold wins 70.0% (fair: 50%" in said(data)
    assert "A player whose side is Orcs wins 55.0% (fair: 50%" in said(data)
    assert charts_of(data)["group-2"].labels == ["Orcs", "High Elves"]
    assert {row["measure"]: row["label"] for row in rows(typed(data))}["win_policy2"] == "shy"


@pytest.mark.parametrize("share", [0.5, 0.503, 0.6])
def test_a_field_of_the_game_keeps_its_name(share):
    variants = [entry({"a": at}, win_has_garden_yes=share, win_has_garden_no=1 - share) for at in (0, 1)]
    data = results(*variants, about={"groups": {"has_garden": ["yes", "no"]}})
    text = "\n".join([said(data), *(chart.title for chart in charts_of(data).values())])
    assert set(re.findall(r"(?i)has.garden\w*", text)) == {"has_garden"}


def test_a_partial_remedy_gives_the_win_rate_that_is_left():
    data = results(entry({"a": 0}, (0.6, 0.4)), entry({"a": 1}, (0.52, 0.48)))
    assert "a=1 brings that to 52.0% (51.9 to 52.1)." in said(data)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data["variants"].clear(), "length >= 1 - at `variants`"),
        (lambda data: data["base"]["measures"].pop("length"), "lacks `length` - at `"),
        (lambda data: data["base"]["lengths"].update(bar_width=0), "lengths.bar_width"),
        (lambda data: data["vary"].append("b"), "lacks a rule"),
    ],
)
def test_damage_is_found_before_the_report_is_drawn(damage, message):
    data = grid_of(2)
    damage(data)
    with pytest.raises(sim.InputError, match=f"damaged.*{message}"):
        typed(data)


def mixed(varied=None, seats=(0.5, 0.5), bold=0.98):
    return entry(varied, seats, win_policy1=bold, win_policy2=1 - bold)


@pytest.mark.parametrize(("bold", "is_hidden"), [(0.98, True), (0.02, True), (0.6, False)])
def test_seats_are_not_called_even_where_one_policy_wins_from_any_seat(bold, is_hidden):
    text = said(results(mixed(bold=bold), policies=["bold", "shy"]))
    assert ("The seats are even" not in text) is is_hidden
    assert ("cannot show whether the seats are even: the policy" in text and "wins 98%" in text) is is_hidden


@pytest.mark.parametrize(
    ("seats", "claim"), [((0.55, 0.45), "makes the seats even"), ((0.5, 0.5), "seats are even in every")]
)
def test_a_variant_that_hides_the_seats_is_no_remedy(seats, claim):
    for bold in (0.6, 0.98):
        data = results(mixed({"a": 0}, seats, 0.6), mixed({"a": 1}, bold=bold), policies=["bold", "shy"])
        assert (claim in said(data)) is (bold == 0.6)


def test_seats_are_not_called_even_where_hardly_a_game_ends():
    text = said(results(entry(seats=(0.011, 0.009), unfinished=0.98)))
    assert re.search(r"cannot show whether the seats are even: only 2(\.0)?% of games have a winner", text)


@pytest.mark.parametrize(
    ("share", "half_width", "words"),
    [
        (0.508, 0.003, "Seat 1 is 1.6 percentage points (1.0 to 2.2) ahead of the worst seat."),
        (0.508, 0.001, "Seat 1 is 1.6 percentage points (1.4 to 1.8) ahead of the worst seat."),
        (0.522, 0.02, "The seats may differ: seat 1 is 4 percentage points (0 to 8) ahead"),
        (0.505, 0.02, "It is not yet clear whether the seats are even"),
    ],
)
def test_the_words_on_the_seats_agree_with_the_gap_beside_them(share, half_width, words):
    assert said(results(entry(seats=(share, 1 - share), half_width=half_width))).startswith(words)


def test_policies_that_clearly_differ_a_little_are_said_to_differ():
    data = results(entry(half_width=0.003, win_policy1=0.508, win_policy2=0.492), policies=["bold", "shy"])
    assert "The policies differ: the policy" in said(data)


def test_fixed_seats_blame_neither_seat_nor_policy():
    variant = entry(seats=(0.7, 0.3), win_policy1=0.7, win_policy2=0.3)
    [finding] = findings(typed(results(variant, policies=["bold", "shy"], fixed_seats=True)))
    assert "may be the seat or the policy" in finding.text


def test_a_position_has_a_favourite_and_no_unfair_seat():
    [finding] = findings(typed(results(entry(seats=(0.3, 0.7)), names=["Ann", "Bo"], fixed_seats=True)))
    assert finding.text.startswith("The favourite is Bo, who wins 70.0%")


@pytest.mark.parametrize(("wins", "runs_away"), [(0.75, False), (0.95, True)])
def test_a_runaway_leader(wins, runs_away):
    assert ("hard to catch" in said(results(entry(leader_wins_50=wins, comeback=1 - wins)))) is runs_away


@pytest.mark.parametrize(("slow", "drags"), [(40, False), (80, True)])
def test_games_that_drag(slow, drags):
    variant = entry()
    variant["lengths"]["percentiles"]["95"] = figure(slow, 1)
    assert ("very long" in said(results(variant))) is drags


def fair_sweep(rng, games, seats, variants):
    """Even seats, and a rule that does nothing but deal other luck."""
    winners = rng.integers(seats, size=(variants, games, 1)) == np.arange(seats)
    lengths = rng.geometric(0.3, size=(variants, games)) + 10.0

    def share(values, least):
        return {
            end: float(at)
            for end, at in bounded(values.mean(), values.var() / games, games, least, 1).as_dict().items()
        }

    entries = [entry({"a": at}, (1 / seats,) * seats, games=games, half_width=0) for at in range(variants)]
    for at, variant in enumerate(entries):
        longer = lengths[at] - lengths[0]
        half_width = stats.t.ppf(0.975, games - 1) * max(longer.std(ddof=1), 1) / games**0.5
        variant["versus_base"] = {"length": figure(float(longer.mean()), float(half_width))}
        for seat in range(seats):
            won = winners[at, :, seat].astype(float)
            variant["measures"][f"win_seat{seat + 1}"] = share(won, 0)
            variant["versus_base"][f"win_seat{seat + 1}"] = share(won - winners[0, :, seat], -1)
    return results(*entries)


@pytest.mark.parametrize(("games", "seats", "variants"), [(4, 2, 6), (30, 6, 6), (1000, 4, 12)])
def test_a_fair_game_with_an_inert_rule_seldom_gives_a_finding(games, seats, variants):
    rng, reports = np.random.default_rng(1), 200
    alarms = sum(any(f.size for f in findings(typed(fair_sweep(rng, games, seats, variants)))) for _ in range(reports))
    assert alarms <= 0.05 * reports


def grid_of(*sizes, seats=(0.5, 0.5)):
    return results(*(entry(dict(zip("abc", at, strict=False)), seats, 20 + 2 * sum(at)) for at in np.ndindex(sizes)))


@pytest.mark.parametrize(("sizes", "kind"), [((2,), Dots), ((30,), Curves), ((20, 25), HeatMap), ((3, 3, 3), Dots)])
def test_the_chart_suits_the_grid_and_the_findings_stay_few(sizes, kind):
    data = grid_of(*sizes)
    chart = charts_of(data)["length"]
    assert type(chart) is kind
    assert len(draw(chart).png) < 40_000
    assert len(findings(typed(data))) == 1 + len(sizes)


def test_a_heat_map_puts_each_variant_in_its_cell():
    chart = charts_of(grid_of(2, 3))["length"]
    assert (chart.y_axis, chart.rows, chart.outlined) == ("a", ["1", "0"], (1, 0))
    assert [[cell.mean for cell in row] for row in chart.values] == [[22, 24, 26], [20, 22, 24]]


def test_only_counters_that_change_are_charted():
    variants = [entry({"a": at}, raids=10 + 5 * at, naps=3) for at in (0, 1)]
    data = results(*variants, about={"counters": {"naps": "naps taken", "raids": "raids made"}})
    assert [chart.title for name, chart in charts_of(data).items() if "counter" in name] == ["raids made, by a"]
    assert 'a=1 raises "raids made" from 10' in said(data)
    assert "raids" in study_of(typed(data)).summary(typed(data)).columns


def test_bars_of_different_widths_are_merged():
    data = grid_of(2)
    data["variants"][1]["lengths"] |= {"bar_width": 2, "bars": [0] * 11 + [1_000_000]}
    chart = charts_of(data)["lengths"]
    assert [bars.index(100) * chart.width for bars in chart.series.values()] == [20, 22]


def test_the_csv_is_tidy_and_keeps_rules_clear_of_its_own_columns():
    data = results(*(entry({"mean": [1, at], "rule_mean": at == 1}, length=20 + at) for at in (0, 1)))
    table = list(csv.DictReader(io.StringIO(as_csv(typed(data)))))
    assert list(table[0])[:6] == ["study", "game", "variant", "rule_rule_mean", "rule_mean", "games"]
    assert len(table) == 2 * len(data["base"]["measures"])
    last = [table[-1][name] for name in ("rule_rule_mean", "rule_mean", "measure", "mean", "diff")]
    assert last == ["[1,1]", "true", "length", "21.0", "1.0"]


def test_the_replay_commands_replay_the_shortest_and_the_longest_game(pig):
    ends = [variant["lengths"][end]["length"] for variant in pig["variants"] for end in ("shortest", "longest")]
    for command, length in zip(
        study_of(typed(pig)).basis(typed(pig)).commands[1:], (min(ends), max(ends)), strict=True
    ):
        words = [sys.executable, "-m", "sim", *words_of(command.line), "--json"]
        assert json.loads(subprocess.run(words, capture_output=True, check=True).stdout)["length"] == length


def test_files_bear_our_mark_and_depend_on_the_results_alone(tmp_path):
    data = results(entry())
    files = report_files(typed(data))
    with matplotlib.rc_context({"font.size": 30, "text.usetex": True}):
        assert report_files(typed(data | {"play_seconds": 9})) == files
        assert matplotlib.rcParams["font.size"] == 30
    _folder.store(tmp_path, files)
    assert all(_folder.is_ours(tmp_path / name) for name in files)
    linked = re.findall(r"\]\((.*\.png)\)", files["report.md"].decode())
    assert sorted(linked) == sorted(name for name in files if name.endswith(".png"))


@pytest.mark.parametrize(
    "asked",
    [
        {"vary": {"players": [2, 3, 8]}, "games": 1},
        {"vary": {"goal": [500, 600], "sides": [4, 5]}, "rules": {"max_rounds": 2}, "games": 3},
    ],
)
def test_scant_results_have_a_report_that_claims_nothing(asked):
    data = json.loads(sim.sweep("pig", **asked).to_json())
    assert not re.search(r"\b(nan|inf|None)\b", report_files(typed(data))["report.md"].decode())
    assert all("no game ends" in finding.text for finding in findings(typed(data)) if finding.size)


def test_an_interrupted_sweep_may_lack_its_base(pig):
    data = copy.deepcopy(pig) | {"base": None, "interrupted": True}
    del data["variants"][0]
    assert "interrupted" in terminal.as_text(typed(data))
    assert "Compared with head_start=3, head_start=12" in said(data)
    assert "(base)" not in report_files(typed(data))["report.md"].decode()


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, text):
        self.text += text


def test_names_stay_text(hostile, hostile_files):
    from markdown_it import MarkdownIt

    markdown = MarkdownIt().enable("table").render(hostile_files["report.md"].decode())
    shown = HOSTILE.replace("\x1b", r"\x1b")
    for page in map(Page, (hostile_files["report.html"].decode(), notebook_html(typed(hostile)), markdown)):
        assert shown in page.text
        assert "b" not in page.tags
    assert shown in terminal.as_text(typed(hostile))
    assert f"side={shown} (base)</th>" in markdown.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    fields = [field for row in csv.reader(io.StringIO(hostile_files["results.csv"].decode())) for field in row]
    assert f"'{shown}" in fields
    assert not any(field.startswith("=") for field in fields)


@pytest.mark.filterwarnings("error")
def test_letters_that_the_font_lacks_get_a_key():
    chart = Dots(name="a", title=r"$\frac$", axis="", labels=["红方", "Žluť"], series={"": [Interval(1, 0, 2)] * 2})
    assert draw(chart).key == "[1] 红方"


@pytest.mark.parametrize("encoding", ["ascii", "utf-8"])
def test_the_terminal_fits_80_columns(encoding, hostile, pig, monkeypatch):
    crowded = grid_of(10, 10, 10, seats=(1 / 16,) * 16) | {"names": [f"Player {seat}" for seat in range(16)]}
    for data in (hostile, pig, crowded, results(entry(seats=(1 / 16,) * 16))):
        monkeypatch.setattr(sys, "stdout", out := io.TextIOWrapper(io.BytesIO(), encoding))
        terminal.show(typed(data))
        out.seek(0)
        lines = out.read().splitlines()
        assert "Findings" in lines
        assert max(map(cell_len, lines)) <= 80
        assert len(lines) < 150


def test_the_terminal_needs_no_slow_import(pig):
    script = "import json, sys; import sim; repr(sim.Results(json.load(sys.stdin))); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], input=json.dumps(pig), capture_output=True, text=True, check=True
    )
    assert not {"pandas", "matplotlib", "scipy.stats"} & set(done.stdout.split())


# A browser's window cannot be as narrow as a phone, but a frame can.
PROBE = """<body><script>
function measure(frame) {
  const page = frame.contentDocument, images = [...page.images];
  document.body.dataset[frame.name] = [
    page.documentElement.scrollWidth <= page.documentElement.clientWidth,
    images.length > 2 && images.every(image => image.naturalWidth > 0 && image.alt.length > 20),
    page.querySelector(".findings li").getBoundingClientRect().height > 0,
  ];
}
</script>"""


@pytest.mark.skipif(not BROWSER, reason="no Chromium or Chrome is installed")
def test_in_a_browser_the_page_fits_and_its_charts_load(pig, hostile_files, tmp_path):
    from html import escape

    pages = {"pig": report_files(typed(pig)), "hostile": hostile_files}
    frames = [
        f'<iframe name="{name}{width}" width="{width}" onload="measure(this)"'
        f' srcdoc="{escape(files["report.html"].decode())}"></iframe>'
        for name, files in pages.items()
        for width in (360, 1200)
    ]
    assert not any(re.search(r'(src|href)="(?!data:|#)', files["report.html"].decode()) for files in pages.values())
    (tmp_path / "probe.html").write_text('<meta charset="utf-8">' + PROBE + "".join(frames), encoding="utf-8")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
    flags += " --disable-component-update" + (" --no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else "")
    words = [BROWSER, *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
    done = subprocess.run([*words, (tmp_path / "probe.html").as_uri()], capture_output=True, timeout=120, check=True)
    assert re.findall(rb'data-\w+="([a-z,]+)"', done.stdout) == [b"true,true,true"] * len(frames)
