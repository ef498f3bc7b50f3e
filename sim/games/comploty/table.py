"""The board and what lies on it. Seats, fields, positions and kinds count from 0.

    field       0  1  2  3  4  5  6  7  8  9 10   11 12 ...
    sector      H  K  E  K  K  A  K  F  K  K  P    H  K ...
    position       0     1  2     3     4  5          6 ...
    department     0     0  0     1     1  1          2 ...

A set of positions is a whole number in which bit `n` stands for position `n`.
"""

from sim.games.comploty.rules import LONGEST_SECTOR, Counters, Rules
from sim.kit import Field, Luck, State, bit_count, has, with_bit, without_bit

NONE = -1  # no seat, field or position
BANK = -1  # as an owner or a creditor

SECTORS, DEPARTMENTS, POSITIONS = 4, 8, 24
ALL_POSITIONS = 2**POSITIONS - 1
DEPARTMENT = 0b111  # the first department, as a set
FIRSTS = 0o11111111  # the first position of each department

LETTERS = "HKEFAP."
HQ, KEY_POSITION, EVENT, FACT_CHECK, ARMS_TRADE, PLOT, BLANK = range(len(LETTERS))

# Weapon `kind` is an attack, and weapon `DEFENCE + kind` the defence against it.
DEFENCE, WEAPONS = 8, 16


class Board:
    size = Field(0)
    field_type = Field(BLANK, SECTORS * LONGEST_SECTOR)
    position_at = Field(NONE, SECTORS * LONGEST_SECTOR)
    hq_owner = Field(NONE, SECTORS * LONGEST_SECTOR)
    hq = Field(0, "players")
    price = Field(0, POSITIONS)
    base_fee = Field(0, POSITIONS)
    interest = Field(0, POSITIONS)
    redemption = Field(0, POSITIONS)
    cheapest_first = Field(0, POSITIONS)


class Comploty(State):
    rules = Rules()
    board = Board()
    count = Counters()

    cash = Field(0, "players")
    at = Field(0, "players")  # their field; NONE once they are out
    abilities = Field(0, "players")
    captor = Field(NONE, "players")
    served = Field(0, "players")
    harsh = Field(False, "players")
    owner = Field(BANK, POSITIONS)
    cells = Field(0, POSITIONS)
    mortgaged = Field(0)  # a set of positions
    hands = Field(0, "players", WEAPONS, hidden=True)  # how many they hold of each weapon
    # These follow from the fields above, and are kept to spare each turn a search.
    owned = Field(0, "players")  # a set of positions
    assets = Field(0, "players")  # their standing, less their cash
    with_cells = Field(0)  # a set of positions
    built_up = Field(0)  # the set of those that have `cells_max`
    weapons_held = Field(0, "players")
    attacks_held = Field(0, "players", hidden=True)
    # The dice are `g` itself.
    fuses = Luck()
    melee_dice = Luck()
    field_cards = Luck()
    auction_lots = Luck()


is_among = has  # the name that older policies know


def prepare(g: Comploty) -> None:
    rules, board = g.rules, g.board
    letters = rules.sector * SECTORS
    board.size = len(letters)
    for field, letter in enumerate(letters):
        board.field_type[field] = LETTERS.index(letter)
    for position, field in enumerate(field for field, letter in enumerate(letters) if letter == "K"):
        price = rules.prices[position // 3]
        board.position_at[field] = position
        board.price[position] = price
        board.base_fee[position] = price * rules.fee_percent // 100
        board.interest[position] = price // 2 * rules.interest_percent // 100
        board.redemption[position] = price // 2 + board.interest[position]
    board.cheapest_first[:] = sorted(range(POSITIONS), key=lambda position: board.price[position])
    for seat in range(rules.players):
        g.at[seat] = board.hq[seat] = seat * SECTORS // rules.players * len(rules.sector)
        board.hq_owner[board.hq[seat]] = seat
    g.cash[:] = rules.start_cash
    g.built_up = ALL_POSITIONS if rules.cells_max == 0 else 0


def standing(g: Comploty, seat: int) -> int:
    return g.cash[seat] + g.assets[seat]


def positions_in(department: int) -> int:
    return DEPARTMENT << 3 * department


def department_of(position: int) -> int:
    return positions_in(position // 3)


def whole_departments(positions: int) -> int:
    """The departments of which `positions` has all three, as a set of positions."""
    return (positions & positions >> 1 & positions >> 2 & FIRSTS) * DEPARTMENT


def entered_departments(positions: int) -> int:
    """The departments of which `positions` has one or more, as a set of positions."""
    return ((positions | positions >> 1 | positions >> 2) & FIRSTS) * DEPARTMENT


def seat_after(g: Comploty, seat: int, steps: int) -> int:
    later = seat + steps
    return later - g.rules.players if later >= g.rules.players else later


def rivals_of(g: Comploty, seat: int) -> int:
    """The set of the other seats that are still in the game."""
    rivals = 0
    for other in range(g.rules.players):
        rivals = with_bit(rivals, other, when=(other != seat) & (not g.out[other]))
    return rivals


def strength(g: Comploty, seat: int) -> int:
    """The positions that a player counts as in a melee."""
    return bit_count(g.owned[seat]) + g.rules.ability_strength * g.abilities[seat]


def sum_of_prices(g: Comploty, seat: int) -> int:
    total = 0
    for department in range(DEPARTMENTS):
        total += g.rules.prices[department] * bit_count(g.owned[seat] & positions_in(department))
    return total


def fee(g: Comploty, position: int) -> int:
    """What a rival owes for landing on an owned position that is not mortgaged."""
    doubled = has(whole_departments(g.owned[g.owner[position]]), position) | (g.cells[position] > 0)
    return g.board.base_fee[position] * (1 + doubled + g.rules.cell_fee * g.cells[position])


def book_value(g: Comploty, position: int) -> int:
    """What a position adds to its owner's standing."""
    price = g.board.price[position]
    return (price // 2 if has(g.mortgaged, position) else price) + g.cells[position] * g.rules.cell_price


# Positions and weapons change only through the functions below, which keep the derived fields in step.


def hand_over(g: Comploty, position: int, seat: int) -> None:
    """Give a position, as it stands, to a player or the bank."""
    value, before = book_value(g, position), g.owner[position]
    if before != BANK:
        g.owned[before] = without_bit(g.owned[before], position)
        g.assets[before] -= value
    if seat != BANK:
        g.owned[seat] = with_bit(g.owned[seat], position)
        g.assets[seat] += value
    g.owner[position] = seat


def set_mortgaged(g: Comploty, position: int, mortgaged: bool) -> None:
    before = book_value(g, position)
    g.mortgaged = with_bit(without_bit(g.mortgaged, position), position, when=mortgaged)
    g.assets[g.owner[position]] += book_value(g, position) - before


def set_cells(g: Comploty, position: int, cells: int) -> None:
    g.assets[g.owner[position]] += (cells - g.cells[position]) * g.rules.cell_price
    g.cells[position] = cells
    g.with_cells = with_bit(without_bit(g.with_cells, position), position, when=cells > 0)
    g.built_up = with_bit(without_bit(g.built_up, position), position, when=cells >= g.rules.cells_max)


def add_weapons(g: Comploty, seat: int, weapon: int, count: int) -> None:
    g.hands[seat, weapon] += count
    g.weapons_held[seat] += count
    g.attacks_held[seat] += count * (weapon < DEFENCE)
