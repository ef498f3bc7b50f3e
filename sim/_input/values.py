"""Values as people type them: counts, assignments, lists and ranges."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sim._errors import InputError, normalize_name, shown, warn
from sim._formatting import format_value
from sim.kit import Rule
from sim.kit._rule import exact_number, number_hint, refuse_thousands

MAX_GAMES = 10**12
MAX_INDEX = 2**62
MAX_JOBS = 1024
MAX_VARIANTS = 5000
_MAX_STEPS = 10**12
_SUFFIXES = {"k": 10**3, "m": 10**6, "g": 10**9, "b": 10**9}
_CELL_WITH_EQUALS = re.compile(r"([^.]*=[^.]*\.[^\W\d][\w ]*)(=)(.*)")  # of a card such as =Fire
_RANGE = re.compile(r"([^:]*?\d)\s*(?:\.\.|…)\s*([-+−]?\d[^:]*?)\s*(?::(.*))?")


def whole_number(value: object, least: int, most: int) -> int:
    refuse_thousands(value)
    number = exact_number(value)
    if number is None or not least <= number <= most or number != int(number):
        hint = number_hint(value, whole=True)
        raise InputError(f"{shown(value)} is not allowed; give a whole number from {least} to {most}{hint}")
    return int(number)


def game_count(value: object) -> int:
    """`1e6`, `1_000_000` and `1M` are the same."""
    refuse_thousands(value)
    number = exact_number(value)
    if isinstance(value, str):
        text = value.strip().lower()
        if text[-1:] in _SUFFIXES and (short := exact_number(text[:-1])) is not None:
            number = short * _SUFFIXES[text[-1]]
        elif re.fullmatch(r"[1-9]\d{0,2}((,\d{3})+|(\s\d{3})+)", text):
            number = exact_number(re.sub(r"[,\s]", "", text))
    if number is None or not 1 <= number <= MAX_GAMES or number != int(number):
        raise InputError(f"{shown(value)} is not allowed; give a whole number from 1 to 1e12, such as 50000 or 1M")
    return int(number)


def seed_number(value: object) -> int:
    return whole_number(value, 0, 2**64 - 1)


def small_share(value: object) -> float:
    number = exact_number(value)
    if number is None or not Decimal("1e-6") <= number <= Decimal("0.5"):
        hint = number_hint(value) or " (0.005 is half a point)"
        raise InputError(f"{shown(value)} is not allowed; give a share from 0.000001 to 0.5{hint}")
    return float(number)


def assignments(texts: Iterable[str], kind: str) -> dict[str, str]:
    """From `name=value` texts."""
    found: dict[str, str] = {}
    for text in texts:
        cell = _CELL_WITH_EQUALS.fullmatch(text) if kind == "rule" else None
        name, equals, value = (piece.strip() for piece in (cell.groups() if cell else text.partition("=")))
        if not name or not equals or not value:
            raise InputError(f"{shown(text)} is not allowed; write {kind}=value")
        if normalize_name(name) in map(normalize_name, found):
            raise InputError(f"the {kind} {name} is given twice; give it once")
        found[name] = value
    return found


def split_commas(text: str, *, before_names: bool = False) -> list[str]:
    """Split at the commas outside `[ ]`; with `before_names`, only at those that a `name=` follows."""
    pieces, depth, start = [], 0, 0
    for at, letter in enumerate(text):
        depth += (letter == "[") - (letter == "]")
        if letter == "," and depth == 0 and (not before_names or re.match(r"\s*[^\W\d]", text[at + 1 : at + 20])):
            pieces.append(text[start:at].strip())
            start = at + 1
    return [*pieces, text[start:].strip()]


@dataclass(frozen=True)
class Steps(Sequence[Any]):
    """A range of a rule's values that takes no room, so that one too long can be refused without building it."""

    start: Decimal
    step: Decimal
    length: int
    kind: type

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: Any) -> Any:
        return self.kind(self.start + self.step * range(self.length)[index])

    def index(self, value: Any, *span: Any) -> int:
        return round((Decimal(repr(value)) - self.start) / self.step)


def axis_values(rule: Rule, given: object) -> Sequence[Any]:
    """The checked values of one varied rule, from a list, a range, or the text of either."""
    if isinstance(given, range) and given and rule._kind == "int" and given.step > 0:
        given = f"{given[0]}..{given[-1]}:{given.step}"
    doubt = ""
    if isinstance(given, str):
        pieces: list[Any] = _pieces(rule, given.strip())
        doubt = _doubt(rule, given, pieces)
    elif isinstance(given, Iterable) and not isinstance(given, dict):
        pieces = [piece for piece, _ in zip(given, range(MAX_VARIANTS + 1), strict=False)]
    else:
        pieces = [given]
    try:
        values = _joined(rule, pieces)
    except InputError as error:
        raise InputError(f"{error}. {doubt}" if doubt else str(error)) from None
    if doubt:
        warn(doubt)
    return values


def _doubt(rule: Rule, text: str, pieces: Sequence[str]) -> str:
    """1,500 is two values, but may be meant as one. 50,100 hardly is, if the rule stops short of 50100."""
    for found in re.finditer(r"(?<![\d.])(?=([1-9]\d{0,2}),(\d{3})(?!\d))", text) if rule._kind == "int" else ():
        if len(found[1]) == 1 or int(found[1] + found[2]) <= rule.range[1]:
            listed = f"{', '.join(pieces[:-1])} and {pieces[-1]}"
            return f"{shown(text)} is read as {listed}; for one number, write {found[1]}{found[2]} without a comma"
    return ""


def _joined(rule: Rule, pieces: Sequence[Any]) -> Sequence[Any]:
    parts = [_steps(rule, piece) or [rule._parse(piece)] for piece in pieces]
    if len(parts) == 1:
        return parts[0]
    if not 0 < sum(map(len, parts)) <= MAX_VARIANTS:
        raise InputError(f"give 1 to {MAX_VARIANTS:,} values")
    values = [value for part in parts for value in part]
    seen: set[str] = set()
    for word in map(format_value, values):
        if word in seen:
            raise InputError(f"the value {word} is given twice; give it once")
        seen.add(word)
    return values


def _pieces(rule: Rule, text: str) -> list[str]:
    if rule._kind == "choice" and (whole := _choices_with_commas(rule, text)):
        return whole
    if rule._kind != "list" and text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    if rule._kind == "float" and (
        comma := re.search(r"(?<![\d.])\d+,\d+(?![\d.])|\d,\d+(\.\.|:)|(\.\.|:)\d+,\d", text)
    ):
        # 0,1 may be a tenth or two values. A space, or a decimal point, settles it.
        raise InputError(
            f"{shown(text)} can be read in two ways at {comma[0]!r}; write a decimal with a point (0.5),"
            " and whole values as 0.0,1.0"
        )
    if rule._kind == "int" and (grouped := re.search(r"\d,0\d", text)):
        raise InputError(f"{shown(text)} can be read in two ways at {grouped[0]!r}; write 1000 without a comma")
    return split_commas(text)


def _choices_with_commas(rule: Rule, text: str) -> list[str]:
    """A choice may itself hold a comma or brackets. Empty unless the text is made of whole choices."""
    known, words, found = set(map(normalize_name, rule.choices)), text.split(","), []
    longest = 1 + max(choice.count(",") for choice in rule.choices)
    while words:
        count = next((n for n in range(1, longest + 1) if normalize_name(",".join(words[:n])) in known), 0)
        if not count:
            return []
        found.append(",".join(words[:count]).strip())
        del words[:count]
    return found


def _steps(rule: Rule, piece: object) -> Steps | None:
    found = _RANGE.fullmatch(piece.strip()) if isinstance(piece, str) and rule._numeric else None
    if not found:
        return None
    start, stop = (Decimal(repr(rule._parse(end))) for end in found.groups()[:2])
    if rule._kind == "int":
        refuse_thousands(found[3])
    step = exact_number(found[3] or 1)
    if step is None or step <= 0 or (rule._kind == "int" and step != int(step)):
        hint = number_hint(found[3], whole=rule._kind == "int")
        raise InputError(f"{shown(piece)}: the step must be a {'whole ' * (rule._kind == 'int')}number above 0{hint}")
    if stop < start:
        raise InputError(f"{shown(piece)} runs backward; put the lower end first")
    if (stop - start) / step >= _MAX_STEPS:
        raise InputError(f"{shown(piece)} has too many steps; a sweep takes at most {MAX_VARIANTS:,} variants")
    if (stop - start) % step:
        last = stop - (stop - start) % step
        raise InputError(f"{shown(piece)}: steps of {step} miss the end; end at {last}, or give another step after ':'")
    return Steps(start, step, int((stop - start) / step) + 1, int if rule._kind == "int" else float)
