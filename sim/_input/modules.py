"""Runs a user's Python file, and the user's modules that it imports, afresh each time.

Nothing stays in `sys.modules` and no bytecode is cached, so an edit always counts and equal names never mix.
"""

from __future__ import annotations

import hashlib
import importlib.abc
import importlib.machinery
import importlib.util
import linecache
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from sim._engine.faults import describe, is_user_code
from sim._errors import GameError, error_context
from sim._reading import read_bytes, read_text

_importing = threading.RLock()
# For each file, the hash of its text as it was last run, and the user's modules that it imported then.
_digests: dict[str, str] = {}
_imports: dict[str, list[str]] = {}


class _FreshLoader(importlib.machinery.SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        with error_context(self.path):
            source = read_text(Path(self.path))
        _digests[self.path] = hashlib.sha256(source.encode()).hexdigest()
        # No time stamp: the lines that errors quote and the compiler reads are then always these.
        linecache.cache[self.path] = (len(source), None, [f"{line}\n" for line in source.split("\n")], self.path)
        return compile(source, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__users_own__"] = True
        super().exec_module(module)


class _FreshFinder(importlib.abc.MetaPathFinder):
    def __init__(self) -> None:
        self.found: list[str] = []
        self.files: list[str] = []

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> Any:
        spec = None if name in sys.builtin_module_names else importlib.machinery.PathFinder.find_spec(name, path)
        if spec is None or _is_ours(name):
            return None
        if spec.origin is None and all(map(_is_users, spec.submodule_search_locations or ())):
            self.found.append(name)  # a folder with no __init__.py, unless a later finder knows better
        if not spec.origin or not spec.origin.endswith(".py") or not _is_users(spec.origin):
            return None
        spec.loader = _FreshLoader(name, spec.origin)
        self.found.append(name)
        self.files.append(spec.origin)
        return spec


def _is_ours(name: str) -> bool:
    return name.partition(".")[0] in ("sim", "__main__")


def _is_users(filename: str) -> bool:
    return is_user_code(filename) and not {"site-packages", "dist-packages"} & set(Path(filename).parts)


def run_file(path: Path) -> ModuleType:
    with error_context(path):
        read_bytes(path)
    path = path.resolve()
    name = f"_sim_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(name, path, loader=_FreshLoader(name, str(path)))
    assert spec and spec.loader
    module, finder = importlib.util.module_from_spec(spec), _FreshFinder()
    with _importing:
        # The caller may have imported the user's modules itself, before they were edited.
        hidden = {
            known: sys.modules.pop(known)
            for known, loaded in list(sys.modules.items())
            if not _is_ours(known) and _is_users(getattr(loaded, "__dict__", {}).get("__file__") or "<string>")
        }
        sys.modules[name] = module
        sys.path.insert(0, str(path.parent))
        sys.meta_path.insert(0, finder)
        importlib.invalidate_caches()
        try:
            spec.loader.exec_module(module)
        except (Exception, SystemExit) as error:
            raise GameError(describe(error)) from error
        finally:
            sys.meta_path.remove(finder)
            sys.path.remove(str(path.parent))
            for imported in (name, *finder.found):
                sys.modules.pop(imported, None)
            sys.modules.update(hidden)
    _imports[str(path)] = finder.files
    return module


def source_digest(path: Path) -> str:
    """Tells apart the versions of a file that was run, and of all that it imported from the user's own."""
    name = str(path.resolve())
    return "".join(_digests.get(each, "") for each in (name, *_imports.get(name, ())))
