"""Quicker machine code for making a list of plain values and appending to it.

numba starts a list with no room, clears whatever room it adds, and gives every list a destructor.
"""

from __future__ import annotations

from typing import Any

from numba import types
from numba.core import cgutils, lowering
from numba.cpython.listobj import ListInstance, ListPayloadAccessor, get_itemsize
from numba.extending import intrinsic

from sim._engine.compile.native.pool import ROOM
from sim._engine.compile.native.rows import WORD, tag

# The place and the tag of a word: in a block, and in a list's header.
_DATA, _SIZE, _ALLOCATED = (3, "#pool"), (0, "#size"), (1, "#allocated")


class ListLowering(lowering.Lower):
    def lower_expr(self, resty: Any, expr: Any) -> Any:
        if expr.op == "build_list" and self._is_plain(resty):
            return self._new_list(resty, [self._cast_var(item, resty.dtype) for item in expr.items])
        if expr.op == "call" and getattr(self.typeof(expr.func.name), "typing_key", None) == "list.append":
            kind = self.typeof(expr.func.name).this
            if self._is_plain(kind) and len(expr.args) == 1:
                self._append(kind, self.loadvar(expr.func.name), self._cast_var(expr.args[0], kind.dtype))
                return self.context.get_dummy_value()
        return super().lower_expr(resty, expr)

    def _is_plain(self, kind: Any) -> bool:
        if type(kind) is not types.List or not kind.is_precise():
            return False
        holds_references = self.context.data_model_manager[kind.dtype].contains_nrt_meminfo()
        return not holds_references and get_itemsize(self.context, kind) > 0

    def _new_list(self, kind: Any, items: list[Any]) -> Any:
        context, builder = self.context, self.builder
        item_size = get_itemsize(context, kind)
        header = context.get_abi_sizeof(context.get_data_type(types.ListPayload(kind))) - item_size
        room = max(len(items), (ROOM - header) // item_size)
        made = ListInstance(context, builder, kind, None)
        made._list.meminfo = context.nrt.meminfo_new_varsize(builder, WORD(header + room * item_size))
        made._payload.allocated, made.size = WORD(room), WORD(len(items))
        for index, item in enumerate(items):
            made.inititem(WORD(index), item, incref=False)
        return made.value

    def _append(self, kind: Any, value: Any, item: Any) -> None:
        builder, items = self.builder, ListInstance(self.context, self.builder, kind, value)
        payload = _payload(builder, value)
        size = _load(builder, payload, _SIZE)
        longer = builder.add(size, WORD(1))
        with cgutils.if_unlikely(builder, builder.icmp_signed(">=", size, _load(builder, payload, _ALLOCATED))):
            items.resize(longer)
        payload = _payload(builder, value)
        slots = ListPayloadAccessor(self.context, builder, kind, payload)
        tag(builder, builder.store(slots._datamodel.as_data(builder, item), slots._gep(size)), "#item")
        tag(builder, builder.store(longer, payload), _SIZE[1])


def _payload(builder: Any, items: Any) -> Any:
    """As numba finds it, but LLVM is told that no item or field of the table is there."""
    block = builder.bitcast(builder.extract_value(items, 0), WORD.as_pointer().as_pointer())
    return _load(builder, block, _DATA)


def _load(builder: Any, address: Any, word: tuple[int, str]) -> Any:
    return tag(builder, builder.load(builder.gep(address, [WORD(word[0])])), word[1])


@intrinsic
def keep_last(typing: Any, items: Any, wanted: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        payload, is_dropped = _payload(builder, args[0]), builder.not_(args[1])
        size = builder.sub(_load(builder, payload, _SIZE), builder.zext(is_dropped, WORD))
        if context.data_model_manager[items.dtype].contains_nrt_meminfo():
            with builder.if_then(is_dropped):
                ListInstance(context, builder, items, args[0]).clear_value(size)
        tag(builder, builder.store(size, payload), _SIZE[1])
        return context.get_dummy_value()

    return types.none(items, types.boolean), generate
