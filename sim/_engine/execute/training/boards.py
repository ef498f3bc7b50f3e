"""Which fields describe a board, and which inputs a net may be better off without."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from sim._engine.compile.build import Build
from sim._engine.execute.training.inputs import Survey, table_fields
from sim._engine.thinking.records import DECISION_INPUTS, FIRST_DECISION, OTHERS_ANSWER, OWN_ANSWER

FEWEST_PLACES, LARGE_BOARD, MOST_AT_A_PLACE = 4, 16, 8


def boards(build: Build, survey: Survey, players: int) -> dict[int, dict[str, np.ndarray]]:
    """For each length, the words of the fields that together say what is at each place."""
    found: dict[int, dict[str, np.ndarray]] = defaultdict(dict)
    for name, field in table_fields(build):
        reading = survey.readings.get(name)
        if reading and reading.is_whole and not field.slot.hidden and name not in survey.menus:
            is_small = reading.is_bits or reading.high - reading.low <= MOST_AT_A_PLACE
            if is_small and len(reading.items) >= FEWEST_PLACES:
                found[field.words.shape[1]][name] = field.words[:players]
    return {length: fields for length, fields in found.items() if sum(map(len, fields.values())) > 1}


def doubtful_inputs(build: Build, survey: Survey, players: int) -> set[str | int]:
    """Those whose many rows may learn mostly noise.

    They are the menus with the answers that point into them, and a large board's fields, taken place by place.
    """
    doubtful: set[str | int] = set(survey.menus)
    for decision in survey.menus.values():
        doubtful |= {FIRST_DECISION + DECISION_INPUTS * decision + each for each in (OWN_ANSWER, OTHERS_ANSWER)}
    lengths = boards(build, survey, players)
    for name, field in table_fields(build):
        counts_cards = name.endswith(".counts") or name == "_owned"
        is_large = name in survey.readings and len(survey.readings[name].items) >= LARGE_BOARD
        if is_large and field.words.shape[1] in lengths and not counts_cards:
            doubtful.add(name)
    return doubtful
