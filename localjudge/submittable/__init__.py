"""Would an online judge take this file as it is?"""

import ast
import os
import sys
import warnings
from collections.abc import Iterator
from importlib.util import decode_source

from localjudge import casefile
from localjudge.model import Program
from localjudge.paths import shown
from localjudge.programs.imports import is_main
from localjudge.programs.inline import inlined
from localjudge.programs.languages import EXECUTABLE
from localjudge.programs.source import Source
from localjudge.programs.uses import Uses
from localjudge.settings import Settings
from localjudge.submittable.library import Reader
from localjudge.submittable.syntax import newer_syntax

MAX_BYTES = 64 * 1024


class NotChecked(Exception):
    pass


def obstacles(program: Program, source: Source, settings: Settings) -> Iterator[str]:
    """With a library, it is the bundle that is held to the site's rules."""
    if program.language is EXECUTABLE or os.path.isdir(program.source):
        raise NotChecked("it is not a source file in a known language")
    uses = Uses(source)
    text = inlined(source) if settings.library else casefile.read(program.source)
    if len(text) >= MAX_BYTES:
        yield f"is {len(text):,} bytes, not under 64 KB"
    foreign = [number for number, line in enumerate(text.split(b"\n"), 1) if not line.isascii()]
    if foreign and settings.ascii_only:
        yield f"line {foreign[0]}: is not ASCII; if the site allows that, set ascii_only = false"
    advice = "; set library, and submit what bundle prints" if source.is_c else ""
    for path in () if settings.library else program.uses:
        if not {*path.split(os.sep)}.intersection(settings.allowed_imports):
            yield f"needs {shown(path)}, which the site will not have{advice}"
    if uses.imports:
        own = (*uses.imports.modules, ".") if settings.library else ()
        settings = settings._replace(allowed_imports=settings.allowed_imports + own)
        for path in uses.files if settings.library else uses.files[:1]:
            is_module, folder = path != source.path, os.path.dirname(source.path)
            found = python_obstacles(casefile.read(path), folder, settings, is_module)
            yield from (f"{shown(path)}: {each}" if is_module else each for each in found)
    elif program.fault:
        raise NotChecked("it could not be built")


def python_obstacles(
    source: bytes, folder: str, settings: Settings, is_module: bool = False
) -> Iterator[str]:
    minor = int(settings.python_version.split(".")[1])
    try:
        with warnings.catch_warnings(action="ignore"):
            text = decode_source(source)
            tree = ast.parse(text, feature_version=(3, min(minor, sys.version_info.minor)))
            compile(tree, "solution", "exec", dont_inherit=True)  # some errors show only here
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        if minor > sys.version_info.minor:
            raise NotChecked(f"to read it, the judge has to run on Python 3.{minor}") from None
        cause = error.msg if isinstance(error, SyntaxError) else error
        yield f"line {getattr(error, 'lineno', None) or 1}: not Python 3.{minor} syntax: {cause}"
        return
    for line, since, what in sorted(set(newer_syntax(text, tree))):
        if since > minor:
            yield f"line {line}: not Python 3.{minor} syntax: {what} needs 3.{since}"
    tree.body = [node for node in tree.body if not (is_module and is_main(node))]
    yield from Reader(tree, minor, folder, settings.allowed_imports).complaints()
