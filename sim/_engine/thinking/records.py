"""The records that a game's code, the players' code and Python share. Each field is one word, or a row of them."""

from __future__ import annotations

from typing import Annotated, Any

from sim._model.results import MAX_SEATS

Words = Annotated[Any, "words"]  # the address of 64-bit whole numbers
Floats = Annotated[Any, "floats"]  # the address of 32-bit fractions

MOST_OPTIONS = 1024  # that a player weighs in one decision
MOST_DETAILS = 64  # numbers that it takes from a decision's arguments
MOST_ANSWERS = 1024  # in one turn; later ones are given at random
MOST_DEPTH = 64
MOST_REVIEWS = 8
MOST_STREAMS = 256
JOURNAL = 1024  # writes to a table that are listed; after more, all of it counts as written
WIDTH = 32  # of the net's hidden layer
TAPE_EVENTS, TAPE_POINTS = 2**19, 2**13

# `Mind.mode`: what happens at a question. All but the first are parts of a trial.
REAL, REPLAY, CHECKED_REPLAY, HINDSIGHT, TREE, FOLLOW_UP, STOP_AT_QUESTION, ROLLOUT, STOPPED = range(9)
# What a game tells the players.
GAME_BEGINS, TURN_BEGINS, QUESTION, DRAW, TURN_ENDS, GAME_ENDS = range(6)
# What they ask of the game.
PLAY, APPRAISE, REDEAL = range(3)
# `Mind.turn` is one of these, or a seat plus 1.
SETUP, ROUND = -1, 0
# `Mind.kinds`
SCRIPT, SEARCH, LEARNED = range(3)
# `Mind.sight`. Dice, counters and the policies' memory are neither.
NEITHER, PUBLIC, SECRET = range(3)
# `Code.owner`, if no seat: all seats read the word alike, or each has its own weights for it.
SHARED, PER_SEAT = -1, -2
# `Code.first_seat`
NO_SEAT, SEAT_SET = -1, -2
PLACE_ROWS = 2048
ONLY_AT_PLACE = -1
# `Mind.habits`
FREE, BARRED, FORCED = range(3)
CHOICE_SUMS = 7
WHOLE_WIN = 5040  # in `Mind.choices`; up to ten sides share it evenly

# What the net reads besides the table. These are numbered on from the table's words.
OWN_SEAT, WHOSE_TURN, LEAD, TURN_OVER, ABOUT_TO_DRAW, FIRST_DECISION = range(6)
DRAWS, REWARDS = OWN_SEAT, TURN_OVER  # a census has no need to count those two, and keeps these in their place
# Then, for each decision:
ASKED_OF, OWN_ANSWER, OTHERS_ANSWER, FIRST_DETAIL = range(4)
DECISION_INPUTS = FIRST_DETAIL + MOST_DETAILS
# The first rows of the weights.
OUTPUT_ROW, LEARNT_LANES_ROW, CONSTANT_LANE_ROW, LUCK_GAUGE, FIRST_FREE_ROW = range(5)


class Mind:
    """All that the unscripted players at one table work with."""

    mode: int  # first, where `call` looks for it
    _luck: int

    # The question in hand.
    decision: int
    seat: int
    count: int
    options: Annotated[Any, int, MOST_OPTIONS]
    are_amounts: bool
    is_thinned: bool
    detail_count: int
    details: Annotated[Any, int, MOST_DETAILS]
    answer: int
    is_answered: bool  # by a script
    allows_recorded: bool

    # The turn so far.
    turn: int
    turns: int
    entries: Annotated[Any, int, MAX_SEATS]  # each seat's place in the line-up
    recorded: int
    answers: Annotated[Any, int, MOST_ANSWERS + 1]
    askers: Annotated[Any, int, MOST_ANSWERS + 1]
    decisions: Annotated[Any, int, MOST_ANSWERS + 1]
    signatures: Annotated[Any, int, MOST_ANSWERS + 1]
    sealed_by: int  # a set of seats

    # The decision that is being weighed, and the trial in hand.
    chooser: int
    candidate_count: int
    candidates: Annotated[Any, int, MOST_OPTIONS]
    ranking: Annotated[Any, int, MOST_OPTIONS]
    values: Annotated[Any, float, MOST_OPTIONS]
    trial_counts: Annotated[Any, int, MOST_OPTIONS]
    are_chances: bool  # the values are chances of being chosen
    redraws: bool
    redeals: bool
    redeals_early: bool
    sealed_hands: int  # the seats with a hidden pile that met a sealed question in this turn, even a forced one
    tried: int
    cursor: int
    has_arrived: bool
    then_mode: int
    journal_mark: int
    thought: int  # luck that the trials of this decision draw from
    key: int
    seeds: Annotated[Any, int, MOST_STREAMS]
    steps: int
    most_steps: int
    most_turns: int
    value: float
    stops_at_draw: bool
    awaits_draw: bool
    stopped_at: int
    drawn_from: int  # the word of the stream that is about to be drawn from

    # The game's answer to APPRAISE.
    last_in: int
    has_ended: bool
    leads: Annotated[Any, float, MAX_SEATS]
    rewards: Annotated[Any, float, MAX_SEATS]
    stakes: float  # more than any standing

    # The game.
    serve: int
    think: int
    may_unwind: bool
    players: int
    aims_at_score: bool
    has_standing: bool
    has_redeal: bool
    words: int  # of the table, without the seats
    first_changing: int
    owned_at: int  # the words in which an appraisal counts each seat's cards
    owned_words: int
    journal_at: int
    real: Words
    trial: Words
    turn_start: Words
    sight: Words
    sealed: Words  # for each decision
    stream_count: int
    hidden_streams: int  # so many of the streams, the last ones
    streams: Words
    stream_kinds: Words  # the same for all the seats' decks of one name
    kinds: Annotated[Any, int, MAX_SEATS]  # for each entry
    efforts: Annotated[Any, int, MAX_SEATS]
    models: Annotated[Any, int, MAX_SEATS]
    work: int

    # `habits`
    option_count: int
    decision_count: int
    first_options: Words
    has_habits: bool
    habits: Words  # for each option
    counts_choices: bool
    game_choices: Words
    choices: Words
    winners: int  # a set of seats
    sharing: int  # the sides that won

    # `search`
    path: int
    depth: int
    path_nodes: Annotated[Any, int, MOST_DEPTH]
    path_edges: Annotated[Any, int, MOST_DEPTH]
    path_seats: Annotated[Any, int, MOST_DEPTH]
    keeps_secret: bool
    lowest: float
    highest: float
    slots: Words
    slot_mask: int
    edges: Floats
    edge_count: int
    edge_room: int

    # `learned`
    seen: Words  # for each seat, the table as it was last read
    sums: Floats  # and the first layer's sum for that
    seen_leads: Annotated[Any, float, MAX_SEATS]
    viewer: int
    next_decisions: Annotated[Any, int, MOST_OPTIONS]  # for each option, the chooser's own that follows it, or -1
    follow_up: int  # the option of that decision that is being tried
    follow_up_count: int
    has_followed_up: bool
    follow_up_values: Annotated[Any, float, MOST_OPTIONS]
    plan: int  # a hash of the turn and the answer for which those values hold
    stamps: Words
    stamp: int
    changed: Words
    place_room: int
    places: Words  # for each seat and place, a hash of all that is there
    place_changes: Words
    changed_places: Words  # pairs: a place, and its rows
    changed_place_count: int

    # Training
    learner: int  # the address of the model that learns, or 0
    is_taping: bool
    awaited: int  # the seat whose answer has yet to show its result, or -1
    event_count: int
    event_rows: Words
    event_amounts: Floats
    point_count: int
    points: int
    activations: Floats
    gradients: Floats
    touched: Words
    touched_count: int
    is_touched: Words
    returns: Annotated[Any, float, MAX_SEATS]
    next_values: Annotated[Any, float, MAX_SEATS]
    next_turns: Annotated[Any, int, MAX_SEATS]
    slip_turn: int
    slip_at: int
    direct_count: int  # in this turn
    last_direct_count: int
    review_count: int
    reviews: Annotated[Any, int, MOST_REVIEWS]  # the points of the direct decisions to learn from
    reviewed_answers: Words
    reviewed: int  # the answer that is being changed in hindsight
    shares: Annotated[Any, float, MOST_OPTIONS]
    census: int  # the address of a `Census` for each input, or 0
    decision_census: int
    last_seen: Words
    trace: int  # a hash of the table on which a trial stopped


class Model:
    """A trained player."""

    weights: Floats
    squares: Floats  # of each row's gradients so far
    paces: Floats  # how fast each row learns
    codes: int  # the address of a `Code` for each input
    heads: int  # and of a `Head` for each decision
    usual: Words  # the table that all inputs are measured from
    place_count: int
    block_count: int
    blocks: Words  # pairs: where eight words begin, and the set of those that are inputs
    is_score: bool
    reward_centre: float
    reward_scale: float
    lead_scale: float
    noise: float  # added to each option's value
    slips: float  # the share of answers that are random
    rate: float
    temperature: float  # of direct decisions, against how far their options' values lie apart
    trace: float  # the λ of TD(λ), from one turn to the next
    focus: float  # scales the weight of a point whose target is free of luck; see `learning.weighted`
    shaping: float


class Code:
    """How the net reads one number: as an amount, as one of `exact` values, between `knots`, or as `bits`."""

    row: int  # the first of its weights; 0 if it is not read, and ONLY_AT_PLACE if it has none of its own
    stride: int  # from one seat's rows to the next's
    owner: int
    is_private: bool
    is_float: bool
    low: int
    exact: int
    knots: int
    bits: int
    origin: float
    scale: float  # from 0 at `origin` to 1 at the end of the usual range
    pool: int  # the rows that all the items of its row share, or 0
    pooled: int
    first_seat: int  # the value that stands for seat 0, if it holds a seat; SEAT_SET or NO_SEAT if not
    place: int  # the place on the board that it says something of, from 1; 0 if none
    place_rows: int  # the first of the rows for all that may be at such a place
    salt: int
    terrain: int  # the same for places that the fixed board makes alike; 0 if it says nothing of them


class Head:
    """How one decision is made."""

    is_direct: bool  # by a policy of its own, without looking ahead
    gauge: int  # a row that is never added to anything: its `squares` are a running mean for this decision
    depends_on_secrets: bool
    stops_at_draw: bool
    row: int
    answer_rows: int
    is_wide: bool
    are_seats: bool


class Point:
    """A moment of a game at which a seat valued the table."""

    seat: int
    turn: int
    first_event: int
    first_passing: int  # from here, the events hold for this moment alone
    first_option: int  # from here, they are the options of a direct decision
    end: int
    answer_at: int
    best: float  # the value of the best option, or infinity if none was valued
    gauge: int  # the row that gauges its errors
    value: float


class Census:
    """What one input was seen to do in a few games."""

    is_float: bool
    owner: int
    count: int
    low: float
    high: float
    total: float
    squares: float
    steps: int  # from one number other than 0 to another
    bit_steps: int  # of those, how many only set bits or only cleared them
    changes: int  # to other than the usual value
    as_seat: int  # of those, how many named the seat that last answered; for a detail, the seat that is asked
    as_seat_from_one: int
    moves: int  # changes like those, also before the turn's first answer
    as_mover: int  # of those, how many named the seat whose turn it was
    as_owner: int
    as_options: int  # how often a detail was no more than the number of the options, or their set
    as_answer: int
    flips: int
    as_member: int
    usual: int
    redrawn_for_owner: int
    redrawn_for_others: int


class DecisionCensus:
    count: int
    asked: int
    options: int
    own_seat_offered: int
    pairs_at_draw: int  # of options that both led to a draw of luck
    alike_at_draw: int  # of those, with nothing on the table yet to tell them apart
    by_secrets: float  # how far apart one option's results are under two draws of the secrets, squared
    by_options: float  # and two options' results under one
