"""Find the user's own modules that a Python script imports, as the interpreter would."""

import ast
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple
from warnings import catch_warnings

from localjudge import casefile
from localjudge.paths import ancestors, shown

LOADERS = ("import_module", "__import__", "spec_from_file_location", "run_path", "run_module")
STANDARD = sys.stdlib_module_names | {"test"}


class Module(NamedTuple):
    path: str  # empty for a package with no __init__.py
    folders: list[str]  # where its sub-modules are, if it is a package


class Imports:
    def __init__(self, script: str, search: Sequence[str], library: Sequence[str]) -> None:
        """The folders in `search` outrank the standard library, and those in `library` do not."""
        self.search, self.library = [os.path.dirname(os.path.realpath(script)), *search], [*library]
        self.modules: dict[str, Module] = {}
        self.missing: list[str] = []  # where a module would have been found first
        self.unknown: list[str] = []  # the imports that cannot be followed
        self.script, self.unread = script, [(script, "")]
        for path, package in self.unread:
            for name in self.names_in(path, package):
                self.find(name)
        self.files = [path for path, _ in self.unread[1:]]

    def find(self, name: str) -> Module | None:
        if name in self.modules or name in sys.builtin_module_names:
            return self.modules.get(name)
        parent, _, last = name.rpartition(".")
        outer, portions = parent and self.find(parent), []
        tops = self.search if name in STANDARD else self.search + self.library
        for folder in outer.folders if outer else [] if parent else tops:
            base = os.path.join(folder, last)
            init, file = os.path.join(base, "__init__.py"), f"{base}.py"
            for path, folders, package in (init, [base], name), (file, [], parent):
                if os.path.isfile(path):
                    self.unread.append((path, package))
                    return self.modules.setdefault(name, Module(path, folders))
                self.missing.append(path)
            if os.path.isdir(base) and name not in STANDARD:
                portions.append(base)
        return self.modules.setdefault(name, Module("", portions)) if portions else None

    def names_in(self, path: str, package: str) -> Iterator[str]:
        """Each dotted name that may be a module."""
        body = [node for node in statements_of(path) if path == self.script or not is_main(node)]
        nodes = [node for statement in body for node in ast.walk(statement)]
        if b"sys.path" in casefile.read(path):  # then any text may name a folder that it adds
            tops = ancestors(os.path.dirname(path))[:4]
            added = (os.path.join(top, text) for top in tops for text in ["", *texts_in(nodes)])
            self.library += dict.fromkeys(map(os.path.normpath, filter(os.path.isdir, added)))
        for node in nodes:
            match node:
                case ast.Import(aliases):
                    yield from (alias.name for alias in aliases)
                case ast.ImportFrom(module, aliases, level):
                    renamed = (a.name for a in aliases if a.asname and a.name in LOADERS)
                    self.unknown += [f"{shown(path)}:{node.lineno} renames {n}()" for n in renamed]
                    above = package.rsplit(".", level - 1)[0] if level else ""
                    base = ".".join(filter(None, [above, module]))
                    yield from (f"{base}.{alias.name}" for alias in aliases if base)
                case ast.Assign() | ast.AugAssign() | ast.Expr() if package and sets_all(node):
                    yield from (f"{package}.{text}" for text in texts_in([*ast.walk(node)]))
                case ast.Call(ast.Name("exec"), [first, *_]) if "open(" in ast.unparse(first):
                    self.unknown.append(f"{shown(path)}:{node.lineno} runs a file by exec()")
                case ast.Call(ast.Name(loader) | ast.Attribute(_, loader), [first, *_]):
                    names = texts_in([first]) if loader in LOADERS[:2] else []
                    if names and not names[0].startswith("."):
                        yield names[0]
                    elif loader in LOADERS:
                        self.unknown.append(f"{shown(path)}:{node.lineno} imports by {loader}()")


def statements_of(path: str) -> list[ast.stmt]:
    """A file that our Python cannot parse still has its lines of imports."""
    source = casefile.read(path)
    lines = re.findall(rb"(?m)^[ \t]*((?:from|import) [\w., *]+)\r?$", source)
    for text in source, b"\n".join(lines):
        with suppress(SyntaxError, ValueError, RecursionError), catch_warnings(action="ignore"):
            return ast.parse(text).body
    return []


def is_main(node: ast.AST) -> bool:
    """Whether this runs only in a script, and not in a module that is imported."""
    is_plain_if = isinstance(node, ast.If) and not node.orelse
    return is_plain_if and ast.unparse(node).startswith("if __name__ == '__main__':")


def sets_all(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Name) and part.id == "__all__" for part in ast.walk(node))


def texts_in(nodes: Sequence[ast.AST]) -> list[str]:
    values = (node.value for node in nodes if isinstance(node, ast.Constant))
    return [value for value in values if isinstance(value, str) and 0 < len(value) < 200]
