"""Write the files of a new problem: all of them or none, and never over another file."""

import os
import re
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from string import Template
from urllib.parse import quote

from localjudge import commands, find
from localjudge.errors import JudgeError
from localjudge.settings import Settings

SAFE_NAME = re.compile(r"\w[\w-]{0,63}")
WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
# Python imports these by itself, or once had them; an online judge may run any version.
OTHER_MODULES = {"sitecustomize", "usercustomize", "test", "parser", "formatter", "symbol"}
Sample = tuple[str, str]


def objection(root: str, name: str) -> str | None:
    """Why a new problem cannot have this name. Case is ignored, as some file systems do."""
    lowered = name.lower()
    if not SAFE_NAME.fullmatch(name) or name.startswith("__") or WINDOWS_DEVICES.fullmatch(lowered):
        return f"{name!r} is not a safe file name: use up to 64 letters, digits, _ and -"
    if lowered in commands.NAMES:
        return f"'{name}' is a command of the judge"
    if lowered in {module.lower() for module in (*sys.stdlib_module_names, *OTHER_MODULES)}:
        return f"solutions/{name}.py would shadow the standard library's module of that name"
    for folder in ("solutions", "testdata"):
        for entry in find.listing(os.path.join(root, folder)):
            if entry.name.lower() in (lowered, f"{lowered}.py"):
                return f"{find.shown(entry.path)} already exists"
    names = find.problem_names(root)
    for path in find.scripts_in(os.path.join(root, "solutions")):
        if find.owner(path, names) and find.owner(path, [*names, name]) == name:
            return f"'{name}' would take {find.shown(path)} away from its problem"
    return None


def create(root: str, name: str, settings: Settings, samples: Sequence[Sample]) -> tuple[str, str]:
    """Return the solution's path and the problem's folder."""
    solution = os.path.join(root, "solutions", f"{name}.py")
    folder = os.path.join(root, "testdata", name)
    files = {os.path.join(folder, "problem.toml"): problem_toml(settings)}
    for number, texts in enumerate(samples or [("", "")], 1):
        case = os.path.join(folder, f"sample{number}" if number > 1 else "sample")
        files[f"{case}.in"], files[f"{case}.out"] = map(ending_in_newline, texts)
    files[solution] = solution_source(name, settings.source)
    for parent in (solution, folder):
        os.makedirs(os.path.dirname(parent), exist_ok=True)
    with ExitStack() as undo:
        os.mkdir(folder)
        undo.callback(os.rmdir, folder)
        for path, text in files.items():
            try:
                with open(path, "xb") as file:
                    undo.callback(os.unlink, path)
                    file.write(text.encode(errors="replace"))
            except OSError as error:
                raise JudgeError(f"cannot create {find.shown(path)}: {error.strerror}") from None
        undo.pop_all()
    return solution, folder


def ending_in_newline(text: str) -> str:
    return text + "\n" if text and not text.endswith("\n") else text


def filled(template: str, **values: object) -> str:
    path = os.path.join(os.path.dirname(__file__), "templates", template)
    with open(path, encoding="utf-8") as file:
        return Template(file.read()).substitute(values)


def solution_source(name: str, source: str) -> str:
    """Percent-encoding keeps the file ASCII, and leaves nothing that could end its docstring."""
    name, source = (quote(text, " :/?&=%#+,", errors="replace") for text in (name, source))
    return filled("solution.txt", name=name, source=source).replace(": \n", ":\n")


def problem_toml(settings: Settings) -> str:
    return filled(
        "problem.txt",
        title=toml_string(settings.title),
        source=toml_string(settings.source),
        time_limit=f"{settings.time_limit:g}",
        memory_limit=f"{settings.memory_limit:g}",
    )


def toml_string(text: str) -> str:
    plain = (c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08x}" for c in valid(text))
    return f'"{"".join(plain)}"'.replace("\\U00000022", '\\"')


def valid(text: str) -> str:
    """JSON can carry half of a surrogate pair, which no file can hold."""
    return text.encode(errors="replace").decode()
