"""Which columns of the cards play reads, and how they lie in the table's fixed words."""

from __future__ import annotations

import contextlib
import dis
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from sim._engine.compile.layout import FieldLayout, Layout, Size, Struct
from sim._engine.compile.program import Snapshot
from sim._engine.faults import message_at
from sim._errors import GameError, InputError, normalize_name, unknown, warn
from sim._model.cards import StoredCards
from sim.kit import Cards, Game, Policy
from sim.kit._cards.columns import MAX_LISTED, Column
from sim.kit._piles import quantity_column
from sim.kit._policy import attributes_of, is_decision

_MOST_STORED_WORDS = 50  # a column of more different texts that play does not read is taken for free text


def columns_read(game: Game, policies: Iterable[type[Policy]] = ()) -> list[str]:
    """Those that play or `prepare` names outside `say`. Also tells the cards what the code does with their cells."""
    cards = game.cards
    if cards is None:
        return []
    roots = [game.setup, game.round, game.turn, game.standing, game.score, game.redeal, *game.track.values()]
    roots += [each for policy in (*game.policies, *policies) for each in attributes_of(policy, FunctionType).values()]
    played = _reached(roots)
    for original, taken in played.functions.items():
        for name in (name for name, value in taken.scope.items() if isinstance(value, Cards)):
            raise GameError(
                f"{taken.code.co_filename}, line {taken.code.co_firstlineno}: {original.__name__} uses {name}, which"
                " play cannot. Read a cell as g.cards.cost[card] and the number of cards as len(g.cards), and name a"
                f' card at the top of the file: MILL = {name}["Mill"].'
            )
    functions = list(played.functions.values())
    with contextlib.suppress(InputError, ValueError):  # `prepare` is any Python
        functions += _reached([game.prepare]).functions.values()
    codes = {code: list(_steps(code)) for function in functions for code in _with_inner(function.code)}
    is_handed_on = any(_is_cards(a) and not _is_attribute(b) for steps in codes.values() for a, b in pairwise(steps))
    read = {"count", *(quantity_column(pile, cards) for pile in game._piles.values())}
    for code, steps in codes.items():
        for at, step in enumerate(steps):
            if _is_attribute(step) and _is_cards(steps[at - 1]) and steps[at - 2].argval == "g":
                _check_spelling(cards, code, step)
            if not _is_attribute(step) or step.argval not in cards._column_names:
                continue
            if _is_cards(steps[at - 1]) or (is_handed_on and _may_hold_cards(steps[at - 1])):
                read.add(step.argval)
                if use := _use(steps, at):
                    cards._uses.setdefault(step.argval, use)
    return sorted(read)


def _check_spelling(cards: Cards, code: CodeType, step: dis.Instruction) -> None:
    if step.argval not in cards._column_names:
        problem = f"{cards._sheet.source}: {unknown(step.argval, cards._column_names, 'column')}"
        raise GameError(message_at(code.co_filename, step.positions and step.positions.lineno, problem, ""))


def _reached(roots: Sequence[Callable[..., Any] | None]) -> Snapshot:
    snapshot = Snapshot({})
    snapshot.take(tuple(roots))
    snapshot.take(tuple(vars(each)["__wrapped__"] for each in list(snapshot.functions) if is_decision(each)))
    return snapshot


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in (const for const in code.co_consts if isinstance(const, CodeType)):
        yield from _with_inner(inner)


def _steps(code: CodeType) -> Iterator[dis.Instruction]:
    return (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")


def _is_attribute(step: dis.Instruction) -> bool:
    return step.opname in ("LOAD_ATTR", "LOAD_METHOD")


def _is_cards(step: dis.Instruction) -> bool:
    return _is_attribute(step) and step.argval == "cards"


def _may_hold_cards(step: dis.Instruction) -> bool:
    """As after `cards = g.cards`."""
    variable = step.argval[-1] if isinstance(step.argval, tuple) and step.argval else step.argval
    return ("LOAD_FAST" in step.opname or step.opname == "LOAD_DEREF") and variable not in ("g", "self")


def _use(steps: Sequence[dis.Instruction], column_at: int) -> str:
    """What follows `g.cards.column[...]`: "list" for `in` or `for`, and "word" for a comparison with a text."""
    depth = 0
    for at in range(column_at + 1, len(steps) - 2):
        step = steps[at]
        depth += dis.stack_effect(step.opcode, step.arg, jump=False)
        if depth > 0:
            continue
        if step.opname != "BINARY_SUBSCR" and step.argrepr != "[]":
            break
        after, then = steps[at + 1 : at + 3]
        if after.opname == "CONTAINS_OP" or _starts_loop(after):
            return "list"
        texts = after.argval if isinstance(after.argval, tuple | frozenset) else (after.argval,)
        is_text = "CONST" in after.opname and all(isinstance(each, str) for each in texts)
        return "word" if is_text and then.opname in ("COMPARE_OP", "CONTAINS_OP") else ""
    return ""


def _starts_loop(step: dis.Instruction) -> bool:
    """On Python 3.15 a comprehension first puts its variables aside, and a generator is called with no arguments."""
    return step.opname in ("GET_ITER", "LOAD_FAST_AND_CLEAR") or (step.opname, step.arg) == ("CALL", 0)


def cards_struct(cards: Cards, read: Sequence[str]) -> Struct:
    """It holds no cell's value, so that a changed number finds the same compiled code."""
    part = Struct("g.cards")
    for name in read:
        column = cards._readable(name)
        width = {"tags": len(column.words) // 64 + 1, "numbers": MAX_LISTED + 1}.get(column.kind, 1)
        kind = "word" if column.kind == "choice" else column.kind
        part.add(name, FieldLayout(kind, sizes=(Size(len(cards)),), fixed=True, choices=column.words, width=width))
    blank = [name for name in read if cards._column(name).blanks and name not in cards._warned]
    if blank:
        cards._warned.update(blank)
        place = cards._sheet.place(cards._column(blank[0]).blanks[0], blank[0])
        warn(f'{place}: blank cells in {", ".join(blank)} count as 0. If that is right, give Cards means={{"": 0}}.')
    return part


def encoded(slot: FieldLayout, values: Sequence[Any]) -> np.ndarray:
    """The words of these cells, one after another."""
    if slot.kind in ("int", "bool", "float"):
        return np.array(values, np.float64 if slot.kind == "float" else np.int64).view(np.int64)
    numbers = {word: at for at, word in enumerate(slot.choices)}
    if slot.kind == "word":
        return np.array([numbers[normalize_name(value)] for value in values], np.int64)
    if slot.kind == "numbers":
        return np.array([[len(each), *each, *[0] * (MAX_LISTED - len(each))] for each in values], np.int64).ravel()
    sets = (sum(1 << numbers[tag] for tag in tags) for tags in values)
    return np.frombuffer(b"".join(bits.to_bytes(8 * slot.width, "little") for bits in sets), "<i8")


def sheet_words(cards: Cards, part: Struct) -> np.ndarray:
    return np.concatenate([encoded(slot, cards._column(name).values) for name, slot in part.slots.items()])


def stored_cards(cards: Cards, part: Struct) -> StoredCards:
    """All but free text, which no figure depends on."""

    def is_kept(column: Column) -> bool:
        is_short = len(column.words) <= _MOST_STORED_WORDS and all(word.count("_") < 2 for word in column.words)
        return not column.problem and is_short

    columns = {name: cards._column(name) for name in cards._column_names}
    return StoredCards.of(
        cards._title,
        {
            name: [normalize_name(each) or "-" for each in column.values] if column.kind == "choice" else column.values
            for name, column in columns.items()
            if name == "name" or name in part.slots or is_kept(column)
        },
    )


def unread_cells(layout: Layout, game: Game, rules: Iterable[str]) -> list[str]:
    part = layout.table.slots["cards"].part if game.cards else None
    return [name for name in rules if part and name not in game.rules and name.rpartition(".")[2] not in part.slots]
