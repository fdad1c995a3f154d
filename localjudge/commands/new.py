"""Add a problem by name."""

from collections.abc import Sequence

from localjudge import scaffold
from localjudge.errors import JudgeError
from localjudge.report import added
from localjudge.settings import Settings


def main(root: str, name: str, commands: Sequence[str]) -> int:
    if objection := scaffold.objection(root, name, commands):
        raise JudgeError(objection)
    added.created(*scaffold.create(root, name, Settings(title=name), []), has_samples=False)
    return 0
