"""Words for what a player is after."""

from __future__ import annotations

from sim._model.aim import Aim
from sim._model.interval import Interval
from sim._report.figures import amount, percent, points, rough_percent


class AimWords:
    def __init__(self, aim: Aim) -> None:
        self._is_score = aim.is_score
        self.scale, self.sign = (1, "") if aim.is_score else (100, "%")
        self.verb, self.heading = ("scores", "Score") if aim.is_score else ("wins", "Wins")
        self.axis = "Mean score" if aim.is_score else "Games won"
        self.per_game = "a game" if aim.is_score else "of games"
        self.fair = "fair" if aim.splits_one_win else "the average player"
        self.fair_label = "Fair share" if aim.splits_one_win else "Average player"

    def figure(self, figure: Interval) -> str:
        return amount(figure) if self._is_score else percent(figure)

    def gets(self, figure: Interval) -> str:
        return f"{self.verb} {self.figure(figure)}"

    def difference(self, difference: Interval) -> str:
        return amount(difference) if self._is_score else points(difference)

    def rough(self, value: float) -> str:
        return f"{round(value, 2) + 0.0:,g}" if self._is_score else rough_percent(value)

    def size(self, difference: float, digits: int = 2) -> str:
        """Of a threshold."""
        rounded = float(f"{self.scale * difference:.{digits}g}")
        return f"{rounded:,g}" + ("" if self._is_score else " percentage point" + "s" * (rounded != 1))
