"""Turn a solution, checker or helper script into the command that runs it."""

import os
import sys

from localjudge.errors import JudgeError, near_miss
from localjudge.find import shown
from localjudge.model import Command, Program


def program(path: str, python: Command | None = None) -> Program:
    if not os.path.isfile(path):
        folder, name = os.path.split(path)
        neighbours = os.listdir(folder) if os.path.isdir(folder) else []
        raise JudgeError(f"there is no program {shown(path)}{near_miss(name, neighbours)}")
    if path.endswith(".py"):
        return Program(path, "named" if python else "python", (*(python or [sys.executable]), path))
    if not os.access(path, os.X_OK):
        raise JudgeError(f"{shown(path)} is neither a .py file nor executable; compile it first?")
    return Program(path, "", (path,))


def interpreter(text: str | None) -> Command | None:
    """The value of --python: a program, perhaps with arguments."""
    if text is None:
        return None
    import shlex
    import shutil

    try:
        words = [text] if shutil.which(text) else shlex.split(text.replace("\\", "\\\\"))
    except ValueError as error:
        raise JudgeError(f"--python: {error} in {text}") from None
    program = shutil.which(words[0]) if words else None
    if program is None:
        raise JudgeError(f"--python: cannot find the program '{text}'")
    return (os.path.abspath(program), *words[1:])
