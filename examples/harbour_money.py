"""A plain script for `harbour.py`, to measure other players against.

Try:  sim run examples/harbour.py --policy learned --policy examples/harbour_money.py
"""

from sim.kit import Cards, Policy, Rule

CARDS = Cards("harbour.csv")
SHILLING, CROWN, HUT, WHARF, LIGHTHOUSE = (CARDS[name] for name in ("Shilling", "Crown", "Hut", "Wharf", "Lighthouse"))


def can_buy(g, card):
    return card in g.supply and g.cards.cost[card] <= g.coins


class Money(Policy):
    """Buys only money and points: a Lighthouse when it can, and smaller lands as the end comes near."""

    wharves_at = Rule(4, "Lighthouses left when it begins to buy Wharves", range=(0, 8))
    huts_at = Rule(2, "Lighthouses left when it begins to buy Huts", range=(0, 8))

    def buys(self, g):
        left = g.supply.count(LIGHTHOUSE)
        if can_buy(g, LIGHTHOUSE):
            return LIGHTHOUSE
        if left <= self.wharves_at and can_buy(g, WHARF):
            return WHARF
        if left <= self.huts_at and can_buy(g, HUT):
            return HUT
        return CROWN if can_buy(g, CROWN) else SHILLING if can_buy(g, SHILLING) else -1
