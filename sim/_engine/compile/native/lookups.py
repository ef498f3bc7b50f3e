"""Teaches numba to read a global dict, set or dataclass of constants. The keys are part of the type."""

from __future__ import annotations

import operator
from typing import Any

from numba import types
from numba.core import errors
from numba.core.imputils import impl_ret_borrowed, lower_builtin, lower_constant
from numba.core.registry import cpu_target
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    intrinsic,
    lower_getattr_generic,
    models,
    overload,
    overload_method,
    register_model,
    typeof_impl,
)

from sim._engine.compile.constants import Lookup
from sim._engine.compile.native.parts import ChoiceType
from sim._engine.compile.native.rows import WORD
from sim._errors import unknown


class _LookupType(types.IterableType):
    def __init__(self, keys: tuple[Any, ...], values: Any, kind: str) -> None:
        self.keys, self.values, self.kind = keys, values, kind
        self.keys_type = cpu_target.typing_context.resolve_value_type(keys)
        super().__init__(f"{kind}{keys} of {values}")

    @property
    def iterator_type(self) -> Any:
        return self.keys_type.iterator_type


class _DictType(_LookupType):
    pass


class _RecordType(_LookupType):
    pass


TYPES = {"dict": _DictType, "set": _LookupType, "record": _RecordType}


@typeof_impl.register(Lookup)
def _type_of(lookup: Lookup, context: Any) -> Any:
    return TYPES[lookup.kind](lookup.keys, typeof_impl(lookup.values, context), lookup.kind)


@register_model(_LookupType)
@register_model(_DictType)
@register_model(_RecordType)
class _LookupModel(models.StructModel):
    def __init__(self, manager: Any, lookup: _LookupType) -> None:
        super().__init__(manager, lookup, [("contents", lookup.values)])


@lower_constant(_LookupType)
def _constant(context: Any, builder: Any, kind: _LookupType, lookup: Lookup) -> Any:
    made = context.make_helper(builder, kind)
    made.contents = context.get_constant_generic(builder, kind.values, lookup.values)
    return made._getvalue()


@intrinsic
def _values(typing: Any, lookup: Any) -> Any:
    return lookup.values(lookup), lambda context, builder, sig, args: impl_ret_borrowed(
        context, builder, lookup.values, builder.extract_value(args[0], 0)
    )


@lower_builtin("getiter", _LookupType)
def _loop(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    kind = sig.args[0]
    keys = context.get_constant_generic(builder, kind.keys_type, kind.keys)
    return context.get_function("getiter", sig.return_type(kind.keys_type))(builder, [keys])


@intrinsic
def _switch(typing: Any, lookup: Any, key: Any) -> Any:
    """LLVM makes a table of it, or a binary search."""
    is_choice = isinstance(key, ChoiceType)
    keys = {word: at for at, word in enumerate(key.choices)} if is_choice else {each: int(each) for each in lookup.keys}

    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        start, after = builder.block, builder.append_basic_block("found")
        switch = builder.switch(args[1], after)
        builder.position_at_end(after)
        place = builder.phi(WORD)
        place.add_incoming(WORD(-1), start)
        for at, each in enumerate(lookup.keys):
            if each in keys:
                block = builder.append_basic_block("key")
                switch.add_case(WORD(keys[each]), block)
                place.add_incoming(WORD(at), block)
                with builder.goto_block(block):
                    builder.branch(after)
        return place

    return types.int64(lookup, key if is_choice else types.int64), generate


def _place(lookup: Any, key: Any) -> int:
    """Of a key, or -1."""
    raise NotImplementedError


@overload(_place, strict=False)
def _find(lookup: Any, key: Any) -> Any:
    keys = lookup.keys
    is_whole = isinstance(key, types.Integer | types.Boolean | types.IntEnumMember) and isinstance(keys[0], int)
    if is_whole or isinstance(key, ChoiceType):
        return lambda lookup, key: _switch(lookup, key)

    def search(lookup: Any, key: Any) -> int:
        for at, each in enumerate(keys):
            if each == key:
                return at
        return -1

    return search


@overload(operator.getitem, strict=False, prefer_literal=True)
def _get_item(lookup: Any, key: Any) -> Any:
    if not isinstance(lookup, _DictType):
        return None
    if isinstance(key, types.StringLiteral) and key.literal_value in lookup.keys:
        place = lookup.keys.index(key.literal_value)  # so that the values may be of any types
        return lambda lookup, key: _values(lookup)[place]

    def get_item(lookup: Any, key: Any) -> Any:
        at = _place(lookup, key)
        if at < 0:
            raise KeyError("the key is not in the dict")
        return _values(lookup)[at]

    return get_item


@overload_method(_DictType, "get", strict=False, prefer_literal=True)
def _get(lookup: Any, key: Any, default: Any = None) -> Any:
    if isinstance(key, types.StringLiteral):
        if key.literal_value not in lookup.keys:
            return lambda lookup, key, default=None: default
        place = lookup.keys.index(key.literal_value)
        return lambda lookup, key, default=None: _values(lookup)[place]

    def get(lookup: Any, key: Any, default: Any = None) -> Any:
        at = _place(lookup, key)
        return default if at < 0 else _values(lookup)[at]

    return get


@overload(operator.contains, strict=False)
def _contains(lookup: Any, key: Any) -> Any:
    return (lambda lookup, key: _place(lookup, key) >= 0) if isinstance(lookup, _LookupType) else None


def _register_set_operation(operation: Any) -> None:
    @overload(operation, strict=False)
    def with_constant(a: Any, b: Any) -> Any:
        kinds = {type(a), type(b)}
        is_ours = _LookupType in kinds and kinds <= {_LookupType, types.Set}
        return (lambda a, b: operation(set(a), set(b))) if is_ours else None


for _name in ("and_", "or_", "sub", "xor", "eq", "ne", "le", "lt", "ge", "gt"):
    _register_set_operation(getattr(operator, _name))


@overload(len, strict=False)
def _len(lookup: Any) -> Any:
    size = len(lookup.keys) if isinstance(lookup, _LookupType) else 0
    return (lambda lookup: size) if size else None


@overload_method(_DictType, "keys", strict=False)
def _keys(lookup: Any) -> Any:
    keys = lookup.keys
    return lambda lookup: keys


@overload_method(_DictType, "values", strict=False)
def _each_value(lookup: Any) -> Any:
    return lambda lookup: _values(lookup)


@overload_method(_DictType, "items", strict=False)
def _items(lookup: Any) -> Any:
    keys = lookup.keys
    return lambda lookup: [(keys[at], _values(lookup)[at]) for at in range(len(keys))]


@infer_getattr
class _Fields(AttributeTemplate):
    key = _RecordType

    def generic_resolve(self, record: _RecordType, name: str) -> Any:
        if name not in record.keys:
            raise errors.TypingError(f"«{unknown(name, record.keys, 'field')}; play reads only a dataclass's fields»")
        return record.values[record.keys.index(name)]


@lower_getattr_generic(_RecordType)
def _lower_field(context: Any, builder: Any, record: _RecordType, value: Any, name: str) -> Any:
    at = record.keys.index(name)
    return impl_ret_borrowed(context, builder, record.values[at], builder.extract_value(value, [0, at]))
