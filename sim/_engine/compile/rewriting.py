"""Rewrites a function as simpler Python that does the same, before it is compiled.

Narration is dropped, much as `python -O` drops `assert`. A comprehension that is only added up, or a `key=`, becomes a
loop in a function of its own, which is given the variables that it uses and is inlined again by LLVM.
"""

from __future__ import annotations

import ast
import builtins
import dis
import math
from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any

from sim._engine.compile.source import Definition, bound_in, compiled, definition_of, names_in, value_of
from sim._engine.faults import is_user_code
from sim.kit import _builtins, require, say

LOOP = "_loop__"  # begins the name of each function that is made here

# For each: the lines before the loop, in it and after it. Capitals are blanks.
_SEEKS = """\
item__ = ITEM
key__ = KEY
if not found__: best__, best_key__, found__ = item__, key__, True
elif key__ {0} best_key__: best__, best_key__ = item__, key__"""
_LOOPS = {
    "sum": ("total__ = given__", "total__ = total__ + ITEM", "return total__"),
    "prod": ("total__ = given__", "total__ = total__ * ITEM", "return total__"),
    "len": ("total__ = 0", "ITEM\ntotal__ += 1", "return total__"),
    "next": ("", "return ITEM", "raise ValueError('nothing is next')"),
    "next or": ("", "return ITEM", "return given__"),
    "any": ("", "if ITEM: return True", "return False"),
    "all": ("", "if not ITEM: return False", "return True"),
    # A list is made whole, with all its rolls of the dice, before it is looked at.
    "any of list": ("found__ = False", "if ITEM: found__ = True", "return found__"),
    "all of list": ("found__ = True", "if not ITEM: found__ = False", "return found__"),
    "list": ("items__ = []", "items__.append(ITEM)", "return items__"),
    # Without a branch, which the processor would often guess wrong. The test is given as the key.
    "sift": (
        "items__ = []",
        "key__ = True if KEY else False\nitems__.append(ITEM)\nKEEP(items__, key__)",
        "return items__",
    ),
    "dict": ("items__ = {}", "key__, item__ = ITEM\nitems__[key__] = item__", "return items__"),
    "sort": ("keys__ = []", "item__ = ITEM\nkeys__.append(KEY)", "return keys__"),
    **{
        f"{name}{suffix}": (
            "found__ = False",
            _SEEKS.format(sign),
            f"{empty}\nreturn best__",
        )
        for name, sign in (("max", ">"), ("min", "<"))
        for suffix, empty in (
            ("", f"if not found__: raise ValueError('{name}() of nothing')"),
            (" or", "if not found__: return given__"),
        )
    },
}
_REDUCERS = ("sum", "prod", "len", "next", "any", "all", "max", "min")
_READERS = (*_REDUCERS, "sorted", "list", "tuple", "set", "frozenset", "dict")
_KNOWN = {name: getattr(builtins, name, math.prod) for name in (*_READERS, "map", "filter", "enumerate", "zip")}
_KNOWN |= {name: getattr(math, name) for name in _builtins.MATH}
_TAKES_ALL = ("extend", "update")  # methods
_TELLING = {*_KNOWN, *_TAKES_ALL, "sort", "index", "count", "say", "require", "print"}
_TELLING_STEPS = {dis.opmap["UNPACK_EX"], dis.opmap["BUILD_LIST"]}
_Comprehension = ast.ListComp | ast.GeneratorExp


def rewritten(code: CodeType, scope: dict[str, Any]) -> CodeType:
    """Adds to `scope` what the new code calls. With no source, `code` itself is right, though less of it compiles."""
    is_narrated = any(scope.get(name) is say or scope.get(name) is require for name in names_in(code))
    is_theirs = is_user_code(code.co_filename) and not code.co_name.startswith(LOOP)
    if not (is_narrated or (is_theirs and (_may_gain(code) or _may_omit_fields(code, scope)))):
        return code
    definition = simplified(code, scope, loops=is_theirs)
    return compiled(definition, code.co_filename) if definition else code


def _may_gain(code: CodeType) -> bool:
    """A quick look, which spares most functions the rest."""
    has_inner = any(isinstance(const, CodeType | frozenset) for const in code.co_consts)
    return has_inner or not (_TELLING.isdisjoint(code.co_names) and _TELLING_STEPS.isdisjoint(code.co_code[::2]))


def _may_omit_fields(code: CodeType, scope: Mapping[str, Any]) -> bool:
    """Whether it names a named tuple with defaults, be it through a module or a class."""
    names = names_in(code)
    values = [scope[name] for name in names if name in scope]
    values += [vars(each).get(name) for each in values if isinstance(each, ModuleType | type) for name in names]
    return any(map(_field_defaults, values))


def _field_defaults(value: Any) -> Mapping[str, Any]:
    return getattr(value, "_field_defaults", {}) if isinstance(value, type) and issubclass(value, tuple) else {}


def simplified(code: CodeType, scope: dict[str, Any], loops: bool) -> Definition | None:
    if (original := definition_of(code)) is None:
        return None
    definition = _Narration(ChainMap(scope, vars(builtins))).visit(_copied(original))
    if loops:
        _Simplifier(definition, code.co_filename, scope).simplify(definition)
    return ast.fix_missing_locations(definition)


def _copied(node: Any) -> Any:
    """Several times as fast as `copy.deepcopy`."""
    if isinstance(node, list):
        return [_copied(each) for each in node]
    if not isinstance(node, ast.AST):
        return node
    twin = type(node).__new__(type(node))
    vars(twin).update({name: _copied(value) for name, value in vars(node).items()})
    return twin


class _Narration(ast.NodeTransformer):
    def __init__(self, scope: Mapping[str, Any]) -> None:
        self._scope = scope

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        if isinstance(node.value, ast.Call):
            called = value_of(node.value.func, self._scope)
            if called is say or called is print:
                return ast.copy_location(ast.Pass(), node)
            if called is require and node.value.args:
                node.value.args, node.value.keywords = node.value.args[:1], []
        return node


def _name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _names(nodes: Iterable[ast.AST]) -> list[str]:
    return [each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)]


def _rename(nodes: Iterable[ast.AST], names: Mapping[str, str]) -> None:
    for each in (each for node in nodes for each in ast.walk(node)):
        if isinstance(each, ast.Name):
            each.id = names.get(each.id, each.id)
        elif isinstance(each, ast.arg):
            each.arg = names.get(each.arg, each.arg)


def _statements(text: str, at: ast.AST, **blanks: ast.expr) -> list[ast.stmt]:
    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.AST:
            return blanks.get(node.id, node)

    module = ast.parse(text)
    for node in ast.walk(module):
        ast.copy_location(node, at)
    return Filler().visit(module).body


def _is_at_hand(item: ast.expr, loops: Sequence[ast.comprehension]) -> bool:
    """Whether it is made of the loops' own variables and constants, so that making it can neither fail nor act."""
    is_simple = all(isinstance(each, ast.Name | ast.Constant | ast.Tuple | ast.Load) for each in ast.walk(item))
    return is_simple and set(_names([item])) <= set(_names(loop.target for loop in loops))


def _shared_with_walrus(definition: Definition) -> set[str]:
    """The names that `:=` sets inside a comprehension, and whose values are seen outside it."""
    loops = [node for node in ast.walk(definition) if isinstance(node, _Comprehension | ast.SetComp | ast.DictComp)]
    setters = [(loop, node.target.id) for loop in loops for node in ast.walk(loop) if isinstance(node, ast.NamedExpr)]
    uses = [node for node in ast.walk(definition) if isinstance(node, ast.Name)] if setters else []
    own = {id(node) for loop, name in setters for node in ast.walk(loop) if getattr(node, "id", "") == name}
    return {node.id for node in uses if id(node) not in own} & {name for _, name in setters}


class _Simplifier(ast.NodeTransformer):
    """Works from the inside out. What it cannot rewrite, it leaves to numba."""

    def __init__(self, definition: Definition, filename: str, scope: dict[str, Any]) -> None:
        self._filename, self._scope = filename, scope
        self._serial = 0
        # A comprehension's or a lambda's variables get names of their own, so that a name has one meaning throughout.
        for node in reversed(list(ast.walk(definition))[1:]):
            if isinstance(node, _Comprehension | ast.SetComp | ast.DictComp):
                first, node.generators[0].iter = node.generators[0].iter, ast.Constant(None)
                _rename([node], {name: self._fresh(name) for name in _names(each.target for each in node.generators)})
                node.generators[0].iter = first
            elif isinstance(node, ast.Lambda) and len(node.args.args) == 1 and not node.args.defaults:
                _rename([node], {node.args.args[0].arg: self._fresh(node.args.args[0].arg)})
        self._locals = bound_in(definition)
        self._shared = _shared_with_walrus(definition)
        self._inner: dict[str, list[ast.stmt]] = {}  # functions defined inside it, which cannot be passed on
        for node in ast.walk(definition):
            if isinstance(node, ast.FunctionDef) and node is not definition:
                self._inner.setdefault(node.name, []).append(node)
            elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
                for name in _names(node.targets):
                    self._inner.setdefault(name, []).append(node)

    def simplify(self, definition: Definition) -> None:
        self.generic_visit(definition)
        if isinstance(definition, ast.FunctionDef):  # a function that only the loops use has moved into them
            used = {n.id for n in ast.walk(definition) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
            kept = [node for name, nodes in self._inner.items() if name in used for node in nodes]
            moved = [node for nodes in self._inner.values() for node in nodes if node not in kept]
            definition.body = [ast.Pass() if node in moved else node for node in definition.body]

    def _fresh(self, name: str) -> str:
        self._serial += 1
        return f"{name}__{self._serial}"

    def _builtin(self, node: ast.AST) -> str:
        """The name of the built-in function that `node` calls, if it is one that matters here."""
        if not isinstance(node, ast.Call) or self._locals.intersection(_names([node.func])):
            return ""
        if any(isinstance(each, ast.Starred) for each in node.args) or not all(each.arg for each in node.keywords):
            return ""
        called = value_of(node.func, ChainMap(self._scope, vars(builtins)))
        return next((n for n, known in _KNOWN.items() if called is _builtins.BUILTINS.get(n, known)), "")

    def _named(self, function: Any) -> ast.expr:
        self._scope[f"{function.__name__}__"] = function
        return _name(f"{function.__name__}__")

    def _call(self, function: Any, at: ast.AST, *arguments: ast.expr) -> ast.expr:
        return ast.copy_location(ast.Call(self._named(function), list(arguments), []), at)

    def _each(self, items: ast.expr) -> _Comprehension:
        """Any iterable as a comprehension."""
        if isinstance(items, _Comprehension):
            return items
        kind, item = self._builtin(items), self._fresh("item")
        arguments = items.args if kind in ("map", "filter") and isinstance(items, ast.Call) else []
        loop = ast.comprehension(ast.Name(item, ast.Store()), self._read(items), [], 0)
        made = ast.copy_location(ast.GeneratorExp(_name(item), [loop]), items)
        if len(arguments) == 2:
            loop.iter, applied = self._listed(arguments[1]), self._applied(arguments[0], item)
            made.elt, loop.ifs = (applied, []) if kind == "map" else (made.elt, [applied])
        return made

    def _applied(self, function: ast.expr | None, name: str) -> ast.expr:
        """`function(name)`, without the lambda."""
        if function is None or (isinstance(function, ast.Constant) and function.value is None):
            return _name(name)
        if isinstance(function, ast.Lambda) and len(function.args.args) == 1 and not function.args.defaults:
            body = _copied(function.body)
            _rename([body], {function.args.args[0].arg: name})
            return body
        if isinstance(function, ast.Attribute) and function.attr == "__getitem__":
            return ast.copy_location(ast.Subscript(function.value, _name(name), ast.Load()), function)
        return self._simplified(ast.copy_location(ast.Call(function, [_name(name)], []), function))

    def _read(self, items: ast.expr) -> ast.expr:
        """A slice that is only read need not be listed as a write; see `native/rows.py`."""
        if isinstance(items, ast.Subscript) and any(isinstance(each, ast.Slice) for each in ast.walk(items.slice)):
            row = self._call(_builtins.only_read, items, items.value)
            return ast.copy_location(ast.Subscript(row, items.slice, ast.Load()), items)
        return items

    def _is_lazy(self, items: ast.expr) -> bool:
        return isinstance(items, ast.GeneratorExp) or self._builtin(items) in ("map", "filter")

    def _listed(self, items: ast.expr) -> ast.expr:
        """A generator, all of which is wanted at once, as a list."""
        return self._new_list(items) if isinstance(items, ast.GeneratorExp) else items

    def _new_list(self, items: ast.expr) -> ast.expr:
        if isinstance(items, ast.List | ast.ListComp):
            return items
        if not self._is_lazy(items):
            return self._call(_builtins.listed, items, self._read(items))
        each = self._each(items)
        return self._loop("list", each) or ast.copy_location(ast.ListComp(each.elt, each.generators), items)

    def _loop(
        self, kind: str, each: Any, given: ast.expr | None = None, key: ast.expr | None = None
    ) -> ast.expr | None:
        """A call of a new function with the loop of this kind, or None if its variables cannot be passed on."""
        before, inside, after = _LOOPS[kind]
        blanks, last = {"ITEM": each.elt, "KEY": self._applied(key, "item__")}, each.generators[-1]
        if kind == "list" and last.ifs and _is_at_hand(each.elt, each.generators):
            before, inside, after = _LOOPS["sift"]
            blanks |= {"KEY": last.ifs[-1], "KEEP": self._named(_builtins.keep_last)}
        body = _statements(inside, each, **blanks)
        for loop in reversed(each.generators):
            for test in (test for test in reversed(loop.ifs) if test is not blanks["KEY"]):
                body = [ast.copy_location(ast.If(test, body, []), test)]
            body = [ast.copy_location(ast.For(loop.target, self._listed(loop.iter), body, []), each)]
        body = [*_statements(before, each), *body, *_statements(after, each)]
        assigned = _names(node.target for part in body for node in ast.walk(part) if isinstance(node, ast.NamedExpr))
        if self._shared.intersection(assigned) or (inner := self._inner_functions(body)) is None:
            return None
        name = self._fresh(LOOP.removesuffix("__"))
        (function,) = _statements(f"def {name}(): pass", each)
        assert isinstance(function, ast.FunctionDef)
        function.body = [*inner, *body]
        unbound = names_in(compiled(ast.fix_missing_locations(function), self._filename))
        passed = [each for each in dict.fromkeys(_names([function])) if each in self._locals and each in unbound]
        function.args.args = [ast.arg(each) for each in [*passed, *["given__"] * (given is not None)]]
        self._scope[name] = FunctionType(compiled(ast.fix_missing_locations(function), self._filename), self._scope)
        vars(self._scope[name])["definition"] = function  # for `screening.py`
        arguments: list[ast.expr] = [*map(_name, passed), *([given] if given else [])]
        return ast.copy_location(ast.Call(_name(name), arguments, []), each)

    def _inner_functions(self, body: Sequence[ast.stmt]) -> list[ast.stmt] | None:
        """The definitions of those that `body` uses, to be made again in the new function."""
        used: list[ast.stmt] = []
        names = _names(body)
        for name in names:
            definitions = self._inner.get(name, [])
            if len(definitions) > 1 or any(isinstance(n, ast.Nonlocal) for d in definitions for n in ast.walk(d)):
                return None
            if definitions and definitions[0] not in used:
                used += definitions
                names += _names(definitions)
        return sorted(map(_copied, used), key=lambda definition: definition.lineno)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        return self._simplified(node)

    def _simplified(self, node: ast.Call) -> ast.expr:
        kind, options = self._builtin(node), {each.arg or "": each.value for each in node.keywords}
        self._add_default_fields(node)
        if isinstance(node.func, ast.Attribute) and node.func.attr in _TAKES_ALL:
            node.args = [self._listed(each) for each in node.args]
        elif isinstance(node.func, ast.Attribute) and node.func.attr == "sort" and not node.args:
            return self._sort_in_place(node, node.func.value, options) or node
        elif isinstance(node.func, ast.Attribute) and node.func.attr in ("index", "count"):
            items = node.func.value  # numba's methods fail on a tuple of constants, until it is passed on
            is_local = isinstance(items, ast.Name) and items.id in self._locals - {"self"}
            if is_local or isinstance(items, ast.Tuple) or isinstance(value_of(items, self._scope), tuple):
                node.func.value = self._call(_builtins.only_read, items, items)
        elif self._is_from_keys(node):
            each = self._each(node.args[0])
            pair = ast.copy_location(ast.Tuple([each.elt, node.args[1]], ast.Load()), node)
            return self._loop("dict", ast.copy_location(ast.GeneratorExp(pair, each.generators), node)) or node
        elif kind == "enumerate" and set(options) == {"start"}:
            node.args, node.keywords = [*node.args, options["start"]], []
        elif kind in _builtins.MATH and not options:
            return self._call(_builtins.MATH[kind], node, *node.args)
        elif kind == "zip" and set(options) == {"strict"}:
            node.keywords = []
        elif kind in _REDUCERS and node.args:
            return self._reduced(kind, node, options) or node
        elif kind == "sorted" and len(node.args) == 1:
            return self._sorted(node, self._new_list(node.args[0]), options) or node
        elif kind in _READERS and len(node.args) == 1 and not options:
            return self._collected(kind, node, node.args[0]) or node
        return node

    def _add_default_fields(self, node: ast.Call) -> None:
        """numba needs every field of a named tuple."""
        if self._locals.intersection(_names([node.func])) or any(isinstance(each, ast.Starred) for each in node.args):
            return
        record, named = value_of(node.func, self._scope), [each.arg for each in node.keywords]
        for field, default in _field_defaults(record).items():
            if field not in named and record._fields.index(field) >= len(node.args):
                self._scope[name := self._fresh(field)] = default
                node.keywords.append(ast.keyword(field, _name(name)))

    def _is_from_keys(self, node: ast.Call) -> bool:
        """`dict.fromkeys(keys, 0)`, with a constant, which may as well be worked out for each key."""
        if not isinstance(node.func, ast.Attribute) or node.func.attr != "fromkeys" or len(node.args) != 2:
            return False
        is_dict = self._builtin(ast.Call(node.func.value, node.args, [])) == "dict"
        return is_dict and isinstance(node.args[1], ast.Constant)

    def _collected(self, kind: str, node: ast.Call, items: ast.expr) -> ast.expr | None:
        if kind == "list":
            return self._new_list(items)
        if kind == "tuple":  # a compiled tuple has a fixed length
            is_list = self._is_lazy(items) or isinstance(items, ast.ListComp) or self._calls(items, _builtins.in_order)
            return self._new_list(items) if is_list else None
        if kind == "dict":
            return self._loop("dict", self._each(items)) if self._is_lazy(items) or self._builtin(items) else None
        made = self._new_list(items) if self._is_lazy(items) else self._read(items)
        return self._call(_builtins.as_set, node, made)

    @staticmethod
    def _calls(node: ast.expr, function: Any) -> bool:
        return isinstance(node, ast.Call) and getattr(node.func, "id", "") == f"{function.__name__}__"

    def _reduced(self, kind: str, node: ast.Call, options: dict[str, ast.expr]) -> ast.expr | None:
        items, *rest = node.args
        is_list = isinstance(items, ast.ListComp)
        is_loop = is_list or self._is_lazy(items)
        if kind in ("max", "min") and set(options) <= {"key", "default"}:
            if rest and "key" in options:
                items = ast.copy_location(ast.Tuple(node.args, ast.Load()), node)
            elif rest:
                return None
            elif not is_loop and not options:
                return self._call(_builtins.greatest if kind == "max" else _builtins.least, node, self._read(items))
            each = self._each(items)
            if is_list and "key" in options:  # the list is made before any key, and both may roll dice
                loop = ast.comprehension(ast.Name("each__", ast.Store()), items, [], 0)
                each = ast.copy_location(ast.GeneratorExp(_name("each__"), [loop]), items)
            return self._loop(kind + " or" * ("default" in options), each, options.get("default"), options.get("key"))
        if kind == "len" and isinstance(items, ast.Call) and self._calls(items, _builtins.as_set):
            return self._call(_builtins.distinct, node, self._new_list(items.args[0]))
        if kind == "len":
            return self._loop("len", items) if is_list else None
        if len(rest) + len(options) > 1 or not set(options) <= {"start"}:
            return None
        given = [*rest, *options.values(), None][0]
        if kind == "prod" or (kind == "sum" and is_loop):
            return self._loop(kind, self._each(items), given or ast.Constant(int(kind == "prod")))
        if kind == "next":
            return self._loop("next or" if given else "next", self._each(items), given) if is_loop > is_list else None
        node.args[0] = self._read(items)
        return self._loop(kind + " of list" * is_list, self._each(items)) if is_loop else None

    def _sorted(self, node: ast.Call, items: ast.expr, options: dict[str, ast.expr]) -> ast.expr | None:
        """Sorts the list `items` in place, and gives it."""
        reverse = options.get("reverse", ast.Constant(False))
        if not set(options) <= {"key", "reverse"}:
            return None
        if "key" not in options:
            return self._call(_builtins.in_order, node, items, reverse)
        name = self._fresh("items")
        self._locals.add(name)
        keys = self._loop("sort", self._each(ast.copy_location(_name(name), node)), key=options["key"])
        named = ast.NamedExpr(ast.Name(name, ast.Store()), items)
        return keys and self._call(_builtins.in_order_of, node, named, keys, reverse)

    def _sort_in_place(self, node: ast.Call, items: ast.expr, options: dict[str, ast.expr]) -> ast.expr | None:
        if options:
            return self._sorted(node, items, options)
        if not isinstance(items, ast.Name) or items.id not in self._locals - {"self"}:
            return None
        return self._call(_builtins.sort, node, items)

    def visit_ListComp(self, node: ast.ListComp) -> ast.expr:
        self.generic_visit(node)
        for loop in node.generators:
            loop.iter = self._listed(loop.iter)
        has_walrus = any(isinstance(each, ast.NamedExpr) for each in ast.walk(node))
        is_sifted = node.generators[-1].ifs and _is_at_hand(node.elt, node.generators)
        return (self._loop("list", node) if has_walrus or is_sifted else None) or node

    def visit_SetComp(self, node: ast.SetComp) -> ast.expr:
        self.generic_visit(node)
        items = ast.copy_location(ast.GeneratorExp(node.elt, node.generators), node)
        return self._call(_builtins.as_set, node, self._new_list(items))

    def visit_DictComp(self, node: ast.DictComp) -> ast.expr:
        self.generic_visit(node)
        pair = ast.copy_location(ast.Tuple([node.key, node.value], ast.Load()), node)
        return self._loop("dict", ast.copy_location(ast.GeneratorExp(pair, node.generators), node)) or node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        among = node.comparators[-1]
        if isinstance(among, ast.List) and not among.elts and len(node.ops) == 1:  # an empty list has no type
            if isinstance(node.ops[0], ast.Eq | ast.NotEq):
                node.left, node.comparators = self._call(len, node, node.left), [ast.Constant(0)]
        elif isinstance(node.ops[-1], ast.In | ast.NotIn):
            if isinstance(among, ast.Set) and all(isinstance(each, ast.Constant) for each in among.elts):
                node.comparators[-1] = ast.copy_location(ast.Tuple(among.elts, ast.Load()), among)
            elif isinstance(among, ast.GeneratorExp) and len(node.ops) == 1:
                test = ast.copy_location(ast.Compare(among.elt, [ast.Eq()], [_name("given__")]), among)
                if found := self._loop(
                    "any", ast.copy_location(ast.GeneratorExp(test, among.generators), among), node.left
                ):
                    return found if isinstance(node.ops[0], ast.In) else ast.UnaryOp(ast.Not(), found)
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.stmt | list[ast.stmt]:
        self.generic_visit(node)
        target = node.targets[0]
        if not isinstance(target, ast.Tuple | ast.List):
            return node
        star = next((at for at, each in enumerate(target.elts) if isinstance(each, ast.Starred)), None)
        if star is None or len(node.targets) > 1:
            node.value = self._listed(node.value)
            return node
        name, after = self._fresh("items"), len(target.elts) - star - 1
        self._locals.add(name)
        parts = [*map(str, range(star)), f"{star}:len({name}) - {after}", *map(str, range(-after, 0))]
        text = f"{name} = ITEMS\n{name}[{star + after - 1}]\n" if star + after else f"{name} = ITEMS\n"
        text += f"_ = {''.join(f'{name}[{part}], ' for part in parts)}"
        *first, last = _statements(text, node, ITEMS=self._new_list(node.value))
        target.elts = [each.value if isinstance(each, ast.Starred) else each for each in target.elts]
        node.value = last.value  # type: ignore[attr-defined]
        return [*first, node]

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        node.value = self._listed(node.value)
        return node
