"""Ways to run a gang. The scripted ones draw their places and offers, since a rival would block a fixed plan."""

from sim.games.train.table import all_along, along, unit_worth
from sim.kit import Field, Policy, Rule, Table, chance, fraction, lowest_bit, pick, roll

RANDOM_OFFER_LIMIT = 20


def _parameter(default: float, about: str, most: float, plausible: float) -> Rule:
    return Rule(default, about, range=(0, most), plausible=(0, plausible))


class Outlaw(Policy):
    """Spreads his bandits over the early places of the richer trains, further back for a defended one. Sends the
    policeman where rivals will crowd, sits out on poor days, and offers a share of what a bandit can still earn.
    """

    reach = _parameter(1.2, "places over which he spreads his bandits, for each free bandit of a rival", 16, 3)
    eagerness = _parameter(0.5, "0 spreads them evenly there, 1 favours the first places strongly", 1, 1)
    hang_back = _parameter(2.0, "places that he leaves to others for each defence of a train", 16, 5)
    guarded_appeal = _parameter(0.5, "what a guarded cargo counts for beside an open one", 2, 1)
    police_reach = _parameter(0.4, "as reach, for the policeman", 16, 1.5)
    rest = _parameter(2.8, "he sits out if his free bandits times today's cargo is at most this many days'", 50, 6)
    horizon = Rule(3, "days that he expects a freed bandit to stay free", range=(1, 1000), plausible=(1, 10))
    bribe = _parameter(0.5, "his usual offer to the sheriff, as a share of what a bandit can earn", 10, 1.5)
    lockpick = _parameter(0.2, "the same for the lockpick", 10, 1.5)
    recruit = _parameter(0.22, "the same for a recruit, who earns until the last day", 10, 0.6)

    planned_day = Field(0)
    cargo_up = Field(0.0)
    cargo_down = Field(0.0)
    defences_up = Field(0.0)
    defences_down = Field(0.0)
    rivals = Field(0)

    def sits_out(self, g: Table) -> bool:
        plan(self, g)
        at_stake = g.free[self.seat] * (self.cargo_up + self.cargo_down)
        return (at_stake <= self.rest * g.board.daily_cargo) & (g.round < g.rules.days)

    def ambush(self, g: Table, bandit: int, taken: int) -> int:
        plan(self, g)
        return early_place(self, g, self.reach, self.hang_back, taken)

    def patrol(self, g: Table, taken: int) -> int:
        plan(self, g)
        return early_place(self, g, self.police_reach, 0.0, taken)

    def sheriff_offer(self, g: Table) -> int:
        worth = self.bribe * earnings(g, self.horizon)
        offer = mixed_offer(self, g, worth)
        if g.rules.bribe_rule == "fixed":
            # With no rival to outbid, he pays the price if it is within the most that he would have offered.
            return g.rules.bribe_price if g.rules.bribe_price <= min(2 * worth, g.dollars[self.seat]) else 0
        return offer

    def lockpick_offer(self, g: Table) -> int:
        return mixed_offer(self, g, self.lockpick * earnings(g, self.horizon))

    def recruit_offer(self, g: Table) -> int:
        return mixed_offer(self, g, self.recruit * earnings(g, g.rules.days))


def plan(me: Outlaw, g: Table) -> None:
    """Once a day, weigh the trains of each direction and count the rivals' free bandits."""
    if me.planned_day == g.round:
        return
    me.planned_day = g.round
    cargo = cargo_up = defences = defences_up = 0.0
    for train in range(g.trains):
        worth = g.cargo[train] * unit_worth(g, train) * (1 + (me.guarded_appeal - 1) * g.guarded[train])
        defended = worth * (g.armoured[train] + g.guarded[train])
        cargo += worth
        cargo_up += worth * g.upward[train]
        defences += defended
        defences_up += defended * g.upward[train]
    me.cargo_up, me.cargo_down = cargo_up, cargo - cargo_up
    me.defences_up = defences_up / max(1.0, me.cargo_up)
    me.defences_down = (defences - defences_up) / max(1.0, me.cargo_down)
    me.rivals = -g.free[me.seat]
    for free in g.free:
        me.rivals += free


def early_place(me: Outlaw, g: Table, reach: float, hang_back: float, taken: int) -> int:
    """A place near where the trains enter, the nearer the likelier, and clear of his own bandits if any is."""
    upward = fraction(me) * (me.cargo_up + me.cargo_down) < me.cargo_up
    defences = me.defences_up if upward else me.defences_down
    nearest = min(hang_back * defences, g.rules.places - 1.0)
    spread = min(reach * me.rivals, g.rules.places - nearest)
    draw = fraction(me)
    passed_over = int(nearest + spread * draw * (1 - me.eagerness * (1 - draw)))
    every_place = (2 << g.rules.places) - 2
    clear = every_place & ~all_along(g, upward, taken)
    beyond = clear & -(2 << passed_over)
    return along(g, upward, lowest_bit(beyond or clear or every_place))


def earnings(g: Table, days: int) -> float:
    """What one more bandit may earn in this many days from tomorrow, if the cargo falls evenly to all."""
    return g.board.daily_cargo * min(days, g.rules.days - g.round) / (g.rules.players * g.rules.bandits)


def mixed_offer(me: Outlaw, g: Table, usual: float) -> int:
    """From half to one and a half times the usual offer, as far as the purse goes."""
    return min(int(usual * (0.5 + fraction(me))), g.dollars[me.seat])


class Raider(Outlaw):
    """Rushes the first places on the trains' way, whatever guards them, and pays well to keep his gang out of jail."""

    reach = 0.15
    hang_back = 0.0
    guarded_appeal = 1.0
    rest = 0.0
    bribe = 1.0
    lockpick = 1.0


class Miser(Outlaw):
    """Pays nobody. He sits out to free his bandits, or waits for an amnesty or a rival's lockpick."""

    rest = 2.0
    bribe = 0.0
    lockpick = 0.0
    recruit = 0.0


class Lurker(Outlaw):
    """Shuns guarded trains and lies far down the line, while his policeman clears rivals from the first places."""

    reach = 1.5
    hang_back = 3.0
    guarded_appeal = 0.1
    police_reach = 0.1


class Farmer(Outlaw):
    """Farms rewards: he puts one bandit where the richer trains enter and has his own policeman arrest him.
    In all else he plays as the outlaw does.
    """

    farming = _parameter(1.0, "the share of days on which he farms", 1, 1)
    least_reward = Rule(0, "he farms only for a sure reward of this much wealth", range=(0, 10**7), plausible=(0, 30))

    baited_day = Field(0)
    bait = Field(0)

    def ambush(self, g: Table, bandit: int, taken: int) -> int:
        place = Outlaw.ambush(self, g, bandit, taken)
        if bandit == 0 and chance(self, self.farming):
            up, down = rewards_on_entry(g, True), rewards_on_entry(g, False)
            if max(up, down) >= self.least_reward:
                upward = up > down or (up == down and self.cargo_up >= self.cargo_down)
                place = self.bait = along(g, upward, 1)
                self.baited_day = g.round
        return place

    def patrol(self, g: Table, taken: int) -> int:
        place = Outlaw.patrol(self, g, taken)
        return self.bait if self.baited_day == g.round else place


def rewards_on_entry(g: Table, upward: bool) -> int:
    """The wealth that a policeman earns from the trains of one direction, on the place where they enter."""
    total = 0
    for train in range(g.trains):
        if g.upward[train] == upward:
            total += g.cargo[train] * g.rules.reward_percent // 100 * unit_worth(g, train)
    return total


class Random(Policy):
    """Sits out one time in four, picks every place at random, and makes half of his offers, of up to 20$."""

    def sits_out(self, g: Table) -> bool:
        return pick(self, 4) == 0

    def ambush(self, g: Table, bandit: int, taken: int) -> int:
        return roll(self, g.rules.places)

    def patrol(self, g: Table, taken: int) -> int:
        return roll(self, g.rules.places)

    def sheriff_offer(self, g: Table) -> int:
        return random_offer(self, g)

    def lockpick_offer(self, g: Table) -> int:
        return random_offer(self, g)

    def recruit_offer(self, g: Table) -> int:
        return random_offer(self, g)


def random_offer(me: Random, g: Table) -> int:
    """One roll settles both whether and how much: the upper half of the die is no offer."""
    most = min(g.dollars[me.seat], RANDOM_OFFER_LIMIT)
    offer = roll(me, max(1, 2 * most))
    return offer * (offer <= most)
