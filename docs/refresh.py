"""Draws the tables on each game's page from the game's declaration. `make docs` runs it; a test finds a stale page."""

import re
from pathlib import Path
from typing import Any

from sim._formatting import format_value
from sim._input.catalogue import find_game
from sim._input.declared import declared
from sim.games import NAMES

PAGES = Path(__file__).parent / "games"


def table(header: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def policy_tables(policies: list[dict[str, Any]]) -> str:
    plays = table(["policy", "plays"], [[f"`{p['name']}`" + " (default)" * p["default"], p["about"]] for p in policies])
    shared: dict[tuple[str, str, str], list[str]] = {}
    for policy in policies:
        for each in policy["parameters"]:
            key = each["name"], each["allowed"], each["about"]
            shared.setdefault(key, []).append(f"{policy['name']} {format_value(each['default'])}")
    rows = [[f"`{name}`", ", ".join(defaults), allowed, about] for (name, allowed, about), defaults in shared.items()]
    return f"{plays}\n{table(['parameter', 'defaults', 'allowed', 'meaning'], rows)}"


def refreshed(name: str) -> str:
    game = declared(find_game(name))
    rules = [
        [f"`{r['name']}`", f"`{format_value(r['default'])}`", r["allowed"], r["origin"], r["about"]]
        for r in game["rules"]
    ]
    tables = {
        "rules": table(["rule", "default", "allowed", "origin", "meaning"], rules),
        "policies": policy_tables(game["policies"]),
        "counters": table(["counter", "counts"], [[f"`{key}`", about] for key, about in game["counters"].items()]),
    }
    return re.sub(
        r"(<!-- declared: (\w+) -->\n).*?(<!-- end -->)",
        lambda found: f"{found[1]}\n{tables[found[2]]}\n{found[3]}",
        (PAGES / f"{name}.md").read_text("utf-8"),
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    for game_name in NAMES:
        (PAGES / f"{game_name}.md").write_text(refreshed(game_name), "utf-8")
