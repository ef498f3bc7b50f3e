"""Is my game fair, and what happens if I change this rule?

The names here and in `sim.kit` are public. Everything else may change in any release.
"""

from sim._api import run, sweep
from sim._errors import InputError
from sim._results import Results, load
from sim._version import VERSION

__version__ = VERSION
__all__ = ["InputError", "Results", "load", "run", "sweep"]
