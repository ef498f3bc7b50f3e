"""What results and baselines keep of a game's cards: enough to tell later which cells have changed."""

from __future__ import annotations

import base64
import hashlib
import json
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from sim._errors import InputError

_MAX_UNPACKED_BYTES = 2**26


class StoredCards(msgspec.Struct):
    source: str
    cards: int
    digest: str
    packed: str  # JSON of each column's values, with the folded names under "name"; then zlib, then base64

    @classmethod
    def of(cls, source: str, columns: Mapping[str, Sequence[Any]]) -> StoredCards:
        text = json.dumps(columns, separators=(",", ":"), sort_keys=True).encode()
        packed = base64.b64encode(zlib.compress(text)).decode()
        return cls(source, len(columns["name"]), hashlib.sha256(text).hexdigest()[:16], packed)

    def cells(self) -> dict[str, Any]:
        """Each cell's value in the sheet, under its name as a rule."""
        try:
            text = zlib.decompressobj().decompress(base64.b64decode(self.packed), _MAX_UNPACKED_BYTES)
            columns = msgspec.json.decode(text, type=dict[str, list[Any]])
            names = columns.pop("name")
            return {f"{name}.{key}": values[at] for at, name in enumerate(names) for key, values in columns.items()}
        except (ValueError, LookupError, zlib.error, msgspec.DecodeError):
            raise InputError("the file is damaged: its record of the cards cannot be read") from None


def changed_rules(
    old: Mapping[str, Any], new: Mapping[str, Any], old_cards: StoredCards | None, new_cards: StoredCards | None
) -> dict[str, tuple[Any, Any]]:
    """The rules and cells that differ, each with both values. None stands for one that a side does not have.

    A card that only one side has is told by its count alone, and such a column not at all.
    """
    before, after = (
        {**(cards.cells() if cards else {}), **rules} for rules, cards in ((old, old_cards), (new, new_cards))
    )

    def is_told(name: str) -> bool:
        card, _, column = name.rpartition(".")
        if not card or (name in before and name in after):
            return True
        return column == "count"

    pairs = {name: (before.get(name), after.get(name)) for name in {**after, **before}}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1] and is_told(name)}
