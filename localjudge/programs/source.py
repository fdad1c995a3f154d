"""Say what a path is: its language, its files, and which of them is the main one."""

import os
import re
from collections import Counter
from typing import NamedTuple

from localjudge.errors import JudgeError, near_miss
from localjudge.model import Command, Language, Problem
from localjudge.paths import listing, shown, stem, suffix
from localjudge.programs.languages import EXECUTABLE, OTHER_SOURCES, by_suffix

SCRIPTS = Language("scripts", run=("{folder}/run",), build=("{folder}/build",))
JAVA_NOISE = r'(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\''
JAVA_LANDMARK = (
    r"[{};]|\bpublic\b|\bvoid\s+main\b|(?<![.\w])(?:class|interface|enum|record)\s+([\w$]+)"
)


class NoLanguage(JudgeError):
    pass


class Source(NamedTuple):
    path: str  # a file, or in a package perhaps a folder
    language: Language
    files: tuple[str, ...]  # the main one first
    entry_point: str = ""


def identify(problem: Problem, path: str, python: Command | None = None) -> Source:
    if not os.path.exists(path):
        folder, name = os.path.split(path)
        hint = near_miss(name, [entry.name for entry in listing(folder)])
        raise JudgeError(f"there is no program {shown(path)}{hint}")
    files = [entry.path for entry in listing(path)] if os.path.isdir(path) else [path]
    if {os.path.join(path, "build"), os.path.join(path, "run")} & {*files}:
        return Source(path, SCRIPTS, ())
    languages = by_suffix(problem.languages)
    counts = Counter(languages[suffix(file)] for file in files if suffix(file) in languages)
    if not counts:
        return Source(path, language_of_other(path), (path,))
    language = counts.most_common(1)[0][0]
    files = [file for file in files if languages.get(suffix(file)) == language]
    if dialect := problem.dialects.get(path):
        if dialect not in problem.languages:
            raise NoLanguage(f"{shown(path)} needs a row for {dialect} in languages.toml")
        language = problem.languages[dialect]
    if python and language.name == "python":
        language = language._replace(run=(*python, "{source}"))
    entry_point = problem.entry_points.get(path, "")
    return Source(path, language, main_first(path, files, language, entry_point), entry_point)


def language_of_other(path: str) -> Language:
    if suffix(path) in (".ctd", ".viva"):
        raise NoLanguage(f"{shown(path)} is in a grammar of its own")
    if os.path.isdir(path) or (suffix(path) in OTHER_SOURCES and not is_script(path)):
        raise NoLanguage(f"{shown(path)} needs a row in languages.toml")
    if not os.access(path, os.X_OK):
        raise NoLanguage(
            f"{shown(path)} is neither a .py file nor executable, nor in another known "
            "language; languages.toml can add one"
        )
    return EXECUTABLE


def is_script(path: str) -> bool:
    with open(path, "rb") as file:
        return file.read(2) == b"#!" and os.access(path, os.X_OK)


def main_first(path: str, files: list[str], language: Language, entry: str) -> tuple[str, ...]:
    names = [stem(entry)] if entry else ["__main__", "main", "Main"]
    mains = [file for name in names for file in files if stem(file) == name]
    if len(files) > 1 and not mains and "{sources}" not in language.build:
        raise NoLanguage(f"{shown(path)} has several source files, and none is named main")
    return tuple(dict.fromkeys(mains + files))


def java_classes(source: Source) -> dict[str, Command]:
    """The public class, which must name its file, and the class that has main()."""
    public: list[str] = []
    mains: list[str] = []
    for path in source.files:
        with open(path, encoding="utf-8", errors="replace") as file:
            code = re.sub(JAVA_NOISE, " ", file.read())
        package = "".join(f"{name}." for name in re.findall(r"\bpackage\s+([\w.]+)", code)[:1])
        inside: list[str] = []
        name, is_public = "", False
        for landmark in re.finditer(JAVA_LANDMARK, code):
            if landmark[1]:
                name = landmark[1]
                public += [name] * (is_public and not inside)
            elif landmark[0] == "public":
                is_public = True
            elif landmark[0].startswith("void"):
                is_likeliest = inside in (public, ["Main"])
                mains.insert(0 if is_likeliest else len(mains), package + "$".join(inside))
            else:
                inside = {"{": [*inside, name], "}": inside[:-1], ";": inside}[landmark[0]]
                name, is_public = "", False
    main = source.entry_point or [*mains, "Main"][0]
    return {"public_class": ([*public, "Main"][0],), "main_class": (main,)}
