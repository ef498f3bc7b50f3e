"""Teaches numba to call one of several functions, picked in play: `EFFECTS[card](g)`, or a loop over `EFFECTS`."""

from __future__ import annotations

import operator
from typing import Any

from numba import types
from numba.core import errors
from numba.core.imputils import impl_ret_new_ref, lower_builtin, lower_cast
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer, infer_global, signature
from numba.extending import models, register_model

from sim._engine.compile.native.rows import WORD


class FunctionValue(types.Callable):
    """A function of the program, as a value."""

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, FunctionChoice) and self in other.functions else None


class FunctionChoice(types.Callable):
    """One of `functions`, held as its index."""

    def __init__(self, functions: tuple[FunctionValue, ...]) -> None:
        self.functions = functions
        super().__init__(f"one of {functions}")

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        if kws:
            raise errors.TypingError("«give the arguments of a function from a list by their place, not by name»")
        result = context.unify_types(*(each.get_call_type(context, args, {}).return_type for each in self.functions))
        if result is None:
            raise errors.TypingError("«the functions of this list must all return the same type»")
        # As a method, so that the lowering gets the index too.
        return signature(result, *args, recvr=self)

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True

    def get_impl_key(self, sig: Any) -> Any:
        return FunctionChoice


@register_model(FunctionChoice)
class _IndexModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, WORD)


@lower_cast(FunctionValue, FunctionChoice)
def _index_of(context: Any, builder: Any, function: Any, choice: FunctionChoice, value: Any) -> Any:
    return WORD(choice.functions.index(function))


@lower_builtin(FunctionChoice, FunctionChoice, types.VarArg(types.Any))
def _call(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    choice, *given = sig.args
    blocks = [builder.append_basic_block("choice") for _ in choice.functions]
    after = builder.append_basic_block("chosen")
    switch, results = builder.switch(args[0], blocks[0]), []
    for index, (function, block) in enumerate(zip(choice.functions, blocks, strict=True)):
        switch.add_case(WORD(index), block)
        builder.position_at_end(block)
        own = function.get_call_type(context.typing_context, given, {})
        values = [context.cast(builder, *each) for each in zip(args[1:], given, own.args, strict=False)]
        values += [context.get_constant_generic(builder, left_out, None) for left_out in own.args[len(given) :]]
        value = context.get_function(function, own)(builder, values)
        value = context.get_dummy_value() if value is None else value
        results.append((context.cast(builder, value, own.return_type, sig.return_type), builder.block))
        builder.branch(after)
    builder.position_at_end(after)
    result = builder.phi(results[0][0].type)
    for value, block in results:
        result.add_incoming(value, block)
    return impl_ret_new_ref(context, builder, sig.return_type, result)


def _as_choices(functions: Any) -> Any:
    if isinstance(functions, types.Tuple) and all(isinstance(each, FunctionValue) for each in functions):
        return types.UniTuple(FunctionChoice(tuple(dict.fromkeys(functions))), len(functions)) if functions else None
    return None


@infer_global(operator.getitem)
class _Pick(AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        choices = _as_choices(args[0])
        is_index = isinstance(args[1], types.Integer | types.Boolean | types.IntEnumMember)
        return signature(choices.dtype, choices, types.intp) if choices and is_index else None


@infer
class _Loop(AbstractTemplate):
    key = "getiter"

    def generic(self, args: Any, kws: Any) -> Any:
        choices = _as_choices(args[0])
        return signature(choices.iterator_type, choices) if choices else None
