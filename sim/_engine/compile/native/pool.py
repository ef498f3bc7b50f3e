"""Memory for play's lists, sets and arrays: a pool of equal blocks, in place of numba's allocator.

Nothing that play makes leaves its thread, so the counts of references need not be atomic, and a block that is given
back is the next one taken. What outgrows a block moves to the heap. Each call into the game, be it a task or a trial,
has a pool of its own, which takes back all its blocks when the call ends. So an exception leaks nothing.
"""

from __future__ import annotations

import ctypes
import re
from collections.abc import Mapping
from typing import Any

from llvmlite import binding

ROOM = 384  # bytes of a block for the contents; a set of up to 7 numbers fits
_HEADER = 64

_ALLOCATES = re.compile(r"NRT_MemInfo_(alloc|new)|NRT_Alloc|numba_(dict|list)_new")
_POOLED = re.compile(r"NRT_MemInfo_(alloc_aligned|new_varsize(_dtor)?)$")
_HANDS_TO_PYTHON = re.compile(r"NRT_adapt_ndarray_to_python|NRT_meminfo_as_pyobject")

# A block begins as numba's MemInfo does. A destructor of 1 marks it as ours.
_TYPES = """
%block = type {i64, i64, ptr, ptr, i64, ptr, ptr, ptr}
%pool = type {ptr, ptr, ptr, ptr}
@balance_sim_pool_key = external global i8
declare ptr @balance_sim_heap_take(i64) nounwind
declare ptr @balance_sim_heap_resize(ptr, i64) nounwind
declare void @balance_sim_heap_give(ptr) nounwind
!0 = !{!"table"}
!1 = !{!"#pool", !0, i64 0}
!2 = !{!1, !1, i64 0}
!3 = !{!"branch_weights", i32 1, i32 2000}
!4 = !{!"branch_weights", i32 2000, i32 1}
"""
_FIELDS = {
    "block": ("count", "mark", "destructor", "data", "size", "next_free", "next_taken", "pool"),
    "pool": ("free", "taken", "spare", "outer"),
}

# `%block.data` is the address of that field of `%block`; see `_assembled`.
_ALLOCATOR = """
declare ptr @balance_sim_this_pool(ptr) nounwind willreturn memory(none)
declare void @NRT_MemInfo_call_dtor(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define internal ptr @pool.add_block(ptr %pool) noinline cold {
  %spare = load ptr, ptr %pool.spare
  %has_none = icmp eq ptr %spare, null
  br i1 %has_none, label %make, label %reuse
make:
  %made = call ptr @balance_sim_heap_take(i64 BLOCK)
  %failed = icmp eq ptr %made, null
  br i1 %failed, label %fail, label %list
reuse:
  %link = getelementptr %block, ptr %spare, i32 0, i32 6
  %rest = load ptr, ptr %link
  store ptr %rest, ptr %pool.spare
  br label %list
list:
  %block = phi ptr [%made, %make], [%spare, %reuse]
  %taken = load ptr, ptr %pool.taken
  store ptr %taken, ptr %block.next_taken
  store ptr %block, ptr %pool.taken
  store ptr null, ptr %block.next_free
  store ptr %pool, ptr %block.pool
  store i64 1, ptr %block.mark
  ret ptr %block
fail:
  ret ptr null
}

define ptr @NRT_MemInfo_new_varsize_dtor(i64 %size, ptr %destructor) alwaysinline {
start:
  %pool = call ptr @balance_sim_this_pool(ptr @balance_sim_pool_key)
  %free = load ptr, ptr %pool.free
  %has_none = icmp eq ptr %free, null
  br i1 %has_none, label %add, label %take, !prof !3
add:
  %added = call ptr @pool.add_block(ptr %pool)
  %no_block = icmp eq ptr %added, null
  br i1 %no_block, label %fail, label %take
take:
  %block = phi ptr [%free, %start], [%added, %add]
  %rest = load ptr, ptr %block.next_free
  store ptr %rest, ptr %pool.free
  store i64 1, ptr %block.count
  store ptr %destructor, ptr %block.destructor
  %room = getelementptr inbounds i8, ptr %block, i64 HEADER
  store ptr %room, ptr %block.data
  %is_large = icmp ugt i64 %size, ROOM
  br i1 %is_large, label %large, label %done, !prof !3
large:
  %data = call ptr @NRT_MemInfo_varsize_alloc(ptr %block, i64 %size)
  %no_data = icmp eq ptr %data, null
  br i1 %no_data, label %fail, label %done
done:
  ret ptr %block
fail:
  ret ptr null
}

define ptr @NRT_MemInfo_new_varsize(i64 %size) alwaysinline {
  %made = call ptr @NRT_MemInfo_new_varsize_dtor(i64 %size, ptr null)
  ret ptr %made
}

define ptr @NRT_MemInfo_alloc_aligned(i64 %size, i32 %alignment) alwaysinline {
  %made = call ptr @NRT_MemInfo_new_varsize_dtor(i64 %size, ptr null)
  ret ptr %made
}

define ptr @NRT_MemInfo_varsize_alloc(ptr %block, i64 %size) noinline {
  %data = call ptr @balance_sim_heap_take(i64 %size)
  store ptr %data, ptr %block.data
  ret ptr %data
}

define internal ptr @pool.move_to_heap(ptr %block, i64 %size) noinline cold {
  %old = load ptr, ptr %block.data
  %room = getelementptr inbounds i8, ptr %block, i64 HEADER
  %is_inside = icmp eq ptr %old, %room
  %on_heap = select i1 %is_inside, ptr null, ptr %old
  %data = call ptr @balance_sim_heap_resize(ptr %on_heap, i64 %size)
  %failed = icmp eq ptr %data, null
  br i1 %failed, label %done, label %keep
keep:
  store ptr %data, ptr %block.data
  br i1 %is_inside, label %copy, label %done
copy:
  call void @llvm.memcpy.p0.p0.i64(ptr %data, ptr %room, i64 ROOM, i1 false)
  br label %done
done:
  ret ptr %data
}

define ptr @NRT_MemInfo_varsize_realloc(ptr %block, i64 %size) alwaysinline {
  %old = load ptr, ptr %block.data
  %room = getelementptr inbounds i8, ptr %block, i64 HEADER
  %is_outside = icmp ne ptr %old, %room
  %is_large = icmp ugt i64 %size, ROOM
  %must_move = or i1 %is_outside, %is_large
  br i1 %must_move, label %move, label %stay, !prof !3
move:
  %data = call ptr @pool.move_to_heap(ptr %block, i64 %size)
  ret ptr %data
stay:
  ret ptr %old
}

define void @NRT_MemInfo_varsize_free(ptr %block, ptr %old) noinline {
  %room = getelementptr inbounds i8, ptr %block, i64 HEADER
  %is_inside = icmp eq ptr %old, %room
  %on_heap = select i1 %is_inside, ptr null, ptr %old
  call void @balance_sim_heap_give(ptr %on_heap)
  %data = load ptr, ptr %block.data
  %was_current = icmp eq ptr %data, %old
  %left = select i1 %was_current, ptr %room, ptr %data
  store ptr %left, ptr %block.data
  ret void
}

define internal void @pool.release(ptr %block) {
  %mark = load i64, ptr %block.mark
  %is_ours = icmp eq i64 %mark, 1
  br i1 %is_ours, label %ours, label %other, !prof !4
ours:
  %destructor = load ptr, ptr %block.destructor
  %data = load ptr, ptr %block.data
  %room = getelementptr inbounds i8, ptr %block, i64 HEADER
  %is_plain = icmp eq ptr %destructor, null
  %is_inside = icmp eq ptr %data, %room
  %is_simple = and i1 %is_plain, %is_inside
  br i1 %is_simple, label %give, label %other, !prof !4
give:
  call void @pool.give(ptr %block)
  ret void
other:
  tail call void @pool.release_any(ptr %block)
  ret void
}

define internal void @pool.give(ptr %block) alwaysinline {
  %pool = load ptr, ptr %block.pool
  %free = load ptr, ptr %pool.free
  store ptr %free, ptr %block.next_free
  store ptr %block, ptr %pool.free
  ret void
}

define internal void @pool.release_any(ptr %block) noinline {
  %mark = load i64, ptr %block.mark
  %is_numbas = icmp ne i64 %mark, 1
  br i1 %is_numbas, label %numbas, label %ours, !prof !3
numbas:
  call void @NRT_MemInfo_call_dtor(ptr %block)
  ret void
ours:
  %destructor = load ptr, ptr %block.destructor
  %data = load ptr, ptr %block.data
  %room = getelementptr inbounds i8, ptr %block, i64 HEADER
  %has_destructor = icmp ne ptr %destructor, null
  br i1 %has_destructor, label %destroy, label %emptied, !prof !3
destroy:
  call void %destructor(ptr %data)
  br label %emptied
emptied:
  %is_outside = icmp ne ptr %data, %room
  br i1 %is_outside, label %shrink, label %give, !prof !3
shrink:
  call void @NRT_MemInfo_varsize_free(ptr %block, ptr %data)
  br label %give
give:
  call void @pool.give(ptr %block)
  ret void
}

define void @NRT_incref(ptr %block) alwaysinline {
  %is_null = icmp eq ptr %block, null
  br i1 %is_null, label %done, label %count
count:
  %before = load i64, ptr %block.count
  %after = add i64 %before, 1
  store i64 %after, ptr %block.count
  br label %done
done:
  ret void
}

define void @NRT_decref(ptr %block) alwaysinline {
  %is_null = icmp eq ptr %block, null
  br i1 %is_null, label %done, label %count
count:
  %before = load i64, ptr %block.count
  %after = sub i64 %before, 1
  store i64 %after, ptr %block.count
  %is_last = icmp eq i64 %after, 0
  br i1 %is_last, label %release, label %done
release:
  call void @pool.release(ptr %block)
  br label %done
done:
  ret void
}
"""

_SCOPES = """
declare ptr @balance_sim_get_pool(ptr)
declare i32 @balance_sim_set_pool(ptr, ptr)

define internal void @pool.open(ptr %pool) {
  %outer = call ptr @balance_sim_get_pool(ptr @balance_sim_pool_key)
  store ptr null, ptr %pool.free
  store ptr null, ptr %pool.taken
  store ptr null, ptr %pool.spare
  store ptr %outer, ptr %pool.outer
  call i32 @balance_sim_set_pool(ptr @balance_sim_pool_key, ptr %pool)
  %is_first = icmp eq ptr %outer, null
  br i1 %is_first, label %done, label %borrow
borrow:
  %spares = getelementptr %pool, ptr %outer, i32 0, i32 2
  %spare = load ptr, ptr %spares
  store ptr %spare, ptr %pool.spare
  br label %done
done:
  ret void
}

define internal void @pool.close(ptr %pool) {
start:
  %outer = load ptr, ptr %pool.outer
  call i32 @balance_sim_set_pool(ptr @balance_sim_pool_key, ptr %outer)
  %taken = load ptr, ptr %pool.taken
  %unused = load ptr, ptr %pool.spare
  br label %next
next:
  %block = phi ptr [%taken, %start], [%following, %spare_it]
  %spare = phi ptr [%unused, %start], [%block, %spare_it]
  %is_end = icmp eq ptr %block, null
  br i1 %is_end, label %taken_back, label %take_back
take_back:
  %data = load ptr, ptr %block.data
  %room = getelementptr inbounds i8, ptr %block, i64 HEADER
  %is_inside = icmp eq ptr %data, %room
  br i1 %is_inside, label %spare_it, label %shrink
shrink:
  call void @balance_sim_heap_give(ptr %data)
  br label %spare_it
spare_it:
  %following = load ptr, ptr %block.next_taken
  store ptr %spare, ptr %block.next_taken
  br label %next
taken_back:
  %is_first = icmp eq ptr %outer, null
  br i1 %is_first, label %next_spare, label %hand_back
hand_back:
  %spares = getelementptr %pool, ptr %outer, i32 0, i32 2
  store ptr %spare, ptr %spares
  ret void
next_spare:
  %left = phi ptr [%spare, %taken_back], [%rest, %give]
  %is_done = icmp eq ptr %left, null
  br i1 %is_done, label %done, label %give
give:
  %link = getelementptr %block, ptr %left, i32 0, i32 6
  %rest = load ptr, ptr %link
  call void @balance_sim_heap_give(ptr %left)
  br label %next_spare
done:
  ret void
}
"""

_ENTRY = """
declare {result} @"{name}"({parameters})
define {result} @"{name}.pooled"({parameters}) {{
  %own = alloca %pool
  call void @pool.open(ptr %own)
  %result = call {result} @"{name}"({parameters})
  call void @pool.close(ptr %own)
  ret {result} %result
}}
"""


def _name_symbols() -> None:
    """Cached code finds these by name. Python's own thread-local storage and heap work on every system."""
    python = ctypes.pythonapi
    key = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", python))()
    if not key or ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(("PyThread_tss_create", python))(key):
        raise MemoryError
    binding.add_symbol("balance_sim_pool_key", key)
    for ours, theirs in {
        "this_pool": "PyThread_tss_get",  # declared as a constant, which it is within one call into the game
        "get_pool": "PyThread_tss_get",
        "set_pool": "PyThread_tss_set",
        "heap_take": "PyMem_RawMalloc",
        "heap_resize": "PyMem_RawRealloc",
        "heap_give": "PyMem_RawFree",
    }.items():
        binding.add_symbol(f"balance_sim_{ours}", ctypes.cast(python[theirs], ctypes.c_void_p).value)


_name_symbols()


def _assembled(text: str, like: Any) -> Any:
    """Spells out the addresses of fields, and tells LLVM that they are no part of the table."""
    lines = []
    for number, line in enumerate(text.splitlines()):
        if used := re.search(r"%(block|pool)\.(\w+)$", line):
            record, index = used[1], _FIELDS[used[1]].index(used[2])
            lines.append(f"%field{number} = getelementptr inbounds %{record}, ptr %{record}, i32 0, i32 {index}")
            line = f"{line[: used.start()]}%field{number}, !tbaa !2"
        lines.append(line)
    sizes = {"ROOM": ROOM, "HEADER": _HEADER, "BLOCK": _HEADER + ROOM}
    module = binding.parse_assembly(
        _TYPES + re.sub("|".join(sizes), lambda name: str(sizes[name[0]]), "\n".join(lines))
    )
    module.triple, module.data_layout = like.triple, like.data_layout
    return module


def _allocators(module: Any) -> list[str]:
    return [function.name for function in module.functions if _ALLOCATES.match(function.name)]


def is_wanted(module: Any) -> bool:
    """Not where an array may reach Python, as in an exception, and outlive the pool."""
    is_handed_on = any(_HANDS_TO_PYTHON.match(function.name) for function in module.functions)
    return any(map(_POOLED.match, _allocators(module))) and not is_handed_on


def may_leak(module: Any) -> bool:
    """Whether it takes memory that no pool takes back, as for a dict or a text."""
    return bool(_allocators(module))


def replace_allocator(module: Any) -> None:
    module.link_in(_assembled(_ALLOCATOR, module))


def open_pool_round(module: Any, entries: Mapping[str, str]) -> list[str]:
    """The names of new functions that call these, which are given with their types, each within a pool.

    The module must not be optimised again, which could inline them.
    """
    text = _SCOPES
    for name, kind in entries.items():
        result, _, taken = kind.removesuffix(")").partition(" (")
        parameters = ", ".join(f"{each} %given{at}" for at, each in enumerate(taken.split(", ")))
        text += _ENTRY.format(name=name, result=result, parameters=parameters)
    module.link_in(_assembled(text, module))
    return [f"{name}.pooled" for name in entries]
