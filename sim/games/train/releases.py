"""The ways out of jail: sitting out (R10), the sheriff (R11) and the lockpick (R12)."""

from typing import Any

from sim.games.train import words
from sim.games.train.table import NO_CELL, Train, let_out
from sim.kit import bit_count, members, say, with_bit


def releases(g: Train) -> None:
    if g.lockpick_on_offer and g.rules.lockpick_timing == "before_sit_out":
        lockpick(g)
    sit_outs(g)
    if g.lockpick_on_offer and g.rules.lockpick_timing == "before_bribe":
        lockpick(g)
    sheriff(g)
    if g.lockpick_on_offer and g.rules.lockpick_timing == "after_bribe":
        lockpick(g)


def sit_outs(g: Train) -> None:
    g.count.sit_outs += bit_count(g.sitting)
    for seat in members(g.sitting):
        if g.jailed[seat] > 0:
            say(f"{g.names[seat]} sits out and frees a bandit from the cell of day {g.jail[seat, 0]}.")
            let_out(g, seat, 0)
            g.count.sit_out_releases += 1


def standing_offers(g: Train, offers: Any, least: int) -> tuple[int, int, int, int]:
    """The seats whose offers stand, those of them who offer most, their offer, and the best of any other player."""
    standing = highest = best = second = 0
    for seat in range(g.rules.players):
        stands = (g.jailed[seat] > 0) & (offers[seat] >= least) & (offers[seat] <= g.dollars[seat])
        offer = offers[seat] * stands
        standing = with_bit(standing, seat, when=stands)
        highest = with_bit(highest if offer <= best else 0, seat, when=offer >= best)
        second = max(second, min(best, offer))
        best = max(best, offer)
    return standing, highest & standing, best, second


def sheriff(g: Train) -> None:
    least = g.rules.bribe_price if g.rules.bribe_rule == "fixed" else 1
    standing, winners, price, second = standing_offers(g, g.sheriff_bids, least)
    if standing == 0 or g.rules.bribe_rule == "none":
        if g.rules.amnesty:
            amnesty(g)
        return
    if g.rules.bribe_rule == "second_price":
        price = max(1, second)
    elif g.rules.bribe_rule == "fixed":
        winners, price = standing, g.rules.bribe_price
    elif g.rules.bribe_rule == "all_pay":
        for seat in members(standing & ~winners):
            pay_sheriff(g, seat, g.sheriff_bids[seat])
            say(f"{g.names[seat]} is outbid, and pays the sheriff {g.sheriff_bids[seat]}$ for nothing.")
    for seat in members(winners):
        cell = g.jail[seat, 0]
        while (g.jail[seat, 0] == cell) & (g.dollars[seat] >= price):
            pay_sheriff(g, seat, price)
            let_out(g, seat, 0)
            g.count.bribe_releases += 1
            say(f"{g.names[seat]} pays the sheriff {price}$ and frees a bandit from the cell of day {cell}.")


def pay_sheriff(g: Train, seat: int, dollars: int) -> None:
    g.dollars[seat] -= dollars
    g.count.bribes_paid += dollars


def amnesty(g: Train) -> None:
    oldest = NO_CELL
    for seat in range(g.rules.players):
        oldest = min(oldest, g.jail[seat, 0])
    if oldest != NO_CELL:
        say(f"No offer to the sheriff stands, so he opens the cell of day {oldest}: {words.inmates(g, oldest)}.")
        g.count.amnesty_releases += empty_cell(g, oldest)


def lockpick(g: Train) -> None:
    """All winners pay before any cell is opened, so two who share a cell both pay for it."""
    _, winners, price, _ = standing_offers(g, g.lockpick_bids, 1)
    if winners == 0:
        say("Nobody hires the lockpick.")
    paid = 0
    for seat in members(winners):
        for prisoner in range(g.jailed[seat]):
            cell = g.jail[seat, prisoner]
            if (prisoner == 0 or cell != g.jail[seat, prisoner - 1]) and g.dollars[seat] >= price:
                g.dollars[seat] -= price
                g.count.lockpick_paid += price
                g.cells_paid_for[paid] = cell
                paid += 1
                say(f"{g.names[seat]} pays the lockpick {price}$ for the cell of day {cell}: {words.inmates(g, cell)}.")
    for index in range(paid):
        g.count.lockpick_releases += empty_cell(g, g.cells_paid_for[index])


def empty_cell(g: Train, cell: int) -> int:
    """Free everyone who was jailed on this day, and count them."""
    freed = 0
    for seat in range(g.rules.players):
        prisoner = 0
        while prisoner < g.jailed[seat] and g.jail[seat, prisoner] <= cell:
            if g.jail[seat, prisoner] == cell:
                let_out(g, seat, prisoner)
                freed += 1
            else:
                prisoner += 1
    return freed
