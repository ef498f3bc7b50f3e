"""Functions from + and * alone, whose results are the same on every machine; a library's `exp` is not."""

from sim._engine.thinking.machine import as_float
from sim._engine.thinking.records import Mind
from sim.kit._luck import STEP, advance, mix, output, scale

UNCHECKED = True  # see `kernel/markers.py`


def exp(x: float) -> float:
    part = max(-30.0, min(30.0, x)) / 64
    result = 1 + part * (1 + part * (0.5 + part / 6))
    for _ in range(6):
        result *= result
    return result


def logistic(x: float) -> float:
    return 1 / (1 + exp(-x))


def number_in(word: int, is_float: bool) -> float:
    """Infinity and NaN are cut down, since one of them would spoil every weight."""
    number = as_float(word) if is_float else float(word)
    return number if abs(number) < 1e19 else 1e19 if number > 0 else -1e19


def fresh_luck(mind: Mind) -> int:
    mind.thought = advance(mind.thought, 1, STEP)
    return mix(mind.thought)


def draw(mind: Mind, count: int) -> int:
    """0 to `count` - 1."""
    mind.thought = advance(mind.thought, 1, STEP)
    return scale(output(mind.thought), count)


def uniform(mind: Mind) -> float:
    return draw(mind, 2**40) / 2**40
