"""Say what a path is: its language, its files, and which of them is the main one."""

import os
import re
from collections import Counter
from typing import NamedTuple

from localjudge import casefile
from localjudge.errors import JudgeError, near_miss
from localjudge.model import Command, Language, Problem
from localjudge.paths import listing, shown, stem, suffix
from localjudge.programs.languages import EXECUTABLE, OTHER_SOURCES, by_suffix

C_SUFFIXES = (".c", ".cpp", ".cc", ".cxx", ".c++", ".C")
SCRIPTS = Language("scripts", run=("{folder}/run",), build=("{folder}/build",))
JAVA_NOISE = r'(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\''
JAVA_LANDMARK = (
    r"[{};]|\bpublic\b|\bvoid\s+main\b|(?<![.\w])(?:class|interface|enum|record)\s+([\w$]+)"
)


class Source(NamedTuple):
    path: str  # a file, or in a package perhaps a folder
    language: Language
    files: tuple[str, ...]  # the main one first
    entry_point: str = ""
    fault: str = ""  # why it cannot be run, in words that follow its path

    @property
    def is_c(self) -> bool:
        """C or C++, under whatever name the table has it."""
        return self.language.name in ("c", "cpp") or suffix(self.path) in C_SUFFIXES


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
        return Source(path, EXECUTABLE, (path,), fault=why_not_executable(path))
    language = counts.most_common(1)[0][0]
    files = [file for file in files if languages.get(suffix(file)) == language]
    name = problem.declared_languages.get(path, language.name)
    if name not in problem.languages:
        return Source(path, EXECUTABLE, (), fault=f"needs a row for {name} in languages.toml")
    language, entry_point = problem.languages[name], problem.entry_points.get(path, "")
    if python and name == "python":
        language = language._replace(run=(*python, "{source}"))
    names = [stem(entry_point)] if entry_point else ["__main__", "main", "Main"]
    mains = [file for name in names for file in files if stem(file) == name]
    if len(files) > 1 and not mains and "{sources}" not in language.build:
        return Source(path, EXECUTABLE, (), fault="has several sources, and none is named main")
    return Source(path, language, tuple(dict.fromkeys(mains + files)), entry_point)


def why_not_executable(path: str) -> str:
    if suffix(path) in (".ctd", ".viva"):
        return "is in a grammar of its own"
    if os.path.isdir(path) or (suffix(path) in OTHER_SOURCES and not is_script(path)):
        return "needs a row in languages.toml"
    if not os.access(path, os.X_OK):
        advice = "languages.toml can add one"
        return f"is neither a .py file nor executable, nor in another known language; {advice}"
    return ""


def is_script(path: str) -> bool:
    return casefile.read(path, 2) == b"#!" and os.access(path, os.X_OK)


def java_code(path: str) -> str:
    return re.sub(JAVA_NOISE, " ", casefile.read(path).decode(errors="replace"))


def java_classes(source: Source) -> dict[str, Command]:
    """The public class, which must name its file, and the class that has main()."""
    public: list[str] = []
    mains: list[str] = []
    for path in source.files:
        code = java_code(path)
        package = "".join(f"{name}." for name in re.findall(r"\bpackage\s+([\w.]+)", code)[:1])
        inside: list[str] = []
        name, is_public = "", False
        for landmark in re.finditer(JAVA_LANDMARK, code):
            if landmark[1]:
                name = landmark[1]
                if is_public and not inside:
                    public.append(name)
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
