"""Teaches numba `:=`. It takes a value that is stored to be used up, but this one is used again."""

from __future__ import annotations

import dis
import itertools
from typing import Any

from numba.core import interpreter, untyped_passes
from numba.core.compiler_machinery import register_pass


class _Interpreter(interpreter.Interpreter):
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        steps = itertools.pairwise(
            step for step in dis.get_instructions(function.code) if step.opname != "EXTENDED_ARG"
        )
        stored = (b.argval for a, b in steps if a.opname == "COPY" and b.opname.startswith("STORE_"))
        self._copied = {names[0] if isinstance(names, tuple) else names for names in stored}

    def _var_used_in_binop(self, varname: str, expr: Any) -> bool:
        """Where this is true, numba keeps the value's own name."""
        return varname.partition(".")[0] in self._copied or super()._var_used_in_binop(varname, expr)


@register_pass(mutates_CFG=True, analysis_only=False)
class TranslateByteCode(untyped_passes.TranslateByteCode):
    _name = "balance_sim_translate_bytecode"

    def run_pass(self, state: Any) -> bool:
        state["func_ir"] = _Interpreter(state["func_id"]).interpret(state["bc"])
        return True
