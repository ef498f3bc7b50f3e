"""Connect Four, from its rules alone: there is no policy here.

Each player's discs are a set of cells, as bits. A spare row on top keeps a line from running on into the next column.

     5 12 19 26 33 40 47
     4 11 18 25 32 39 46
     .  .  .  .  .  .  .
     0  7 14 21 28 35 42

Try:  sim run examples/connect_four.py    sim sweep examples/connect_four.py --vary columns=5..8
"""

from sim.kit import Field, Game, Rule, among, bit, decision, finish, has, say, win, with_bit, without_bit

MOST_COLUMNS, MOST_ROWS = 8, 6
UP, RIGHT = 1, MOST_ROWS + 1  # from one cell to the next
MARKS = "XO"

RULES = {
    "players": Rule(2, "at the table", range=(2, 2)),
    "columns": Rule(7, "of the board", range=(4, MOST_COLUMNS)),
    "rows": Rule(6, "of the board", range=(4, MOST_ROWS)),
}


@decision(names=[f"column {column + 1}" for column in range(MOST_COLUMNS)])
def drops(g, seat):
    """The column, counted from 0, into which they drop a disc."""
    return among(g.open_columns)


def cell(column, row):
    return column * RIGHT + row * UP


def has_line(discs, direction):
    """Four in a line are two pairs, end to end."""
    pairs = discs & discs >> direction
    return pairs & pairs >> 2 * direction != 0


def has_four(discs):
    return has_line(discs, UP) | has_line(discs, RIGHT) | has_line(discs, RIGHT + UP) | has_line(discs, RIGHT - UP)


def prepare(g):
    g.open_columns = bit(g.rules.columns) - 1


def turn(g, seat):
    column = drops(g, seat)
    g.discs[seat] = with_bit(g.discs[seat], cell(column, g.height[column]))
    g.height[column] += 1
    g.open_columns = without_bit(g.open_columns, column, when=g.height[column] == g.rules.rows)
    say(f"{g.names[seat]} drops an {MARKS[seat]} into column {column + 1}.\n{picture(g)}")
    if has_four(g.discs[seat]):
        win(g, seat)
    elif not g.open_columns:
        finish(g)  # nobody stands ahead, so it is a tie


def picture(g):
    def mark(at):
        return MARKS[0] if has(g.discs[0], at) else MARKS[1] if has(g.discs[1], at) else "."

    columns = range(g.rules.columns)
    rows = [[mark(cell(column, row)) for column in columns] for row in reversed(range(g.rules.rows))]
    return "\n".join(" ".join(row) for row in [*rows, [str(column + 1) for column in columns]])


game = Game(
    "connect_four",
    "Drop discs into columns; four in a line win.",
    rules=RULES,
    state={"discs": Field(0, "players"), "height": Field(0, MOST_COLUMNS), "open_columns": Field(0)},
    prepare=prepare,
    turn=turn,
)
