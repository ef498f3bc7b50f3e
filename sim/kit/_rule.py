"""A rule or a policy's parameter: declared once, and the judge of every value given for it."""

from __future__ import annotations

import math
import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from sim._errors import GameError, InputError, lookup, normalize_name, shown
from sim._formatting import format_value

_FLAGS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_NUMBER = re.compile(r"[+-]?(\d+(_\d+)*\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII | re.IGNORECASE)
_LARGEST = 2**62
_STRAIGHT = str.maketrans("“”„″‘’′", '""""\'\'\'')
# In much of Europe this is a thousand, so it is never taken for a whole number.
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}\.000")


def exact_number(value: object) -> Decimal | None:
    """A finite number, or a text that spells one, with no rounding. Anything else is None."""
    if isinstance(value, str):
        text = value.strip().replace("−", "-")
        return Decimal(text) if len(text) < 100 and _NUMBER.fullmatch(text) else None
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        return None
    if isinstance(value, numbers.Integral):
        return Decimal(int(value))
    return Decimal(repr(float(value))) if math.isfinite(value) else None


def refuse_thousands(value: object) -> None:
    if isinstance(value, str) and THOUSANDS.fullmatch(text := value.strip()):
        raise InputError(f"{text} can be read in two ways; write {text[:-4]} or {text.replace('.', '')}")


def number_hint(value: object, *, whole: bool = False) -> str:
    """The end of a refusal, if the cause is a common way to write a number."""
    text = value.strip() if isinstance(value, str) and len(value) < 100 else ""
    if text.endswith("%") and (number := exact_number(text[:-1].replace(",", "."))) is not None:
        return ", without the % sign" + ("" if whole else f": as a share, {text} is {(number / 100).normalize():f}")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}([,.'’\s]\d{3})+", text) and exact_number(text) is None:
        decimal = f", or {text.replace(',', '.')} for a decimal" if text.count(",") == 1 and not whole else ""
        return f", without a comma or another thousands mark: write {re.sub(r'[^-0-9]', '', text)}{decimal}"
    if re.fullmatch(r"[+-]?\d+,\d+", text):
        return ", without a comma" if whole else f", with a decimal point and not a comma: {text.replace(',', '.')}"
    return ""


Value = TypeVar("Value")


class Rule(Generic[Value]):
    """A rule of a game, or a parameter of a policy. Its kind follows from `default`.

    A number needs `range`, as does a list of whole numbers, whose length is fixed. A text needs `choices`, or the
    `letters` that it is spelt with. `assumed` marks what the rulebook leaves open. `plausible` holds the two ends of
    what is worth trying of a number, or the values worth trying of anything else.
    """

    def __init__(
        self,
        default: Value,
        about: str = "",
        *,
        range: tuple[float, float] | None = None,
        choices: Sequence[str] = (),
        letters: str = "",
        assumed: bool = False,
        plausible: Sequence[Any] | None = None,
    ) -> None:
        if not isinstance(about, str):
            raise GameError('a Rule is written Rule(default, "what it means", range=(low, high))')
        if not (
            isinstance(choices, Iterable) and isinstance(letters, Iterable) and isinstance(plausible, Iterable | None)
        ):
            raise GameError('a Rule takes choices=("a", "b"), letters="ab" and plausible=(low, high), not one number')
        self.about = about
        self.range = range or (0, 0)
        self.choices = tuple(choices)
        self.letters = letters
        self.assumed = assumed
        self._kind = _kind_of(default, range, self.choices, letters)
        self._length = len(default) if isinstance(default, list | tuple) else 0
        try:
            self.default = self._parse(default)
            self.plausible = None if plausible is None else tuple(self._parse(value) for value in plausible)
        except InputError as error:
            raise GameError(f"a Rule's default and plausible values must be allowed ones: {error}") from None
        if self.plausible is not None and self._numeric and (len(self.plausible) != 2 or not _rising(self.plausible)):
            raise GameError(f"plausible= of a number is (low, high), not {plausible!r}")

    if TYPE_CHECKING:

        def __get__(self, holder: object, owner: type) -> Value: ...

    @property
    def _numeric(self) -> bool:
        return self._kind in ("int", "float")

    @property
    def _allowed(self) -> str:
        span = f"{self.range[0]} to {self.range[1]}"
        return {
            "bool": "true or false",
            "int": f"a whole number from {span}",
            "float": f"a number from {span}",
            "list": f"a list of {self._length} whole numbers from {span}",
            "choice": f"one of {', '.join(self.choices)}",
            "text": f"a text of the letters {' '.join(self.letters)}",
        }[self._kind]

    def _parse(self, value: Any) -> Any:
        """The checked value, from one in Python or TOML or from its spelling on the command line."""
        if hasattr(value, "tolist"):
            value = value.tolist()
        if isinstance(value, str):
            value = self._unquoted(value)
        if self._kind == "choice":
            return lookup(format_value(value), self.choices, "value")
        if self._kind == "bool":
            parsed: Any = _FLAGS.get(normalize_name(str(value))) if isinstance(value, str) or value in (0, 1) else None
        elif self._kind == "text":
            parsed = self._text(value)
        elif self._kind == "list":
            parsed = self._list(value)
        else:
            parsed = self._number(value)
        if parsed is None:
            hint = number_hint(value, whole=self._kind == "int") if self._numeric else ""
            raise InputError(f"{shown(value)} is not allowed; give {self._allowed}{hint}")
        return parsed

    def _unquoted(self, given: str) -> str:
        """Quotes round a value are dropped, unless they belong to it, as in 6" for six inches."""
        text = given.strip()
        straight = text.translate(_STRAIGHT)
        inner = straight[1:-1] if straight[:1] in ('"', "'") and straight[0] == straight[-1] else straight
        for reading in (given, text, straight, inner):
            if reading in self.choices:
                return reading
        for reading in (text, straight, inner):
            if normalize_name(reading) in map(normalize_name, self.choices) or self._text(reading):
                return reading
        return text.strip("\"'“”„‘’")

    def _number(self, value: object) -> int | float | None:
        if self._kind != "float":
            refuse_thousands(value)
        number = exact_number(value)
        if number is None or abs(number) > _LARGEST or (self._kind != "float" and number != int(number)):
            return None
        parsed = float(number) + 0.0 if self._kind == "float" else int(number)
        return parsed if self.range[0] <= parsed <= self.range[1] else None

    def _list(self, value: object) -> list[Any] | None:
        if isinstance(value, str) and value.startswith("[") and value.endswith("]"):
            value = value[1:-1].strip().removesuffix(",").split(",")
        if not isinstance(value, list | tuple) or len(value) != self._length:
            return None
        items = [self._number(item) for item in value]
        return None if None in items else items

    def _text(self, value: object) -> str | None:
        if not isinstance(value, str):
            return None
        text = "".join(letter if letter in self.letters else letter.swapcase() for letter in value)
        return text if text and set(text) <= set(self.letters) else None


def _rising(pair: Sequence[float]) -> bool:
    return pair[0] <= pair[1]


def _kind_of(default: object, span: tuple[float, float] | None, choices: tuple[str, ...], letters: str) -> str:
    if isinstance(default, bool):
        return "bool"
    if isinstance(default, str):
        if not choices and not letters:
            raise GameError(f"the Rule with default {default!r} needs choices=(...) or letters=...")
        if not all(isinstance(choice, str) for choice in choices):
            raise GameError(f"choices= are texts, not {choices!r}")
        return "choice" if choices else "text"
    if not isinstance(default, int | float | list | tuple):
        raise GameError(f"a Rule's default is a number, a flag, a text or a list of whole numbers, not {default!r}")
    ends = span if isinstance(span, tuple | list) and len(span) == 2 else (None, None)
    if not all(isinstance(end, int | float) and abs(end) <= _LARGEST for end in ends):
        raise GameError(f"the Rule with default {default!r} needs range=(low, high), two finite numbers")
    if isinstance(default, list | tuple):
        return "list"
    return "float" if any(isinstance(number, float) for number in (default, *ends)) else "int"


def checked_values(declared: Mapping[str, Rule], given: Mapping[str, Any], kind: str) -> dict[str, Any]:
    """The given values, checked and under their declared names."""
    values: dict[str, Any] = {}
    for key, value in given.items():
        name = lookup(key, declared, kind)
        if name in values:
            raise InputError(f"the {kind} {name} is given twice; give it once")
        try:
            values[name] = declared[name]._parse(value)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return values
