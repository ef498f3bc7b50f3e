"""Finds the flaws of one set of rules. One player looks for them, and another must find them again on new games."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sim._engine.config import PolicySpec, VariantConfig
from sim._input.catalogue import policy_label, split_policy
from sim._model.studies import audit as limits
from sim._model.studies.audit import KINDS, OPTION_KINDS, FlawKind
from sim._studies.audit.signs import THE_GAME, Budget, Inspection, Key, Sign
from sim._studies.context import StudyContext
from sim._studies.space import span_of
from sim.kit._policy import Learned, Random, Search, parameters, policy_name

_TRIED_VALUES = 5  # of each parameter of a script
_SEARCH = PolicySpec(Search, {}, "search")
_TOO_NEAR = "too near the limit to tell; a higher --effort may settle it"
_NO_SKILL = "no player did clearly better than chance"
_WEAK = "the trained player, which judges options, did not do clearly better than chance"


@dataclass(frozen=True)
class Confirmed:
    sign: Sign
    player: PolicySpec
    again: Sign
    second: PolicySpec
    inspection: Inspection


@dataclass
class Examination:
    inspection: Inspection
    strongest: PolicySpec
    signs: list[Sign]
    flaws: list[Confirmed] = field(default_factory=list)
    unjudged: dict[FlawKind, str] = field(default_factory=dict)

    @property
    def checked(self) -> list[FlawKind]:
        kinds = {sign.key[0] for sign in self.signs}
        kinds |= set(OPTION_KINDS) - set(self.unjudged) if self.inspection.uses else set()
        return [kind for kind in KINDS if kind in kinds]


def trained(effort: int, **more: Any) -> PolicySpec:
    values = {**({"effort": effort} if effort != 100 else {}), **{name: each for name, each in more.items() if each}}
    return PolicySpec(Learned, values, policy_label("learned", values))


def is_random(player: PolicySpec) -> bool:
    return policy_name(player.policy) == policy_name(Random)


class Examiner:
    """The first of `scripts` is the usual one. An `obstacle` says why nobody else can play."""

    def __init__(self, context: StudyContext, scripts: Sequence[PolicySpec], effort: int, obstacle: str) -> None:
        self._context, self._scripts, self._effort, self._obstacle = context, scripts, effort, obstacle
        self._trains = context.build.has_minds
        self._punished: dict[Key, bool] = {}

    def inspect(self, table: VariantConfig, player: PolicySpec, budget: Budget) -> Inspection:
        return Inspection(self._context, replace(table, players=(player,)), budget, counts=self._trains)

    def signs(self, found: Inspection, wanted: Collection[Key] | None = None) -> list[Sign]:
        """All but that of an exploitable policy, which does not depend on who else plays."""
        signs = found.table_signs(wanted or ())
        if not self._context.build.questions:
            return [*signs, Sign(("no_skill", THE_GAME, ""), {}, [], 0.9, found.tally.games)]
        if self._trains:
            skill = [self._no_skill(found)] if wanted is None or any(key[0] == "no_skill" for key in wanted) else []
            signs += skill + ([] if any(sign.is_likely for sign in skill) else found.option_signs(wanted))
        return signs

    def _no_skill(self, found: Inspection) -> Sign:
        """Play that is safe against strong rivals may gain little from weak ones, as in poker. So others try too."""
        (own,), sign = found.table.players, found.no_skill()
        if own.policy is not Learned:
            return sign
        adapting = [trained(self._effort, adapts=True, seed=own.values.get("seed"))] * (not found.aim.is_cooperative)
        for other in (*adapting, _SEARCH):
            if sign.is_likely:
                sign = max(sign, found.no_skill(other), key=lambda each: each.figures["gain"].low)
        return sign

    def examine(self, table: VariantConfig, budget: Budget, *, is_main: bool) -> Examination:
        usual = self._scripts[0]
        player = trained(self._effort) if self._trains else usual
        found = self.inspect(table, player, budget)
        strongest = self._strongest(found)
        if not self._trains and strongest is not player:
            player, found = strongest, self.inspect(table, strongest, budget)
        result = Examination(found, strongest, self.signs(found))
        self._confirm(result, player, trained(self._effort, seed=1) if self._trains else player)
        if not is_random(usual) and self._context.build.questions and not found.aim.is_cooperative:
            self._exploit(result, usual, adapts=is_main)
        self._explain(result)
        return result

    def _strongest(self, found: Inspection) -> PolicySpec:
        """The table's own player, unless another clearly beats it."""
        (own,) = found.table.players
        rivals = [each for each in self._scripts if each is not own and not is_random(each)]
        if not self._trains:
            rivals += [other for script in self._scripts for other in _retuned(script)]
        groups = [rivals, [_SEARCH] * self._trains]  # apart, since search gets fewer games
        beating = [
            (sign.figures["gain"].low, rival)  # a mean from few games would win by luck
            for group in groups
            for rival, sign in zip(
                group, found.challenges("exploitable_policy", group, own, limits.ABOUT_AS_GOOD), strict=True
            )
            if sign.holds
        ]
        return max(beating, key=lambda each: each[0])[1] if beating else own

    def _confirm(self, result: Examination, player: PolicySpec, second: PolicySpec) -> None:
        found = result.inspection
        suspects = {sign.key: sign for sign in result.signs if sign.is_likely}

        def signs_of(other: PolicySpec) -> dict[Key, Sign]:
            signs = self.signs(self.inspect(found.table, other, found.budget), suspects) if suspects else []
            return {sign.key: sign for sign in signs if sign.key in suspects}

        again = signs_of(second)
        for sign in (each for each in result.signs if each.key[0] not in OPTION_KINDS and not each.is_cleared):
            if not sign.is_likely or (sign.key in again and not again[sign.key].is_likely and again[sign.key].is_open):
                result.unjudged[sign.key[0]] = f"the figures are {_TOO_NEAR}"
        suspects = {key: suspects[key] for key, sign in again.items() if sign.is_likely}
        stronger = signs_of(result.strongest) if result.strongest is not player else suspects
        for key, sign in suspects.items():
            if key not in stronger or stronger[key].is_cleared or self._is_punished(found, key):
                continue
            if sign.holds and again[key].holds and stronger[key].is_likely:
                result.flaws.append(Confirmed(sign, player, again[key], second, found))
            else:
                about = "the figures are" if key[1] == THE_GAME else f"the figures of {key[1]} are"
                result.unjudged.setdefault(key[0], f"{about} {_TOO_NEAR}")

    def _is_punished(self, found: Inspection, key: Key) -> bool:
        """With secrets, a good player mixes options that do equally well, but only until rivals notice a habit.

        It takes training, so the first number of players to ask answers for all.
        """
        build = self._context.build
        has_secrets = build.game.redeal or build.owners_piles or any(each.sealed for each in build.questions.values())
        if key[0] != "dominant_option" or not has_secrets or found.aim.is_cooperative:
            return False
        if key not in self._punished:
            self._punished[key] = found.is_punished(key, trained(self._effort, adapts=True))
        return self._punished[key]

    def _exploit(self, result: Examination, usual: PolicySpec, *, adapts: bool) -> None:
        found = result.inspection
        challengers = [trained(self._effort, adapts=adapts)] * self._trains
        challengers += [result.strongest] * (result.strongest.policy is not Learned)
        signs = found.challenges("exploitable_policy", challengers, usual, limits.EXPLOITED)
        sign, best = max(zip(signs, challengers, strict=True), key=lambda each: each[0].figures["gain"].mean)
        result.signs.append(sign)
        if sign.is_open and not sign.is_likely:
            result.unjudged["exploitable_policy"] = f"the figures of {usual.label} are {_TOO_NEAR}"
        if sign.is_likely:
            second = trained(self._effort, adapts=adapts, seed=1) if best.policy is Learned else best
            (again,) = found.challenges("exploitable_policy", [second], usual, limits.EXPLOITED)
            if sign.holds and again.holds:
                result.flaws.append(Confirmed(sign, best, again, second, found))
            elif not again.is_cleared:
                result.unjudged["exploitable_policy"] = f"the figures of {usual.label} are {_TOO_NEAR}"

    def _explain(self, result: Examination) -> None:
        found, about = result.inspection, self._context.build.about
        kinds: Sequence[FlawKind] = OPTION_KINDS
        reason = ""
        if self._obstacle:
            kinds, reason = (*OPTION_KINDS, "no_skill"), self._obstacle
        elif self._trains and not found.uses:
            reason = "no decision offers a choice among named options"
        elif self._trains and any(sign.key[0] == "no_skill" and sign.is_likely for sign in result.signs):
            reason = _NO_SKILL if result.strongest.policy is Learned else _WEAK
        result.unjudged |= dict.fromkeys(kinds, reason) if reason else {}
        if not found.aim.is_cooperative and not found.table.fresh:
            kinds = ("seat_advantage", "runaway_leader")
            result.unjudged |= dict.fromkeys(kinds, "the games begin from a position")
        elif not found.aim.is_cooperative and not about.has_standing:
            result.unjudged["runaway_leader"] = "the game has no standing= or score= that tells who leads"


def _retuned(script: PolicySpec) -> list[PolicySpec]:
    """With one parameter changed at a time."""
    found = {}
    for name, rule in parameters(script.policy).items():
        span = span_of(rule)
        for step in range(_TRIED_VALUES if span else 0):
            assert span
            values = {**script.values, name: span.at(step / (_TRIED_VALUES - 1))}
            label = policy_label(split_policy(script.label)[0], values)
            found[label] = PolicySpec(script.policy, values, label)
    return list(found.values())
