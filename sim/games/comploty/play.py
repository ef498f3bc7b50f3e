"""A turn of Comploty: the free player's four steps, the melee, the fields and torture."""

from sim.games.comploty import words
from sim.games.comploty.decisions import builds, buys, pays_ransom, redeems, takes_ability
from sim.games.comploty.money import auction, owe, set_free
from sim.games.comploty.table import (
    ARMS_TRADE,
    BANK,
    DEPARTMENTS,
    EVENT,
    FACT_CHECK,
    HQ,
    KEY_POSITION,
    NONE,
    PLOT,
    Comploty,
    fee,
    hand_over,
    positions_in,
    seat_after,
    set_cells,
    set_mortgaged,
    strength,
    sum_of_prices,
    whole_departments,
)
from sim.games.comploty.weapons import arms_trade, plot, strike
from sim.kit import between, chance, has, roll, say

NO_MELEE, WON, LOST = 0, 1, -1  # as the mover sees it


def turn(g: Comploty, seat: int) -> None:
    if g.captor[seat] == NONE or buys_freedom(g, seat):
        redeem(g, seat)
        build(g, seat)
        if g.attacks_held[seat] > 0:
            strike(g, seat)
            if g.over or g.out[seat]:
                return
        steps = roll(g) + roll(g)
    else:
        steps = roll_to_escape(g, seat)
        if steps == 0:
            serve(g, seat)
            return
    move(g, seat, steps)


def redeem(g: Comploty, seat: int) -> None:
    mortgaged = g.owned[seat] & g.mortgaged
    if not mortgaged:
        return
    affordable = 0
    for department in range(DEPARTMENTS):
        affordable |= (g.board.redemption[3 * department] <= g.cash[seat]) * positions_in(department)
    allowed = mortgaged & affordable
    position = redeems(g, seat, allowed) if allowed else NONE
    if position != NONE:
        g.cash[seat] -= g.board.redemption[position]
        set_mortgaged(g, position, False)
        say(f"{g.names[seat]} redeems {words.position(position)} for {g.board.redemption[position]} A.")


def build(g: Comploty, seat: int) -> None:
    allowed = whole_departments(g.owned[seat]) & ~g.mortgaged & ~g.built_up
    position = builds(g, seat, allowed) if allowed and g.cash[seat] >= g.rules.cell_price else NONE
    if position != NONE:
        g.cash[seat] -= g.rules.cell_price
        set_cells(g, position, g.cells[position] + 1)
        g.count.cells_built += 1
        say(f"{g.names[seat]} builds cell {g.cells[position]} on {words.position(position)}.")


def move(g: Comploty, seat: int, steps: int) -> None:
    start, home, size = g.at[seat], g.board.hq[seat], g.board.size
    next_home = home if start < home else home + size
    lapped = start + steps >= next_home
    field = g.at[seat] = start + steps if start + steps < size else start + steps - size
    g.cash[seat] += g.rules.lap_reward * lapped
    say(words.move(g, seat, steps, lapped))

    opponent = opponent_on(g, seat, field) if g.rules.melee else NONE
    outcome = NO_MELEE if opponent == NONE else melee(g, seat, opponent)

    field_type = g.board.field_type[field]
    if field_type == KEY_POSITION:
        visit_position(g, seat, g.board.position_at[field], outcome)
    elif field_type == HQ:
        visit_hq(g, seat, g.board.hq_owner[field], opponent, outcome)
    elif outcome == LOST:
        return
    elif field_type == EVENT:
        event(g, seat)
    elif field_type == FACT_CHECK:
        say(f"{g.names[seat]} owes the bank a fine of {g.rules.fact_check_fine} A.")
        owe(g, seat, BANK, g.rules.fact_check_fine)
    elif field_type == ARMS_TRADE:
        arms_trade(g, seat)
    elif field_type == PLOT:
        plot(g, seat)


# The melee


def opponent_on(g: Comploty, mover: int, field: int) -> int:
    """The next free player after the mover who stands on the field, or NONE."""
    for steps in range(1, g.rules.players):
        other = seat_after(g, mover, steps)
        if g.at[other] == field and g.captor[other] == NONE:
            return other
    return NONE


def melee(g: Comploty, mover: int, opponent: int) -> int:
    outcome = judge(g, mover, opponent)
    say(words.melee(g, mover, opponent, outcome))
    if outcome != NO_MELEE:
        g.count.melees += 1
        g.count.mover_wins += outcome == WON
        winner, loser = (mover, opponent) if outcome == WON else (opponent, mover)
        imprison(g, loser, winner)
    return outcome


def judge(g: Comploty, mover: int, opponent: int) -> int:
    if g.rules.melee_by == "dice":
        return WON if chance(g.melee_dice, 0.5) else LOST
    by_count = strength(g, mover) - strength(g, opponent)
    by_value = sum_of_prices(g, mover) - sum_of_prices(g, opponent)
    first, second = (by_count, by_value) if g.rules.melee_by == "count" else (by_value, by_count)
    lead = first if first != 0 else second
    if lead != 0:
        return WON if lead > 0 else LOST
    if g.rules.melee_full_tie == "none":
        return NO_MELEE
    return WON if g.rules.melee_full_tie == "mover" else LOST


# The fields


def visit_position(g: Comploty, seat: int, position: int, outcome: int) -> None:
    owner = g.owner[position]
    if owner == BANK:
        if outcome != LOST:
            offer(g, seat, position)
    elif (owner != seat) & (not has(g.mortgaged, position)):
        due = fee(g, position)
        g.count.fees += due
        say(f"{g.names[seat]} owes {g.names[owner]} a fee of {due} A.")
        owe(g, seat, owner, due)


def offer(g: Comploty, seat: int, position: int) -> None:
    price = g.board.price[position]
    if g.cash[seat] >= price and buys(g, seat, position):
        g.cash[seat] -= price
        hand_over(g, position, seat)
        say(f"{g.names[seat]} buys it for {price} A.")
    else:
        say(f"{g.names[seat]} {'will' if g.cash[seat] >= price else 'can'} not pay {price} A, so it is auctioned.")
        auction(g, position, seat)


def visit_hq(g: Comploty, seat: int, owner: int, opponent: int, outcome: int) -> None:
    if owner == NONE or g.out[owner]:
        return
    if owner == seat:
        if outcome == WON or (outcome == NO_MELEE and takes_ability(g, seat)):
            g.abilities[seat] += 1
            g.count.abilities += 1
            say(f"{g.names[seat]} takes an ability.")
        elif outcome == NO_MELEE:
            g.cash[seat] += g.rules.hq_bonus
            say(f"{g.names[seat]} takes the bonus of {g.rules.hq_bonus} A.")
    elif outcome == NO_MELEE:
        imprison(g, seat, owner)
    elif owner != opponent:
        owe_ransom(g, seat, owner, g.rules.ransom)
    elif outcome == LOST:
        g.harsh[seat] = True
        g.count.harsh_tortures += 1
        say("The torture is harsh.")


def event(g: Comploty, seat: int) -> None:
    gain = between(g.field_cards, -g.rules.event_max, g.rules.event_max)
    say(f"{g.names[seat]} {'receives' if gain >= 0 else 'owes the bank'} {abs(gain)} A.")
    g.cash[seat] += max(gain, 0)
    owe(g, seat, BANK, max(-gain, 0))


# Torture


def imprison(g: Comploty, seat: int, captor: int) -> None:
    g.captor[seat] = captor
    g.at[seat] = g.board.hq[captor]
    g.count.tortures += 1
    say(f"{g.names[seat]} goes to {g.names[captor]}'s torture chamber.")


def may_leave_early(g: Comploty, seat: int) -> bool:
    return not g.harsh[seat] and g.served[seat] >= g.rules.torture_min


def buys_freedom(g: Comploty, seat: int) -> bool:
    if may_leave_early(g, seat) and g.cash[seat] >= g.rules.ransom and pays_ransom(g, seat):
        release(g, seat, g.rules.ransom)
        return True
    return False


def roll_to_escape(g: Comploty, seat: int) -> int:
    """The sum of the doubles that free a prisoner, or 0 if they are still held."""
    if not g.rules.doubles_escape or not may_leave_early(g, seat):
        return 0
    first, second = roll(g), roll(g)
    say(f"{g.names[seat]} rolls {first} and {second}{' and escapes' if first == second else ', no doubles'}.")
    if first != second:
        return 0
    set_free(g, seat)
    return first + second


def serve(g: Comploty, seat: int) -> None:
    g.served[seat] += 1
    term = g.rules.harsh_rounds if g.harsh[seat] else g.rules.torture_max
    say(f"{g.names[seat]} serves turn {g.served[seat]} of {term} in {g.names[g.captor[seat]]}'s chamber.")
    if g.served[seat] == term:
        release(g, seat, g.rules.ransom * (g.rules.harsh_factor if g.harsh[seat] else 1))


def release(g: Comploty, seat: int, ransom: int) -> None:
    owe_ransom(g, seat, g.captor[seat], ransom)
    set_free(g, seat)
    if not g.out[seat]:
        say(f"{g.names[seat]} is free.")


def owe_ransom(g: Comploty, seat: int, creditor: int, ransom: int) -> None:
    g.count.ransoms += ransom
    say(f"{g.names[seat]} owes {g.names[creditor]} a ransom of {ransom} A.")
    owe(g, seat, creditor, ransom)
