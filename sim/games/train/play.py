"""A day: announcements, orders, releases, the recruit, the trains and the evening."""

from sim.games.train import words
from sim.games.train.decisions import ambush, lockpick_offer, patrol, recruit_offer, sheriff_offer, sits_out
from sim.games.train.releases import releases
from sim.games.train.rules import MAX_PLACES, MAX_PLAYERS
from sim.games.train.table import (
    Train,
    all_along,
    along,
    bandits_of,
    first_owner,
    gang,
    lock_up,
    one_bandit,
    post_bandit,
    post_policeman,
    unit_worth,
)
from sim.kit import (
    between,
    bit,
    bit_count,
    chance,
    has,
    members,
    nth_bit,
    pick,
    say,
    with_bit,
    without_bit,
)


def day(g: Train) -> None:
    if not g.announcements_posted:
        announce(g)
    say(words.announcements(g))
    for seat in range(g.rules.players):
        if not has(g.orders_posted, seat):
            take_orders(g, seat)
        say(words.orders(g, seat))
    releases(g)
    if g.recruit_on_offer:
        hire_recruit(g)
    for train in range(g.trains):
        run_train(g, train)
    evening(g)
    say(words.standings(g))
    clear_orders(g)


def announce(g: Train) -> None:
    g.lockpick_on_offer = chance(g.timetable, g.rules.lockpick_chance)
    g.recruit_on_offer = chance(g.timetable, g.rules.recruit_chance)
    g.trains = between(g.timetable, g.rules.trains_min, g.rules.trains_max)
    for train in range(g.trains):
        g.upward[train] = chance(g.timetable, 0.5)
        g.cargo[train] = between(g.timetable, g.rules.cargo_min, g.rules.cargo_max)
        g.carries_gold[train] = chance(g.timetable, g.rules.gold_chance)
        g.armoured[train] = chance(g.timetable, g.rules.armoured_chance)
        g.guarded[train] = chance(g.timetable, g.rules.guarded_chance)


def take_orders(g: Train, seat: int) -> None:
    has_prisoner = g.jailed[seat] > 0
    sits = g.rules.sit_out and has_prisoner and sits_out(g, seat)  # R10
    g.sitting = with_bit(g.sitting, seat, when=sits)
    taken = 0
    for bandit in range(0 if sits else g.free[seat]):
        place = ambush(g, seat, bandit, taken)
        post_bandit(g, seat, place)
        taken = with_bit(taken, place)
    post_policeman(g, seat, patrol(g, seat, taken))  # R2
    if has_prisoner:
        g.sheriff_bids[seat] = sheriff_offer(g, seat)
    if g.lockpick_on_offer and has_prisoner:
        g.lockpick_bids[seat] = lockpick_offer(g, seat)
    if g.recruit_on_offer and gang(g, seat) < g.rules.bandits_max:
        g.recruit_bids[seat] = recruit_offer(g, seat)


def redeal(g: Train, seat: int) -> None:
    """Between days, only the orders that were read from a forum post are secret. They become any orders."""
    rivals = without_bit(g.orders_posted, seat)
    if not rivals:
        return
    crowds, police = g.crowd_at[:].copy(), g.police_at[:].copy()
    g.ambushed = g.crowded = g.policed = 0
    g.sitting &= ~rivals
    for place in range(1, g.rules.places + 1):
        g.crowd_at[place] = g.police_at[place] = 0
        for _ in range(bandits_of(crowds[place], seat)):
            post_bandit(g, seat, place)
        if has(police[place], seat):
            post_policeman(g, seat, place)
    for rival in members(rivals):
        for _ in range(g.free[rival]):
            post_bandit(g, rival, between(g, 1, g.rules.places))
        post_policeman(g, rival, between(g, 1, g.rules.places))
        g.sheriff_bids[rival] = g.lockpick_bids[rival] = g.recruit_bids[rival] = 0


def hire_recruit(g: Train) -> None:
    best = bidders = 0
    for seat in range(g.rules.players):
        offer = g.recruit_bids[seat]
        if max(1, best) <= offer <= g.dollars[seat]:
            bidders = with_bit(bidders, seat) if offer == best else bit(seat)
            best = offer
    if bidders == 0:
        say("Nobody hires the recruit.")
        return
    seat = nth_bit(bidders, pick(g, bit_count(bidders)))
    g.dollars[seat] -= best
    g.free[seat] += 1
    g.count.recruits += 1
    say(f"{g.names[seat]} hires the recruit for {best}${', by lot' if bit_count(bidders) > 1 else ''}.")


def run_train(g: Train, train: int) -> None:
    """The train passes all places but those where a policeman is paid (R4) or a lone bandit attacks (R3, R5)."""
    upward = g.upward[train]
    lone = g.ambushed & ~g.crowded
    paying = g.policed
    if g.rules.reward_when == "arrest":
        paying &= g.ambushed
    elif g.rules.reward_when == "lone_bandit":
        paying &= lone
    attacking = lone & ~g.policed
    stops = all_along(g, upward, paying | attacking)
    say(f"Train {train + 1} sets out from place {along(g, upward, 1)}.")
    for distance in members(stops):
        place = along(g, upward, distance)
        if has(paying, place):
            reward_police(g, train, place)
        elif attack(g, train, place):
            return
    say("  It gets through.")


def reward_police(g: Train, train: int, place: int) -> None:
    police = g.police_at[place]
    reward = g.cargo[train] * g.rules.reward_percent // 100
    if g.rules.reward_split:
        reward //= bit_count(police)
    g.count.rewards += reward * unit_worth(g, train) * bit_count(police)
    for seat in members(police):
        earn(g, seat, train, reward)
        say(f"  Place {place}: {g.names[seat]}'s policeman earns {words.money(g, train, reward)}.")


def attack(g: Train, train: int, place: int) -> bool:
    """The lone bandit on `place` attacks. True if he stops the train."""
    seat = first_owner(g.crowd_at[place])
    armoured, guarded = g.armoured[train], g.guarded[train]
    if armoured and (not guarded or g.rules.defence_order == "armour_first"):  # R6
        g.armoured[train] = False
        say(f"  Place {place}: it repels {g.names[seat]}'s bandit and loses its armour.")
        return False
    g.crowd_at[place] = 0
    g.ambushed = without_bit(g.ambushed, place)
    if guarded:  # R7
        g.guarded[train] = False
        if g.rules.defence_order == "together":
            g.armoured[train] = False
        lock_up(g, seat, g.round)
        g.count.guard_arrests += 1
        say(words.seizure(g, seat, place, armoured and not g.armoured[train]))
        return False
    earn(g, seat, train, g.cargo[train])  # R8
    g.count.robberies += 1
    say(f"  Place {place}: {g.names[seat]}'s bandit robs it of {words.money(g, train, g.cargo[train])}.")
    return True


def earn(g: Train, seat: int, train: int, amount: int) -> None:
    """Pay a player in the currency of a train's cargo."""
    gold = amount * g.carries_gold[train]
    g.gold[seat] += gold
    g.dollars[seat] += amount - gold


def evening(g: Train) -> None:
    """Every bandit on a place with a policeman is jailed (R4, R9)."""
    caught = 0
    for place in range(1, MAX_PLACES + 1):
        caught += g.crowd_at[place] if g.police_at[place] else 0
    say(words.arrests(g, caught))
    while caught:
        seat = first_owner(caught)
        caught -= one_bandit(seat)
        lock_up(g, seat, g.round)
        g.count.police_arrests += 1


def clear_orders(g: Train) -> None:
    g.announcements_posted = False
    g.orders_posted = g.sitting = g.ambushed = g.crowded = g.policed = 0
    for place in range(1, MAX_PLACES + 1):
        g.crowd_at[place] = g.police_at[place] = 0
    for seat in range(MAX_PLAYERS):
        g.sheriff_bids[seat] = g.lockpick_bids[seat] = g.recruit_bids[seat] = 0
