"""What lies on the table.

    upward ->   1   2   3   ...   places   <- downward

A set of places or of seats is a whole number, with bit `n` set for place or seat `n`. A *crowd* is a whole number
with one hexadecimal digit for each seat: 0x201 is one bandit of seat 0 and two of seat 2.
"""

from sim.games.train.rules import MAX_GANG, MAX_PLACES, MAX_PLAYERS, MAX_TRAINS, Counters, Rules
from sim.kit import Field, Luck, State, bit, lowest_bit, with_bit

NO_CELL = 1_000_000  # later than any day, so that the oldest cell is always the least


class Board:
    daily_cargo = Field(0.0)  # the wealth that an average day's trains carry


class Train(State):
    rules = Rules()
    board = Board()
    count = Counters()

    dollars = Field(0, "players")
    gold = Field(0, "players")
    free = Field(0, "players")
    jailed = Field(0, "players")
    jail = Field(NO_CELL, "players", MAX_GANG)  # the day of each prisoner's cell, oldest first
    # Today's announcements.
    trains = Field(0)
    upward = Field(False, MAX_TRAINS)
    cargo = Field(0, MAX_TRAINS)
    carries_gold = Field(False, MAX_TRAINS)
    armoured = Field(False, MAX_TRAINS)
    guarded = Field(False, MAX_TRAINS)
    lockpick_on_offer = Field(False)
    recruit_on_offer = Field(False)
    # Today's sealed orders. An offer of 0 is none.
    sitting = Field(0, hidden=True)  # seats
    crowd_at = Field(0, MAX_PLACES + 1, hidden=True)
    police_at = Field(0, MAX_PLACES + 1, hidden=True)  # seats
    ambushed = Field(0, hidden=True)  # places with a bandit
    crowded = Field(0, hidden=True)  # places with more than one
    policed = Field(0, hidden=True)  # places with a policeman
    sheriff_bids = Field(0, MAX_PLAYERS, hidden=True)
    lockpick_bids = Field(0, MAX_PLAYERS, hidden=True)
    recruit_bids = Field(0, MAX_PLAYERS, hidden=True)
    cells_paid_for = Field(0, MAX_PLAYERS * MAX_GANG, hidden=True)
    # What the forum's texts have fixed for the first day played.
    announcements_posted = Field(False, hidden=True)
    orders_posted = Field(0, hidden=True)  # seats
    timetable = Luck()


def prepare(g: Train) -> None:
    rules = g.rules
    g.dollars[:] = rules.start_cash
    g.free[:] = rules.bandits
    trains = (rules.trains_min + rules.trains_max) / 2
    cargo = (rules.cargo_min + rules.cargo_max) / 2
    g.board.daily_cargo = trains * cargo * (1 + rules.gold_chance * (rules.gold_value - 1))


def wealth(g: Train, seat: int) -> int:
    return g.dollars[seat] + g.rules.gold_value * g.gold[seat]


def gang(g: Train, seat: int) -> int:
    return g.free[seat] + g.jailed[seat]


def unit_worth(g: Train, train: int) -> int:
    """The wealth in one unit of a train's cargo."""
    return g.rules.gold_value if g.carries_gold[train] else 1


def one_bandit(seat: int) -> int:
    """A crowd of one."""
    return 1 << 4 * seat


def first_owner(crowd: int) -> int:
    """The lowest seat that has a bandit in a crowd."""
    return lowest_bit(crowd) >> 2


def bandits_of(crowd: int, seat: int) -> int:
    return crowd >> 4 * seat & 15


def places_after(g: Train, place: int) -> int:
    """The set of all places with a higher number."""
    return bit(g.rules.places + 1) - bit(place + 1)


def along(g: Train, upward: bool, place: int) -> int:
    """A place's number as counted from where a train enters, and the other way round."""
    return place if upward else g.rules.places + 1 - place


def all_along(g: Train, upward: bool, places: int) -> int:
    """`along` for a whole set of places."""
    from_the_end = _reversed(places >> 1) << 1 >> MAX_PLACES - g.rules.places
    return places if upward else from_the_end


def _reversed(bits: int) -> int:
    """16 bits in the opposite order, by swapping ever larger groups."""
    bits = (bits & 0x5555) << 1 | bits >> 1 & 0x5555
    bits = (bits & 0x3333) << 2 | bits >> 2 & 0x3333
    bits = (bits & 0x0F0F) << 4 | bits >> 4 & 0x0F0F
    return (bits & 0x00FF) << 8 | bits >> 8


def post_bandit(g: Train, seat: int, place: int) -> None:
    g.crowd_at[place] += one_bandit(seat)
    g.crowded |= g.ambushed & bit(place)
    g.ambushed = with_bit(g.ambushed, place)


def post_policeman(g: Train, seat: int, place: int) -> None:
    g.police_at[place] = with_bit(g.police_at[place], seat)
    g.policed = with_bit(g.policed, place)


def lock_up(g: Train, seat: int, day: int) -> None:
    """One free bandit goes to the cell of `day`, which is no older than any that holds his gang."""
    g.jail[seat, g.jailed[seat]] = day
    g.jailed[seat] += 1
    g.free[seat] -= 1


def let_out(g: Train, seat: int, prisoner: int) -> None:
    """One prisoner goes free; number 0 is in the gang's oldest cell."""
    for later in range(prisoner + 1, MAX_GANG):
        g.jail[seat, later - 1] = g.jail[seat, later]
    g.jail[seat, MAX_GANG - 1] = NO_CELL
    g.jailed[seat] -= 1
    g.free[seat] += 1
