"""Ways to play Comploty. The scripted ones are one line of reasoning under different priorities."""

from typing import Any

from sim.games.comploty.table import (
    ALL_POSITIONS,
    DEFENCE,
    FIRSTS,
    NONE,
    WEAPONS,
    Comploty,
    department_of,
    entered_departments,
    rivals_of,
    standing,
    whole_departments,
)
from sim.kit import (
    Field,
    Policy,
    Rule,
    between,
    bit_count,
    chance,
    lowest_bit,
    members,
    nth_bit,
    pick,
    without_bit,
)

_CASH = (0, 10_000_000)


class Raider(Policy):
    """Buys every position and weapon that it can, and attacks at once where a position is worth most to it.

    It builds and redeems with what is left, and sits out its tortures.
    """

    price_weight = Rule(1.0, "a position's worth, as a multiple of its price", range=(0, 10), plausible=(0, 2.5))
    melee_worth = Rule(0, "added to any position's worth, as it counts in melees", range=_CASH, plausible=(0, 400))
    set_weight = Rule(
        0.75, "prices added for each position that it has in the department", range=(0, 10), plausible=(0, 4)
    )
    block_weight = Rule(0.4, "prices added if one rival has the other two", range=(0, 10), plausible=(0, 4))
    bid_share = Rule(1.0, "the part of a position's worth that it bids", range=(0, 1), plausible=(0.3, 1))
    buy_reserve = Rule(0, "cash that it keeps when it buys or bids", range=_CASH, plausible=(0, 600))
    build_reserve = Rule(150, "cash that it keeps when it builds", range=_CASH, plausible=(0, 800))
    redeem_reserve = Rule(
        400, "cash that it keeps when it redeems, unless it could build there", range=_CASH, plausible=(0, 1000)
    )
    arms_reserve = Rule(0, "cash that it keeps when it buys a weapon", range=_CASH, plausible=(0, 1000))
    patience = Rule(
        0,
        "with up to this many weapons, it attacks only to complete or break up a department",
        range=(0, 80),
        plausible=(0, 4),
    )
    daring = Rule(
        0.2,
        "it massacres the leader if its share of all standing is below this times the chance that both weapons go off",
        range=(0, 10),
        plausible=(0, 1.5),
    )
    abilities_wanted = Rule(0, "abilities that it takes before it prefers the bonus", range=(0, 100), plausible=(0, 3))
    hurry = Rule(
        25, "it pays a ransom early if this many positions are unowned; at 25, never", range=(0, 25), plausible=(0, 25)
    )
    spreads = Rule(True, "it puts a first cell on every site before a second on any", plausible=(True, False))

    last_attack = Field(0)

    def redeems(self, g: Comploty, allowed: int) -> int:
        building_sites = allowed & whole_departments(g.owned[self.seat])
        position = dearest(g, building_sites if building_sites else allowed)
        reserve = self.build_reserve if building_sites else self.redeem_reserve
        return position if g.cash[self.seat] - g.board.redemption[position] >= reserve else NONE

    def builds(self, g: Comploty, allowed: int) -> int:
        if g.cash[self.seat] - g.rules.cell_price < self.build_reserve:
            return NONE
        # The first cell also shields a position from attack.
        bare = allowed & ~g.with_cells
        return dearest(g, bare if bare and self.spreads else allowed)

    def massacres(self, g: Comploty, hand: Any) -> int:
        leader, total = self.seat, 0
        for seat in range(g.rules.players):
            total += standing(g, seat)
            if standing(g, seat) > standing(g, leader):
                leader = seat
        odds = g.rules.activation_chance * g.rules.activation_chance
        return leader if leader != self.seat and standing(g, self.seat) < self.daring * odds * total else NONE

    def attacks(self, g: Comploty, hand: Any, allowed: int) -> int:
        if g.weapons_held[self.seat] <= self.patience:
            decisive = lacking_one(g.owned[self.seat])
            for owned in g.owned:
                decisive |= whole_departments(owned)
            allowed &= decisive
        target, best = NONE, -1.0
        for position in members(allowed):
            value = worth(self, g, position)
            if value > best:
                target, best = position, value
        return target

    def spends(self, g: Comploty, hand: Any, any_sort: bool) -> int:
        if any_sort and most_held(hand, DEFENCE, WEAPONS) != NONE:
            return most_held(hand, DEFENCE, WEAPONS)
        # Two of a kind leave a rival one defence that helps, not two.
        if hand[self.last_attack] == 0:
            self.last_attack = most_held(hand, 0, DEFENCE)
        return self.last_attack

    def buys(self, g: Comploty, position: int) -> bool:
        price = g.board.price[position]
        return g.cash[self.seat] - price >= self.buy_reserve and worth(self, g, position) >= price

    def bids(self, g: Comploty, position: int) -> int:
        return max(0, min(int(self.bid_share * worth(self, g, position)), g.cash[self.seat] - self.buy_reserve))

    def buys_weapon(self, g: Comploty, hand: Any) -> bool:
        return g.cash[self.seat] - g.rules.weapon_price >= self.arms_reserve

    def takes_ability(self, g: Comploty) -> bool:
        return g.abilities[self.seat] < self.abilities_wanted

    def plots(self, g: Comploty, hand: Any) -> bool:
        return True

    def pays_ransom(self, g: Comploty) -> bool:
        # A chamber is a shelter from fees, but nothing can be bought from it except at auction.
        unowned = ALL_POSITIONS
        for owned in g.owned:
            unowned &= ~owned
        return bit_count(unowned) >= self.hurry


class Builder(Raider):
    """Bids high for whole departments and puts its last cash into cells, on the dearest position first.

    It arms only when rich, and saves its attacks for a position that completes or breaks up a department.
    """

    set_weight = 3.0
    block_weight = 1.0
    build_reserve = 0
    spreads = False
    arms_reserve = 400
    patience = 3


class Collector(Raider):
    """Gathers many cheap positions to win melees, and lets the dearest go to auction.

    It pays its way out of torture while much is still for sale, and keeps an ability for a plot.
    """

    price_weight = 0.5
    melee_worth = 150
    set_weight = 0.1
    block_weight = 0.0
    arms_reserve = 200
    abilities_wanted = 1
    hurry = 12


def worth(me: Any, g: Comploty, position: int) -> float:
    """What a position is worth, in A, to the scripted player `me`, who does not own it yet."""
    others = without_bit(department_of(position), position)
    blocks = False
    for seat in range(g.rules.players):
        blocks |= (seat != me.seat) & (g.owned[seat] & others == others)
    weight = me.price_weight + me.set_weight * bit_count(g.owned[me.seat] & others) + me.block_weight * blocks
    return me.melee_worth + weight * g.board.price[position]


def lacking_one(owned: int) -> int:
    """The positions that would each complete a department."""
    missing = ALL_POSITIONS & ~owned
    first, second, third = missing & FIRSTS, missing >> 1 & FIRSTS, missing >> 2 & FIRSTS
    several = first & second | first & third | second & third
    return missing & ~entered_departments(several)


def dearest(g: Comploty, positions: int) -> int:
    best = lowest_bit(positions)
    for position in members(positions):
        best = position if g.board.price[position] > g.board.price[best] else best
    return best


def most_held(hand: Any, first: int, end: int) -> int:
    """The weapon from `first` up to `end` of which the hand has most, or NONE."""
    best, most = NONE, 0
    for weapon in range(first, end):
        if hand[weapon] > most:
            best, most = weapon, hand[weapon]
    return best


class Random(Policy):
    """Decides by fixed chances, and chooses evenly among what is allowed."""

    def redeems(self, g: Comploty, allowed: int) -> int:
        return any_of(self, allowed) if chance(self, 1 / 2) else NONE

    def builds(self, g: Comploty, allowed: int) -> int:
        return any_of(self, allowed) if chance(self, 1 / 2) else NONE

    def massacres(self, g: Comploty, hand: Any) -> int:
        if not chance(self, 1 / 50):
            return NONE
        return any_of(self, rivals_of(g, self.seat))

    def attacks(self, g: Comploty, hand: Any, allowed: int) -> int:
        return any_of(self, allowed) if chance(self, 1 / 4) else NONE

    def spends(self, g: Comploty, hand: Any, any_sort: bool) -> int:
        cards = 0
        for weapon in range(WEAPONS if any_sort else DEFENCE):
            cards += hand[weapon]
        card, weapon = pick(self, cards), 0
        while card >= hand[weapon]:
            card -= hand[weapon]
            weapon += 1
        return weapon

    def buys(self, g: Comploty, position: int) -> bool:
        return chance(self, 3 / 4)

    def bids(self, g: Comploty, position: int) -> int:
        return between(self, 0, min(g.cash[self.seat], g.board.price[position]))

    def buys_weapon(self, g: Comploty, hand: Any) -> bool:
        return chance(self, 1 / 2)

    def takes_ability(self, g: Comploty) -> bool:
        return chance(self, 1 / 2)

    def plots(self, g: Comploty, hand: Any) -> bool:
        return True

    def pays_ransom(self, g: Comploty) -> bool:
        return chance(self, 1 / 2)


def any_of(luck: Any, bits: int) -> int:
    return nth_bit(bits, pick(luck, bit_count(bits)))
