"""A program's machine code: from this process, from the disk cache, or from the compiler."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable
from typing import Any

from sim._engine.native import cache
from sim._engine.program import Program

_loaded: dict[str, Any] = {}
_lock = threading.Lock()


def kernel(program: Program, before_compiling: Callable[[], None] = lambda: None) -> Callable[..., None]:
    with _lock:
        if program.fingerprint not in _loaded:
            path = cache.cache_file(program.fingerprint)
            result = cache.load(path)
            if result is None:
                from sim._engine.native.compiler import compile_program

                before_compiling()
                result = compile_program(program)
                cache.save(path, result)
            _loaded[program.fingerprint] = result
        return _loaded[program.fingerprint].entry_point


def forget(program: Program) -> None:
    """So that the next run compiles it again."""
    with _lock, contextlib.suppress(OSError):
        _loaded.pop(program.fingerprint, None)
        cache.cache_file(program.fingerprint).unlink()
