"""`learned`: how it learns from a game.

The value learns by TD(λ), and `direct.py` gives the gradients of direct decisions. Each row of weights has its own
step, as in RMSProp. A row that was added at one point stays in the sums until it is taken out again, so the
tape is read backwards with a running total of the later points' gradients.
"""

import math

from sim._engine.thinking.machine import Lanes, load_row, model_at, point_at, spread, store_row, total
from sim._engine.thinking.net import LEAK, activated, final_value, forget, slopes
from sim._engine.thinking.records import (
    LEARNED,
    LEARNT_LANES_ROW,
    LUCK_GAUGE,
    OUTPUT_ROW,
    TAPE_EVENTS,
    TAPE_POINTS,
    Mind,
    Model,
    Point,
)

UNCHECKED = True  # see `kernel/markers.py`

CAUTION = 0.5  # the share of its step that a row of zeros takes: most rows matter little, and would learn noise
GAUGE_SPAN = 2048  # points
MOST_WEIGHT = 40.0
MEMORY = 0.998  # the share of a row's squared gradients that each step keeps


def add_gradient(mind: Mind, row: int, gradient: Lanes) -> None:
    mind.touched[mind.touched_count] = row
    mind.touched_count += 1 - mind.is_touched[row]
    mind.is_touched[row] = 1
    store_row(mind.gradients, row, load_row(mind.gradients, row) + gradient)


def add_events(mind: Mind, first: int, end: int, gradient: Lanes) -> None:
    for event in range(first, end):
        add_gradient(mind, mind.event_rows[event], gradient * spread(mind.event_amounts[event]))


def tape_is_filling(mind: Mind) -> bool:
    return mind.point_count > TAPE_POINTS // 2 or mind.event_count > TAPE_EVENTS // 2


def learn(mind: Mind, has_ended: bool) -> None:
    """From the points on the tape. Unless the game `has_ended`, each seat's last value stands for the rest of it."""
    model = model_at(mind.learner)
    for seat in range(mind.players):
        mind.returns[seat] = mind.next_values[seat] = final_value(mind, model, seat) if has_ended else math.inf
        mind.next_turns[seat] = -1
        store_row(mind.sums, seat, spread(0.0))
    for index in range(mind.point_count - 1, -1, -1):
        learn_point(mind, model, point_at(mind.points, index), load_row(mind.activations, index))
    take_step(mind, model)
    mind.work += mind.event_count
    mind.point_count = mind.event_count = 0
    for seat in range(0 if has_ended else mind.players):
        if mind.kinds[mind.entries[seat]] == LEARNED:
            forget(mind, seat)


def learn_point(mind: Mind, model: Model, point: Point, sums: Lanes) -> None:
    seat, activations = point.seat, activated(model, sums)
    trace = 1.0 if point.turn == mind.next_turns[seat] else model.trace
    if mind.returns[seat] == math.inf:
        target = point.value
    else:
        # The best option's value is free of the luck and the slips that led to the next point.
        expected = mind.next_values[seat] if point.best == math.inf else point.best
        target = expected + trace * (mind.returns[seat] - mind.next_values[seat])
    mind.returns[seat], mind.next_values[seat], mind.next_turns[seat] = target, point.value, point.turn
    error = weighted(model, point.gauge, (target if point.best == math.inf else point.best) - point.value)
    add_gradient(mind, OUTPUT_ROW, activations * spread(error))
    gradient = load_row(model.weights, OUTPUT_ROW) * spread(error)
    if point.end > point.first_option:
        gradient = gradient + learn_choice(mind, model, point, activations)
    gradient = gradient * (slopes(sums) + spread(LEAK)) * load_row(model.weights, LEARNT_LANES_ROW)
    add_events(mind, point.first_passing, point.first_option, gradient)
    later = load_row(mind.sums, seat) + gradient
    store_row(mind.sums, seat, later)
    add_events(mind, point.first_event, point.first_passing, later)


def weighted(model: Model, gauge: int, error: float) -> float:
    """A question's target is free of later luck. The smaller its errors are than the others, the more they count."""
    model.squares[gauge] += (error * error - model.squares[gauge]) / GAUGE_SPAN
    if gauge == LUCK_GAUGE:
        return error
    smaller = math.sqrt(model.squares[LUCK_GAUGE] / (model.squares[gauge] + 1e-12))
    return error * max(1.0, min(MOST_WEIGHT, model.focus * smaller))


def learn_choice(mind: Mind, model: Model, point: Point, activations: Lanes) -> Lanes:
    """Returns the gradient of the hidden layer."""
    gradient = spread(0.0)
    for event in range(point.first_option, point.end):
        row, push = mind.event_rows[event], spread(mind.event_amounts[event])
        add_gradient(mind, row, activations * push)
        gradient = gradient + load_row(model.weights, row) * push
    return gradient


def take_step(mind: Mind, model: Model) -> None:
    for index in range(mind.touched_count):
        row = mind.touched[index]
        gradient = load_row(mind.gradients, row)
        model.squares[row] = model.squares[row] * MEMORY + total(gradient * gradient)
        step = model.rate * model.paces[row] / math.sqrt(model.squares[row] + 1)
        weights = load_row(model.weights, row)
        step *= min(1.0, CAUTION + math.sqrt(total(weights * weights)))
        store_row(model.weights, row, weights + gradient * spread(step))
        store_row(mind.gradients, row, spread(0.0))
        mind.is_touched[row] = 0
    mind.work += 3 * mind.touched_count
    mind.touched_count = 0
