"""A decision of a player without a script: what it chose, and what it thought of each option."""

from __future__ import annotations

from typing import Any, Literal

import msgspec

from sim._engine.compile.build import Build
from sim._engine.compile.decisions import Question
from sim._engine.kernel.views import mind_of
from sim._engine.python.minds import Network
from sim._engine.python.plain import PlainStruct

Scale = Literal["win", "score", "lead", "chance"]
_MOST_SHOWN = 5
_MEANINGS = {"win": "wins", "score": "score", "lead": "lead", "chance": "chance to choose"}


class Option(msgspec.Struct):
    answer: int
    name: str
    value: float


class Choice(msgspec.Struct, omit_defaults=True):
    round: int
    seat: int  # from 1
    decision: str
    answer: int
    name: str
    scale: Scale | None = None
    options: list[Option] = []  # those that it weighed, the best first

    @property
    def values(self) -> str:
        """The best few, and the chosen one."""
        assert self.scale
        shown = [each for at, each in enumerate(self.options) if at < _MOST_SHOWN or each.answer == self.answer]
        form = {"score": ".2f", "lead": "+.2f"}.get(self.scale, ".0%")
        listed = [f"{each.name} = {each.value:{form}}" for each in shown]
        more = [f"{len(self.options) - len(shown)} more"] * (len(self.options) > len(shown))
        return f"{_MEANINGS[self.scale]}: {', '.join(listed + more)}"

    @property
    def advice(self) -> str:
        if len(self.options) > 1 and len({each.value for each in self.options}) == 1:
            return "search sees no difference between these" + " by the end of this turn" * (self.scale == "lead") + "."
        return self.name + (f" ({self.values})" if self.options else "")


def choice_made(
    build: Build, question: Question, g: PlainStruct, seat: int, answer: Any, network: Network | None = None
) -> Choice:
    """Just after the answer was given. `network` is the seat's, if it is `learned`."""
    choice = Choice(g.round, seat + 1, question.name, int(answer), question.answer_name(g, seat, answer))
    if not build.has_minds or not (mind := mind_of(g)).candidate_count:
        return choice
    is_score = build.game.aim == "score"
    is_lead = network is None and not mind.most_turns
    choice.scale = "chance" if mind.are_chances else "score" if is_score else "lead" if is_lead else "win"
    for at in range(mind.candidate_count):
        value, option = mind.values[at], type(answer)(mind.candidates[at])
        if network and choice.scale == "score":
            value = network.numbers["reward_centre"] + (value - 0.5) / network.numbers["reward_scale"]
        if mind.are_chances or mind.trial_counts[at]:
            choice.options.append(Option(int(option), question.answer_name(g, seat, option), round(value, 4) + 0.0))
    choice.options.sort(key=lambda each: (-each.value, each.answer != choice.answer))
    return choice
