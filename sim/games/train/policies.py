"""Ways to run a gang. The scripted ones draw their places and offers, since a rival would block a fixed plan."""

from sim.games.train.rules import MAX_TRAINS
from sim.games.train.table import Train, all_along, along, places_after, unit_worth
from sim.kit import Field, Policy, Rule, chance, fraction, lowest_bit, pick, roll

RANDOM_OFFER_LIMIT = 20
DAYS_AT_LARGE = 3  # how long the scripted policies expect a freed bandit to stay free


def _parameter(default: float, about: str, most: float, plausible: float) -> Rule:
    return Rule(default, about, range=(0, most), plausible=(0, plausible))


class Outlaw(Policy):
    """Sends each bandit after a train, the richer the likelier: early on its way if rivals are few, and further
    back if it is defended. Posts the policeman where rivals will go, sits out on poor days, and offers a share of
    what a bandit can still earn.
    """

    rush = _parameter(0.01, "the share of its bandits that take the first place worth having", 1, 1)
    reach = _parameter(1.45, "places over which it spreads the others, for each free bandit of a rival", 16, 2)
    hang_back = _parameter(1.95, "places that it leaves to others for each defence of a train", 16, 5)
    guarded_appeal = _parameter(0.33, "what a guarded cargo counts for beside an open one", 2, 1)
    police_rush = _parameter(0.17, "as rush, for the policeman", 1, 1)
    police_reach = _parameter(0.67, "as reach, for the policeman", 16, 2)
    rest = _parameter(2.9, "it sits out if free bandits times today's cargo is at most this many days' cargo", 50, 6)
    bribe = _parameter(0.5, "its usual offer to the sheriff, as a share of what a bandit can earn", 10, 1.5)
    lockpick = _parameter(0.17, "the same for the lockpick", 10, 1.5)
    recruit = _parameter(0.25, "the same for a recruit, who earns until the last day", 10, 0.6)

    planned_day = Field(0)
    appeal = Field(0.0)  # of all today's trains
    appeal_up_to = Field(0.0, MAX_TRAINS)  # of each train and those before it
    rivals = Field(0)

    def sits_out(self, g: Train) -> bool:
        plan(self, g)
        at_stake = g.free[self.seat] * self.appeal
        return (at_stake <= self.rest * g.board.daily_cargo) & (g.round < g.rules.days)

    def ambush(self, g: Train, bandit: int, taken: int) -> int:
        plan(self, g)
        return place_on_the_way(self, g, self.rush, self.reach, self.hang_back, taken)

    def patrol(self, g: Train, taken: int) -> int:
        plan(self, g)
        return place_on_the_way(self, g, self.police_rush, self.police_reach, 0.0, taken)

    def sheriff_offer(self, g: Train) -> int:
        worth = self.bribe * earnings(g, DAYS_AT_LARGE)
        offer = mixed_offer(self, g, worth)
        if g.rules.bribe_rule == "fixed":
            # With no rival to outbid, it pays the price if it is within the most that it would have offered.
            return g.rules.bribe_price if g.rules.bribe_price <= min(2 * worth, g.dollars[self.seat]) else 0
        return offer

    def lockpick_offer(self, g: Train) -> int:
        return mixed_offer(self, g, self.lockpick * earnings(g, DAYS_AT_LARGE))

    def recruit_offer(self, g: Train) -> int:
        return mixed_offer(self, g, self.recruit * earnings(g, g.rules.days))


def plan(me: Outlaw, g: Train) -> None:
    """Once a day, weigh the trains and count the rivals' free bandits."""
    if me.planned_day == g.round:
        return
    me.planned_day = g.round
    me.appeal = 0.0
    for train in range(g.trains):
        me.appeal += g.cargo[train] * unit_worth(g, train) * (me.guarded_appeal if g.guarded[train] else 1.0)
        me.appeal_up_to[train] = me.appeal
    me.rivals = -g.free[me.seat]
    for free in g.free:
        me.rivals += free


def place_on_the_way(me: Outlaw, g: Train, rush: float, reach: float, hang_back: float, taken: int) -> int:
    """Draw a train by its appeal, then a place on its way, clear of its own bandits if any is."""
    drawn = fraction(me) * me.appeal
    train = 0
    for earlier in range(g.trains - 1):
        train += drawn >= me.appeal_up_to[earlier]
    upward = g.upward[train]
    nearest = min(hang_back * (g.armoured[train] + g.guarded[train]), g.rules.places - 1.0)
    spread = min(reach * me.rivals, g.rules.places - nearest)
    passed_over = int(nearest + spread * fraction(me) * (fraction(me) >= rush))
    every_place = places_after(g, 0)
    clear = every_place & ~all_along(g, upward, taken)
    beyond = clear & places_after(g, passed_over)
    return along(g, upward, lowest_bit(beyond or clear or every_place))


def earnings(g: Train, days: int) -> float:
    """What one more bandit may earn in this many days from tomorrow, if the cargo falls evenly to all."""
    return g.board.daily_cargo * min(days, g.rules.days - g.round) / (g.rules.players * g.rules.bandits)


def mixed_offer(me: Outlaw, g: Train, usual: float) -> int:
    """From half to one and a half times the usual offer, as far as the purse goes."""
    return min(int(usual * (0.5 + fraction(me))), g.dollars[me.seat])


class Raider(Outlaw):
    """Rushes the first places on the trains' way, whatever guards them, and pays well to keep its gang out of jail."""

    rush = 0.5
    reach = 0.4
    hang_back = 0.0
    guarded_appeal = 1.0
    rest = 0.0
    bribe = 1.0
    lockpick = 1.0


class Miser(Outlaw):
    """Pays nobody. It sits out to free its bandits, or waits for an amnesty or a rival's lockpick."""

    bribe = 0.0
    lockpick = 0.0
    recruit = 0.0


class Lurker(Outlaw):
    """Shuns guarded trains and lets rivals wear any defence down, while its policeman watches the first places."""

    rush = 0.0
    hang_back = 5.0
    guarded_appeal = 0.05
    police_rush = 0.6


class Farmer(Outlaw):
    """Farms rewards: it puts one bandit where the richer trains enter and has its own policeman arrest him.
    In all else it plays as the outlaw does.
    """

    farming = _parameter(1.0, "the share of days on which it farms", 1, 1)
    least_reward = Rule(0, "it farms only for a sure reward of this much wealth", range=(0, 10**7), plausible=(0, 30))

    baited_day = Field(0)
    bait = Field(0)

    def ambush(self, g: Train, bandit: int, taken: int) -> int:
        place = Outlaw.ambush(self, g, bandit, taken)
        if bandit == 0 and chance(self, self.farming):
            up, down = rewards_on_entry(g, True), rewards_on_entry(g, False)
            if max(up, down) >= self.least_reward:
                upward = up > down or (up == down and g.upward[0])
                place = self.bait = along(g, upward, 1)
                self.baited_day = g.round
        return place

    def patrol(self, g: Train, taken: int) -> int:
        place = Outlaw.patrol(self, g, taken)
        return self.bait if self.baited_day == g.round else place


def rewards_on_entry(g: Train, upward: bool) -> int:
    """The wealth that a policeman earns from the trains of one direction, on the place where they enter."""
    total = 0
    for train in range(g.trains):
        if g.upward[train] == upward:
            total += g.cargo[train] * g.rules.reward_percent // 100 * unit_worth(g, train)
    return total


class Random(Policy):
    """Sits out one time in four, picks every place at random, and makes half of its offers, of up to 20$."""

    def sits_out(self, g: Train) -> bool:
        return pick(self, 4) == 0

    def ambush(self, g: Train, bandit: int, taken: int) -> int:
        return roll(self, g.rules.places)

    def patrol(self, g: Train, taken: int) -> int:
        return roll(self, g.rules.places)

    def sheriff_offer(self, g: Train) -> int:
        return random_offer(self, g)

    def lockpick_offer(self, g: Train) -> int:
        return random_offer(self, g)

    def recruit_offer(self, g: Train) -> int:
        return random_offer(self, g)


def random_offer(me: Random, g: Train) -> int:
    """One roll settles both whether and how much: the upper half of the die is no offer."""
    most = min(g.dollars[me.seat], RANDOM_OFFER_LIMIT)
    offer = roll(me, max(1, 2 * most))
    return offer * (offer <= most)
