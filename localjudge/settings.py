"""The keys that say how a problem is judged. Settings is their one table."""

import os
import re
import shlex
import shutil
import tomllib
from collections.abc import Callable, Mapping
from functools import partial
from itertools import filterfalse
from typing import Annotated, Any, NamedTuple

from localjudge.casefile import read_clean
from localjudge.errors import JudgeError, near_miss

MODES = ("lines", "tokens", "exact")
LARGEST_NUMBER = 1_000_000
COMPARISON_KEYS = {"comparison", "ignore_case", "abs_tolerance", "rel_tolerance"}


class Kind(NamedTuple):
    """What a key's value must be."""

    description: str
    types: tuple[type, ...]
    is_valid: Callable[[Any], object] = lambda value: True
    convert: Callable[[Any, str], Any] = lambda value, folder: value
    choices: tuple[str, ...] = ()

    def accepts(self, value: object) -> bool:
        return type(value) in self.types and bool(self.is_valid(value))

    def checked(self, value: object, name: str, folder: str = "") -> Any:
        """The value as a field holds it. `name` says where it came from."""
        if not self.accepts(value):
            hint = near_miss(str(value), self.choices)
            raise JudgeError(f"{name} must be {self.description}, not {value!r}{hint}")
        try:
            return self.convert(value, folder)
        except JudgeError as error:
            raise JudgeError(f"{name}: {error}") from None


def one_of(*choices: str) -> Kind:
    return Kind(" or ".join(choices), (str,), choices.__contains__, choices=choices)


def path_from(text: str, folder: str) -> str | None:
    return os.path.abspath(os.path.join(folder, text)) if text else None


def folders_from(names: list[str], folder: str) -> tuple[str, ...]:
    paths = tuple(os.path.abspath(os.path.join(folder, name)) for name in names)
    for path in filterfalse(os.path.isdir, paths):
        raise JudgeError(f"there is no folder {path}")
    return paths


def split_command(text: str) -> list[str]:
    if not re.search("['\"]", text):
        return text.split()  # the same, and far quicker
    try:
        return shlex.split(text.replace("\\", "\\\\"))  # a backslash is Windows's separator
    except ValueError as error:
        raise JudgeError(f"{error} in {text}") from None


def interpreter(text: str, folder: str) -> tuple[str, ...] | None:
    """A program, perhaps with arguments. A path starts from the folder."""

    def located(word: str) -> str | None:
        return shutil.which(os.path.join(folder, word) if os.path.dirname(word) else word)

    words = [text] if located(text) else split_command(text)
    if words and (program := located(words[0])):
        return (os.path.abspath(program), *words[1:])
    if text:
        raise JudgeError(f"cannot find the program '{text}'")
    return None


def number(description: str, is_valid: Callable[[float], bool]) -> Kind:
    return Kind(description, (int, float), is_valid)


def text_like(description: str, pattern: str) -> Kind:
    return Kind(description, (str,), partial(re.fullmatch, pattern))


LIMIT = number(f"a number above 0, up to {LARGEST_NUMBER}", lambda n: 0 < n <= LARGEST_NUMBER)
AMOUNT = number("a number, 0 or more", lambda n: 0 <= n < float("inf"))
SIZE = number("a whole number from 1 up", lambda n: 1 <= n <= 1e30 and not n % 1)
SIZE = SIZE._replace(convert=lambda size, _: int(size))
FLAG, TEXT = Kind("true or false", (bool,)), Kind("text in quotes", (str,))
WORD = text_like("text in quotes", r"[^\0]*")
PATH, INTERPRETER = WORD._replace(convert=path_from), WORD._replace(convert=interpreter)
FILE_NAME = text_like("a file's name, with no folder", r"(?!\.\.?$)[^/\\:\0-\x1f]*")
VERSION = text_like('a version from "3.6" up, in quotes', r"3\.([6-9]|[1-9]\d)(\.\d+)?")
WORDS = Kind('a list, such as ["a", "b"]', (list,), lambda words: all(map(WORD.accepts, words)))
MODULES = WORDS._replace(convert=lambda names, _: tuple(names))
FOLDERS = WORDS._replace(convert=folders_from)
MODE, STYLE = one_of(*MODES), one_of("testlib", "kattis")


class Settings(NamedTuple):
    """Each key has its kind. One that is an option too has its placeholder and its help."""

    title: Annotated[str, TEXT] = ""
    source: Annotated[str, TEXT] = ""
    time_limit: Annotated[float, LIMIT, "SECONDS", "for each case; default: 1"] = 1
    memory_limit: Annotated[float, LIMIT, "MB", "peak resident memory; default: 64"] = 64
    output_limit: Annotated[float, LIMIT, "MB", "size of the output; default: 64"] = 64
    comparison: Annotated[str, MODE, "MODE", "lines (the default), tokens or exact"] = "lines"
    ignore_case: Annotated[bool, FLAG, "", "letter case does not count"] = False
    abs_tolerance: Annotated[float | None, AMOUNT, "E", "accept numbers within E"] = None
    rel_tolerance: Annotated[float | None, AMOUNT, "E", "or within E times the answer"] = None
    checker: Annotated[str | None, PATH, "PROGRAM", "called with input output answer"] = None
    raw: Annotated[bool, FLAG, "", "leave a case's BOM, UTF-16 and CRLF as they are"] = False
    python: Annotated[tuple[str, ...] | None, INTERPRETER, "COMMAND", "such as pypy3"] = None
    python_version: Annotated[str, VERSION, "3.N", "the site's Python; default: 3.8"] = "3.8"
    allowed_imports: Annotated[tuple[str, ...], MODULES] = ()
    ascii_only: Annotated[bool, FLAG] = True
    stack_limit: Annotated[float | None, LIMIT, "MB", "default: the memory limit"] = None
    template: Annotated[str | None, PATH] = None
    input_file: Annotated[str, FILE_NAME, "NAME", "the solution reads this, not stdin"] = ""
    output_file: Annotated[str, FILE_NAME, "NAME", "the solution writes this, not stdout"] = ""
    interactor: Annotated[str | None, PATH, "PROGRAM", "talks to the solution"] = None
    checker_style: Annotated[str, STYLE, "STYLE", "testlib (the default) or kattis"] = "testlib"
    max_size: Annotated[int | None, SIZE, "N", "the largest size that gen is asked for"] = None
    # These are no keys. A Kattis package sets two, and --debug the third.
    only_ascii_has_case: bool = False
    stderr_is_output: bool = False
    debug: bool = False
    # A key again. It comes last, so that the fields which were released keep their places.
    library: Annotated[tuple[str, ...], FOLDERS] = ()

    @property
    def has_tolerance(self) -> bool:
        return self.abs_tolerance is not None or self.rel_tolerance is not None


KEYS: dict[str, tuple[Any, ...]] = {
    key: hint.__metadata__ for key, hint in Settings.__annotations__.items() if hint is not bool
}


def with_implied(values: Mapping[str, Any]) -> dict[str, Any]:
    """One file's keys, or the options, with the unsetting of what would silently outrank them."""
    implied: dict[str, Any] = {"checker": None} if COMPARISON_KEYS & values.keys() else {}
    if values.get("comparison") == "exact":
        implied.update(abs_tolerance=None, rel_tolerance=None)
    return {**implied, **values}


def refuse_conflicts(settings: Settings, problem: str) -> None:
    if settings.comparison == "exact" and settings.has_tolerance:
        raise JudgeError(f"{problem}: a tolerance cannot go with exact; use lines or tokens")
    if settings.interactor and (settings.input_file or settings.output_file):
        raise JudgeError(f"{problem}: an interactor cannot go with input_file or output_file")


def read(path: str) -> dict[str, Any]:
    """The keys of a problem.toml or a defaults.toml, ready to be fields."""
    values = read_toml(path)
    if "compare" in values:  # the option's name is the natural guess for the key
        if "comparison" in values:
            raise JudgeError(f"{path}: give compare or comparison, not both")
        values["comparison"] = values.pop("compare")
    for key, value in values.items():
        if key not in KEYS:
            hint = near_miss(key, KEYS) or f"; the keys: {', '.join(KEYS)}"
            raise JudgeError(f"{path}: unknown key '{key}'{hint}")
        values[key] = KEYS[key][0].checked(value, f"{path}: {key}", os.path.dirname(path))
    return with_implied(values)


def read_toml(path: str) -> dict[str, Any]:
    if not os.path.lexists(path):
        return {}
    try:
        return tomllib.loads(read_clean(path).decode())
    except UnicodeDecodeError:
        raise JudgeError(f"{path} is not UTF-8; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise JudgeError(f"{path}: {error}") from None


def as_number(text: str) -> float | str:
    """Text that is no number is left for its kind to refuse."""
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        return text
