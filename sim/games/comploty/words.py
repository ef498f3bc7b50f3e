"""The longer phrases of a replay. As in a position file, fields, positions and kinds count from 1 here."""

from sim.games.comploty.table import (
    BANK,
    DEFENCE,
    HQ,
    KEY_POSITION,
    NONE,
    Comploty,
    has,
    strength,
    sum_of_prices,
)
from sim.kit import bit_count

_FIELD_TYPES = ("an HQ with no owner", "a position", "an event", "a fact check", "the arms trade", "a plot", "a blank")


def position(number: int) -> str:
    return f"position {number + 1}"


def weapon(number: int) -> str:
    return f"an attack of kind {number + 1}" if number < DEFENCE else f"a defence of kind {number - DEFENCE + 1}"


def move(g: Comploty, seat: int, steps: int, lapped: bool) -> str:
    reward = f", collects {g.rules.lap_reward} A for the lap" if lapped else ""
    landing = f"field {g.at[seat] + 1}, {_field(g, g.at[seat])}"
    return f"{g.names[seat]} moves {steps}{reward} and lands with {g.cash[seat]} A on {landing}."


def melee(g: Comploty, mover: int, opponent: int, outcome: int) -> str:
    """`outcome` is above 0 if the mover won, and below 0 if they lost."""
    sides = [g.names[seat] for seat in (mover, opponent)]
    if g.rules.melee_by != "dice":
        sides = [f"{g.names[s]} (strength {strength(g, s)}, value {sum_of_prices(g, s)} A)" for s in (mover, opponent)]
    if outcome == 0:
        return f"{sides[0]} and {sides[1]} are level, so there is no melee."
    return f"Melee: {sides[0]} {'beats' if outcome > 0 else 'loses to'} {sides[1]}."


def estate(g: Comploty, seat: int, abilities: int) -> str:
    positions = _counted(bit_count(g.owned[seat]), "position", "positions")
    weapons = _counted(g.weapons_held[seat], "weapon", "weapons")
    if not abilities:
        return f"{g.cash[seat]} A, {positions} and {weapons}"
    return f"{g.cash[seat]} A, {positions}, {weapons} and {_counted(abilities, 'ability', 'abilities')}"


def position_option(g: Comploty, seat: int, number: int) -> str:
    if number == NONE:
        return "none"
    whose = "" if g.owner[number] == seat else f"{g.names[g.owner[number]]}'s "
    return f"{whose}{position(number)} ({g.board.price[number]} A)"


def rival_option(g: Comploty, seat: int, rival: int) -> str:
    return "nobody" if rival == NONE else g.names[rival]


def weapon_option(g: Comploty, seat: int, number: int) -> str:
    return weapon(number)


def _field(g: Comploty, field: int) -> str:
    field_type, number, resident = g.board.field_type[field], g.board.position_at[field], g.board.hq_owner[field]
    if field_type == KEY_POSITION:
        whose = "unowned" if g.owner[number] == BANK else f"{g.names[g.owner[number]]}'s"
        return f"{whose} {'mortgaged ' if has(g.mortgaged, number) else ''}{position(number)}"
    if field_type == HQ and resident != NONE and not g.out[resident]:
        return f"{g.names[resident]}'s HQ"
    return _FIELD_TYPES[field_type]


def _counted(count: int, one: str, several: str) -> str:
    return f"{count} {one if count == 1 else several}"
