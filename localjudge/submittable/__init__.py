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
from localjudge.programs.languages import EXECUTABLE
from localjudge.settings import Settings
from localjudge.submittable.library import Reader
from localjudge.submittable.syntax import newer_syntax

MAX_BYTES = 64 * 1024


class NotChecked(Exception):
    pass


def obstacles(program: Program, settings: Settings) -> Iterator[str]:
    if program.language is EXECUTABLE or os.path.isdir(program.source):
        raise NotChecked("it is not a source file in a known language")
    source = casefile.read(program.source)
    if len(source) >= MAX_BYTES:
        yield f"is {len(source):,} bytes, not under 64 KB"
    foreign = [number for number, line in enumerate(source.split(b"\n"), 1) if not line.isascii()]
    if foreign and settings.ascii_only:
        yield f"line {foreign[0]}: is not ASCII; if the site allows that, set ascii_only = false"
    for path in program.uses:
        if not {*path.split(os.sep)}.intersection(settings.allowed_imports):
            yield f"needs {shown(path)}, which the site will not have"
    if program.language.name == "python":
        yield from python_obstacles(source, os.path.dirname(program.source), settings)
    elif program.fault:
        raise NotChecked("it could not be built")


def python_obstacles(source: bytes, folder: str, settings: Settings) -> Iterator[str]:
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
    yield from Reader(tree, minor, folder, settings.allowed_imports).complaints()
