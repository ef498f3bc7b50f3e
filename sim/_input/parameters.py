"""A policy's parameter as something to vary: `hold.at`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sim._engine.config import PolicySpec
from sim._errors import InputError, error_context, lookup, normalize_name
from sim._input.catalogue import UNSCRIPTED, is_python_file, split_policy
from sim.kit import Game, Rule
from sim.kit._policy import parameters, policy_name


def _name_of(player: PolicySpec) -> str:
    source = split_policy(player.label)[0]
    return policy_name(player.policy) if is_python_file(source) else source


def find_parameter(game: Game, players: Sequence[PolicySpec], written: str) -> tuple[str, Rule] | None:
    """Its own name and its declaration. None if `written` is to be taken for a rule or a card's cell."""
    owner, dot, last = str(written).rpartition(".")
    known = UNSCRIPTED | {policy_name(each): each for each in game.policies} | {_name_of(p): p.policy for p in players}
    if not dot or (game.cards is not None and normalize_name(owner) not in known):
        return None
    if game.cards is None and normalize_name(owner) not in known:
        with error_context(written):
            lookup(owner, known, "policy")
    owner = normalize_name(owner)
    declared = parameters(known[owner])
    if game.cards is not None and owner in game.cards:
        if normalize_name(last) not in map(normalize_name, declared):
            return None
        if _is_cell(game, written):
            raise InputError(
                f"{written} is both a cell of the card {owner} and a parameter of the policy {owner};"
                " rename the card, the column or the parameter"
            )
    if not declared:
        raise InputError(f"{written}: the policy {owner} has no parameters")
    with error_context(f"policy {owner}"):
        last = lookup(last, declared, "parameter")
    return f"{owner}.{last}", declared[last]


def _is_cell(game: Game, written: str) -> bool:
    try:
        game._rule_name(written)
    except InputError:
        return False
    return True


def refuse_as_rule(game: Game, players: Sequence[PolicySpec], written: str) -> None:
    try:
        found = None if _is_cell(game, written) else find_parameter(game, players, written)
    except InputError:  # it is then told as an unknown rule
        return
    if found:
        owner, _, last = found[0].partition(".")
        raise InputError(f"{written} is a policy's parameter; set it as in --policy {owner}:{last}=VALUE")


def _followers(players: Sequence[PolicySpec], name: str) -> list[int]:
    """The entries of that policy which leave the parameter open, or all of them if none does."""
    owner, _, last = name.partition(".")
    seated = [at for at, each in enumerate(players) if _name_of(each) == owner and last in parameters(each.policy)]
    if not seated:
        raise InputError(f"{name} cannot be varied, as nobody plays {owner}; add --policy {owner}")
    if left_open := [at for at in seated if last not in players[at].values]:
        return left_open
    if any(players[at].values[last] != players[seated[0]].values[last] for at in seated):
        raise InputError(f"{name} cannot be varied, as each {owner} has its own {last}; leave it out of one --policy")
    return seated


def value_of(players: Sequence[PolicySpec], name: str) -> Any:
    """In the base."""
    player, last = players[_followers(players, name)[0]], name.partition(".")[2]
    return player.values.get(last, parameters(player.policy)[last].default)


def with_parameters(players: Sequence[PolicySpec], changes: Mapping[str, Any]) -> tuple[PolicySpec, ...]:
    """The labels stay, since they name the same measures in every variant."""
    changed = list(players)
    for name, value in changes.items():
        for at in _followers(players, name) if value != value_of(players, name) else ():
            changed[at] = replace(changed[at], values={**changed[at].values, name.partition(".")[2]: value})
    return tuple(changed)
