"""What only machine code can do. `compile/native/machine.py` has the code for each of these."""

from typing import Any

from sim._engine.thinking.records import Census, Code, DecisionCensus, Head, Mind, Model, Point

Lanes = Any  # `WIDTH` fractions, which +, - and * work on all at once


def mind_at(address: int) -> Mind:
    raise NotImplementedError


def model_at(address: int) -> Model:
    raise NotImplementedError


def code_at(address: int, index: int) -> Code:
    raise NotImplementedError


def head_at(address: int, index: int) -> Head:
    raise NotImplementedError


def point_at(address: int, index: int) -> Point:
    raise NotImplementedError


def census_at(address: int, index: int) -> Census:
    raise NotImplementedError


def decision_census_at(address: int, index: int) -> DecisionCensus:
    raise NotImplementedError


def call(function: int, first: Any, second: int, mind: Mind) -> None:
    """Call compiled code by its address. Its exceptions pass on, but for the one that stops a trial."""
    raise NotImplementedError


def copy_words(target: Any, target_at: int, source: Any, source_at: int, count: int) -> None:
    raise NotImplementedError


def differing(one: Any, one_at: int, other: Any, other_at: int) -> int:
    """Which of eight words differ, as a set."""
    raise NotImplementedError


def as_float(word: int) -> float:
    """The fraction that a word of the table holds."""
    raise NotImplementedError


def bit_length(number: int) -> int:
    raise NotImplementedError


def load_row(rows: Any, row: int) -> Lanes:
    raise NotImplementedError


def store_row(rows: Any, row: int, lanes: Lanes) -> None:
    raise NotImplementedError


def spread(number: float) -> Lanes:
    raise NotImplementedError


def total(lanes: Lanes) -> float:
    """Added in one fixed order, so that every machine gets the same."""
    raise NotImplementedError


def where_positive(test: Lanes, positive: Lanes, otherwise: Lanes) -> Lanes:
    raise NotImplementedError
