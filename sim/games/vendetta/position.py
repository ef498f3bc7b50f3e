"""Positions: their TOML form, and what must hold in any of them."""

from collections.abc import Sequence

from sim.games.vendetta.board import BANISHED, BOSS, HQ, NOBODY, Vendetta, lift, put
from sim.kit import Entry, bit, bit_count, has, require, with_bit


def position(g: Vendetta, table: Entry, seats: Sequence[Entry]) -> None:
    for gang, entry in enumerate(seats):
        _place_gang(g, gang, entry)
    for gang, entry in enumerate(seats):
        for step in entry.get("holds", [], range=(1, g.board.ring)):
            field = g.board.field[gang, step]
            if not g.men[gang, field]:
                raise entry.error(f"holds: the gang has no piece on step {step}")
            if g.holder[field] not in (NOBODY, gang):
                raise entry.error(f"holds: step {step} is field {field}, which {g.names[g.holder[field]]} holds too")
            g.holder[field] = gang


def _place_gang(g: Vendetta, gang: int, entry: Entry) -> None:
    steps = (0, g.board.ring)
    boss, henchmen = entry.get("boss", 0, range=steps), entry.get("henchmen", [], range=steps)
    banished = entry.get("banished", 0, range=(0, g.rules.henchmen))
    if len(henchmen) + banished > g.rules.henchmen:
        raise entry.error(
            f"{len(henchmen)} henchmen are listed and {banished} banished, but the rule henchmen is {g.rules.henchmen}"
        )
    for piece, step in enumerate([boss, *henchmen, *[BANISHED] * banished]):
        lift(g, gang, piece)
        if step == BANISHED:
            g.step[gang, piece] = BANISHED
            g.banished[gang] = with_bit(g.banished[gang], piece)
        else:
            put(g, gang, piece, step)


def invariants(g: Vendetta) -> None:
    standing: dict[int, dict[int, int]] = {}
    for gang in range(g.rules.players):
        name = g.names[gang]
        require(not g.out[gang], f"{name} is out, but nobody goes out of Vendetta")
        for piece in range(1 + g.rules.henchmen):
            step = g.step[gang, piece]
            lowest, highest = (0, g.board.ring + g.over) if piece == BOSS else (BANISHED, g.board.ring)
            require(lowest <= step <= highest, f"{name} has a piece on step {step}, which is not on the board")
            require((step == BANISHED) == has(g.banished[gang], piece), f"{name}'s banished men are miscounted")
            if step != BANISHED:
                men = standing.setdefault(g.board.field[gang, step], {})
                men[gang] = with_bit(men.get(gang, 0), piece)
    for field, men in standing.items():
        if field != HQ:
            _check_limits(g, field, men)
            _check_lookups(g, field, men)
    for row in (g.crowd[:HQ], g.gangs[:HQ], g.bosses[:HQ], g.barred[:HQ], g.holder[:HQ] != NOBODY):
        require(standing.keys() >= set(row.nonzero()[0].tolist()), "an empty field is marked as taken")


def _check_limits(g: Vendetta, field: int, men: dict[int, int]) -> None:
    rules = g.rules
    crowd = sum(map(bit_count, men.values()))
    steps = (f"{g.names[gang]}'s step {g.step[gang, pieces.bit_length() - 1]}" for gang, pieces in men.items())
    place = f"field {field} ({', '.join(steps)})"
    require(crowd <= rules.stack_limit, f"{place} has {crowd} pieces, but stack_limit is {rules.stack_limit}")
    require(len(men) <= rules.gang_limit, f"{place} has {len(men)} gangs, but gang_limit is {rules.gang_limit}")
    require(g.holder[field] in (NOBODY, *men), f"{place} is held by a gang that is not there")
    if len(men) > 1:
        require(rules.block_size > 1, f"{place} is shared, but with block_size 1 any piece closes its field")
        require(crowd == len(men), f"{place} is shared, so each gang has one piece there; a second banishes the rest")
        # Only a third gang can leave two others behind with neither holding the field.
        third_fits = min(rules.players, rules.gang_limit, rules.stack_limit) > len(men)
        require(
            g.holder[field] != NOBODY or third_fits,
            f"{place} is shared, so the gang that came last holds it; give that seat holds = [its step]",
        )


def _check_lookups(g: Vendetta, field: int, men: dict[int, int]) -> None:
    """The rows that `put` and `lift` keep, against the rules' own words."""
    gangs = range(g.rules.players)
    crowd = sum(map(bit_count, men.values()))
    wrong = f"the records of field {field} do not match the pieces on it"
    require(g.crowd[field] == crowd and g.gangs[field] == sum(map(bit, men)), wrong)
    require(g.bosses[field] == sum(bit(gang) for gang, pieces in men.items() if has(pieces, BOSS)), wrong)
    for gang in gangs:
        closed = any(bit_count(pieces) >= g.rules.block_size for other, pieces in men.items() if other != gang)
        barred = crowd >= g.rules.stack_limit or (len(men) >= g.rules.gang_limit and gang not in men) or closed
        require(g.men[gang, field] == men.get(gang, 0) and has(g.barred[field], gang) == barred, wrong)
