"""A program's machine code: from this process, from the disk cache, or from the compiler."""

from __future__ import annotations

import ctypes
import functools
import pickle
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from llvmlite import binding
from numba import _dynfunc
from numba.core import config
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from sim._engine.compile.native import cache, pool  # noqa: F401  # the pool names symbols that the code calls
from sim._engine.compile.program import ENVIRONMENT, Compiled, Function, Program

_loaded: dict[str, tuple[Compiled, Any]] = {}
_lock = threading.Lock()
_engines: list[Any] = []  # never freed: an abandoned thread may still be in their code
# The games in this process that unscripted players can try answers in, by fingerprint.
serving: dict[str, Kernel] = {}


@dataclass(frozen=True)
class Kernel:
    program: Program
    compiled: Compiled
    engine: Any

    @functools.cached_property
    def play_block(self) -> Callable[..., None]:
        """It releases the GIL."""
        environment = _environment()
        ctypes.c_void_p.from_address(self.address(ENVIRONMENT)).value = id(environment)
        return _dynfunc.make_function(sys.modules[__name__], "play_block", "", self.address(), environment, ())

    def address(self, symbol: str = "") -> int:
        """By default of the entry."""
        return self.engine.get_global_value_address(symbol or self.compiled.entry)


@functools.cache
def _environment() -> Any:
    """numba's way in from Python insists on one, though play touches no Python object."""
    return _dynfunc.Environment({})


@global_compiler_lock
def _engine_with(compiled: Compiled) -> Any:
    """Each program is loaded on its own, so its symbols cannot clash with another's."""
    rtsys.initialize(cpu_target.target_context)
    codegen, options = cpu_target.target_context.codegen(), dict[str, Any]()
    codegen._customize_tm_options(options)
    machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(**options)
    empty = binding.parse_assembly(str(codegen._create_empty_module("game")))
    engine = binding.create_mcjit_compiler(empty, machine, use_lmm=config.USE_LLVMLITE_MEMORY_MANAGER)
    _engines.append((engine, compiled))
    for code in compiled.objects:
        engine.add_object_file(binding.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine


def is_jit_disabled() -> bool:
    return bool(config.DISABLE_JIT)


def load(program: Program) -> Kernel | None:
    with _lock:
        if program.fingerprint not in _loaded and (stored := cache.read(cache.cache_file(program.fingerprint))):
            compiled = Compiled(*pickle.loads(stored))
            _loaded[program.fingerprint] = compiled, _engine_with(compiled)
        return _served(Kernel(program, *_loaded[program.fingerprint])) if program.fingerprint in _loaded else None


def compile_anew(program: Program, watched: Sequence[Function] = ()) -> Kernel:
    from sim._engine.compile.native.compiler import compile_program

    compiled = compile_program(program, watched)
    return _served(Kernel(program, compiled, _engine_with(compiled)))


def _served(kernel: Kernel) -> Kernel:
    if kernel.program.serve:
        serving.setdefault(kernel.program.fingerprint, kernel)
    return kernel


def keep(kernel: Kernel) -> None:
    """Only code that has passed its checks is kept, so that a warm cache hides nothing that a cold one shows."""
    if kernel.program.is_cacheable:
        with _lock:
            _loaded[kernel.program.fingerprint] = kernel.compiled, kernel.engine
            if not kernel.compiled.has_addresses:
                cache.write(cache.cache_file(kernel.program.fingerprint), pickle.dumps(tuple(kernel.compiled)))
