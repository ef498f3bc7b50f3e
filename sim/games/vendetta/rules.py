"""Vendetta's rules and counters. Its description leaves out the board and the wheel, so those are assumed."""

from sim.kit import Counter, Rule

SMALLEST_RING, LARGEST_RING = 16, 240
MOST_HENCHMEN = 12


class Rules:
    players = Rule(4, "gangs at the table, at most `sectors`", range=(2, 6), assumed=True, plausible=(2, 4))
    henchmen = Rule(8, "pieces of a gang besides its boss", range=(0, MOST_HENCHMEN), plausible=(4, 12))
    sector = Rule(
        "S..F.D..F..D",
        "the fields from one HQ's door to the next: . normal, F fate, D danger, S safe",
        letters=".FDS",
        assumed=True,
        plausible=("S..F.D..F..D", "S..F..D.", "S...F...D.", "S.F.D.S.F.D.", ".F.D.F.S.F.D", "S...F..D...F..D."),
    )
    sectors = Rule(
        4,
        f"times that `sector` is repeated to make the ring, which has {SMALLEST_RING} to {LARGEST_RING} fields",
        range=(2, 6),
        assumed=True,
        plausible=(4, 6),
    )
    stack_limit = Rule(3, "most pieces on a field", range=(1, 13), plausible=(1, 5))
    gang_limit = Rule(2, "most gangs on a field", range=(1, 6), plausible=(1, 3))
    block_size = Rule(2, "this many of one gang close a field to others", range=(1, 14), plausible=(2, 4))
    blocks_bar_passing = Rule(False, "a closed field cannot be jumped either", assumed=True, plausible=(False, True))
    captives_move = Rule(False, "a captive may walk away", assumed=True, plausible=(False, True))
    split_dice = Rule(True, "the dice may be used apart", plausible=(False, True))
    doubles_again = Rule(True, "doubles give another turn, without limit", plausible=(False, True))
    gunmen = Rule(4, "pointers on the wheel", range=(0, 16), assumed=True, plausible=(2, 6))
    gang_follows_boss = Rule(True, "henchmen on the ring go home with a boss who is hit", plausible=(False, True))
    boss_exact = Rule(True, "the boss needs the exact count to get home", plausible=(False, True))
    henchman_exact = Rule(False, "a henchman needs the exact count to get home", assumed=True, plausible=(False, True))
    recall = Rule(
        "all",
        "banished men whom one homecoming brings back",
        choices=("all", "one"),
        assumed=True,
        plausible=("all", "one"),
    )
    max_rounds = Rule(
        1000, "a game still running then is unfinished", range=(1, 100_000), assumed=True, plausible=(500, 2000)
    )


class Counters:
    turns = Counter("dice rolls")
    passes = Counter("turns with no allowed move")
    captures = Counter("captures of rival pieces")
    outnumbered = Counter("henchmen banished by a larger gang")
    shot = Counter("henchmen banished by the wheel")
    boss_resets = Counter("bosses sent back to HQ")
    spins = Counter("spins of the wheel")
    recalled = Counter("banished henchmen brought back")
    overshoots = Counter("boss moves past the HQ")


def forbid(rules: Rules) -> str | None:
    if rules.players > rules.sectors:
        return f"players={rules.players} needs a sector each, but sectors={rules.sectors}; players is at most sectors"
    ring = len(rules.sector) * rules.sectors
    if not SMALLEST_RING <= ring <= LARGEST_RING:
        return (
            f"a sector of {len(rules.sector)} fields and sectors={rules.sectors} make a ring of {ring};"
            f" it must have {SMALLEST_RING} to {LARGEST_RING} fields"
        )
    return None
