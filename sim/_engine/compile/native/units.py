"""A *unit* is one function, translated for one set of argument types. Units are joined, optimised and emitted here.

A unit only declares the functions that it calls, so it outlasts an edit of their bodies.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target

from sim._engine.compile.native import pool
from sim._engine.compile.program import RUNNING

_RUNTIME = ("NRT_", "nrt_")  # LLVM's pass that prunes reference counts, and the pool, know these by name
_LATE_CALL = ".numba.unresolved$"
# These processors are slow at a jump that touches a 32-byte boundary: Intel's "jump conditional code" erratum.
_SLOW_AT_BOUNDARIES = ("skylake", "skylake-avx512", "cascadelake")
_WATCH = """
@"{word}" = weak global i64 0
declare i32 @"{name}.body"({parameters})
define i32 @"{name}"({parameters}) alwaysinline {{
  %outer = load i64, ptr @"{word}"
  store volatile i64 {number}, ptr @"{word}"
  %status = call i32 @"{name}.body"({parameters})
  store volatile i64 %outer, ptr @"{word}"
  ret i32 %status
}}
"""


class Unit(JITCodeLibrary):
    """To numba it is a library, as which it is handed to those who call it."""

    def __init__(self, symbol: str, origin: tuple[Any, tuple[Any, ...]]) -> None:
        super().__init__(cpu_target.target_context.codegen(), symbol)
        self.symbol, self.origin = symbol, origin
        self.returns: Any = None
        self.callees: dict[Unit, None] = {}
        self.digest: str | None = None  # of it and all that it calls; None if that cannot be hashed
        self.dropped_fractions: list[tuple[int, str]] = []
        self.object_code = b""  # if it is compiled apart from the game

    @property
    def module(self) -> Any:
        return self._final_module

    def add_linking_library(self, library: Any) -> None:
        if isinstance(library, Unit):
            self.callees |= {} if library is self else {library: None}
        else:
            super().add_linking_library(library)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """For numba's own functions, which take a whole copy of what they call."""
        module = joined(reached([self]))
        for function in _defined(module):
            function.linkage = "linkonce_odr" if function.linkage.name == "external" else function.linkage.name
        return module

    def copied(self) -> list[Unit]:
        """The units of which it has such a copy."""
        found, left = dict[Any, None](), list(self._linking_libraries)
        while left:
            if (library := left.pop()) not in found:
                found[library] = None
                left += [] if isinstance(library, Unit) else library._linking_libraries
        return [library for library in found if isinstance(library, Unit)]

    def settle(self, translated_as: str) -> None:
        """Give the function its lasting name, and bind the calls that numba leaves to its own loader."""
        self._ensure_finalized()
        self.module.get_function(translated_as).name = self.symbol
        for name in [each.name for each in self.module.global_variables if each.name.startswith(_LATE_CALL)]:
            target = name.removeprefix(_LATE_CALL)
            self.module.link_in(
                parsed(f'declare void @"{target}"()\n@"{name}" = weak global ptr @"{target}"', self.module)
            )

    def bitcode(self, suffix: str) -> bytes:
        """numba numbers its own functions anew in each process, so their names get a `suffix` that no other has."""
        module = self.module.clone()
        for function in _defined(module):
            if function.name != self.symbol and not function.name.startswith((*_RUNTIME, "balance_sim.")):
                function.name += suffix
        for variable in module.global_variables:
            variable.name += suffix * variable.name.startswith(_LATE_CALL)
        return module.as_bitcode()

    def restore(self, code: bytes, is_apart: bool) -> None:
        if is_apart:
            self.object_code = code
        else:
            self._final_module = binding.parse_bitcode(code)
        self._finalized = True

    def compile_apart(self, exported: Collection[str], with_callees: bool) -> None:
        """With numba's own optimisation, which vectorises."""
        if with_callees:
            self._final_module = joined(reached([self]))
        _keep_private(self.module, exported)
        JITCodeLibrary._optimize_final_module(self)
        self.object_code = emit(self.module)


def parsed(text: str, like: Any) -> Any:
    module = binding.parse_assembly(text)
    module.triple, module.data_layout = like.triple, like.data_layout
    return module


def _defined(module: Any) -> Iterator[Any]:
    return (function for function in module.functions if not function.is_declaration)


def reached(roots: Iterable[Unit], past_apart: bool = True) -> list[Unit]:
    found = dict.fromkeys(roots)
    left = list(found)
    while left:
        new = [callee for callee in left.pop().callees if callee not in found]
        found |= dict.fromkeys(new)
        left += [unit for unit in new if past_apart or not unit.object_code]
    return list(found)


def joined(units: Iterable[Unit], watched: Mapping[Unit, int] = {}) -> Any:
    """While a `watched` unit is running, its number is in the word `RUNNING`."""
    module = binding.parse_assembly(str(cpu_target.target_context.codegen()._create_empty_module("game")))
    for unit in units:
        if unit in watched:
            module.link_in(_watched(unit, watched[unit]))
        elif not unit.object_code:
            module.link_in(unit.module, preserve=True)
    return module


def _watched(unit: Unit, number: int) -> Any:
    module = unit.module.clone()
    function = module.get_function(unit.symbol)
    function.name += ".body"
    parameters = ", ".join(f"{argument.type} %given{at}" for at, argument in enumerate(function.arguments))
    text = _WATCH.format(name=unit.symbol, parameters=parameters, number=number, word=RUNNING)
    module.link_in(parsed(text, module))
    return module


def _keep_private(module: Any, exported: Collection[str], but: tuple[str, ...] = ()) -> None:
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and each.name not in exported and not each.name.startswith(but):
            each.linkage = "internal"


def optimise(module: Any, exported: Collection[str]) -> bool:
    """Returns whether it now needs a pool."""
    _keep_private(module, exported, but=_RUNTIME)
    _run_passes(module)
    if not pool.may_leak(module):
        _keep_private(module, exported)
        return False
    if has_pool := pool.is_wanted(module):
        pool.replace_allocator(module)
    _keep_private(module, exported)
    _run_passes(module)  # it gains from the reference counts that the first round pruned
    return has_pool


def _run_passes(module: Any) -> None:
    """A game's loops are short, so it pays only to unroll those whole whose length is known."""
    tuning = binding.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_unrolling, tuning.loop_vectorization, tuning.loop_interleaving = True, False, False
    builder = binding.create_pass_builder(cpu_target.target_context.codegen()._tm, tuning)
    passes = builder.getModulePassManager()
    passes.add_refprune_pass()
    with _llvm_flags({"unroll-runtime": False, "unroll-allow-partial": False}):
        passes.run(module, builder)


def emit(module: Any) -> bytes:
    for function in module.functions:
        if function.is_declaration and function.name.startswith("_Z"):  # the loader would let it pass, and play crash
            raise RuntimeError(f"{function.name} was not linked")
    codegen, flags = cpu_target.target_context.codegen(), {}
    if module.triple.startswith("x86_64"):
        # LLVM would trade a conditional move for a jump, which in a game mostly hangs on luck and is mispredicted.
        flags["x86-cmov-converter"] = False
        if codegen._get_host_cpu_name() in _SLOW_AT_BOUNDARIES:
            flags["x86-branches-within-32B-boundaries"] = True
    with _llvm_flags(flags):
        return codegen._tm.emit_object(module)


@contextmanager
def _llvm_flags(flags: Mapping[str, bool]) -> Iterator[None]:
    """They hold for the whole process, so each is turned round again. The compiler's lock is held meanwhile."""
    for name, is_on in flags.items():
        binding.set_option("", f"-{name}={is_on:d}")
    try:
        yield
    finally:
        for name, is_on in flags.items():
            binding.set_option("", f"-{name}={not is_on:d}")
