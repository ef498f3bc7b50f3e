"""Units on disk, so that an edit has only the functions translated again that it changed.

A unit's file is named by its function's own code and constants and the types of its arguments. It lists the calls that
the function makes. It holds good while each of them still gives the same type, and while each function that it has a
copy of is the same throughout.
"""

from __future__ import annotations

import hashlib
import pickle
import uuid
from collections.abc import Iterable
from typing import Any, NamedTuple

from sim._engine.compile.native import cache
from sim._engine.compile.native.descriptions import Describer, Indescribable
from sim._engine.compile.native.units import Unit


class _Call(NamedTuple):
    origin: Any  # the function and the types of its arguments
    returns: Any
    is_linked: bool  # or else only its type was asked for
    copy: str | None  # the digest of the copy, if there is one


def hashed(value: object) -> str:
    return hashlib.sha256(repr(value).encode(errors="backslashreplace")).hexdigest()[:32]


class UnitStore:
    def __init__(self, describer: Describer) -> None:
        self._describer = describer
        self._pattern = cache.cache_file("")
        self._folder = self._pattern.parent / "functions"
        self._suffix = f".{uuid.uuid4().hex[:12]}"

    def restore(self, unit: Unit, key: str) -> bool:
        """This compiles what it calls, in the order in which translating it would."""
        stored = cache.read(self._folder / f"{key}{self._pattern.name}")
        if stored is None:
            return False
        calls, returns, dropped_fractions, is_apart, code = pickle.loads(stored)
        asked = {}
        try:
            for call in calls:
                helper, arguments = self._describer.rebuild(call.origin)
                callee = helper.compile_if_possible(arguments)
                if not callee or self._describer.describe(callee.returns) != call.returns:
                    return False
                if call.copy and call.copy != callee.digest:
                    return False
                asked[callee] = call.is_linked
            unit.returns = self._describer.rebuild(returns)
        except Indescribable:
            return False
        unit.callees = {callee: None for callee, is_linked in asked.items() if is_linked}
        unit.dropped_fractions, unit.digest = dropped_fractions, _digest(key, asked)
        unit.restore(code, is_apart)
        return True

    def save(self, unit: Unit, key: str, asked: Iterable[Unit], copied: list[Unit]) -> None:
        describe, callees = self._describer.describe, dict.fromkeys([*asked, *unit.callees, *copied])
        if unit.has_dynamic_globals or not all(callee.digest for callee in copied):
            return
        try:
            calls = [
                _Call(
                    describe(each.origin),
                    describe(each.returns),
                    each in unit.callees,
                    each.digest if each in copied else None,
                )
                for each in callees
            ]
            returns = describe(unit.returns)
        except Indescribable:
            return
        unit.digest = _digest(key, callees)
        code = unit.object_code or unit.bitcode(self._suffix)
        stored = pickle.dumps((calls, returns, unit.dropped_fractions, bool(unit.object_code), code))
        cache.write_one_of_many(self._folder / f"{key}{self._pattern.name}", stored)

    def close(self) -> None:
        cache.prune(self._folder, cache.MAX_BYTES // 10)


def _digest(key: str, callees: Iterable[Unit]) -> str | None:
    digests = [callee.digest for callee in callees]
    return hashed((key, digests)) if all(digests) else None
