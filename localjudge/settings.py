"""How a problem is judged: our defaults, each defaults.toml, problem.toml, the command line."""

import os
import re
import shlex
import shutil
from collections.abc import Mapping
from typing import Any, NamedTuple

from localjudge.casefile import read_clean
from localjudge.errors import JudgeError, near_miss

MODES = ("lines", "tokens", "exact")
CHOICES = {"comparison": MODES, "checker_style": ("testlib", "kattis")}
LARGEST_NUMBER = 1_000_000
COMPARISON_KEYS = {"comparison", "ignore_case", "abs_tolerance", "rel_tolerance"}
PATH_KEYS = ("checker", "interactor", "template")


class Settings(NamedTuple):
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
    python: tuple[str, ...] | None = None
    python_version: str = "3.8"
    allowed_imports: tuple[str, ...] = ()
    ascii_only: bool = True
    stack_limit: float | None = None
    template: str | None = None
    input_file: str = ""
    output_file: str = ""
    interactor: str | None = None
    checker_style: str = "testlib"
    max_size: int | None = None
    # The fields above are keys. These two are for Kattis packages.
    only_ascii_has_case: bool = False
    stderr_is_output: bool = False

    @property
    def has_tolerance(self) -> bool:
        return self.abs_tolerance is not None or self.rel_tolerance is not None


KEYS = Settings._fields[:-2]


def fault(key: str, value: object) -> str | None:
    """What is wrong with this value for this key, if anything."""
    number = value if isinstance(value, int | float) and not isinstance(value, bool) else -1
    text, hint = value if isinstance(value, str) else None, ""
    if key.endswith("_limit"):
        wanted, is_sound = f"a number above 0, up to {LARGEST_NUMBER}", 0 < number <= LARGEST_NUMBER
    elif key.endswith("_tolerance"):
        wanted, is_sound = "a number, 0 or more", 0 <= number < float("inf")
    elif key == "max_size":
        wanted, is_sound = "a whole number from 1 up", 1 <= number <= 1e30 and number % 1 == 0
    elif key in ("ignore_case", "raw", "ascii_only"):
        wanted, is_sound = "true or false", isinstance(value, bool)
    elif key in CHOICES:
        wanted, is_sound = " or ".join(CHOICES[key]), value in CHOICES[key]
        hint = "" if is_sound else near_miss(str(value), CHOICES[key])
    elif key == "allowed_imports":
        wanted = 'a list of modules, such as ["numpy"]'
        is_sound = isinstance(value, list) and all(isinstance(name, str) for name in value)
    elif key == "python_version":
        wanted = 'a version from "3.6" up, in quotes'
        is_sound = bool(re.fullmatch(r"3\.([6-9]|[1-9][0-9])(\.[0-9]+)?", text or ""))
    elif key.endswith("_file"):
        wanted = "a file's name, with no folder"
        is_sound = text not in (None, ".", "..") and not re.search(r"[/\\:\x00-\x1f]", text or "")
    else:
        wanted = "text in quotes"
        is_sound = text is not None and (key in ("title", "source") or "\0" not in text)
    return None if is_sound else f"must be {wanted}, not {value!r}{hint}"


def overlaid(settings: Settings, values: Mapping[str, Any]) -> Settings:
    if COMPARISON_KEYS & values.keys():
        settings = settings._replace(checker=None)  # it would silently outrank the nearer key
    return settings._replace(**values)


def overlaid_by_file(settings: Settings, values: Mapping[str, Any]) -> Settings:
    if values.get("comparison") == "exact":  # TOML has no other way to unset these
        settings = settings._replace(abs_tolerance=None, rel_tolerance=None)
    return overlaid(settings, values)


def checked(settings: Settings, problem: str) -> Settings:
    if settings.comparison == "exact" and settings.has_tolerance:
        raise JudgeError(
            f"{problem}: a tolerance cannot go with the exact comparison; use lines or tokens"
        )
    if settings.interactor and (settings.input_file or settings.output_file):
        raise JudgeError(f"{problem}: an interactor cannot go with input_file or output_file")
    return settings


def read(path: str) -> dict[str, Any]:
    """The keys of a problem.toml or a defaults.toml, ready to be fields."""
    values, folder = read_toml(path), os.path.dirname(path)
    if "compare" in values:  # the option's name is the natural guess for the key
        if "comparison" in values:
            raise JudgeError(f"{path}: give compare or comparison, not both")
        values["comparison"] = values.pop("compare")
    for key, value in values.items():
        if key not in KEYS:
            hint = near_miss(key, KEYS) or f"; the keys: {', '.join(KEYS)}"
            raise JudgeError(f"{path}: unknown key '{key}'{hint}")
        if complaint := fault(key, value):
            raise JudgeError(f"{path}: {key} {complaint}")
        if key in PATH_KEYS:
            values[key] = os.path.abspath(os.path.join(folder, value)) if value else None
        elif key == "python":
            values[key] = interpreter(value, folder, f"{path}: python") if value else None
        elif key in ("allowed_imports", "max_size"):
            values[key] = tuple(value) if isinstance(value, list) else int(value)
    return values


def read_toml(path: str) -> dict[str, Any]:
    if not os.path.lexists(path):
        return {}
    import tomllib

    try:
        return tomllib.loads(read_clean(path).decode())
    except UnicodeDecodeError:
        raise JudgeError(f"{path} is not UTF-8; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise JudgeError(f"{path}: {error}") from None


def split_command(text: str, origin: str) -> list[str]:
    try:
        return shlex.split(text.replace("\\", "\\\\"))  # a backslash is Windows's separator
    except ValueError as error:
        raise JudgeError(f"{origin}: {error} in {text}") from None


def interpreter(text: str, folder: str, origin: str) -> tuple[str, ...]:
    """A program, perhaps with arguments. A path starts from the folder."""

    def located(word: str) -> str | None:
        return shutil.which(os.path.join(folder, word) if os.path.dirname(word) else word)

    words = [text] if located(text) else split_command(text, origin)
    program = located(words[0]) if words else None
    if program is None:
        raise JudgeError(f"{origin}: cannot find the program '{text}'")
    return (os.path.abspath(program), *words[1:])
