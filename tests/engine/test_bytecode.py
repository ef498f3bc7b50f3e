"""What is read from bytecode must be the same on every Python; `make test-newest` runs these on the newest."""

import linecache

import pytest

from sim._engine.compile import cards
from sim._engine.compile.source import definition_of
from sim.kit._bytecode import returns_none


def code_of(body, file="<body>"):
    scope = {}
    exec(compile(f"def f(g, c):\n    {body}\n", file, "exec"), scope)
    return scope["f"].__code__


@pytest.mark.parametrize(
    ("body", "use"),
    [
        ('return g.cards.kind[c] == ""', "word"),
        ('if g.cards.kind[-1] != "a": pass', "word"),
        ('return g.cards.kind[c] in ("a", "b")', "word"),
        ('return g.cards.kind[c] in {"a", "b"}', "word"),
        ('return "a" in g.cards.kind[c]', "list"),
        ("for x in g.cards.kind[c + 1]: pass", "list"),
        ("return sum(x for x in g.cards.kind[c])", "list"),
        ("return [x for x in g.cards.kind[g.hand[c]]]", "list"),
        ("return g.cards.kind[c] == -1", ""),
        ("return abs(g.cards.kind[c]) + 1", ""),
    ],
)
def test_what_play_does_with_a_column(body, use):
    steps = list(cards._steps(code_of(body)))
    assert cards._use(steps, [step.argval for step in steps].index("kind")) == use


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("pass", {True}),
        ("return 1 if c else 2", {False}),
        ("if c: return 1", {True, False}),
        ("return 1 if c else None", {True, False}),
        ("return None if c else 1", {True, False}),
    ],
)
def test_which_ways_out_give_none(body, found):
    assert returns_none(code_of(body)) == found


@pytest.mark.parametrize("line", ["g.x = {}", "return {}"])
@pytest.mark.parametrize(("old", "new"), [(1, 2), (True, False), (-1, None), (1000, 1001)])
def test_a_source_edited_after_its_import_is_not_used(tmp_path, line, old, new):
    path = tmp_path / "game.py"
    code = code_of(line.format(old), str(path))
    for value in (old, new):
        path.write_text(f"def f(g, c):\n    {line.format(value)}\n")
        linecache.cache.pop(str(path), None)
        assert (definition_of(code) is not None) == (value is old)
