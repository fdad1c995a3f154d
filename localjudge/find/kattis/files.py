"""What the parts of a package are read with."""

import os
from typing import Any

from localjudge.casefile import read_clean
from localjudge.errors import JudgeError
from localjudge.model import Command
from localjudge.paths import listing, shown
from localjudge.settings import LIMIT

NOT_PROGRAMS = (".h", ".hpp", ".md", ".txt", ".yaml", ".ans")


class Document:
    """A YAML mapping that names its file when something in it is amiss."""

    def __init__(self, path: str, values: Any = None) -> None:
        import yaml

        self.path = path
        if values is None and os.path.isfile(path):
            try:
                values = yaml.safe_load(read_clean(path))
            except (yaml.YAMLError, ValueError, RecursionError) as error:
                raise self.error(" ".join(str(error).split())) from None
        if not isinstance(values, dict | None):
            raise self.error(f"expected keys with values, not {values!r}")
        self.values = {str(k): v for k, v in (values or {}).items() if v is not None}

    def error(self, cause: str) -> JudgeError:
        return JudgeError(f"{shown(self.path)}: {cause}")

    def section(self, key: str) -> "Document":
        return Document(self.path, self.values.get(key, {}))

    def words(self, key: str) -> Command:
        value = self.values.get(key, [])
        if isinstance(value, dict):
            raise self.error(f"{key} must be text or a list; other forms are not supported")
        return tuple(map(str, value if isinstance(value, list) else str(value).split()))

    def number(self, key: str, default: float) -> float:
        return float(LIMIT.checked(self.values.get(key, default), f"{shown(self.path)}: {key}"))


def programs_in(top: str, *folders: str) -> tuple[str, ...]:
    found = (entry for folder in folders for entry in listing(os.path.join(top, folder)))
    return tuple(entry.path for entry in found if not entry.name.endswith(NOT_PROGRAMS))
