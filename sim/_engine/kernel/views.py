"""What the loop does to a whole table. These are the plain forms; each has a twin in machine code."""

from typing import Any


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
