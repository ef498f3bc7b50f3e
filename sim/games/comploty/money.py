"""Debts, auctions and going out."""

from sim.games.comploty import words
from sim.games.comploty.decisions import bids
from sim.games.comploty.table import (
    BANK,
    NONE,
    WEAPONS,
    Comploty,
    add_weapons,
    hand_over,
    set_cells,
    set_mortgaged,
)
from sim.kit import (
    bit,
    bit_count,
    has,
    knock_out,
    members,
    nth_bit,
    pick,
    say,
    with_bit,
)


def owe(g: Comploty, debtor: int, creditor: int, debt: int) -> None:
    """`debtor` pays a player or the bank, or goes bankrupt."""
    if g.cash[debtor] < debt:
        raise_cash(g, debtor, debt)
        if g.cash[debtor] < debt:
            go_bankrupt(g, debtor, creditor)
            return
    g.cash[debtor] -= debt
    if creditor != BANK:
        g.cash[creditor] += debt


def raise_cash(g: Comploty, seat: int, debt: int) -> None:
    if g.owned[seat] & g.with_cells:
        for position in g.board.cheapest_first:
            while has(g.owned[seat] & g.with_cells, position):
                set_cells(g, position, g.cells[position] - 1)
                g.cash[seat] += g.rules.cell_price // 2
                say(f"{g.names[seat]} sells a cell on {words.position(position)} for {g.rules.cell_price // 2} A.")
                if g.cash[seat] >= debt:
                    return
    for position in g.board.cheapest_first:
        if has(g.owned[seat] & ~g.mortgaged, position):
            set_mortgaged(g, position, True)
            g.cash[seat] += g.board.price[position] // 2
            say(f"{g.names[seat]} mortgages {words.position(position)} for {g.board.price[position] // 2} A.")
            if g.cash[seat] >= debt:
                return


def go_bankrupt(g: Comploty, debtor: int, creditor: int) -> None:
    g.count.bankruptcies += 1
    say(f"{g.names[debtor]} can raise only {g.cash[debtor]} A and is bankrupt.")
    if creditor == BANK:
        lose_all_to_bank(g, debtor)
        return
    interest = 0
    for position in members(g.owned[debtor]):
        interest += g.board.interest[position]
    lose_all_to(g, debtor, creditor, 0)
    interest = min(interest, g.cash[creditor])
    g.cash[creditor] -= interest
    if interest:
        say(f"{g.names[creditor]} pays the bank {interest} A of interest on the mortgages.")


def lose_all_to(g: Comploty, seat: int, heir: int, abilities: int) -> None:
    """`abilities` are those passed on: all in a massacre, none in a bankruptcy."""
    say(f"{g.names[heir]} takes over {words.estate(g, seat, abilities)}.")
    g.cash[heir] += g.cash[seat]
    g.abilities[heir] += abilities
    for weapon in range(WEAPONS):
        add_weapons(g, heir, weapon, g.hands[seat, weapon])
    for position in members(g.owned[seat]):
        hand_over(g, position, heir)
    go_out(g, seat)


def lose_all_to_bank(g: Comploty, seat: int) -> None:
    for_sale = g.owned[seat]
    for position in members(for_sale):
        set_cells(g, position, 0)
        set_mortgaged(g, position, False)
        hand_over(g, position, BANK)
    go_out(g, seat)
    for position in members(for_sale):
        if not g.over:
            auction(g, position, NONE)


def go_out(g: Comploty, seat: int) -> None:
    say(f"{g.names[seat]} is out.")
    g.cash[seat] = g.abilities[seat] = 0
    for weapon in range(WEAPONS):
        add_weapons(g, seat, weapon, -g.hands[seat, weapon])
    g.at[seat] = NONE
    set_free(g, seat)
    for prisoner in range(g.rules.players):
        if g.captor[prisoner] == seat:
            set_free(g, prisoner)
            say(f"{g.names[prisoner]} is free.")
    knock_out(g, seat)


def set_free(g: Comploty, seat: int) -> None:
    g.captor[seat], g.served[seat], g.harsh[seat] = NONE, 0, False


def auction(g: Comploty, position: int, declined: int) -> None:
    highest = second = best_bidders = 0
    for seat in range(g.rules.players):
        if seat == declined or g.out[seat]:
            continue
        bid = bids(g, seat, position)
        say(f"{g.names[seat]} bids {bid} A for {words.position(position)}.")
        best_bidders = bit(seat) if bid > highest else with_bit(best_bidders, seat, when=bid == highest)
        highest, second = max(highest, bid), max(second, min(highest, bid))
    if highest == 0:
        say(f"Nobody wants {words.position(position)}.")
        return
    tied = bit_count(best_bidders)
    buyer = nth_bit(best_bidders, pick(g.auction_lots, tied) if tied > 1 else 0)
    g.cash[buyer] -= max(second, 1)
    hand_over(g, position, buyer)
    say(f"{g.names[buyer]} gets it{' by lot' if tied > 1 else ''} for {max(second, 1)} A.")
