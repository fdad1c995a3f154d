"""Would an online judge take this file as it is?"""

import ast
import os
import sys
import warnings
from collections.abc import Iterator

MAX_BYTES = 64 * 1024
NEWER_MODULES = {"annotationlib", "compression", "graphlib", "tomllib", "zoneinfo"}
BUILTIN_GENERICS = {"dict", "frozenset", "list", "set", "tuple", "type"}


def obstacles(path: str) -> Iterator[str]:
    with open(path, "rb") as file:
        source = file.read()
    if len(source) >= MAX_BYTES:
        yield f"is {len(source):,} bytes, not under 64 KB"
    foreign = [number for number, line in enumerate(source.split(b"\n"), 1) if not line.isascii()]
    if foreign:
        yield f"line {foreign[0]}: is not ASCII"
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, feature_version=(3, 8))
    except (SyntaxError, ValueError) as error:
        yield f"line {getattr(error, 'lineno', 1)}: not Python 3.8 syntax: {error.args[0]}"
        return
    modules = dict(imports(tree))
    for module, line in modules.items():
        is_neighbour = os.path.exists(os.path.join(os.path.dirname(path), f"{module}.py"))
        if is_neighbour or module in NEWER_MODULES or module not in sys.stdlib_module_names:
            yield f"line {line}: imports {module}, which is not in Python 3.8's standard library"
    if "__future__" not in modules:
        for line in sorted(set(newer_annotations(tree)))[:1]:
            yield f"line {line}: on Python 3.8 this needs 'from __future__ import annotations'"


def imports(tree: ast.AST) -> Iterator[tuple[str, int]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name.partition(".")[0], node.lineno) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "." * node.level + (node.module or "").partition(".")[0], node.lineno


def newer_annotations(tree: ast.AST) -> Iterator[int]:
    """list[int] and int | None parse on 3.8, but fail there once a signature evaluates them."""
    for owner in ast.walk(tree):
        annotation = (
            owner.annotation if isinstance(owner, ast.arg) else getattr(owner, "returns", None)
        )
        for node in ast.walk(annotation) if annotation else ():
            if isinstance(node, ast.BinOp) or (
                isinstance(node, ast.Subscript) and ast.unparse(node.value) in BUILTIN_GENERICS
            ):
                yield node.lineno
