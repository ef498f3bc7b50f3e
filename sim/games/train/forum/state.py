"""The state as the referee posts it: `Stav:`, `Pojmenovaní:` and `Vězení:`."""

import re
from dataclasses import dataclass, field
from typing import Any

from sim.games.train.forum.lines import DASH, NUMBER, at_line, numbered_lines, pattern, quoted, whole
from sim.games.train.forum.marks import first_reading, readings, unlisted, unwrapped
from sim.games.train.forum.names import name_key, seat_of, seats_meant
from sim.games.train.position import MAX_MONEY, NAME_RULE, fit_name
from sim.games.train.rules import MAX_DAYS, MAX_GANG, MAX_PLAYERS
from sim.games.train.table import NO_CELL, Train, gang
from sim.games.train.words import inmates
from sim.kit import InputError

_HEADING = pattern(
    rf"(?:(?P<players>stav)|(?P<named>pojmenovan[iíeé])|(?P<cells>v[eě]zen[ií])) ?(?:: ?(?P<rest>.*)|{DASH}*)"
)
_NOBODY = pattern(rf"{DASH}*|nikdo|pr[aá]zdn[eéo]")
_NEXT_DAY = pattern(rf"(?:(?:dal[sš][ií] )?den|(?:next )?day) ?(?::|{DASH})? ?({NUMBER})\.?")
_BARE_DAY = pattern(rf"({NUMBER}) ?\.? ?den")
_PLAYER = pattern(
    rf"(?P<name>.+)\( ?(?P<free>{NUMBER}) ?/ ?(?P<gang>{NUMBER}) ?\) ?(?:bandit[aiyuůé]?)? ?(?:{DASH}+|[:,])? ?"
    rf"(?P<dollars>{NUMBER}) ?\$ ?[,;+]? ?(?P<gold>{NUMBER}) ?G ?[.,;]?"
)
_AFTER_NAME = pattern(rf" ?(?:{DASH}+|:)$")
_AMOUNT = rf"{NUMBER} ?[$G]"
_PRICE = pattern(rf" ?(?:[,;]|{DASH}+)? ?\bcena ?:? ?{_AMOUNT}(?: ?[+,] ?{_AMOUNT})? ?\.?$")
_CELL = pattern(rf"(?P<day>{NUMBER}) ?\.? ?den\b ?(?::|{DASH}+)? ?(?P<owners>.*)")
_WRITTEN = re.compile(
    r"Stav:\n(?:.+ - \(\d/\d\) banditi - \d+\$, \d+G\n)+(?:Pojmenovaní:\n(?:.+\n)+)?"
    r"Vězení:\n(?:\d+\. den: .+\n|Další den: \d+\n)+"
)


@dataclass
class _Gang:
    line: int
    name: str
    free: int
    bandits: int
    dollars: int
    gold: int
    jail: list[int] = field(default_factory=list)


def read_state(text: str) -> dict[str, Any]:
    """The document that the same position has in TOML, with the named bandits in its notes."""
    sections = _sections(text)
    posted = [_posted_name(line) for _, line in sections["players"]]
    prisoners = {owner for _, line in sections["cells"] for owner in _owners(line)}
    # In a text just as `write_state` gives it, whatever looks like a mark is part of a name.
    is_ours = _WRITTEN.fullmatch("".join(f"{line}\n" for _, line in numbered_lines(text))) and prisoners <= set(posted)
    gangs = _read_gangs(sections["players"], posted if is_ours else _without_marks(posted, prisoners))
    named = _read_named(sections["named"] if is_ours else _unlisted_lines(sections["named"]), gangs)
    newest = _read_cells(sections["cells"], gangs)
    for each in gangs:
        if each.free + len(each.jail) != each.bandits:
            raise InputError(
                f"line {each.line}: {each.name} has {each.free} free and {len(each.jail)} in the cells,"
                f" which is not the gang of {each.bandits}"
            )
    day = _read_day(sections["day"], newest)
    return {
        "day": day or newest + 1,
        "seat": [
            {"name": each.name, "bandits": each.bandits, "dollars": each.dollars, "gold": each.gold, "jail": each.jail}
            for each in gangs
        ],
        "notes": {"named": named, "day_inferred": day is None},
    }


def write_state(g: Train) -> str:
    lines = ["Stav:"]
    for seat, name in enumerate(g.names):
        lines.append(f"{name} - ({g.free[seat]}/{gang(g, seat)}) banditi - {g.dollars[seat]}$, {g.gold[seat]}G")
    if g.notes.get("named"):
        lines += ["Pojmenovaní:", *(bandit["posted"] for bandit in g.notes["named"])]
    cells = sorted({day for days in g.jail for day in days} - {NO_CELL})
    lines += ["Vězení:", *(f"{cell}. den: {inmates(g, cell)}" for cell in cells)]
    if not cells or cells[-1] != g.round:
        lines.append(f"Další den: {g.round + 1}")
    return "\n".join(lines) + "\n"


def _sections(text: str) -> dict[str, list[tuple[int, str]]]:
    """The numbered lines under each heading; for the day, only its digits."""
    sections: dict[str, list[tuple[int, str]]] = {"players": [], "named": [], "cells": [], "day": []}
    current = "players"
    for number, posted in numbered_lines(text):
        line = first_reading(posted, _is_readable)
        if heading := _HEADING.fullmatch(line):
            current = next(name for name in ("players", "named", "cells") if heading[name])
            line = heading["rest"] or ""
        if day := _NEXT_DAY.fullmatch(line) or (current != "cells" and _BARE_DAY.fullmatch(line)):
            sections["day"].append((number, day[1]))
        elif not _NOBODY.fullmatch(line):
            sections[current].append((number, line))
    return sections


def _is_readable(line: str) -> bool:
    return any(form.fullmatch(line) for form in (_HEADING, _NOBODY, _NEXT_DAY, _BARE_DAY, _PLAYER, _CELL))


def _posted_name(line: str) -> str:
    found = _PLAYER.fullmatch(line)
    return _AFTER_NAME.sub("", found["name"].strip(), count=1) if found else line


def _owners(line: str) -> list[str]:
    found = _CELL.fullmatch(line)
    return [owner.strip() for owner in re.split("[,;]", found["owners"]) if owner.strip()] if found else []


def _without_marks(posted: list[str], prisoners: set[str]) -> list[str]:
    """A name stands in the middle of a cell's line, so the cells show best where it begins."""
    spellings = {owner.casefold() for owner in prisoners}
    names = [
        next((reading for reading in readings(name) if reading.casefold() in spellings), guess)
        for name, guess in zip(posted, unlisted(posted), strict=True)
    ]
    # What alone tells two players apart, as in "1. pluk" and "2. pluk", is no mark.
    keys = [name_key(name) for name in names]
    return [name if keys.count(name_key(name)) == 1 else full for name, full in zip(names, posted, strict=True)]


def _unlisted_lines(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    return list(zip((number for number, _ in lines), unlisted([unwrapped(line) for _, line in lines]), strict=True))


def _read_gangs(lines: list[tuple[int, str]], names: list[str]) -> list[_Gang]:
    gangs: list[_Gang] = []
    for (number, line), name in zip(lines, names, strict=True):
        with at_line(number):
            found = _PLAYER.fullmatch(line)
            if not found:
                raise InputError(
                    f"{quoted(line)} is neither a heading (Stav:, Pojmenovaní:, Vězení:)"
                    " nor a player such as 'Vichr - (1/3) banditi - 196$, 128G'"
                )
            if not fit_name(name):
                raise InputError(f"{quoted(name)} is not allowed; {NAME_RULE}")
            if any(name_key(name) == name_key(other.name) for other in gangs):
                raise InputError(f"{name} is listed twice")
            if len(gangs) == MAX_PLAYERS:
                raise InputError(f"a game has at most {MAX_PLAYERS} players")
            bandits = whole(found["gang"], f"{name}'s gang", 1, MAX_GANG)
            free = whole(found["free"], f"{name}'s free bandits", 0, bandits)
            dollars, gold = (whole(found[kind], f"{name}'s {kind}", 0, MAX_MONEY) for kind in ("dollars", "gold"))
            gangs.append(_Gang(number, name, free, bandits, dollars, gold))
    if len(gangs) < 2:
        raise InputError(f"line {gangs[0].line if gangs else 1}: a state lists at least two players under 'Stav:'")
    return gangs


def _read_named(lines: list[tuple[int, str]], gangs: list[_Gang]) -> list[dict[str, str]]:
    """Each keeps the line that was posted, so that the owner's name never has to be inflected here."""
    names = [each.name for each in gangs]
    named: list[dict[str, str]] = []
    for number, line in lines:
        with at_line(number):
            both = _PRICE.sub("", line)
            splits = [(both[: u.start()], both[u.end() :]) for u in re.finditer(" [uU] ", both)]
            if not splits:
                raise InputError(f"{quoted(line)} is not a named bandit such as 'Diplomat u Kovboje, cena 89$+49G'")
            name, written = next((each for each in splits if seats_meant(each[1], names, after_u=True)), splits[-1])
            owner = gangs[seat_of(written, names, after_u=True)]
            if any(name_key(name) == name_key(other["name"]) for other in named):
                raise InputError(f"the named bandit {quoted(name)} is listed twice")
            named.append({"name": name, "owner": owner.name, "posted": line})
            if sum(other["owner"] == owner.name for other in named) > owner.bandits:
                raise InputError(f"{owner.name} has more named bandits than the gang of {owner.bandits}")
    return named


def _read_cells(lines: list[tuple[int, str]], gangs: list[_Gang]) -> int:
    """Put the prisoners in their gangs, and give the newest cell's day, or 0."""
    names = [each.name for each in gangs]
    days: set[int] = set()
    for number, line in lines:
        with at_line(number):
            found = _CELL.fullmatch(line)
            owners = _owners(line)
            if not found or not owners:
                raise InputError(
                    f"{quoted(line)} is neither a cell such as '34. den: Tomáš, Vichr' nor a day: 'Další den: 40'"
                )
            day = whole(found["day"], "a cell's day", 1, MAX_DAYS)
            if day in days:
                raise InputError(f"the cell of day {day} is listed twice")
            days.add(day)
            for written in owners:
                owner = gangs[seat_of(written, names)]
                owner.jail = sorted([*owner.jail, day])
                if owner.free + len(owner.jail) > owner.bandits:
                    raise InputError(
                        f"this makes {len(owner.jail)} of {owner.name}'s bandits in the cells,"
                        f" but line {owner.line} has {owner.free} of {owner.bandits} free"
                    )
    return max(days, default=0)


def _read_day(lines: list[tuple[int, str]], newest: int) -> int | None:
    day = None
    for number, digits in lines:
        with at_line(number):
            if day is not None:
                raise InputError("the next day is given twice")
            day = whole(digits, "the next day", 1, MAX_DAYS + 1)
            if day <= newest:
                raise InputError(f"the next day cannot be day {day}, since there is a cell of day {newest}")
    return day
