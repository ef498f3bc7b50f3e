"""The bullets, numbers and quote marks that a forum puts on a line.

A player's name may begin like any of them, and "34. den" does too, so a reader tries the line as it stands first.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from sim.games.train.forum.lines import DASH, tidy

_TAG = r"(?i:\[(?:\*|/?(?:quote|list|ul|ol|li|code)(?:[= ][^\]]*)?)\])"
_BULLET = rf"[•·∙◦‣⁃▪▫■□●○◆◇►▸▶➢➤→\uf0a7\uf0b7]\ufe0f?|>+(?= |\w|{DASH}|[*+•])|&gt;|{_TAG}|(?:{DASH}+|[*+#]+|[»›])(?= )"
# Names such as "1. pluk" or "*Star*" begin so as well.
_DOUBTFUL = rf"#?[0-9]{{1,3}}(?:\.?\)|\.)|\([0-9a-z]{{1,3}}\)|(?:[a-z]|[ivx]+)[.)](?= )|[A-Z]\)|{DASH}|[*+>»›]"
_SURE_MARK = re.compile(f"(?:{_BULLET})")
_ANY_MARK = re.compile(f"(?:{_BULLET}|{_DOUBTFUL})")
_CLOSING_TAG = re.compile(rf"(?=\[/){_TAG}$")
_IN_QUOTES = re.compile("[\"'„“‚‘«»](.+)[\"'“”‘’«»]")
_MOST_MARKS = 12


def readings(line: str) -> Iterator[str]:
    """The line as it stands, and then with one mark fewer each time."""
    for _ in range(_MOST_MARKS):
        yield line
        if (inner := unwrapped(line)) != line:
            line = inner
        elif _ANY_MARK.match(line):
            line = _less_one(line, _ANY_MARK)
        else:
            return


def unwrapped(line: str) -> str:
    """Without a closing tag, or else without the quotation marks round it."""
    if found := _CLOSING_TAG.search(line):
        return tidy(line[: found.start()])
    return tidy(found[1]) if (found := _IN_QUOTES.fullmatch(line)) else line


def unmarked(line: str) -> str:
    return list(readings(line))[-1]


def first_reading(line: str, fits: Callable[[str], object]) -> str:
    """The line itself if no reading fits, so that a message shows what was written."""
    return next(filter(fits, readings(line)), line)


def unlisted(items: Sequence[str]) -> list[str]:
    """The items of one list without their marks. A doubtful mark counts only if every item has a mark there."""
    items = list(items)
    for _ in range(_MOST_MARKS):
        mark = _ANY_MARK if len(items) > 1 and all(map(_ANY_MARK.match, items)) else _SURE_MARK
        items = [_less_one(item, mark) or item for item in items]
    return items


def _less_one(line: str, mark: re.Pattern[str]) -> str:
    return tidy(line[found.end() :]) if (found := mark.match(line)) else line
