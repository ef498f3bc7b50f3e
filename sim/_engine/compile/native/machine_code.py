"""A program's machine code: from this process, from the disk cache, or from the compiler."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numba import config

from sim._engine.compile.native import cache
from sim._engine.compile.program import Program, Remarks

_loaded: dict[str, tuple[Any, Remarks]] = {}
_lock = threading.Lock()
# The games in this process that unscripted players can try answers in, by fingerprint.
serving: dict[str, Kernel] = {}


@dataclass(frozen=True)
class Kernel:
    program: Program
    result: Any
    remarks: Remarks

    @property
    def play_block(self) -> Callable[..., None]:
        return self.result.entry_point

    def address(self, symbol: str = "") -> int:
        """Of a function, by default the entry, for other compiled code to call."""
        return self.result.library.get_pointer_to_function(symbol or self.result.fndesc.llvm_func_name)


def is_jit_disabled() -> bool:
    return bool(config.DISABLE_JIT)


def load(program: Program) -> Kernel | None:
    with _lock:
        if program.fingerprint not in _loaded and (stored := cache.load(cache.cache_file(program.fingerprint))):
            _loaded[program.fingerprint] = stored
        return _served(Kernel(program, *_loaded[program.fingerprint])) if program.fingerprint in _loaded else None


def compile_anew(program: Program) -> Kernel:
    from sim._engine.compile.native.compiler import compile_program

    return _served(Kernel(program, *compile_program(program)))


def _served(kernel: Kernel) -> Kernel:
    if kernel.program.serve:
        serving.setdefault(kernel.program.fingerprint, kernel)
    return kernel


def keep(kernel: Kernel) -> None:
    """Only code that has passed its checks is kept, so that a warm cache hides nothing that a cold one shows."""
    if kernel.program.is_cacheable:
        with _lock:
            _loaded[kernel.program.fingerprint] = kernel.result, kernel.remarks
            cache.save(cache.cache_file(kernel.program.fingerprint), kernel.result, kernel.remarks)
