"""Is my game fair, and what happens if I change this rule?

The names here and in `sim.kit` are public. Everything else may change in any release.
"""

from sim._api import audit, check, compare, exploit, run, sensitivity, skill, sweep, tournament, tune, worth
from sim._errors import InputError
from sim._results import Results, Verdict, load
from sim._version import VERSION

__version__ = VERSION
__all__ = [
    "InputError",
    "Results",
    "Verdict",
    "audit",
    "check",
    "compare",
    "exploit",
    "load",
    "run",
    "sensitivity",
    "skill",
    "sweep",
    "tournament",
    "tune",
    "worth",
]
