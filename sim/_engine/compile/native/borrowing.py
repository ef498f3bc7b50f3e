"""Spares a function the counting of references to what it is given, which its caller holds until it returns."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from numba import types
from numba.core import ir, lowering


class BorrowingLower(lowering.Lower):
    def init(self) -> None:
        super().init()
        self._borrowed = set() if self.func_ir.is_generator else _borrowed(self.func_ir, self.fndesc.typemap)
        self._is_counting = True

    def incref(self, typ: Any, val: Any) -> None:
        if self._is_counting:
            super().incref(typ, val)

    def decref(self, typ: Any, val: Any) -> None:
        if self._is_counting:
            super().decref(typ, val)

    def lower_inst(self, inst: Any) -> None:
        name = inst.target.name if isinstance(inst, ir.Assign) else inst.value if isinstance(inst, ir.Del) else None
        self._is_counting = name not in self._borrowed
        super().lower_inst(inst)
        self._is_counting = True
        if name in self._borrowed and isinstance(inst, ir.Assign) and isinstance(inst.value, ir.Expr):
            # It was counted as it was made. LLVM drops such a pair.
            self.decref(self.typeof(name), self.loadvar(name))


def _borrowed(function: Any, typemap: Any) -> set[str]:
    """The variables that never hold anything but an argument, or an iterator over a list that is one."""
    sources = defaultdict(list)
    for step in (step for block in function.blocks.values() for step in block.find_insts(ir.Assign)):
        sources[step.target.name].append(step.value)
    found: set[str] = set()

    def is_lent(value: Any, kind: Any) -> bool:
        """With a change of type, it might be made anew."""
        if isinstance(value, ir.Arg):
            return typemap[f"arg.{value.name}"] == kind
        if isinstance(value, ir.Var):
            return value.name in found and typemap[value.name] == kind
        return getattr(value, "op", "") == "getiter" and value.value.name in found and isinstance(kind, types.ListIter)

    while new := {n for n in sources.keys() - found if all(is_lent(each, typemap[n]) for each in sources[n])}:
        found |= new
    return found
