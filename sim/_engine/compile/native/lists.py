"""Quicker machine code for lists of plain values.

numba starts a list with no room, clears whatever room it adds, shrinks it again, and gives every list a destructor.
It also leaves LLVM to fear that writing an item changes the list's length, or the table.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

from numba import types
from numba.core import cgutils, imputils, ir
from numba.cpython import slicing
from numba.cpython.listobj import ListInstance, ListPayloadAccessor, get_itemsize
from numba.extending import intrinsic

from sim._engine.compile.native.borrowing import BorrowingLower
from sim._engine.compile.native.pool import ROOM
from sim._engine.compile.native.rows import WORD, tag

# The place and the tag of a word: in a block, and in a list's header.
_DATA, _SIZE, _ALLOCATED = (3, "#pool"), (0, "#size"), (1, "#allocated")
_LONGEST = 2**48


class _List:
    """Writes the code for one list."""

    def __init__(self, context: Any, builder: Any, kind: Any, value: Any) -> None:
        self._context, self._builder, self._kind, self.value = context, builder, kind, value
        self._model = context.data_model_manager[kind.dtype]
        self._item_bytes = get_itemsize(context, kind)
        self._header = context.get_abi_sizeof(context.get_data_type(types.ListPayload(kind))) - self._item_bytes

    def new(self, size: Any) -> _List:
        """One of the same type, whose items must be set next."""
        builder, least = self._builder, WORD((ROOM - self._header) // self._item_bytes)
        self._fail_if(builder.icmp_unsigned(">=", size, WORD(_LONGEST // self._item_bytes)), MemoryError, "long list")
        room = builder.select(builder.icmp_unsigned(">", size, least), size, least)
        numbas = ListInstance(self._context, builder, self._kind, None)
        numbas._list.meminfo = self._context.nrt.meminfo_new_varsize(builder, self._bytes(room))
        made = _List(self._context, builder, self._kind, numbas.value)
        made._store(_ALLOCATED, room)
        made.set_size(size)
        return made

    def _bytes(self, room: Any) -> Any:
        return self._builder.add(WORD(self._header), self._builder.mul(room, WORD(self._item_bytes)))

    def _fail_if(self, condition: Any, error: type[Exception], message: str) -> None:
        with cgutils.if_unlikely(self._builder, condition):
            self._context.call_conv.return_user_exc(self._builder, error, (message,))

    def _payload(self) -> Any:
        block = self._builder.bitcast(self._builder.extract_value(self.value, 0), WORD.as_pointer().as_pointer())
        return tag(self._builder, self._builder.load(self._builder.gep(block, [WORD(_DATA[0])])), _DATA[1])

    def _load(self, word: tuple[int, str]) -> Any:
        builder = self._builder
        count = tag(builder, builder.load(builder.gep(self._payload(), [WORD(word[0])])), word[1])
        count.set_metadata("range", builder.module.add_metadata([WORD(0), WORD(_LONGEST)]))
        return count

    def _store(self, word: tuple[int, str], count: Any) -> None:
        tag(self._builder, self._builder.store(count, self._builder.gep(self._payload(), [WORD(word[0])])), word[1])

    def size(self) -> Any:
        return self._load(_SIZE)

    def set_size(self, size: Any) -> None:
        self._store(_SIZE, size)

    def _address(self, at: Any) -> Any:
        return ListPayloadAccessor(self._context, self._builder, self._kind, self._payload())._gep(at)

    def get(self, at: Any) -> Any:
        return self._model.from_data(self._builder, tag(self._builder, self._builder.load(self._address(at)), "#item"))

    def put(self, at: Any, item: Any) -> None:
        tag(self._builder, self._builder.store(self._model.as_data(self._builder, item), self._address(at)), "#item")

    def place(self, index: Any) -> Any:
        """Checked, and counted from the start."""
        builder, size = self._builder, self.size()
        at = builder.select(builder.icmp_signed("<", index, WORD(0)), builder.add(index, size), index)
        self._fail_if(builder.icmp_unsigned(">=", at, size), IndexError, "list index out of range")
        return at

    def append(self, item: Any) -> None:
        builder, size = self._builder, self.size()
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", size, self._load(_ALLOCATED))):
            room, block = builder.add(builder.add(size, size), WORD(8)), builder.extract_value(self.value, 0)
            moved = self._context.nrt.meminfo_varsize_realloc_unchecked(builder, block, self._bytes(room))
            self._fail_if(cgutils.is_null(builder, moved), MemoryError, "long list")
            self._store(_ALLOCATED, room)
        self.put(size, item)
        self.set_size(builder.add(size, WORD(1)))

    def pop(self, index: Any = None) -> Any:
        builder, at = self._builder, self.place(index or WORD(-1))
        item, last = self.get(at), builder.sub(self.size(), WORD(1))
        if index:
            following = self._address(builder.add(at, WORD(1)))
            cgutils.raw_memmove(builder, self._address(at), following, builder.sub(last, at), self._item_bytes)
        self.set_size(last)
        return item

    def remove(self, number: Any) -> None:
        """In one pass, with no jump that hangs on where the number is."""
        builder, missing = self._builder, (ValueError, "list.remove(x): x not in list")
        self._fail_if(cgutils.is_null(builder, self.size()), *missing)
        last, is_gone = builder.sub(self.size(), WORD(1)), cgutils.alloca_once_value(builder, cgutils.false_bit)

        def is_passed(at: Any) -> Any:
            builder.store(builder.or_(builder.load(is_gone), builder.icmp_signed("==", self.get(at), number)), is_gone)
            return builder.load(is_gone)

        with cgutils.for_range(builder, last) as loop:
            at = loop.index
            self.put(at, builder.select(is_passed(at), self.get(builder.add(at, WORD(1))), self.get(at)))
        self._fail_if(builder.not_(is_passed(last)), *missing)
        self.set_size(last)

    def count(self, number: Any) -> Any:
        builder, found = self._builder, cgutils.alloca_once_value(self._builder, WORD(0))
        with cgutils.for_range(builder, self.size()) as loop:
            is_it = builder.icmp_signed("==", self.get(loop.index), number)
            builder.store(builder.add(builder.load(found), builder.zext(is_it, WORD)), found)
        return builder.load(found)

    def _copy_to(self, other: _List, start: Any) -> None:
        with cgutils.for_range(self._builder, self.size()) as loop:
            other.put(self._builder.add(start, loop.index), self.get(loop.index))

    def joined(self, other: _List) -> _List:
        made = self.new(self._builder.add(self.size(), other.size()))
        self._copy_to(made, WORD(0))
        other._copy_to(made, self.size())
        return made

    def repeated(self, times: Any) -> _List:
        builder, size = self._builder, self.size()
        is_empty = builder.or_(builder.icmp_signed("<", times, WORD(0)), cgutils.is_null(builder, size))
        times = builder.select(is_empty, WORD(0), times)
        total = builder.umul_with_overflow(size, times)
        made = self.new(builder.select(builder.extract_value(total, 1), WORD(-1), builder.extract_value(total, 0)))
        with cgutils.for_range(builder, times) as loop:
            self._copy_to(made, builder.mul(loop.index, size))
        return made

    def sliced(self, kind: Any, value: Any) -> _List:
        builder, part = self._builder, self._context.make_helper(self._builder, kind, value)
        slicing.guard_invalid_slice(self._context, builder, kind, part)
        slicing.fix_slice(builder, part, self.size())
        size = slicing.get_slice_length(builder, part)
        made = self.new(size)
        with cgutils.for_range(builder, size) as loop:
            made.put(loop.index, self.get(builder.add(part.start, builder.mul(loop.index, part.step))))
        return made


class ListLowering(BorrowingLower):
    def lower_inst(self, inst: Any) -> None:
        is_store = isinstance(inst, ir.SetItem | ir.StaticSetItem)
        index = is_store and (inst.index if isinstance(inst, ir.SetItem) else inst.index_var)
        if index and self._is_word(index) and (items := self._list(inst.target)):
            item = self._cast_var(inst.value, self.typeof(inst.target.name).dtype)
            items.put(items.place(self._cast_var(index, types.int64)), item)
        else:
            super().lower_inst(inst)

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        if expr.op == "build_list" and self._is_plain(resty):
            made = _List(self.context, self.builder, resty, None).new(WORD(len(expr.items)))
            for at, item in enumerate(expr.items):
                made.put(WORD(at), self._cast_var(item, resty.dtype))
            return made.value
        ways = {"call": self._call_on, "binop": self._operate_on, "iternext": self._next_of}
        ways |= dict.fromkeys(("getitem", "static_getitem"), self._pick_from)
        kind, value = (expr.op in ways and ways[expr.op](expr)) or (None, None)
        return super().lower_expr(resty, expr) if kind is None else self.context.cast(self.builder, value, kind, resty)

    def _is_plain(self, kind: Any) -> bool:
        if type(kind) is not types.List or not kind.is_precise():
            return False
        holds_references = self.context.data_model_manager[kind.dtype].contains_nrt_meminfo()
        return not holds_references and get_itemsize(self.context, kind) > 0

    def _is_word(self, variable: Any) -> bool:
        return types.unliteral(self.typeof(variable.name)) == types.int64

    def _list(self, variable: Any) -> _List | None:
        """A bound method stands for its list, and so does an iterator, which begins as a list does."""
        kind = self.typeof(variable.name)
        kind = kind.container if isinstance(kind, types.ListIter) else getattr(kind, "this", kind)
        return _List(self.context, self.builder, kind, self.loadvar(variable.name)) if self._is_plain(kind) else None

    # Each of these gives the type and the value of its result, or None to leave the work to numba.

    def _call_on(self, call: Any) -> tuple[Any, Any] | None:
        if call.kws or call.vararg:
            return None
        name = getattr(self.typeof(call.func.name), "typing_key", "")
        if name in (len, bool) and len(call.args) == 1 and (items := self._list(call.args[0])):
            size = items.size()
            return (types.int64, size) if name is len else (types.boolean, cgutils.is_true(self.builder, size))
        if not isinstance(self.typeof(call.func.name), types.BoundFunction) or not (items := self._list(call.func)):
            return None
        return self._method(items, name[1] if isinstance(name, tuple) else name.removeprefix("list."), call)

    def _method(self, items: _List, name: str, call: Any) -> tuple[Any, Any] | None:
        item, given = self.typeof(call.func.name).this.dtype, call.args
        if name == "pop" and all(map(self._is_word, given)):
            return item, items.pop(*self._words(given))
        is_about_number = item == types.int64 and len(given) == 1 and self._is_word(given[0])
        if name == "count" and is_about_number:
            return types.int64, items.count(*self._words(given))
        if name == "append":
            items.append(self._cast_var(given[0], item))
        elif name == "remove" and is_about_number:
            items.remove(*self._words(given))
        else:
            return None
        return types.none, self.context.get_dummy_value()

    def _words(self, variables: Sequence[Any]) -> list[Any]:
        return [self._cast_var(each, types.int64) for each in variables]

    def _operate_on(self, step: Any) -> tuple[Any, Any] | None:
        if step.fn not in (operator.add, operator.mul) or not (items := self._list(step.lhs)):
            return None
        kind = self.fndesc.calltypes[step].return_type
        if getattr(kind, "dtype", None) != self.typeof(step.lhs.name).dtype or not self._is_plain(kind):
            return None
        if step.fn is operator.mul:
            return (kind, items.repeated(*self._words([step.rhs])).value) if self._is_word(step.rhs) else None
        other = self._list(step.rhs)
        return (kind, items.joined(other).value) if other and self.typeof(step.rhs.name).dtype == kind.dtype else None

    def _pick_from(self, step: Any) -> tuple[Any, Any] | None:
        index = step.index if step.op == "getitem" else step.index_var
        if not index or not (items := self._list(step.value)):
            return None
        kind, by = self.typeof(step.value.name), types.unliteral(self.typeof(index.name))
        if isinstance(by, types.SliceType):
            return kind, items.sliced(by, self._cast_var(index, by)).value
        return (kind.dtype, items.get(items.place(*self._words([index])))) if self._is_word(index) else None

    def _next_of(self, step: Any) -> tuple[Any, Any] | None:
        if not (items := self._list(step.value)):
            return None
        builder, kind = self.builder, types.Pair(self.typeof(step.value.name).yield_type, types.boolean)
        counter, pair = builder.extract_value(items.value, 1), self.context.make_helper(builder, kind)
        at, result = builder.load(counter), imputils._IternextResult(self.context, builder, pair)
        more = builder.icmp_unsigned("<", at, items.size())
        result.set_valid(more)
        with builder.if_then(more):
            result.yield_(items.get(at))
            builder.store(builder.add(at, WORD(1)), counter)
        return kind, pair._getvalue()


@intrinsic
def keep_last(typing: Any, items: Any, wanted: Any) -> Any:
    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        made, is_dropped = _List(context, builder, items, args[0]), builder.not_(args[1])
        size = builder.sub(made.size(), builder.zext(is_dropped, WORD))
        if context.data_model_manager[items.dtype].contains_nrt_meminfo():
            with builder.if_then(is_dropped):
                ListInstance(context, builder, items, args[0]).clear_value(size)
        made.set_size(size)
        return context.get_dummy_value()

    return types.none(items, types.boolean), generate
