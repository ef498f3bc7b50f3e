"""The arms trade, and the three uses of a weapon: attack, massacre and plot."""

from sim.games.comploty import words
from sim.games.comploty.decisions import attacks, buys_weapon, massacres, plots, spends
from sim.games.comploty.money import lose_all_to, lose_all_to_bank, owe
from sim.games.comploty.table import (
    DEFENCE,
    NONE,
    WEAPONS,
    Comploty,
    add_weapons,
    entered_departments,
    hand_over,
    rivals_of,
    seat_after,
)
from sim.kit import bit_count, chance, members, pick, say


def arms_trade(g: Comploty, seat: int) -> None:
    may_buy = g.weapons_held[seat] < g.rules.weapons_max and g.cash[seat] >= g.rules.weapon_price
    if may_buy and buys_weapon(g, seat, g.hands[seat]):
        weapon = draw_weapon(g)
        g.cash[seat] -= g.rules.weapon_price
        add_weapons(g, seat, weapon, 1)
        say(f"{g.names[seat]} pays {g.rules.weapon_price} A and draws {words.weapon(weapon)}.")


def draw_weapon(g: Comploty) -> int:
    card = pick(g.field_cards, 2 * g.rules.weapon_kinds)
    return card if card < g.rules.weapon_kinds else DEFENCE + card - g.rules.weapon_kinds


def redeal(g: Comploty, seat: int) -> None:
    """A player knows how many weapons each rival holds, but not which."""
    for rival in members(rivals_of(g, seat)):
        held = g.weapons_held[rival]
        for weapon in range(WEAPONS):
            add_weapons(g, rival, weapon, -g.hands[rival, weapon])
        for _ in range(held):
            add_weapons(g, rival, draw_weapon(g), 1)


def strike(g: Comploty, seat: int) -> None:
    """One massacre or one attack, if the player wishes. They hold an attack weapon."""
    if g.rules.massacres and g.attacks_held[seat] >= 2:
        rival = massacres(g, seat, g.hands[seat])
        if rival != NONE:
            massacre(g, seat, rival)
            return
    if g.rules.attacks:
        allowed = 0
        for owned in g.owned:
            allowed |= owned
        allowed &= ~g.owned[seat] & ~g.with_cells
        position = attacks(g, seat, g.hands[seat], allowed) if allowed else NONE
        if position != NONE:
            attack(g, seat, position)


def attack(g: Comploty, seat: int, position: int) -> None:
    owner = g.owner[position]
    say(f"{g.names[seat]} attacks {g.names[owner]}'s {words.position(position)}.")
    kind = spend(g, seat, False)
    if not chance(g.fuses, g.rules.activation_chance):
        say("It does not go off.")
    elif not defends(g, owner, kind):
        g.count.seizures += 1
        hand_over(g, position, seat)
        say(f"{g.names[seat]} seizes {words.position(position)}.")


def massacre(g: Comploty, seat: int, rival: int) -> None:
    g.count.massacres += 1
    say(f"{g.names[seat]} attempts a massacre of {g.names[rival]}.")
    first, second = spend(g, seat, False), spend(g, seat, False)
    both_go_off = chance(g.fuses, g.rules.activation_chance) and chance(g.fuses, g.rules.activation_chance)
    say("Both weapons go off." if both_go_off else "A weapon does not go off.")
    if both_go_off and not defends(g, rival, first) and not defends(g, rival, second):
        lose_all_to(g, rival, seat, g.abilities[rival])
    else:
        lose_all_to_bank(g, seat)


def plot(g: Comploty, seat: int) -> None:
    departments = bit_count(entered_departments(g.owned[seat])) // 3
    may_plot = (departments >= g.rules.plot_departments) & (g.abilities[seat] > 0) & (g.weapons_held[seat] >= 2)
    if not may_plot or not plots(g, seat, g.hands[seat]):
        return
    g.count.plots += 1
    g.abilities[seat] -= 1
    say(f"{g.names[seat]} spends an ability on a plot.")
    for _ in range(2):
        spend(g, seat, True)
    kind = pick(g.field_cards, g.rules.weapon_kinds)
    say(f"The plot is of kind {kind + 1}.")
    for steps in range(1, g.rules.players):
        rival = seat_after(g, seat, steps)
        if not g.out[rival] and not defends(g, rival, kind):
            say(f"{g.names[rival]} owes {g.names[seat]} {g.rules.plot_gain} A.")
            owe(g, rival, seat, g.rules.plot_gain)


def spend(g: Comploty, seat: int, any_sort: bool) -> int:
    weapon = spends(g, seat, g.hands[seat], any_sort)
    add_weapons(g, seat, weapon, -1)
    say(f"{g.names[seat]} spends {words.weapon(weapon)}.")
    return weapon


def defends(g: Comploty, seat: int, kind: int) -> bool:
    """The player spends a defence of this kind, if they have one."""
    if g.hands[seat, DEFENCE + kind] == 0:
        return False
    add_weapons(g, seat, DEFENCE + kind, -1)
    say(f"{g.names[seat]} wards it off with {words.weapon(DEFENCE + kind)}.")
    return True
