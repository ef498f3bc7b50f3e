"""Comploty's rules: the published melee, and the assumed frame round it."""

from sim.kit import Counter, Rule

MONEY = (0, 100_000)
LONGEST_SECTOR = 30
POSITIONS_A_SECTOR = 6

_SECTOR = "HKEKKAKFKKP"
_PRICES = [100, 380, 140, 340, 180, 300, 220, 260]


class Rules:
    players = Rule(4, "players at the table", range=(2, 4))
    melee = Rule(True, "players who meet fight; if false, they share fields in peace", plausible=(True, False))
    melee_by = Rule(
        "count",
        "what decides a melee: the number of positions, the sum of their prices, or an even chance",
        choices=("count", "value", "dice"),
        plausible=("count", "value", "dice"),
    )
    melee_full_tie = Rule(
        "none",
        "who wins a melee when number and prices are both level",
        choices=("none", "mover", "defender"),
        assumed=True,
        plausible=("none", "mover", "defender"),
    )
    ability_strength = Rule(
        0, "positions that one ability is worth in a melee", range=(0, 24), assumed=True, plausible=(0, 3)
    )
    ransom = Rule(200, "the price of leaving a torture chamber", range=MONEY, plausible=(50, 500))
    torture_min = Rule(1, "turns that a prisoner serves before they may pay or roll", range=(0, 20), plausible=(0, 2))
    torture_max = Rule(3, "turns after which they owe the ransom and are free", range=(1, 20), plausible=(2, 5))
    doubles_escape = Rule(True, "a prisoner who rolls doubles is free", plausible=(True, False))
    harsh_rounds = Rule(2, "turns of torture for losing at the opponent's HQ", range=(1, 20), plausible=(1, 4))
    harsh_factor = Rule(2, "ransoms owed at the end of that harsh torture", range=(0, 20), plausible=(1, 4))
    lap_reward = Rule(200, "for passing or landing on one's own HQ", range=MONEY, plausible=(100, 300))
    hq_bonus = Rule(
        200, "on top of that for landing there, or else an ability", range=MONEY, assumed=True, plausible=(0, 400)
    )
    interest_percent = Rule(20, "interest on a mortgage", range=(0, 100), plausible=(0, 50))
    attacks = Rule(True, "a weapon may be used to seize a position", plausible=(True, False))
    massacres = Rule(True, "two weapons may be used to put a rival out", plausible=(True, False))
    sector = Rule(
        _SECTOR,
        "a quarter of the board: H the HQ, K a position, E event, F fact check, A arms trade, P plot, a dot a blank",
        letters="HKEFAP.",
        assumed=True,
        plausible=(_SECTOR, "HKKKEAKKKFP", "HKEKAKFKPK.K", "HKKEKAKPKK", "HK.KEKAFK.KEPK"),
    )
    prices = Rule(
        _PRICES,
        "the price of a position in each of the eight departments",
        range=(1, 100_000),
        assumed=True,
        plausible=(_PRICES, sorted(_PRICES), [240] * 8, [60, 100, 140, 180, 220, 260, 300, 400]),
    )
    start_cash = Rule(1000, "each player's cash at first", range=(0, 1_000_000), assumed=True, plausible=(600, 2000))
    fee_percent = Rule(50, "the base fee, of the price", range=(0, 1000), assumed=True, plausible=(25, 100))
    cell_price = Rule(100, "the price of a terror cell", range=MONEY, assumed=True, plausible=(50, 250))
    cell_fee = Rule(3, "base fees that each cell adds", range=(0, 100), assumed=True, plausible=(1, 5))
    cells_max = Rule(4, "cells that one position can hold", range=(0, 10), assumed=True, plausible=(3, 5))
    event_max = Rule(150, "the most that an event gives or takes", range=MONEY, assumed=True, plausible=(50, 300))
    fact_check_fine = Rule(100, "owed to the bank at a fact check", range=MONEY, assumed=True, plausible=(0, 200))
    weapon_price = Rule(100, "the price of a weapon", range=MONEY, assumed=True, plausible=(50, 250))
    weapon_kinds = Rule(4, "kinds of attack, each with its defence", range=(1, 8), assumed=True, plausible=(2, 6))
    weapons_max = Rule(4, "with this many weapons one may buy no more", range=(0, 20), assumed=True, plausible=(2, 6))
    activation_chance = Rule(
        0.5, "the chance that an attack weapon goes off", range=(0, 1), assumed=True, plausible=(0.25, 0.85)
    )
    plot_departments = Rule(
        4, "departments in which a plotter needs a position", range=(0, 8), assumed=True, plausible=(2, 6)
    )
    plot_gain = Rule(300, "owed to a plotter by each undefended rival", range=MONEY, assumed=True, plausible=(100, 600))
    max_rounds = Rule(
        1000, "a game still running then is unfinished", range=(1, 100_000), assumed=True, plausible=(500, 2000)
    )


class Counters:
    melees = Counter("melees fought")
    mover_wins = Counter("melees won by the mover")
    tortures = Counter("stays in a torture chamber")
    harsh_tortures = Counter("harsh tortures")
    ransoms = Counter("money owed in ransoms")
    fees = Counter("money owed in fees")
    cells_built = Counter("terror cells built")
    seizures = Counter("positions seized by attack")
    massacres = Counter("massacres attempted")
    plots = Counter("plots carried out")
    bankruptcies = Counter("players put out by a debt")
    abilities = Counter("abilities taken at an HQ")


def forbid(rules: Rules) -> str | None:
    if rules.torture_min > rules.torture_max:
        return (
            f"torture_min={rules.torture_min} must not be above torture_max={rules.torture_max}: "
            f"0 to {rules.torture_max}"
        )
    sector = rules.sector
    if len(sector) > LONGEST_SECTOR:
        return f"sector has {len(sector)} letters; it may have up to {LONGEST_SECTOR}"
    if sector.rfind("H") != 0:
        return f"sector={sector} must begin with H and have no other"
    if sector.count("K") != POSITIONS_A_SECTOR:
        return f"sector={sector} must have exactly {POSITIONS_A_SECTOR} K, not {sector.count('K')}"
    return None
