"""A decision's legal answers, as a person reads and types them."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from sim._errors import InputError, normalize_name, shown
from sim.kit._answers import Answers, allows, in_words, like, listed_answers

_MOST_LISTED = 200
_FLAGS = {"no": False, "n": False, "yes": True, "y": True}


class Menu:
    """Named answers are numbered from 1. An amount, or an answer that has no name, is typed as it is."""

    def __init__(self, legal: Answers, name_of: Callable[[Any], str]) -> None:
        self._legal = legal
        answers = [like(legal.example, each) for each in listed_answers(legal, _MOST_LISTED + 1)]
        self._names = {answer: name_of(answer) for answer in answers}
        are_numbers = all(name == str(answer) for answer, name in self._names.items())
        self._is_numbered = not (legal.are_amounts or are_numbers or len(answers) > _MOST_LISTED)
        self.only_answers = answers if len(answers) == 1 else []

    @property
    def items(self) -> list[str]:
        if self._is_numbered:
            return [f"{number}) {name}" for number, name in enumerate(self._names.values(), 1)]
        kind = "an amount" if self._legal.are_amounts else "a number"
        return [f"{kind}: {in_words(self._legal)}" + " (-1 is none)" * (self._legal.low == self._legal.high == -1)]

    def has_name(self, typed: str) -> bool:
        return normalize_name(typed) in map(normalize_name, self._names.values())

    def answer(self, typed: str) -> Any:
        if re.fullmatch(r"[+-]?\d{1,18}", typed):
            if self._is_numbered and 1 <= int(typed) <= len(self._names):
                return list(self._names)[int(typed) - 1]
            if not self._is_numbered and allows(self._legal, int(typed)):
                return int(typed)
        elif self._is_numbered and (word := normalize_name(typed)):
            names = {answer: normalize_name(name) for answer, name in self._names.items()}
            exact = [answer for answer, name in names.items() if name == word]
            begun = [answer for answer, name in names.items() if name.startswith(word)]
            if not exact and self._legal.example is False and word in _FLAGS:
                return _FLAGS[word]
            if exact or len(begun) == 1:
                return (exact or begun)[0]
        allowed = f"1 to {len(self._names)} or an option's name" if self._is_numbered else in_words(self._legal)
        raise InputError(f"{shown(typed)} is not an answer here. Type {allowed}; or hint, table or quit.")
