"""Tries an answer without touching the game in play.

Rules ask in the middle of a turn. So a trial starts from a copy of the table at the turn's start, replays the answers
given since, and from the question on plays with new luck. What the chooser cannot know is drawn anew on the way.

Compiled play lists each word that it writes in a *journal* behind the table. Undoing a trial, or finding what it
changed, therefore costs what the trial did and not what the table holds.
"""

from typing import Any

from sim._engine.thinking.machine import call, copy_words
from sim._engine.thinking.numbers import draw, fresh_luck
from sim._engine.thinking.records import (
    APPRAISE,
    CHECKED_REPLAY,
    JOURNAL,
    PLAY,
    PUBLIC,
    REAL,
    REDEAL,
    REPLAY,
    SECRET,
    SETUP,
    STOPPED,
    Mind,
)
from sim.kit._luck import STEP, advance, mix, output, scale

UNCHECKED = True  # see `kernel/markers.py`

# Draws of the secrets that may fail to lead to this question, before the question is taken to reveal them.
MOST_REDRAWS = 40
STRATA = 6


def ask_game(mind: Mind, table: Any, request: int) -> None:
    call(mind.serve, table, request, mind)


def written(mind: Mind, table: Any) -> int:
    """How many words `written_word` lists."""
    count = table[mind.journal_at]
    return count if count <= JOURNAL else mind.words - mind.first_changing


def written_word(mind: Mind, table: Any, index: int) -> int:
    return table[mind.journal_at + 1 + index] if table[mind.journal_at] <= JOURNAL else mind.first_changing + index


def copy_written(mind: Mind, journaled: Any, source: Any, target: Any) -> None:
    at, first = mind.journal_at, mind.first_changing
    count = journaled[at]
    if count > JOURNAL or 6 * count > mind.words - first:
        copy_words(target, first, source, first, mind.words - first)
    else:
        for index in range(at + 1, at + 1 + count):
            word = journaled[index]
            target[word] = source[word]
    mind.work += min(count, JOURNAL) + 8


def begin_turn(mind: Mind) -> None:
    copy_written(mind, mind.real, mind.real, mind.turn_start)
    copy_written(mind, mind.real, mind.real, mind.trial)
    mind.real[mind.journal_at] = 0
    mind.recorded = mind.sealed_by = mind.sealed_hands = 0
    mind.turns += 1


def signature(mind: Mind) -> int:
    """Of all that the question in hand tells."""
    hashed = mind.decision * 32 + mind.seat
    for index in range(mind.count):
        hashed = advance(mind.options[index], hashed, STEP)
    for index in range(mind.detail_count):
        hashed = advance(mind.details[index], hashed, STEP)
    return hashed


def keep_options(mind: Mind) -> None:
    """Of the question in hand, which the trials' own questions will overwrite."""
    mind.chooser, mind.candidate_count = mind.seat, mind.count
    for index in range(mind.count):
        mind.candidates[index] = mind.options[index]


def begin_trials(mind: Mind) -> None:
    mind.stops_at_draw = False
    for index in range(mind.candidate_count):
        mind.ranking[index] = index
        mind.values[index], mind.trial_counts[index] = 0.0, 0
    # An appraisal writes only the counts that differ, and the journal must list all that differ from the real ones.
    for word in range(mind.owned_at, mind.owned_at + mind.owned_words):
        mind.turn_start[word] = mind.trial[word] = mind.real[word]
    # The rules may have read a secret into a variable before they ask, so it is redealt as early as can be.
    mind.redeals = mind.has_redeal
    mind.redeals_early = (
        mind.has_redeal and mind.turn != SETUP and not has_changed(mind, mind.turn_start, mind.real, SECRET)
    )
    sealed_by_rivals = (mind.sealed_by | mind.sealed_hands) & ~(1 << mind.chooser)
    mind.redraws = mind.redeals_early or mind.hidden_streams > 0 or sealed_by_rivals != 0


def has_changed(mind: Mind, table: Any, journaled: Any, sight: int) -> bool:
    """Whether `table` and the real one differ in a word of this kind, among those that `journaled` lists."""
    for index in range(written(mind, journaled)):
        word = written_word(mind, journaled, index)
        if (mind.sight[word] == sight) & (table[word] != mind.real[word]):
            return True
    return False


def draw_sample(mind: Mind, shifts: int, sample: int, strata: int) -> None:
    """The next trials' luck. Over `strata` samples, a stream's first draw is once in each part of its range."""
    mind.key = fresh_luck(mind)
    for stream in range(mind.stream_count):
        wanted = (sample + scale(mix(shifts + stream), strata)) % strata
        seed = fresh_luck(mind)
        while scale(output(advance(seed, 1, STEP)), strata) != wanted:
            seed = fresh_luck(mind)
        mind.seeds[stream] = seed


def redeal(mind: Mind) -> None:
    for stream in range(mind.stream_count):
        mind.trial[mind.streams[stream]] = mix(advance(mind._luck, stream + 1, STEP))
    ask_game(mind, mind.trial, REDEAL)


def rewind_streams(mind: Mind) -> None:
    for stream in range(mind.stream_count):
        mind.trial[mind.streams[stream]] = mind.turn_start[mind.streams[stream]]


def play_trial(mind: Mind, answer: int, then_mode: int) -> None:
    """Leaves the trial's table as it ended, for `undo_trial`."""
    mind.tried, mind.then_mode = answer, then_mode
    attempts = 0
    while True:
        mind.cursor = mind.steps = 0
        mind.has_arrived = False
        mind._luck = mix(mind.key + attempts)
        mind.mode = CHECKED_REPLAY if mind.redraws else REPLAY
        if mind.redeals_early:
            redeal(mind)
            rewind_streams(mind)
            mind.journal_mark = mind.trial[mind.journal_at]
        if mind.redraws:
            skip_rivals_secrets(mind)
            for stream in range(mind.stream_count - mind.hidden_streams, mind.stream_count):
                mind.trial[mind.streams[stream]] = mix(mind._luck - stream - 1)
        ask_game(mind, mind.trial, PLAY)
        if mind.has_arrived:
            mind.awaits_draw = False
            return
        if not mind.redraws:
            mind.mode = REAL
            raise RuntimeError("a turn went another way when it was played again with the same dice and answers")
        undo_trial(mind)
        attempts += 1
        if attempts == MOST_REDRAWS:
            mind.redraws = mind.redeals_early = False


def undo_trial(mind: Mind) -> None:
    copy_written(mind, mind.trial, mind.turn_start, mind.trial)
    rewind_streams(mind)
    mind.trial[mind.journal_at] = 0
    mind.mode, mind.awaits_draw = REAL, False


def wrote_secrets(mind: Mind) -> bool:
    """Since the early redeal. The real turn may have dealt a secret that happens to equal the one before."""
    wrote = mind.trial[mind.journal_at] > JOURNAL
    for index in range(mind.journal_mark, 0 if wrote else written(mind, mind.trial)):
        wrote |= mind.sight[written_word(mind, mind.trial, index)] == SECRET
    return wrote


def arrive(mind: Mind) -> None:
    """The replay has reached the question."""
    mind.has_arrived = True
    redeals = mind.redeals and (not mind.redeals_early or wrote_secrets(mind))
    mind.journal_mark = mind.trial[mind.journal_at]
    if redeals:
        redeal(mind)
    for stream in range(mind.stream_count):
        mind.trial[mind.streams[stream]] = mind.seeds[stream]
    mind._luck = mind.key
    mind.answer = mind.answers[mind.recorded] = mind.tried
    mind.mode, mind.awaits_draw = mind.then_mode, mind.stops_at_draw


def is_rivals_secret(mind: Mind, decision: int, seat: int) -> bool:
    return mind.sealed[decision] != 0 and seat != mind.chooser


def replay_checked(mind: Mind) -> None:
    """One question of a replay whose secrets are drawn anew. It stops if the chooser would have seen a difference."""
    if is_rivals_secret(mind, mind.decision, mind.seat):
        mind._luck = advance(mind._luck, 1, STEP)
        mind.answer = mind.options[scale(output(mind._luck), mind.count)]
    else:
        at = mind.cursor
        is_alike = mind.decision == mind.decisions[at] and mind.seat == mind.askers[at]
        if not is_alike or (mind.seat == mind.chooser and signature(mind) != mind.signatures[at]):
            mind.mode = STOPPED
        elif at < mind.recorded:
            mind.answer = mind.answers[at]
            mind.cursor += 1
            skip_rivals_secrets(mind)
            mind.mode = mind.mode if mind.allows_recorded else STOPPED
        elif looks_the_same(mind):
            arrive(mind)
        else:
            mind.mode = STOPPED


def skip_rivals_secrets(mind: Mind) -> None:
    while mind.cursor < mind.recorded and is_rivals_secret(mind, mind.decisions[mind.cursor], mind.askers[mind.cursor]):
        mind.cursor += 1


def looks_the_same(mind: Mind) -> bool:
    # While answers are being sealed, the rules may keep them in open fields; those must not be matched.
    if mind.sealed[mind.decision] and mind.sealed_by & ~(1 << mind.chooser):
        return True
    return not differs_openly(mind)


def differs_openly(mind: Mind) -> bool:
    """Whether the trial's table and the real one differ in a word that all can see."""
    return has_changed(mind, mind.trial, mind.trial, PUBLIC) or has_changed(mind, mind.trial, mind.real, PUBLIC)


def drew_luck(mind: Mind) -> bool:
    """Whether the trial in hand did, after the question."""
    drew = False
    for stream in range(mind.stream_count):
        drew |= mind.trial[mind.streams[stream]] != mind.seeds[stream]
    return drew


def appraise(mind: Mind, table: Any) -> None:
    ask_game(mind, table, APPRAISE)


def standing_value(mind: Mind, seat: int) -> float:
    """How well the table that was last appraised stands for `seat`, in the units of the game's standing."""
    if mind.aims_at_score:
        return mind.rewards[seat]
    return mind.leads[seat] + mind.has_ended * mind.stakes * (2 * mind.rewards[seat] - 1)


def shuffle_ranking(mind: Mind, count: int) -> None:
    """So that equal options are chosen equally often."""
    for index in range(1, count):
        other = draw(mind, index + 1)
        mind.ranking[index], mind.ranking[other] = mind.ranking[other], mind.ranking[index]


def sort_ranking(mind: Mind, count: int) -> None:
    """The first `count`, by falling value."""
    for index in range(1, count):
        option, at = mind.ranking[index], index
        while at > 0 and mind.values[mind.ranking[at - 1]] < mind.values[option]:
            mind.ranking[at] = mind.ranking[at - 1]
            at -= 1
        mind.ranking[at] = option


def add_result(mind: Mind, option: int, value: float) -> None:
    mind.trial_counts[option] += 1
    mind.values[option] += (value - mind.values[option]) / mind.trial_counts[option]
