"""The rules that a designer can change, and what is counted. R1 to R12 are the published points."""

from typing import Any

from sim.kit import Counter, Rule

MAX_PLAYERS = 8
MAX_PLACES = 16
MAX_GANG = 8
MAX_DAYS = 1000
MAX_TRAINS = 6
MAX_CARGO = 10_000


def _assumed(default: Any, about: str, **allowed: Any) -> Rule:
    return Rule(default, about, assumed=True, **allowed)


def _choice(about: str, *choices: str, assumed: bool = False) -> Rule:
    """The first choice is the default, and all are worth trying."""
    return Rule(choices[0], about, choices=choices, plausible=choices, assumed=assumed)


class Rules:
    players = Rule(6, "gangs in the game", range=(2, MAX_PLAYERS))
    places = Rule(9, "ambush places along the line, numbered from 1", range=(2, MAX_PLACES), plausible=(6, 12))
    bandits = Rule(3, "a gang's size at the start", range=(1, MAX_GANG), plausible=(2, 5))
    bandits_max = _assumed(8, "a gang of this size hires no more", range=(1, MAX_GANG), plausible=(5, 8))
    days = _assumed(50, "the last day played", range=(1, MAX_DAYS), plausible=(40, 80))
    start_cash = _assumed(20, "each player's dollars at the start", range=(0, 100_000), plausible=(0, 50))
    trains_min = _assumed(1, "the fewest trains in a day", range=(1, MAX_TRAINS), plausible=(1, 2))
    trains_max = _assumed(3, "the most trains in a day", range=(1, MAX_TRAINS), plausible=(2, 4))
    cargo_min = _assumed(10, "the smallest cargo", range=(1, MAX_CARGO), plausible=(5, 20))
    cargo_max = _assumed(50, "the largest cargo", range=(1, MAX_CARGO), plausible=(30, 100))
    gold_chance = _assumed(0.3, "that a cargo is gold and not dollars", range=(0, 1), plausible=(0.1, 0.5))
    gold_value = _assumed(2, "dollars that one gold is worth in wealth", range=(0, 100), plausible=(1, 4))
    armoured_chance = _assumed(0.2, "that a train is armoured", range=(0, 1), plausible=(0.05, 0.4))
    guarded_chance = _assumed(0.2, "that a train is guarded", range=(0, 1), plausible=(0.05, 0.4))
    defence_order = _choice(
        "what a train with both defences uses on a bandit", "armour_first", "guard_first", "together", assumed=True
    )
    reward_percent = Rule(10, "a policeman's reward, in percent of the cargo", range=(0, 100), plausible=(0, 50))
    reward_when = _choice(
        "a policeman is paid with any bandits on his place, with exactly one, or for every train",
        "arrest",
        "lone_bandit",
        "always",
        assumed=True,
    )
    reward_split = _assumed(False, "policemen on one place share one reward", plausible=(False, True))
    sit_out = Rule(True, "a gang may sit a day out to free a prisoner (R10)", plausible=(False, True))
    bribe_rule = _choice(
        "whose offer the sheriff takes, and at what price (R11)", "highest", "second_price", "all_pay", "fixed", "none"
    )
    bribe_price = _assumed(10, "the sheriff's price under bribe_rule=fixed", range=(1, 100_000), plausible=(2, 30))
    amnesty = Rule(True, "the oldest cell goes free when no offer to the sheriff stands", plausible=(False, True))
    lockpick_chance = _assumed(0.1, "that the lockpick is on offer on a day", range=(0, 1), plausible=(0.03, 0.3))
    lockpick_timing = Rule(
        "before_bribe",
        "the lockpick's place among the releases (R12)",
        choices=("before_sit_out", "before_bribe", "after_bribe"),
        plausible=("before_sit_out", "before_bribe", "after_bribe"),
    )
    recruit_chance = _assumed(0.08, "that a bandit is for hire on a day", range=(0, 1), plausible=(0.03, 0.15))


class Counters:
    robberies = Counter("trains robbed")
    police_arrests = Counter("bandits jailed by a policeman")
    guard_arrests = Counter("bandits seized by a train's guards")
    sit_outs = Counter("orders to sit out")
    sit_out_releases = Counter("bandits freed by sitting out")
    bribe_releases = Counter("bandits freed by a bribe")
    lockpick_releases = Counter("bandits freed by the lockpick")
    amnesty_releases = Counter("bandits freed by an amnesty")
    bribes_paid = Counter("dollars paid to the sheriff")
    lockpick_paid = Counter("dollars paid to the lockpick")
    rewards = Counter("wealth paid to policemen")
    recruits = Counter("bandits hired")


def forbid(rules: Rules) -> str | None:
    for lesser, greater in (("bandits", "bandits_max"), ("trains_min", "trains_max"), ("cargo_min", "cargo_max")):
        low, high = getattr(rules, lesser), getattr(rules, greater)
        if low > high:
            return f"{lesser}={low} must not be above {greater}={high}: give {lesser} 1 to {high}, or raise {greater}"
    return None
