"""Compiles a `Program` as one piece.

numba would optimise each function and make machine code of it, and again inside each caller. Here the functions are
only translated; LLVM optimises once, over the whole game. That takes a third of the time and inlines better.
"""

from __future__ import annotations

import importlib
import operator
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np
from llvmlite import binding
from numba import types
from numba.core import compiler, cpu, errors, ir, typing, utils
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.imputils import lower_constant
from numba.core.registry import cpu_target
from numba.extending import register_model, typeof_impl

from sim._engine.compile.constants import Lookup
from sim._engine.compile.native import lookups, machine, pool, primitives, row_updates, sequences  # noqa: F401
from sim._engine.compile.native.arithmetic import CheckedCompiler
from sim._engine.compile.native.choices import FunctionValue
from sim._engine.compile.native.parts import AddressModel, StructType
from sim._engine.compile.native.rows import WORD, RowType, UpdatedRow, check_store
from sim._engine.compile.program import Function, Library, Namespace, Primitive, Program, Remarks, calls, site_of
from sim._engine.compile.rewriting import LOOP
from sim._engine.kernel.markers import Markers
from sim._engine.kernel.records import Batch, Scratch, Totals
from sim.kit import _builtins

# Inlining is what makes play fast, but each copy of a function costs compile time. These are sizes of bytecode.
_ALWAYS_INLINED = 700
_INLINED_COPIES = 4000

_ROUNDING = (np.floor, np.ceil, np.trunc, np.rint, np.round, np.zeros, np.ones, operator.floordiv)


def _record_type(record: Any) -> Any:
    """numba's type for one of `kernel/records.py`."""
    scalars = {int: types.int64, bool: types.boolean}
    fields = [
        scalars.get(hint) or types.Array(types.int64, *hint.__metadata__, "C")
        for hint in record.__annotations__.values()
    ]
    return types.BaseTuple.from_types(fields, record)


class _Unoptimised(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _WholeGame(JITCodeLibrary):
    """A game's loops run over a few seats or pieces, where unrolling and vectorising only add work."""

    exported = ""  # a function that only its address leads to
    may_leak = True

    def export(self, function: Any) -> None:
        self.exported = function.fndesc.llvm_func_name
        function.library._ensure_finalized()
        self._final_module.link_in(function.library._final_module, preserve=True)

    def _optimize_final_module(self) -> None:
        tuning = binding.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = False
        module, has_pool = self._final_module, False
        own = [each.name for each in module.functions if each.linkage.name == "external" and not each.is_declaration]
        for is_last in (False, True):  # the second round gains from the reference counts that the first one pruned
            if has_pool := is_last and pool.is_wanted(module):
                pool.replace_allocator(module, [*own, self.exported])
            builder = binding.create_pass_builder(self._codegen._tm, tuning)
            passes = builder.getModulePassManager()
            passes.add_refprune_pass()
            passes.run(module, builder)
        self.may_leak = pool.may_leak(module)
        if has_pool:
            from_python = [name for name in own if name.startswith("_ZN7cpython")]
            pool.open_pool_in(module, [*from_python, *filter(None, [self.exported])])


class _Helper:
    """A function of the program, compiled once for each set of argument types that it is called with."""

    def __init__(self, function: FunctionType, taken: Function, inlined: bool) -> None:
        self.function = function
        self.title, self.markers = taken.title, taken.markers
        self.inlined = inlined
        self._is_implied = taken.code.co_name.startswith(LOOP) or taken.code.co_filename == _builtins.__file__
        self.compiled: dict[tuple[Any, ...], Any] = {}

    def compile(self, arguments: tuple[Any, ...]) -> Any:
        if arguments not in self.compiled:
            self.compiled[arguments] = None
            try:
                self.compiled[arguments] = self._translate(arguments)
            except Exception as error:
                self.compiled[arguments] = error
            except CompileFailure as failure:
                failure.titles.insert(0, self.title)
                raise
        result = self.compiled[arguments]
        if result is None:
            raise errors.TypingError(f"«{self.function.__name__} calls itself, which play cannot; use a loop»")
        if isinstance(result, Exception) and self._is_implied and types.none in arguments:
            raise result  # a variable that starts as None is first seen as nothing else, and numba will ask again
        if isinstance(result, Exception):
            raise CompileFailure(self, result)
        return result

    def _translate(self, arguments: tuple[Any, ...]) -> Any:
        flags = _flags(self.markers)
        flags.no_compile = flags.no_cpython_wrapper = True
        apart = self.markers.vectorized
        flags.forceinline = self.inlined and not apart
        context = cpu_target.target_context
        library = (JITCodeLibrary if apart else _Unoptimised)(context.codegen(), self.function.__qualname__)
        result = _compile(self.function, arguments, flags, library)
        _check_assignments(result.type_annotation)
        _check_operators(result.type_annotation)
        context.insert_user_function((self, arguments), result.fndesc, [library])
        return result


class CompileFailure(BaseException):
    """Carries the first error, in the innermost function, past numba's handlers, which would bury it."""

    def __init__(self, helper: _Helper, error: Exception) -> None:
        self.compiling = helper.function.__code__
        self.titles = [helper.title]  # of the functions that led there
        self.error = error


class _HelperType(FunctionValue):
    """A `_Helper` as numba sees it; with an `owner`, one that is bound to a policy or a deck."""

    def __init__(self, helper: _Helper, owner: StructType | None = None) -> None:
        self.helper, self.owner = helper, owner
        super().__init__(f"function {helper.function.__qualname__} of {owner} at {id(helper)}")

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        python = utils.pysignature(self.helper.function)
        given = (self.owner, *args) if self.owner else tuple(args)
        try:
            python.bind(*given, **kws)
        except TypeError as error:
            raise errors.TypingError(f"«{self.helper.function.__name__}({', '.join(python.parameters)}): {error}»")  # noqa: B904
        folded = typing.fold_arguments(
            python,
            given,
            kws,
            lambda index, parameter, value: value if isinstance(value, types.StringLiteral) else types.unliteral(value),
            lambda index, parameter, default: types.Omitted(default),
            lambda index, parameter, values: types.StarArgTuple(values),
        )
        result = self.helper.compile(folded).signature.replace(pysig=python)
        return result.as_method() if self.owner else result

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True

    def get_impl_key(self, signature: Any) -> Any:
        return self.helper, tuple(signature.as_function().args)


register_model(_HelperType)(AddressModel)
typeof_impl.register(_Helper)(lambda helper, context: _HelperType(helper))
lower_constant(_HelperType)(lambda context, builder, numba_type, value: WORD.as_pointer()(None))


def _flags(markers: Markers) -> Any:
    flags = compiler.Flags()
    flags.no_cfunc_wrapper = True
    flags.fastmath = cpu.FastMathOptions(False)
    flags.nrt = flags.boundscheck = not markers.unchecked
    return flags


def _compile(function: FunctionType, arguments: tuple[Any, ...], flags: Any, library: Any = None) -> Any:
    contexts = cpu_target.typing_context, cpu_target.target_context
    pipeline = CheckedCompiler if flags.boundscheck else compiler.Compiler
    return compiler.compile_extra(*contexts, function, arguments, None, flags, {}, library, pipeline)


def _check_assignments(typed: Any) -> None:
    """numba would round a fraction that is put in a whole-number field, and let a rule be changed."""
    for block in typed.blocks.values():
        for step in block.find_insts(ir.SetAttr):
            owner = typed.typemap[step.target.name]
            if isinstance(owner, StructType) and not isinstance(typed.typemap[step.value.name], UpdatedRow):
                label, fixed = f"{owner.part.label}.{step.attr}", owner.part.slots[step.attr].fixed
                check_store(label, fixed, owner.field_type(step.attr), typed.typemap[step.value.name], step.loc)


def _check_operators(typed: Any) -> None:
    """A global list is compiled as a read-only array, on which numba would work item by item."""
    steps = (step for block in typed.blocks.values() for step in block.find_exprs())
    for step in steps:
        if step.op in ("binop", "inplace_binop") and step.fn is not operator.contains:
            sides = (typed.typemap[side.name] for side in step.list_vars())
            if not isinstance(typed.typemap[step.lhs.name], RowType) and any(
                isinstance(side, types.Array) and not side.mutable for side in sides
            ):
                problem = "play cannot join, repeat or compare a global list or array"
                raise errors.TypingError(f"«{problem}; do it at the top of the file, or use tuples»", loc=step.loc)


def _dropped_fractions(typed: Any) -> Iterator[tuple[int, str]]:
    """The lines that put fractions in an array or a slice of whole numbers, unless they round them first."""
    rounded: set[str] = set()
    for step in (step for block in typed.blocks.values() for step in block.body):
        if isinstance(step, ir.Assign) and isinstance(made := step.value, ir.Expr) and made.op in ("call", "binop"):
            by = made.fn if made.op == "binop" else getattr(typed.typemap[made.func.name], "typing_key", None)
            rounded |= {step.target.name} if by in _ROUNDING else set()
        elif isinstance(step, ir.SetItem | ir.StaticSetItem) and step.value.name not in rounded:
            row, value = typed.typemap[step.target.name], typed.typemap[step.value.name]
            is_whole = isinstance(getattr(row, "item", getattr(row, "dtype", None)), types.Integer)
            if is_whole and isinstance(getattr(value, "dtype", value), types.Float):
                yield step.loc.line, f"g.{row.field}" if isinstance(row, RowType) else "the array"


class _Linker:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._helpers: dict[Function, _Helper] = {}
        self._sizes: dict[Function, int] = {}
        self._callers = Counter(callee for function in program.functions for callee in calls(function))
        self.table = StructType(program.table, lambda method, owner: _HelperType(self.link(method), owner))
        self._as_table = primitives.table_view(self.table)

    def link(self, value: Any) -> Any:
        if isinstance(value, Function):
            return self._helpers.get(value) or self._helper(value)
        if isinstance(value, Primitive):
            home = primitives if hasattr(primitives, value.name) else machine
            return self._as_table if value.name == "as_table" else getattr(home, value.name)
        if isinstance(value, Library):
            return importlib.import_module(value.name)
        if isinstance(value, Namespace):
            module = ModuleType("namespace")
            vars(module).update({name: self.link(inner) for name, inner in value.scope.items()})
            return module
        if isinstance(value, Lookup):
            return replace(value, values=self.link(value.values))
        if isinstance(value, tuple):
            return getattr(type(value), "_make", tuple)(map(self.link, value))
        return value

    def dropped_fractions(self) -> list[tuple[int, int, str]]:
        """For each place: its function's number, its site, and what it writes to."""
        return [
            (self._program.functions.index(taken), site_of(taken.code, line), label)
            for taken, helper in self._helpers.items()
            for result in helper.compiled.values()
            if not isinstance(result, Exception)
            for line, label in _dropped_fractions(result.type_annotation)
        ]

    def _size(self, function: Function) -> int:
        if function not in self._sizes:
            self._sizes[function] = len(function.code.co_code)
            self._sizes[function] += sum(self._size(callee) for callee in calls(function) if self._inlined(callee))
        return self._sizes[function]

    def _inlined(self, function: Function) -> bool:
        size = self._size(function)
        return size <= _ALWAYS_INLINED or size * (self._callers[function] - 1) <= _INLINED_COPIES

    def _helper(self, taken: Function) -> _Helper:
        # The module's name must be one that any process can import, to load the code from the cache.
        scope: dict[str, Any] = {"__name__": __package__}
        cells = tuple(CellType() for _ in taken.code.co_freevars)
        function = FunctionType(taken.code, scope, None, None, cells)
        vars(function).update(
            number=self._program.functions.index(taken), has_vast_constants=self._program.has_vast_constants
        )
        # Symbols carry the fingerprint, since code from several builds meets in one process.
        function.__qualname__ = f"{taken.code.co_name}_{len(self._helpers)}_{self._program.fingerprint[:12]}"
        helper = self._helpers[taken] = _Helper(function, taken, self._inlined(taken))
        function.__defaults__ = self.link(taken.defaults) or None
        scope.update({name: self.link(value) for name, value in taken.scope.items()})
        for name, cell in zip(taken.code.co_freevars, cells, strict=True):
            cell.cell_contents = scope[name]
        return helper


@global_compiler_lock
def can_compile(value: Any) -> bool:
    """Whether numba knows this constant, or this function of a library's."""
    cpu_target.target_context.refresh()
    try:
        cpu_target.typing_context.resolve_value_type(value)
    except (ValueError, errors.NumbaError):
        return False
    return True


@global_compiler_lock
def compile_program(program: Program) -> tuple[Any, Remarks]:
    """numba's result, which releases the GIL. Raises `CompileFailure`."""
    linker = _Linker(program)
    entry = linker.link(program.entry).function
    flags = _flags(program.entry.markers)
    flags.release_gil = True
    library = _WholeGame(cpu_target.target_context.codegen(), entry.__qualname__)
    library.enable_object_caching()
    if program.serve:
        served = linker.link(program.serve).compile((linker.table, types.int64))
        library.export(served)
    is_game = bool(program.table.slots)
    arguments = tuple(map(_record_type, (Batch, Scratch, Totals))) if is_game else (types.int64, types.int64)
    result = _compile(entry, arguments, flags, library)
    return result, Remarks(linker.dropped_fractions(), library.exported, library.may_leak)
