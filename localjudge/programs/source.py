"""Say what a path is: its language, its files, and which of them is the main one."""

import os
import re
from collections import Counter
from typing import NamedTuple

from localjudge import casefile
from localjudge.errors import near_miss
from localjudge.model import Command, Language, Problem, Program, Verdict
from localjudge.paths import listing, stem, suffix
from localjudge.programs.languages import EXECUTABLE, OTHER_SOURCES, by_suffix

C_SUFFIXES = (".c", ".cpp", ".cc", ".cxx", ".c++", ".C")
SCRIPTS = Language("scripts", run=("{folder}/run",), build=("{folder}/build",))
JAVA_NOISE = r'(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\''
JAVA_MAIN = r"\bvoid\s+main\s*\(\s*(\)|(?:final\s+)?(?:java\.lang\.)?String[^,)]*[\[.][^,)]*\))"
JAVA_TYPE = r"(?<![.\w])(?:class|interface|enum|record)\s+([\w$]+)"


class Source(NamedTuple):
    path: str  # a file, or in a package perhaps a folder
    language: Language
    files: tuple[str, ...]  # the main one first
    entry_point: str = ""
    fault: str = ""  # why it cannot be run, in words that follow its path
    debug: bool = False
    library: tuple[str, ...] = ()

    def failed(self, verdict: Verdict, reason: str) -> Program:
        return Program(self.path, self.language, fault=(verdict, reason))

    @property
    def is_c(self) -> bool:
        """C or C++, under whatever name the table has it."""
        return self.language.name in ("c", "cpp") or suffix(self.path) in C_SUFFIXES


def identify(problem: Problem, path: str) -> Source:
    if not os.path.exists(path):
        folder, name = os.path.split(path)
        hint = near_miss(name, [entry.name for entry in listing(folder) if entry.name != name])
        return Source(path, EXECUTABLE, (), fault=f"is not there{hint}")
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
    names = [stem(entry_point)] if entry_point else ["__main__", "main", "Main"]
    mains = [file for name in names for file in files if stem(file) == name]
    if len(files) > 1 and not mains and "{sources}" not in language.build:
        return Source(path, EXECUTABLE, (), fault="has several sources, and none is named main")
    library, main_first = problem.settings.library, tuple(dict.fromkeys(mains + files))
    source = Source(path, language, main_first, entry_point, library=library)
    flags = [word for folder in library if source.is_c for word in ("-I", folder)]
    flags += ["-sourcepath", os.pathsep.join(library)] if library and name == "java" else []
    return source._replace(language=language._replace(flags=(*language.flags, *flags)))


def identify_solution(problem: Problem, path: str) -> Source:
    """Only a solution gets the key `python`, and --debug."""
    source, settings = identify(problem, path), problem.settings
    language = source.language
    if settings.python and language.name == "python":
        language = language._replace(run=(*settings.python, "{source}"))
    if settings.debug:
        language = language._replace(flags=language.flags + language.debug_flags)
    return source._replace(language=language, debug=settings.debug)


def why_not_executable(path: str) -> str:
    if suffix(path) in (".ctd", ".viva"):
        return "is in a grammar of its own"
    runs = os.path.isfile(path) and os.access(path, os.X_OK)
    if runs and (suffix(path) not in OTHER_SOURCES or casefile.read(path, 2) == b"#!"):
        return ""
    if os.path.isdir(path) or suffix(path) in OTHER_SOURCES:
        return "needs a row in languages.toml"
    return "is neither a .py file nor executable, nor in a language of languages.toml"


def java_code(path: str) -> str:
    return re.sub(JAVA_NOISE, " ", casefile.read(path).decode(errors="replace"))


def java_classes(source: Source) -> dict[str, Command]:
    """The public class, which must name its file, and the class that has main()."""
    public: list[str] = []
    mains: dict[str, tuple[bool, ...]] = {}  # each with what makes it likelier
    for path in source.files:
        code = java_code(path)
        package = "".join(f"{name}." for name in re.findall(r"\bpackage\s+([\w.]+)", code)[:1])
        inside: list[str] = []
        name, modifiers = "", set[str]()
        for token in re.finditer(rf"{JAVA_TYPE}|{JAVA_MAIN}|[{{}};]|\b(?:public|static)\b", code):
            if token[1]:
                name = token[1]
                if "public" in modifiers and not inside:
                    public.append(name)
            elif token[2] and not inside:  # from Java 25 on, the file itself is then the class
                return {"public_class": ("Main",), "main_class": ("Main",)}
            elif token[2]:
                is_usual = "static" in modifiers and token[2] != ")"
                rank = is_usual, inside in (public, ["Main"]), "static" in modifiers
                full_name = package + "$".join(inside)
                mains[full_name] = max(rank, mains.get(full_name, rank))
            elif token[0].isalpha():
                modifiers.add(token[0])
            else:
                inside = {"{": [*inside, name], "}": inside[:-1], ";": inside}[token[0]]
                name, modifiers = "", set()
    main = source.entry_point or max(mains, key=mains.__getitem__, default="Main")
    return {"public_class": ([*public, "Main"][0],), "main_class": (main,)}
