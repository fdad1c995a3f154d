"""Add a case to a problem, and never over a file."""

import os
import re
from contextlib import ExitStack
from itertools import count

from localjudge.errors import JudgeError
from localjudge.model import Problem
from localjudge.paths import entries, shown, stem

SAFE_NAME = re.compile(r"\w[\w.-]{0,63}")
WINDOWS_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)\d)(\..*)?")


def objection(problem: Problem, name: str) -> str | None:
    """Why a new case cannot have this name. Case is ignored, as some file systems do."""
    if problem.new_case is None:
        return f"{shown(problem.folder)} takes no new case: it is not a plain folder of NAME.in"
    if not SAFE_NAME.fullmatch(name) or WINDOWS_DEVICES.fullmatch(name):
        return f"{name!r} is not a safe name for a case: use up to 64 letters, digits, _ . and -"
    for entry in entries(problem.new_case[0]):
        if stem(entry.name).lower() == name.lower() and entry.name.lower().endswith(
            (".in", ".out", ".ans")
        ):
            return f"{shown(entry.path)} already exists"
    return None


def free_name(problem: Problem, wish: str) -> str:
    names = (wish + f"_{number}" * (number > 1) for number in count(1))
    return next(name for name in names if not objection(problem, name))


def save(problem: Problem, name: str, given: bytes, answer: bytes | None) -> str:
    """Return the input's path. A dialogue may do without an answer."""
    if reason := objection(problem, name):
        raise JudgeError(reason)
    assert problem.new_case
    base = os.path.join(problem.new_case[0], name)
    files = {f"{base}.in": given}
    write_new(files if answer is None else {base + problem.new_case[1]: answer, **files})
    return f"{base}.in"


def save_answer(problem: Problem, given: str, answer: bytes) -> None:
    assert problem.new_case
    write_new({os.path.splitext(given)[0] + problem.new_case[1]: answer})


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
