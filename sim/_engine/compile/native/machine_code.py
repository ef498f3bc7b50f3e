"""A program's machine code: from this process, from the disk cache, or from the compiler."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sim._engine.compile.native import cache
from sim._engine.compile.program import Program

_loaded: dict[str, tuple[Any, list[tuple[int, int, str]]]] = {}
_lock = threading.Lock()


@dataclass(frozen=True)
class Kernel:
    program: Program
    result: Any
    dropped_fractions: list[tuple[int, int, str]]

    @property
    def play_block(self) -> Callable[..., None]:
        return self.result.entry_point


def load(program: Program) -> Kernel | None:
    with _lock:
        if program.fingerprint not in _loaded and (stored := cache.load(cache.cache_file(program.fingerprint))):
            _loaded[program.fingerprint] = stored
        return Kernel(program, *_loaded[program.fingerprint]) if program.fingerprint in _loaded else None


def compile_anew(program: Program) -> Kernel:
    from sim._engine.compile.native.compiler import compile_program

    return Kernel(program, *compile_program(program))


def keep(kernel: Kernel) -> None:
    """Only code that has passed its checks is kept, so that a warm cache hides nothing that a cold one shows."""
    if kernel.program.is_cacheable:
        with _lock:
            _loaded[kernel.program.fingerprint] = kernel.result, kernel.dropped_fractions
            cache.save(cache.cache_file(kernel.program.fingerprint), kernel.result, kernel.dropped_fractions)
