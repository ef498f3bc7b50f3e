"""One table of a position file, as a game's `position` hook reads it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from sim._errors import InputError, error_context, lookup, normalize_name, shown
from sim.kit._rule import Rule

_ANY_SIZE = (-(2**53), 2**53)


class Entry:
    """The keys of one `[[seat]]`, or of the top of the file. A key that the game never asks for is refused."""

    def __init__(self, values: Mapping[str, Any], place: str = "") -> None:
        self._place = place
        self._asked: list[str] = []
        self._values = {normalize_name(key): value for key, value in values.items()}
        if len(self._values) < len(values):
            raise self.error("a key is given twice, in two spellings")

    def get(
        self, key: str, default: Any, *, range: tuple[float, float] = _ANY_SIZE, choices: Sequence[str] = ()
    ) -> Any:
        """The checked value of `key`, of the kind that `default` is.

        A list may have any length; its items are whole numbers in `range`, or among `choices` if those are given.
        """
        value = self._take(key)
        if value is None:
            return default
        with error_context(f"{self._place}{key}"):
            if isinstance(default, list):
                if not isinstance(value, list):
                    raise InputError(f"{shown(value)} is not allowed; give a list in [ ]")
                rule = Rule(choices[0] if choices else int(range[0]), range=range, choices=choices)
                return [rule._parse(item) for item in value]
            if isinstance(default, str) and not choices:
                if not isinstance(value, str):
                    raise InputError(f"{shown(value)} is not allowed; give a text in quotes")
                return value.strip()
            sample = choices[0] if choices else default if isinstance(default, bool) else type(default)(range[0])
            return Rule(sample, range=range, choices=choices)._parse(value)

    def error(self, message: str) -> InputError:
        """An error to raise, which names this part of the file."""
        return InputError(f"{self._place}{message}")

    def _take(self, key: str) -> Any:
        self._asked.append(key)
        return self._values.get(normalize_name(key))

    def _refuse_unread(self) -> None:
        for key in self._values:
            try:
                lookup(key, self._asked, "key")
            except InputError as error:
                raise self.error(str(error)) from None
