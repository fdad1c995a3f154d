"""Add a case to a problem, and never over a file."""

import os
import re
from contextlib import ExitStack
from itertools import chain, count

from localjudge.errors import JudgeError
from localjudge.model import Case, Problem
from localjudge.paths import entries, shown

SAFE_NAME = re.compile(r"\w[\w.-]{0,63}")
WINDOWS_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)\d)(\..*)?")


def objection(problem: Problem, name: str, stored: Case | None = None) -> str | None:
    """Why a new case cannot have this name. Case is ignored, as some file systems do."""
    if problem.new_case is None:
        return f"{shown(problem.folder)} takes no new case: it is not a plain folder of NAME.in"
    if only_lacks_answer(problem, name, stored):
        return None
    if not SAFE_NAME.fullmatch(name) or WINDOWS_DEVICES.fullmatch(name):
        return f"{name!r} is not a safe name for a case: use up to 64 letters, digits, _ . and -"
    for entry in entries(problem.new_case[0]):
        if entry.name.lower() in (name.lower() + end for end in (".in", ".out", ".ans")):
            return f"{shown(entry.path)} already exists"
    return None


def free_name(problem: Problem, wish: str) -> str:
    names = chain([wish], (f"{wish}_{number}" for number in count(2)))
    return next(name for name in names if not objection(problem, name))


def only_lacks_answer(problem: Problem, name: str, stored: Case | None) -> bool:
    lacking = {(each.name, each.input) for each in problem.cases if not each.answer}
    return stored is not None and (name, stored.input) in lacking


def save(
    problem: Problem, name: str, given: bytes, answer: bytes | None, stored: Case | None = None
) -> str:
    """Return the input's path. `stored` is the case that the input came from, if any."""
    if reason := objection(problem, name, stored):
        raise JudgeError(reason)
    assert problem.new_case
    path = os.path.join(problem.new_case[0], f"{name}.in")
    files = {path: given}
    if stored and only_lacks_answer(problem, name, stored):
        path, files = stored.input, {}
    if answer is not None:  # a dialogue may do without
        files[os.path.splitext(path)[0] + problem.new_case[1]] = answer
    write_new(files)
    return path


def write_new(files: dict[str, bytes]) -> None:
    """All of them, with their folders, or none."""
    with ExitStack() as undo:

        def make(folder: str) -> None:
            if not os.path.isdir(folder):
                make(os.path.dirname(folder))
                os.mkdir(folder)
                undo.callback(os.rmdir, folder)

        for path, data in files.items():
            try:
                make(os.path.dirname(path))
                with open(path, "xb") as file:
                    undo.callback(os.unlink, path)
                    file.write(data)
            except OSError as error:
                raise JudgeError(f"cannot create {shown(path)}: {error.strerror}") from None
        undo.pop_all()
