"""Everything that imports numba: turns a `Program` into machine code, and keeps that on disk."""
