"""What the loop does to a whole table. These are the plain forms; each has a twin in machine code."""

import numbers
from typing import Any
from weakref import WeakValueDictionary

import numpy as np


def public_view(g: Any) -> Any:
    """The table as a policy sees it. Only compiled play calls this."""
    raise NotImplementedError


def whole_table(g: Any) -> Any:
    """The table behind a policy's view of it. Only compiled play calls this."""
    raise NotImplementedError


def reset(part: Any, original: Any) -> None:
    """Copy all that changes in play from `original`."""
    end = part._part.words
    start = end - (part._part.changing_words or end)
    source = original._memory.words[original._at + start : original._at + end]
    part._memory.words[part._at + start : part._at + end] = source


# The players of each table that is being played in plain Python, by the address in the table.
open_minds: WeakValueDictionary[int, Any] = WeakValueDictionary()


def mind_of(g: Any) -> Any:
    return open_minds[g._mind].record


def tell(g: Any, event: int) -> None:
    """Call `thinking/driver.py`."""
    open_minds[g._mind].tell(g._memory.words, event)


def mind_behind(source: Any) -> Any:
    """The mind of the table that a source of luck is in. Only compiled play calls this, and the next two."""
    raise NotImplementedError


def stream_of(source: Any) -> int:
    """The word of the table that holds its luck; -1 if it is a player's own."""
    raise NotImplementedError


def tell_mind(mind: Any, event: int) -> None:
    raise NotImplementedError


def numbers_in(detail: Any) -> list[Any]:
    """One number, or those of a flat row; none of anything else. Fractions are counted in 128ths."""
    if hasattr(type(detail), "_answers"):  # a pile
        return []
    items = list(detail) if hasattr(detail, "__len__") and not isinstance(detail, str | set | dict) else [detail]
    kinds = {float if isinstance(item, float | np.floating) else type(item) for item in items}
    is_flat = len(kinds) == 1 and all(isinstance(item, numbers.Real | np.bool_) for item in items)
    return (
        [int(max(-1e15, min(1e15, item)) * 128) if kinds == {float} else int(item) for item in items] if is_flat else []
    )
