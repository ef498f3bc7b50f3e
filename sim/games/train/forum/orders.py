"""The players' orders for the first day played: a name, and under it the day and the lines B, P, U, L and R."""

import re
from dataclasses import dataclass, field

from sim.games.train.forum.lines import DASH, NUMBER, at_line, numbered_lines, pattern, quoted, whole
from sim.games.train.forum.marks import readings
from sim.games.train.forum.names import name_key, seat_of, seats_meant
from sim.games.train.table import Train, gang, post_bandit, post_policeman
from sim.kit import InputError, with_bit

_DAY = pattern(rf"({NUMBER}) ?\.? ?den ?[.:]?|(?:den|day) ?:? ?({NUMBER})\.?")
_ORDER = pattern(rf"([BPULR]) ?(?:[:=]|{DASH}(?= [0-9])|(?= [0-9])|(?= ?{DASH}+$)) ?(.*)")
_NOTHING = pattern(f"{DASH}+")
_PLACES = pattern(r"[0-9]{1,18}(?:(?: ?[,;] ?| )[0-9]{1,18})* ?[,;.]?")
_OFFER = pattern(rf"\$? ?({NUMBER}) ?\$? ?\.?")


@dataclass
class _Post:
    """One player's orders: for each letter, its line's number and what follows it."""

    line: int
    orders: dict[str, tuple[int, str]] = field(default_factory=dict)


def read_orders(g: Train, text: str) -> None:
    posts, days = _posts(g, text)
    if not posts:
        raise InputError("line 1: there are no orders; give a player's name, and under it lines such as 'B: 1,5,5'")
    _settle_day(g, days)
    for seat, post in posts.items():
        if "P" not in post.orders:
            raise InputError(f"line {post.line}: {g.names[seat]} must place the policeman, with a line such as 'P: 3'")
        if "B" not in post.orders and g.free[seat]:
            raise InputError(f"line {post.line}: {g.names[seat]} must place the free bandits, with a line 'B: ...'")
        for letter, (number, value) in post.orders.items():
            with at_line(number):
                if letter == "B":
                    _order_bandits(g, seat, value)
                elif letter == "P":
                    _order_policeman(g, seat, value)
                elif value and not _NOTHING.fullmatch(value):
                    _order_offer(g, seat, letter, value)
        g.orders_posted = with_bit(g.orders_posted, seat)


def _posts(g: Train, text: str) -> tuple[dict[int, _Post], list[tuple[int, str]]]:
    posts: dict[int, _Post] = {}
    days = []
    post = None
    keys = {name_key(name) for name in g.names}
    for number, posted in numbered_lines(text):
        line = next((each for each in readings(posted) if _is_readable(each, keys)), posted)
        if not line:
            continue
        with at_line(number):
            # A player may well be called "B 52" or "Den 1".
            is_name = name_key(line) in keys
            if not is_name and (day := _DAY.fullmatch(line)):
                days.append((number, day[1] or day[2]))
            elif not is_name and (order := _ORDER.fullmatch(line)):
                letter = order[1].upper()
                if post is None:
                    raise InputError("a player's name must come before the orders")
                if letter in post.orders:
                    raise InputError(f"{letter}: is given twice under the name on line {post.line}")
                post.orders[letter] = number, order[2]
            else:
                seat = _author(g, line)
                if seat in posts:
                    raise InputError(f"{g.names[seat]} has orders on line {posts[seat].line} already")
                post = posts[seat] = _Post(number)
    return posts, days


def _is_readable(line: str, name_keys: set[str]) -> bool:
    return not line or name_key(line.rstrip(": ")) in name_keys or any(form.fullmatch(line) for form in (_DAY, _ORDER))


def _author(g: Train, line: str) -> int:
    name = line.rstrip(": ")
    if not seats_meant(name, g.names):
        raise InputError(
            f"{quoted(line)} is not a player ({', '.join(g.names)}), a day such as '40.den'"
            " or an order (B:, P:, U:, L:, R:)"
        )
    return seat_of(name, g.names)


def _settle_day(g: Train, days: list[tuple[int, str]]) -> None:
    """Days without arrests leave no cell, so a day that was only inferred from the newest one may be too early."""
    may_move = g.notes.get("day_inferred") and not g.notes.get("round_given")
    source = "the next day to play is"
    for number, digits in days:
        with at_line(number):
            day = whole(digits, f"with days={g.rules.days}, the day", 1, g.rules.days)
            if may_move and day > g.round:
                g.round = day - 1
                source = f"line {number} has"
            elif day != g.round + 1:
                raise InputError(f"these orders are for day {day}, but {source} day {g.round + 1}")
            may_move = False


def _places(g: Train, value: str) -> list[int]:
    if value and not _PLACES.fullmatch(value):
        raise InputError(f"{quoted(value)} cannot be read as places; give numbers from 1 to {g.rules.places}")
    return [whole(digits, "a place", 1, g.rules.places) for digits in re.findall("[0-9]+", value)]


def _order_bandits(g: Train, seat: int, value: str) -> None:
    name, free = g.names[seat], g.free[seat]
    if not _NOTHING.fullmatch(value):
        places = _places(g, value)
        if len(places) != free:
            raise InputError(f"give one place for each free bandit: {name} has {free}, and this is {len(places)}")
        for place in places:
            post_bandit(g, seat, place)
    elif g.rules.sit_out and g.jailed[seat]:
        g.sitting = with_bit(g.sitting, seat)
    elif free:
        raise InputError(
            f"{name} cannot sit out {'with no bandit in jail' if g.rules.sit_out else 'with sit_out=false'}"
        )


def _order_policeman(g: Train, seat: int, value: str) -> None:
    places = [] if _NOTHING.fullmatch(value) else _places(g, value)
    if len(places) != 1:
        raise InputError(f"give one place for the policeman, not {len(places)}")
    post_policeman(g, seat, places[0])


def _order_offer(g: Train, seat: int, letter: str, value: str) -> None:
    name = g.names[seat]
    whom, offers, on_offer = {
        "U": ("sheriff", g.sheriff_bids, True),
        "L": ("lockpick", g.lockpick_bids, g.lockpick_on_offer),
        "R": ("recruit", g.recruit_bids, g.recruit_on_offer),
    }[letter]
    found = _OFFER.fullmatch(value)
    if not found:
        raise InputError(f"{quoted(value)} cannot be read as an offer; give whole dollars, such as '{letter}: 12$'")
    if g.announcements_posted and not on_offer:
        raise InputError(f"{name} makes an offer to the {whom}, but the announcements have no {whom}")
    if whom == "recruit" and gang(g, seat) >= g.rules.bandits_max:
        raise InputError(f"{name} cannot hire: the gang is at bandits_max={g.rules.bandits_max}")
    if whom != "recruit" and not g.jailed[seat]:
        raise InputError(f"{name} makes an offer to the {whom}, but has no bandit in jail")
    if not g.dollars[seat]:
        raise InputError(f"{name} makes an offer to the {whom}, but has no dollars")
    offers[seat] = whole(found[1], f"with a purse of {g.dollars[seat]}$, {name}'s offer", 1, g.dollars[seat])
