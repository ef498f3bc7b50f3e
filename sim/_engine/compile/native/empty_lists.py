"""Works out what a list that starts as `[]` holds. numba does so only for some orders of the lines that fill it."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import ir, typed_passes, typeinfer
from numba.core.compiler_machinery import register_pass

_NUMBAS = typeinfer.TypeInferer


class _Inferer(_NUMBAS):  # type: ignore[misc, valid-type]
    def propagate(self, raise_errors: bool = True) -> Any:
        errors = super().propagate(raise_errors=False)
        while self._settle_a_list():
            errors = super().propagate(raise_errors=False)
        return super().propagate(raise_errors) if errors else errors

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
            return super().run_pass(state)
        finally:
            typeinfer.TypeInferer = before
