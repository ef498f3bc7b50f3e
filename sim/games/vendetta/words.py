"""What a replay says."""

from sim.games.vendetta.board import BOSS, HQ, Vendetta, end_of
from sim.kit import bit, bit_count, has, without_bit

_KINDS = ("field", "fate field", "danger field", "safe field")


def move(g: Vendetta, seat: int, piece: int, distance: int) -> str:
    step = g.step[seat, piece]
    end = end_of(g, piece, step, distance)
    start = f"  {'The boss' if piece == BOSS else 'A henchman'} goes {distance} from {f'step {step}' if step else 'HQ'}"
    if end > g.board.ring:
        return f"{start} and is home."
    return f"{start}{', past his HQ,' if end < step else ''} to step {end} ({_field(g, g.board.field[seat, end])})."


def move_option(g: Vendetta, seat: int, number: int) -> str:
    sentence = move(g, seat, g.move_piece[number], g.move_distance[number]).strip(" .")
    return sentence[0].lower() + sentence[1:]


def target_option(g: Vendetta, seat: int, number: int) -> str:
    return _pieces(g, g.target_gang[number], bit(g.target_piece[number]))


def recall(g: Vendetta, seat: int) -> str:
    return f"    This brings back {_henchmen(1 if g.rules.recall == 'one' else bit_count(g.banished[seat]))}."


def capture(g: Vendetta, seat: int, field: int) -> str:
    rivals = [gang for gang in range(g.rules.players) if gang != seat and g.men[gang, field]]
    return f"    {g.names[seat]} captures {' and '.join(_pieces(g, gang, g.men[gang, field]) for gang in rivals)}."


def spin(g: Vendetta, stop: int) -> str:
    fields = [str((stop + offset) % g.board.ring) for offset in g.board.gunman]
    if not fields:
        return "    The wheel spins, but it has no gunmen."
    return f"    The wheel spins and points at field{'s' * (len(fields) > 1)} {', '.join(fields)}."


def hit(g: Vendetta, gang: int, pieces: int, field: int, how: str) -> str:
    verb = "is" if bit_count(pieces) == 1 else "are"
    fate = "" if has(pieces, BOSS) else " and banished"
    return f"    On {_field(g, field)}, {_pieces(g, gang, pieces)} {verb} {how}{fate}."


def reset(g: Vendetta, gang: int) -> str:
    on_ring = g.rules.henchmen - bit_count(g.banished[gang] | g.men[gang, HQ])
    company = f", with {_henchmen(on_ring)}" if on_ring and g.rules.gang_follows_boss else ""
    return f"    {g.names[gang]}'s boss goes back to HQ from step {g.step[gang, BOSS]}{company}."


def _field(g: Vendetta, field: int) -> str:
    return f"{_KINDS[g.board.kind[field]]} {field}"


def _henchmen(count: int) -> str:
    return "1 henchman" if count == 1 else f"{count} henchmen"


def _pieces(g: Vendetta, gang: int, pieces: int) -> str:
    henchmen = bit_count(without_bit(pieces, BOSS))
    parts = ["boss"] * has(pieces, BOSS) + ["henchman" if henchmen == 1 else _henchmen(henchmen)] * (henchmen > 0)
    return f"{g.names[gang]}'s {' and '.join(parts)}"
