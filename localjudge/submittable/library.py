"""The modules, names and annotations that a site's Python would fail on."""

import ast
import builtins
import os
import re
import sys
from collections import namedtuple
from collections.abc import Iterator, Sequence
from functools import cache
from types import SimpleNamespace
from typing import NamedTuple

from localjudge.settings import read_toml

# Words that make a condition one about the interpreter.
VERSION_WORDS = r"(hex|python_)?version(_info)?|(python_)?implementation|builtin_module_names"
ABOUT_PYTHON = rf"\b(find_spec|hasattr)\b|\b(sys|platform|importlib)\b.*\b({VERSION_WORDS})\b"
PLAIN_VERSION_TEST = re.compile(
    r"(sys\.|version_info|hexversion|\.major|\.minor|and|or|not|0x[\da-f]+|[\d\s<>=!(),:\[\]])+"
)
BUILTIN_TYPES = {name for name, value in vars(builtins).items() if isinstance(value, type)}
FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda
CATCH_ALL = {"Exception", "BaseException"}
FUTURE = "from __future__ import annotations"
Version = namedtuple("Version", "major minor micro")


class Context(NamedTuple):
    caught: frozenset[str] = frozenset()  # the exceptions that would do no harm here
    in_function: bool = False
    in_annotation: bool = False


@cache
def added() -> dict[str, int]:
    """Each "module.name" with the minor version that brought it."""
    table = read_toml(os.path.join(os.path.dirname(__file__), "added.toml"))
    return {
        f"{module}.{name}": int(minor)
        for minor, rows in table.items()
        for module, names in rows.items()
        for name in names.split()
    }


class Reader:
    def __init__(self, tree: ast.Module, minor: int, folder: str, allowed: Sequence[str]) -> None:
        self.tree, self.minor, self.folder = tree, minor, folder
        self.allowed = {name.partition(".")[0] for name in allowed}
        self.imported: dict[str, str] = {}
        self.starred = ["builtins"]
        self.bound: set[str] = set()
        self.defined_at: dict[str, int] = {}  # the first line from which each name can be used
        self.types: set[str] = set()  # the file's own classes and aliases
        for node in ast.walk(tree):
            self.learn(node)
        for node in tree.body:
            match node:
                case ast.Assign([ast.Name(name)], value) if self.is_type(value):
                    self.types.add(name)
        self.has_lazy_annotations = "__future__.annotations" in self.imported.values()

    def learn(self, node: ast.AST) -> None:
        match node:
            case ast.Import(names):
                for alias in names:
                    top = alias.name.partition(".")[0]
                    self.imported[alias.asname or top] = alias.name if alias.asname else top
            case ast.ImportFrom(str(module), [ast.alias("*")]):
                self.starred.append(module)
            case ast.ImportFrom(module, names):
                for alias in names:
                    self.imported[alias.asname or alias.name] = f"{module}.{alias.name}"
            case ast.ClassDef(name):
                self.types.add(name)
                self.bound.add(name)
            case ast.Name(name, ast.Store()) | ast.Attribute(_, name, ast.Store()):
                self.bound.add(name)
            case ast.arg(name) | ast.FunctionDef(name):
                self.bound.add(name)

    def meanings(self, node: ast.AST, despite_binding: bool = False) -> list[str]:
        """The dotted names in the library that an expression may stand for."""
        if isinstance(node, ast.Attribute):
            return [f"{owner}.{node.attr}" for owner in self.meanings(node.value)]
        if not isinstance(node, ast.Name) or (node.id in self.bound and not despite_binding):
            return []
        if node.id in self.imported:
            return [self.imported[node.id]]
        return [f"{module}.{node.id}" for module in self.starred]

    def is_type(self, node: ast.AST) -> bool:
        match node:
            case ast.Subscript(_, ast.Constant()):
                return False
            case ast.Subscript(inner) | ast.Tuple([inner, *_]) | ast.BinOp(inner, ast.BitOr()):
                return self.is_type(inner)
            case ast.Name(name) if name in self.types:
                return True
            case ast.Name(name) if name in BUILTIN_TYPES and name not in self.bound:
                return True
        return any(re.match(r"typing\.[A-Z]", name) for name in self.meanings(node)[:1])

    def is_dictionary(self, node: ast.AST) -> bool:
        is_call = isinstance(node, ast.Call) and "builtins.dict" in self.meanings(node.func)
        return is_call or isinstance(node, ast.Dict | ast.DictComp)

    def is_undefined(self, name: ast.Name, context: Context) -> bool:
        """Only in annotations, which a judge on 3.14 would not evaluate."""
        if not context.in_annotation:
            return False
        if name.id in self.defined_at:
            return not context.in_function and self.defined_at[name.id] > name.lineno
        modules = [sys.modules.get(module) for module in self.starred]
        return all(module and not hasattr(module, name.id) for module in modules)

    def complaints(self) -> list[str]:
        found, live = [], list[tuple[ast.AST, Context]]([(self.tree, Context())])
        for node, context in live:
            live += self.evaluated(node, context)
            for name, line in bindings(node):
                self.defined_at[name] = min(line, self.defined_at.get(name, line))
        for node, context in live:
            for error, complaint in self.faults(node, context):
                if not context.caught & {error, *CATCH_ALL}:
                    found.append((getattr(node, "lineno", 1), complaint))
        return [f"line {line}: {complaint}" for line, complaint in sorted(set(found))]

    def evaluated(self, node: ast.AST, context: Context) -> Iterator[tuple[ast.AST, Context]]:
        """The parts of a node that the site's Python would run."""
        skipped = self.dead_branches(node.test) if isinstance(node, ast.If | ast.IfExp) else ()
        for field, value in ast.iter_fields(node):
            inner = context
            if field in ("annotation", "returns"):
                is_local = isinstance(node, ast.AnnAssign) and context.in_function
                if self.has_lazy_annotations or self.minor >= 14 or is_local:
                    continue
                inner = context._replace(in_annotation=True)
            elif field == "body" and isinstance(node, FUNCTIONS):
                inner = Context(in_function=True)
            elif field == "body" and isinstance(node, ast.ClassDef):
                inner = context._replace(in_function=False)
            elif field == "body":
                inner = context._replace(caught=context.caught | caught_by(node))
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and field not in skipped:
                    yield child, inner

    def dead_branches(self, test: ast.expr) -> tuple[str, ...]:
        text = ast.unparse(test)
        if text.endswith("TYPE_CHECKING"):
            return ("orelse",) if text.startswith("not ") else ("body",)
        if PLAIN_VERSION_TEST.fullmatch(text):
            version, number = Version(3, self.minor, 0), 0x030000F0 | self.minor << 16
            names = {"version_info": version, "hexversion": number}
            try:
                holds = eval(text, {"sys": SimpleNamespace(**names), **names, "__builtins__": {}})
            except Exception:
                return ()
            return ("orelse",) if holds else ("body",)
        return ("body", "orelse") if re.search(ABOUT_PYTHON, text) else ()

    def faults(self, node: ast.AST, context: Context) -> Iterator[tuple[str, str]]:
        """Each with the exception that it would raise."""
        advice = f", or '{FUTURE}'" if context.in_annotation else ""
        match node:
            case ast.Import(aliases):
                for alias in aliases:
                    yield from self.missing_module(alias.name)
            case ast.ImportFrom(module, aliases, level):
                yield from self.missing_module("." * level + (module or ""))
                yield from self.too_new("ImportError", [f"{module}.{a.name}" for a in aliases])
                if module == "__future__" and self.has_lazy_annotations and self.minor < 7:
                    yield "SyntaxError", f"'{FUTURE}' needs Python 3.7"
            case ast.Name(name, ast.Load()) if self.is_undefined(node, context):
                yield "NameError", f"{name} is not defined here, and before Python 3.14 it must be"
            case ast.Name(name, ast.Load()) if name not in self.imported:
                yield from self.too_new("NameError", self.meanings(node))
            case ast.Attribute(_, name, ast.Load()):
                methods = [] if name in self.bound else [f"methods.{name}"]
                yield from self.too_new("AttributeError", self.meanings(node) + methods)
            case ast.Subscript(value, index):
                names = self.meanings(value, context.in_annotation or self.is_type(index))
                yield from self.too_new("TypeError", [f"{name}[]" for name in names], advice)
            case ast.Call(function, arguments, keywords):
                names = self.meanings(function)
                calls = [f"{name}({keyword.arg})" for name in names for keyword in keywords]
                yield from self.too_new("TypeError", calls)
                is_pair = len(arguments) == 2 or ast.Starred in map(type, arguments)
                if "math.gcd" in names and not is_pair and self.minor < 9:
                    yield "TypeError", "gcd() of other than two numbers needs Python 3.9"
            case ast.AugAssign(_, ast.BitOr(), right) if self.is_dictionary(right):
                if self.minor < 9:
                    yield "TypeError", "|= between dictionaries needs Python 3.9"
            case ast.BinOp(left, ast.BitOr(), right) if self.minor < 10:
                has_none = any(getattr(side, "value", ...) is None for side in (left, right))
                if context.in_annotation or has_none or self.is_type(left) or self.is_type(right):
                    yield "TypeError", f"| between types needs Python 3.10{advice}"
                elif self.minor < 9 and any(map(self.is_dictionary, (left, right))):
                    yield "TypeError", "| between dictionaries needs Python 3.9"

    def too_new(self, error: str, names: list[str], advice: str = "") -> Iterator[tuple[str, str]]:
        for name in names:
            if added().get(name, 0) > self.minor:
                plain = re.sub(r"^(builtins\.|methods)", "", name).replace("[]", "[...]")
                yield error, f"{plain} needs Python 3.{added()[name]}{advice}"

    def missing_module(self, dotted: str) -> Iterator[tuple[str, str]]:
        module = dotted if dotted.startswith(".") else dotted.partition(".")[0]
        since = added().get(f"modules.{module}", 0 if module in sys.stdlib_module_names else 99)
        is_neighbour = os.path.exists(os.path.join(self.folder, f"{module}.py"))
        if (is_neighbour or since > self.minor) and module.partition(".")[0] not in self.allowed:
            what = f"imports {module}, which is not in Python 3.{self.minor}'s standard library"
            yield "ImportError", f"{what}; add it to allowed_imports, or bundle it if it is yours"


def bindings(node: ast.AST) -> Iterator[tuple[str, int]]:
    match node:
        case ast.ClassDef(name) | ast.FunctionDef(name):
            yield name, (node.end_lineno or 0) + 1
        case ast.Name(name, ast.Store()) | ast.arg(name):
            yield name, node.lineno
        case ast.alias(name, asname):
            yield asname or name.partition(".")[0], node.lineno


def caught_by(node: ast.AST) -> set[str]:
    kinds: list[ast.AST] = []
    if isinstance(node, ast.Try):
        handlers = [each for each in node.handlers if not isinstance(each.body[-1], ast.Raise)]
        kinds = [handler.type or ast.Name("Exception") for handler in handlers]
    elif isinstance(node, ast.With):
        kinds = [each for each in node.items if "suppress(" in ast.unparse(each)]
    names = {each.id for kind in kinds for each in ast.walk(kind) if isinstance(each, ast.Name)}
    return names | {"ImportError"} if "ModuleNotFoundError" in names else names
