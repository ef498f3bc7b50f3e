"""Takes numba's inference further: past a call that fails, and to what a list or dict that starts empty holds.

numba works that out only for some of the ways to fill it.
"""

from __future__ import annotations

import operator
import warnings
from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import ir, typed_passes, typeinfer
from numba.core.compiler_machinery import register_pass
from numba.core.errors import TypingError

from sim._engine.compile.failures import CALLEE_FAILED, CompileFailure

_NUMBAS = typeinfer.TypeInferer


class _Inferer(_NUMBAS):  # type: ignore[misc, valid-type]
    def propagate(self, raise_errors: bool = True) -> Any:
        errors = super().propagate(raise_errors=False)
        while not any(CALLEE_FAILED in str(each) for each in errors or ()) and (
            self._settle_a_dict() or self._settle_a_list()
        ):
            errors = super().propagate(raise_errors=False)
        try:
            return super().propagate(raise_errors) if errors else errors
        except Exception as first:
            vars(first)["every_error"] = errors  # for `failures.py`
            raise

    def resolve_call(self, *call: Any) -> Any:
        try:
            return super().resolve_call(*call)
        except CompileFailure:  # its faults are noted
            raise TypingError(CALLEE_FAILED) from None

    def _settle_a_dict(self) -> bool:
        """From `counts.get(key, 0)`, with which a dict is read before anything is put in it."""
        steps = [step for block in self.blocks.values() for step in block.find_insts(ir.Assign)]
        methods = [step for step in steps if getattr(step.value, "op", "") == "getattr"]
        owners = {step.target.name: step.value.value for step in methods if step.value.attr == "get"}
        for call in (step.value for step in steps if getattr(step.value, "op", "") == "call"):
            owner: Any = owners.get(call.func.name)
            kind = owner and self.typevars[owner.name].type
            given = [self.typevars[each.name].type for each in call.args]
            if isinstance(kind, types.DictType) and not kind.is_precise() and len(given) == 2 and None not in given:
                # A dict of flags would cut every number that is put in it to True.
                held = [types.int64 if isinstance(each, types.Boolean) else types.unliteral(each) for each in given]
                self.add_type(owner.name, types.DictType(*held), loc=call.loc)
                return self.typevars[owner.name].type.is_precise()
        return False

    def _settle_a_list(self) -> bool:
        empty = {
            name
            for name, each in self.typevars.items()
            if isinstance(each.type, types.List) and not each.type.is_precise() and not each.locked
        }
        for name, other in self._alike() if empty else ():
            if name in empty and isinstance(kind := self.typevars[other].type, types.List) and kind.is_precise():
                self.add_type(name, types.List(kind.dtype), loc=ir.unknown_loc)
                return self.typevars[name].type.is_precise()
        # What is put in it may be worked out from the list itself, as a card is from the trick so far.
        for step in (step for block in self.blocks.values() for step in block.find_insts(ir.Assign)) if empty else ():
            if step.target.name in empty and getattr(step.value, "op", "") == "build_list":
                self.add_type(step.target.name, types.List(types.int64), loc=step.loc)
                return True
        return False

    def _alike(self) -> Iterator[tuple[str, str]]:
        """Pairs of variables that hold the same type."""
        for each in self.constraints.constraints:
            if isinstance(each, typeinfer.Propagate):
                yield each.src, each.dst
            elif getattr(each, "func", None) in (operator.iadd, operator.add):
                yield each.args[0].name, each.args[1].name
        results = [step.value.name for block in self.blocks.values() for step in block.find_insts(ir.Return)]
        yield from ((one, other) for one in results for other in results)


@register_pass(mutates_CFG=True, analysis_only=False)
class TypeInference(typed_passes.NopythonTypeInference):
    _name = "balance_sim_type_inference"

    def run_pass(self, state: Any) -> bool:
        # numba has no hook for this. Its compiler's lock is held, so no other thread sees the change.
        before, typeinfer.TypeInferer = typeinfer.TypeInferer, _Inferer
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", ".*unsafe cast from .* to undefined")  # of a dict not yet settled
                return super().run_pass(state)
        finally:
            typeinfer.TypeInferer = before
