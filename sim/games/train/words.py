"""The longer lines of a replay."""

from sim.games.train.table import Train, bandits_of, gang
from sim.kit import has


def money(g: Train, train: int, amount: int) -> str:
    return f"{amount}{'G' if g.carries_gold[train] else '$'}"


def announcements(g: Train) -> str:
    lines = []
    for train in range(g.trains):
        defences = ", armoured" * g.armoured[train] + ", guarded" * g.guarded[train]
        way = "up" if g.upward[train] else "down"
        lines.append(f"Train {train + 1} will go {way} with {money(g, train, g.cargo[train])}{defences}.")
    if g.lockpick_on_offer:
        lines.append("The lockpick is on offer.")
    if g.recruit_on_offer:
        lines.append("A recruit is on offer.")
    return "\n".join(lines)


def orders(g: Train, seat: int) -> str:
    places = [str(place) for place, crowd in enumerate(g.crowd_at) for _ in range(bandits_of(crowd, seat))]
    if places:
        parts = [f"{'bandits' if len(places) > 1 else 'bandit'} on {', '.join(places)}"]
    else:
        parts = ["sits out" if has(g.sitting, seat) else "no bandit free"]
    parts += [f"policeman on {place}" for place, police in enumerate(g.police_at) if has(police, seat)]
    for whom, offers, on_offer in (
        ("sheriff", g.sheriff_bids, True),
        ("lockpick", g.lockpick_bids, g.lockpick_on_offer),
        ("recruit", g.recruit_bids, g.recruit_on_offer),
    ):
        if offers[seat]:
            parts.append(f"{offers[seat]}$ for the {whom}{'' if on_offer else ', who is not on offer'}")
    return f"{g.names[seat]}: {'; '.join(parts)}."


def inmates(g: Train, cell: int) -> str:
    """The owner of each bandit in a cell."""
    return ", ".join(name for name, days in zip(g.names, g.jail, strict=True) for day in days if day == cell)


def seizure(g: Train, seat: int, place: int, armour_lost: bool) -> str:
    lost = "its guards and its armour" if armour_lost else "its guards"
    return f"  Place {place}: {g.names[seat]}'s bandit is seized and jailed, and the train loses {lost}."


def arrests(g: Train, caught: int) -> str:
    owners = [name for seat, name in enumerate(g.names) for _ in range(bandits_of(caught, seat))]
    return f"In the evening the police jail {'bandits of: ' + ', '.join(owners) if owners else 'nobody'}."


def standings(g: Train) -> str:
    gangs = (
        f"{name} {g.dollars[seat]}$ {g.gold[seat]}G ({g.free[seat]}/{gang(g, seat)})"
        for seat, name in enumerate(g.names)
    )
    return f"Purses and free bandits: {', '.join(gangs)}."
