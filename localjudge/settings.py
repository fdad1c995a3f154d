"""How a problem is judged: the defaults, then problem.toml, then the command line."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from localjudge.casefile import read_clean
from localjudge.errors import JudgeError, near_miss

MODES = ("lines", "tokens", "exact")
LARGEST_NUMBER = 1_000_000
COMPARISON_KEYS = {"comparison", "ignore_case", "abs_tolerance", "rel_tolerance"}


class Settings(NamedTuple):
    """Each field is a key of problem.toml."""

    title: str = ""
    source: str = ""
    time_limit: float = 1
    memory_limit: float = 64
    output_limit: float = 64
    comparison: str = "lines"
    ignore_case: bool = False
    abs_tolerance: float | None = None
    rel_tolerance: float | None = None
    checker: str | None = None
    raw: bool = False

    @property
    def has_tolerance(self) -> bool:
        return self.abs_tolerance is not None or self.rel_tolerance is not None


def fault(key: str, value: object) -> str | None:
    """What is wrong with this value for this key, if anything."""
    if key.endswith(("_limit", "_tolerance")):
        number = value if isinstance(value, int | float) and not isinstance(value, bool) else -1
        if key.endswith("_limit") and not 0 < number <= LARGEST_NUMBER:
            return f"must be a number above 0, up to {LARGEST_NUMBER}, not {value!r}"
        if not 0 <= number < float("inf"):
            return f"must be a number, 0 or more, not {value!r}"
    elif key == "comparison" and value not in MODES:
        return f"must be lines, tokens or exact, not {value!r}{near_miss(str(value), MODES)}"
    elif key in ("ignore_case", "raw"):
        return None if isinstance(value, bool) else f"must be true or false, not {value!r}"
    elif not isinstance(value, str):
        return f"must be text in quotes, not {value!r}"
    return None


def load(folder: str, overrides: Mapping[str, Any]) -> Settings:
    values = read_toml(os.path.join(folder, "problem.toml"))
    if values.get("checker"):
        values["checker"] = os.path.join(folder, values["checker"])
    if COMPARISON_KEYS & overrides.keys():
        values.pop("checker", None)  # it would silently outrank the command line
    settings = Settings(**{**values, **overrides})
    if settings.comparison == "exact" and settings.has_tolerance:
        raise JudgeError("a tolerance cannot go with the exact comparison; use lines or tokens")
    return settings


def read_toml(path: str) -> dict[str, Any]:
    if not os.path.lexists(path):
        return {}
    import tomllib

    try:
        values = tomllib.loads(read_clean(path).decode())
    except UnicodeDecodeError:
        raise JudgeError(f"{path} is not UTF-8; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise JudgeError(f"{path}: {error}") from None
    if "compare" in values:  # the option's name is the natural guess for the key
        if "comparison" in values:
            raise JudgeError(f"{path}: give compare or comparison, not both")
        values["comparison"] = values.pop("compare")
    for key, value in values.items():
        if key not in Settings._fields:
            hint = near_miss(key, Settings._fields) or f"; the keys: {', '.join(Settings._fields)}"
            raise JudgeError(f"{path}: unknown key '{key}'{hint}")
        if complaint := fault(key, value):
            raise JudgeError(f"{path}: {key} {complaint}")
    return values
