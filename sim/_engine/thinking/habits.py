"""Bars or forces options for the first entry of a line-up, and counts what that entry chooses.

Options are numbered through all decisions. Those of decision `d` run from `first_options[d]`, which is the answer -1.
"""

from sim._engine.thinking.numbers import draw
from sim._engine.thinking.records import BARRED, CHOICE_SUMS, FORCED, WHOLE_WIN, Mind
from sim.kit import bit_count
from sim.kit._luck import mix

UNCHECKED = True  # see `kernel/markers.py`

OFFERS, TAKES, TAKERS, RIVALS = range(4)  # what is kept of an option during one game
GAME_COUNTS = 4


def option_number(mind: Mind, decision: int, answer: int) -> int:
    """-1 for an answer without a name."""
    first = mind.first_options[decision]
    return first + answer + 1 if -1 <= answer < mind.first_options[decision + 1] - first - 1 else -1


def habit_for(mind: Mind, answer: int) -> int:
    option = option_number(mind, mind.decision, answer)
    return mind.habits[option] if option >= 0 else 0


def keep_habits(mind: Mind, given: int) -> int:
    """Narrows the options, but never to none. Returns the answer of a script that wanted `given`."""
    forced = barred = kept = 0
    for index in range(mind.count):
        forced += habit_for(mind, mind.options[index]) == FORCED
        barred += habit_for(mind, mind.options[index]) == BARRED
    if forced == 0 and (barred == 0 or barred == mind.count):
        return given
    is_left = False
    for index in range(mind.count):
        answer = mind.options[index]
        if habit_for(mind, answer) == FORCED if forced else habit_for(mind, answer) != BARRED:
            mind.options[kept] = answer
            is_left |= answer == given
            kept += 1
    mind.count = kept
    if is_left or not mind.is_answered:
        return given
    mind.thought = mix(mix(mind.thought + mind.turn) + mind.recorded)
    return mind.options[draw(mind, kept)]


def count_offers(mind: Mind) -> None:
    for index in range(mind.count):
        option = option_number(mind, mind.decision, mind.options[index])
        if option >= 0:
            mind.game_choices[GAME_COUNTS * option + OFFERS] += 1
            mind.game_choices[GAME_COUNTS * option + RIVALS] += mind.count
    mind.game_choices[GAME_COUNTS * mind.option_count + mind.decision] += 1


def count_answer(mind: Mind, decision: int, seat: int, answer: int) -> None:
    option = option_number(mind, decision, answer)
    if option >= 0:
        mind.game_choices[GAME_COUNTS * option + TAKES] += 1
        mind.game_choices[GAME_COUNTS * option + TAKERS] |= 1 << seat


def add_game(mind: Mind, cell: int, total: int, among: int, extra: int) -> None:
    """In the order of `_model.tally.Cell`."""
    if among:
        at, sums = CHOICE_SUMS * cell, mind.choices
        sums[at] += 1
        sums[at + 1] += total
        sums[at + 2] += among
        sums[at + 3] += total * total
        sums[at + 4] += total * among
        sums[at + 5] += among * among
        sums[at + 6] += extra


def count_game(mind: Mind) -> None:
    """Each option has two cells: its takes among its offers, and wins among its takers. Then one for each decision."""
    counts, share = mind.game_choices, WHOLE_WIN // max(1, mind.sharing)
    for option in range(mind.option_count):
        at = GAME_COUNTS * option
        takers = counts[at + TAKERS]
        add_game(mind, 2 * option, counts[at + TAKES], counts[at + OFFERS], counts[at + RIVALS])
        add_game(mind, 2 * option + 1, share * bit_count(takers & mind.winners), bit_count(takers), 0)
    first = GAME_COUNTS * mind.option_count
    for decision in range(mind.decision_count):
        add_game(mind, 2 * mind.option_count + decision, 0, counts[first + decision], 0)
    for at in range(first + mind.decision_count):
        counts[at] = 0
