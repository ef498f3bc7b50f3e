"""A program as bytes that load on a machine which has none of the user's files."""

from __future__ import annotations

import collections
import contextlib
import enum
import io
import sys
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from sim._engine.compile.program import Program, is_library
from sim._engine.faults import is_user_code
from sim._errors import InputError


def packed(program: Program) -> bytes:
    file = io.BytesIO()
    with contextlib.ExitStack() as afterwards, contextlib.suppress(Exception):
        _Packer(file, afterwards).dump(program)
        return file.getvalue()
    try:  # what cannot be copied may still go by name, to workers that have the user's files
        return cloudpickle.dumps(program)
    except Exception as error:
        raise InputError(
            f"play names a global that cannot be sent to the workers ({str(error)[:200]}); take it out of play"
        ) from None


class _Packer(cloudpickle.Pickler):
    """Left alone, cloudpickle sends only the name of whatever can be imported on this machine."""

    def __init__(self, file: io.BytesIO, afterwards: contextlib.ExitStack) -> None:
        super().__init__(file)
        self._afterwards = afterwards

    def reducer_override(self, value: Any) -> Any:
        # Compiled play cannot call a class's methods. So they stay here, with all that they refer to.
        if _is_own(value, enum.Enum):
            base = next(each for each in value.__mro__ if issubclass(each, enum.Enum) and not _is_own(each))
            mixed_in = next(each for each in value._member_type_.__mro__ if not _is_own(each))
            return _enum, (value.__name__, base, mixed_in, {k: each.value for k, each in value.__members__.items()})
        if _is_own(type(value), enum.Enum) and value.name in type(value).__members__:
            return getattr, (type(value), value.name)
        if _is_own(value, tuple) and hasattr(value, "_fields"):
            return _named_tuple, (value.__name__, value._fields, value.__new__.__defaults__)
        if _is_own(type(value), tuple) and hasattr(value, "_fields"):
            return type(value), tuple(value)
        if _is_own(value, BaseException):
            return type, (value.__name__, (next(each for each in value.__mro__ if _is_library_error(each)),), {})
        if type(value).__name__ == "_CustomPickled":  # as of `numba.vectorize`; numba's own pickler would send names
            return value._reduce()
        if isinstance(value, type | FunctionType | ModuleType):
            self._send_by_value(value if isinstance(value, ModuleType) else sys.modules.get(value.__module__))
        return super().reducer_override(value)

    def _send_by_value(self, module: ModuleType | None) -> None:
        file = getattr(module, "__file__", None)
        if module is None or not file or "-packages" in file or not is_user_code(file) or _is_ours(module.__name__):
            return
        if module.__name__ in sys.modules and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self._afterwards.callback(cloudpickle.unregister_pickle_by_value, module)


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == "sim"


def _is_own(value: object, kind: type = object) -> bool:
    """Whether it is a class of the user's, derived from `kind`."""
    if not isinstance(value, type) or not issubclass(value, kind):
        return False
    return not is_library(value.__module__, {}) and not _is_ours(value.__module__)


def _is_library_error(value: type) -> bool:
    return issubclass(value, BaseException) and not _is_own(value)


def _enum(name: str, base: Any, mixed_in: type, members: dict[str, Any]) -> Any:
    return base(name, members, type=None if issubclass(base, mixed_in) else mixed_in)


def _named_tuple(name: str, fields: tuple[str, ...], defaults: tuple[Any, ...] | None) -> type:
    return collections.namedtuple(name, fields, rename=True, defaults=defaults)
