"""From tallies to figures with intervals. `docs/statistics.md` states the methods."""
