"""The ring, and where the pieces stand.

A *field* is a place on the ring, the same for everyone. A *step* is how far a piece has come from its own HQ:

    step    0     1      2    ...   ring   ring + 1
            HQ   door  door+1 ...  door-1    home

A gang is known by its seat. Its piece 0 is the boss, and the henchmen are 1, 2, ... Sets of pieces or gangs are bits.
"""

from sim.games.vendetta.rules import LARGEST_RING, MOST_HENCHMEN, Counters, Rules
from sim.kit import Field, Luck, State, bit_count, with_bit, without_bit

NORMAL, FATE, DANGER, SAFE = range(4)
LETTERS = ".FDS"

BOSS = 0
BANISHED = -1  # the step of a banished henchman
NOBODY = -1  # the holder of a field that no gang holds
HQ = LARGEST_RING  # the field of every piece at step 0 or at home; it is safe, and open to any number

PIECES = 1 + MOST_HENCHMEN
LONGEST_MOVE = 12
MOST_MOVES = 3 * PIECES
FIELDS = HQ + 1
EVERY_GANG = 0b111111


class Board:
    ring = Field(0)  # how many fields it has
    kind = Field(SAFE, FIELDS)
    field = Field(HQ, "players", LARGEST_RING + 2)  # of a gang's step
    leads_to = Field(0, 2, LARGEST_RING + LONGEST_MOVE + 1)  # see `end_of`
    gunman = Field(0, "gunmen")  # how far round from the wheel's stop each one points


class Vendetta(State):
    rules = Rules()
    board = Board()
    count = Counters()

    step = Field(0, "players", PIECES)
    banished = Field(0, "players")  # a set of pieces
    holder = Field(NOBODY, FIELDS)
    # These follow from `step`; `put` and `lift` keep them true, so that no move needs a search.
    men = Field(0, "players", FIELDS)  # the set of a gang's pieces on a field
    crowd = Field(0, FIELDS)  # how many pieces are there
    gangs = Field(0, FIELDS)  # the set of gangs that are there
    bosses = Field(0, FIELDS)  # the set of gangs whose boss is there
    barred = Field(0, FIELDS)  # the set of gangs that may not land there
    # What a decision chooses among.
    move_piece = Field(0, MOST_MOVES)
    move_distance = Field(0, MOST_MOVES)
    target_gang = Field(0, PIECES)
    target_piece = Field(0, PIECES)
    wheel = Luck()


def prepare(g: Vendetta) -> None:
    rules, board = g.rules, g.board
    ring = board.ring = len(rules.sector) * rules.sectors
    board.kind[:ring] = [LETTERS.index(letter) for letter in rules.sector * rules.sectors]
    board.gunman[:] = [gunman * ring // rules.gunmen for gunman in range(rules.gunmen)]
    for row, exact in enumerate((rules.henchman_exact, rules.boss_exact)):
        beyond = [past if exact else ring + 1 for past in range(2, LONGEST_MOVE + 1)]
        board.leads_to[row, : ring + LONGEST_MOVE + 1] = [*range(ring + 2), *beyond]
    for gang in range(rules.players):
        door = gang * rules.sectors // rules.players * len(rules.sector)
        board.field[gang, 1 : ring + 1] = [(door + walked) % ring for walked in range(ring)]
        for piece in range(1 + rules.henchmen):
            put(g, gang, piece, 0)


def end_of(g: Vendetta, piece: int, step: int, distance: int) -> int:
    """The step that a move leads to. Too high a count leads home, or past it for a piece that must be exact."""
    return g.board.leads_to[piece == BOSS, step + distance]


def field_of(g: Vendetta, gang: int, piece: int) -> int:
    """Where a piece that is not banished stands."""
    return g.board.field[gang, g.step[gang, piece]]


def is_captive(g: Vendetta, gang: int, field: int) -> bool:
    """Whether another gang holds this field."""
    return (g.holder[field] != NOBODY) & (g.holder[field] != gang)


def has_block(g: Vendetta, field: int) -> bool:
    """Gangs that share a field have one piece each on it, or one would be outnumbered. So a block stands alone."""
    return (bit_count(g.gangs[field]) == 1) & (g.crowd[field] >= g.rules.block_size)


def put(g: Vendetta, gang: int, piece: int, step: int) -> None:
    """Set down a piece that is off the board."""
    field = g.board.field[gang, step]
    g.step[gang, piece] = step
    g.men[gang, field] = with_bit(g.men[gang, field], piece)
    g.crowd[field] += 1
    g.gangs[field] = with_bit(g.gangs[field], gang)
    g.bosses[field] = with_bit(g.bosses[field], gang, when=piece == BOSS)
    _update_barred(g, field)


def lift(g: Vendetta, gang: int, piece: int) -> None:
    """Take a piece off the board. A gang's last piece to leave a field lets its captives go."""
    field = field_of(g, gang, piece)
    g.men[gang, field] = without_bit(g.men[gang, field], piece)
    was_last = g.men[gang, field] == 0
    g.crowd[field] -= 1
    g.gangs[field] = without_bit(g.gangs[field], gang, when=was_last)
    g.bosses[field] = without_bit(g.bosses[field], gang, when=piece == BOSS)
    holder = g.holder[field]
    g.holder[field] = NOBODY if was_last & (holder == gang) else holder
    _update_barred(g, field)


def _update_barred(g: Vendetta, field: int) -> None:
    # Here and in other hot spots, & and | stand for `and` and `or`, whose jumps a processor cannot predict.
    on_ring = field != HQ
    full = g.crowd[field] >= g.rules.stack_limit
    no_newcomers = (bit_count(g.gangs[field]) >= g.rules.gang_limit) | has_block(g, field)
    newcomers = EVERY_GANG & ~g.gangs[field]
    g.barred[field] = on_ring * (full * EVERY_GANG | no_newcomers * newcomers)
