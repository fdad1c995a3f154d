"""Draft the files of a new problem."""

import os
import posixpath
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from string import Template
from typing import NamedTuple
from urllib.parse import quote

from localjudge import casefile, settings
from localjudge.errors import JudgeError, near_miss
from localjudge.find.archive import Archive, path_of
from localjudge.find.saving import WINDOWS_DEVICES
from localjudge.model import RESERVED_COMMANDS
from localjudge.paths import TEMPLATES, shown, stem, suffix
from localjudge.programs.languages import BUILT_IN, by_suffix
from localjudge.settings import Settings

SAFE_NAME = re.compile(r"(?!__)\w[\w-]{0,63}")
# Python imports these by itself, or once had them; an online judge may run any version.
OTHER_MODULES = {"sitecustomize", "usercustomize", "test", "parser", "formatter", "symbol"}
INTERACTOR = "interactor.py"
Sample = tuple[str, str]


class Draft(NamedTuple):
    name: str
    solution: str
    folder: str
    files: dict[str, bytes]
    interactor: str


def objection(archive: Archive, name: str, others: Sequence[str] = ()) -> str | None:
    """Why a new problem cannot have this name. Case is ignored, as some file systems do."""
    steps, (parent, last) = name.split("/"), posixpath.split(name)
    if not all(SAFE_NAME.fullmatch(step) and not WINDOWS_DEVICES.fullmatch(step) for step in steps):
        return f"{name!r} is not a safe file name: use up to 64 letters, digits, _ and -"
    if steps[0].lower() in RESERVED_COMMANDS:
        return f"'{steps[0]}' is a command of the judge"
    if last.lower() in {module.lower() for module in (*sys.stdlib_module_names, *OTHER_MODULES)}:
        return f"solutions/{name}.py would shadow the standard library's module of that name"
    for other in others:
        shorter, longer = sorted([f"{name}/".lower(), f"{other}/".lower()], key=len)
        if longer.startswith(shorter):
            return f"'{name}' and '{other}' cannot both be problems"
    if parent and os.path.isdir(path_of(archive.testdata, steps[0])):
        host = archive.enclosing_problem(parent)
        if host and any(archive.listing(archive.testdata, host)):
            return f"testdata/{host}/ is a problem, not a folder of problems"
    for top in archive.solutions, archive.testdata:
        folders, files = archive.listing(top, parent)
        for entry in (*folders, *files):
            is_file = entry not in folders and suffix(entry) in (*archive.suffixes, ".zip")
            if (stem(entry) if is_file else entry).lower() == last.lower():
                return f"{shown(path_of(top, f'{parent}/{entry}'))} already exists"
    for file in filter(archive.is_source, archive.listing(archive.solutions, parent).files):
        if archive.owner(parent, file) and archive.owner(parent, file, also=last) == name:
            path = posixpath.join("solutions", parent, file)
            return f"'{name}' would take {path} away from its problem"
    return None


def draft(
    archive: Archive, name: str, keys: Settings, samples: Sequence[Sample], language: str | None
) -> Draft:
    """A limit of 0 is unknown, and is left to defaults.toml."""
    folder = path_of(archive.testdata, name)
    inherited = archive.defaults(os.path.dirname(folder))
    template = keys.template or inherited.template
    ending, source = starting_point(archive, name, keys, template, language)
    texts = {"problem.toml": problem_toml(keys, inherited)}
    for number, sample in enumerate(samples or [("", "")], 1):
        case = f"sample{number}" if number > 1 else "sample"
        texts[f"{case}.in"], texts[f"{case}.out"] = map(ending_in_newline, sample)
    if keys.interactor:
        texts[INTERACTOR] = filled("interactor")
    files = {os.path.join(folder, file): valid(text).encode() for file, text in texts.items()}
    solution = path_of(archive.solutions, name + ending)
    return Draft(name, solution, folder, {**files, solution: source}, keys.interactor or "")


def starting_point(
    archive: Archive, name: str, keys: Settings, template: str | None, language: str | None
) -> tuple[str, bytes]:
    """The solution's suffix and text."""
    known = {name: each for name, each in archive.languages.items() if each.suffixes}
    chosen = known.get(language or "python") or by_suffix(known).get(f".{language}")
    if chosen is None:
        hint = near_miss(language or "", known) or f"; there are {', '.join(known)}"
        raise JudgeError(f"unknown language '{language}'{hint}")
    ending = suffix(template) if template and archive.is_source(template) else chosen.suffixes[0]
    if template and (not language or ending in chosen.suffixes):
        if not os.path.isfile(template):
            raise JudgeError(f"cannot read the template {shown(template)}: there is no such file")
        return ending, casefile.read(template)
    # Percent-encoding keeps the file ASCII, and leaves nothing that could end its comment.
    name, source = (quote(text, " :/?&=%#+,", errors="replace") for text in (name, keys.source))
    is_ours = chosen.name in BUILT_IN and os.path.exists(f"{TEMPLATES}/{chosen.name}.txt")
    text = filled(chosen.name, name=name, source=source) if is_ours else ""
    return chosen.suffixes[0], text.replace(": \n", ":\n").encode()


def described_problems(archive: Archive, name: str = "") -> Iterator[tuple[str, str, str]]:
    """The folder, source and title of every problem.toml."""
    folders, files = archive.listing(archive.testdata, name)
    if "problem.toml" in files:
        with suppress(JudgeError, OSError):  # another problem's mistake is no reason to refuse one
            keys = settings.read_toml(path_of(archive.testdata, f"{name}/problem.toml"))
            source, title = (str(keys.get(key, "")) for key in ("source", "title"))
            yield path_of(archive.testdata, name), source, title
    for folder in sorted(folders):
        yield from described_problems(archive, posixpath.join(name, folder))


def ending_in_newline(text: str) -> str:
    return text + "\n" if text and not text.endswith("\n") else text


def filled(template: str, **values: object) -> str:
    with open(os.path.join(TEMPLATES, f"{template}.txt"), encoding="utf-8") as file:
        return Template(file.read()).substitute(values)


def problem_toml(keys: Settings, inherited: Settings) -> str:
    lines = [f"title = {toml_string(keys.title)}", f"source = {toml_string(keys.source)}"]
    for key, unit in ("time_limit", "seconds"), ("memory_limit", "MB"):
        value, usual = getattr(keys, key), getattr(inherited, key)
        # Written out, a default would outrank any defaults.toml.
        lines.append(f"{key} = {value:g}  # {unit}" if value else f"# {key} = {usual:g}  # {unit}")
    for key in "input_file", "output_file":
        if getattr(keys, key) or (keys.interactor and getattr(inherited, key)):
            lines.append(f"{key} = {toml_string(getattr(keys, key))}")
    if keys.interactor:
        lines += [f'interactor = "{INTERACTOR}"', 'checker_style = "testlib"']
    return "\n".join([*lines, filled("problem")])


def toml_string(text: str) -> str:
    plain = (c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08x}" for c in valid(text))
    return f'"{"".join(plain)}"'.replace("\\U00000022", '\\"')


def valid(text: str) -> str:
    """JSON can carry half of a surrogate pair, which no file can hold."""
    return text.encode(errors="replace").decode()
