"""Whatever looks like a solution, a case or settings is used, or else it is named from here."""

import os
import re
from collections.abc import Collection, Iterable

from localjudge.find import layouts
from localjudge.model import Problem
from localjudge.paths import below, shown, stem, suffix
from localjudge.programs.languages import OTHER_SOURCES

SETTINGS = re.compile(
    r"(?i)(problems?|defaults?|languages?|info|task|init|testdata|test_group|domjudge-problem)"
    r"\.(toml|ya?ml|xml|ini)(\.txt)?|\.timelimit"
)
HELPER = re.compile(r"(?i)gen(erator)?|brute.?(force)?|naive|validat(e|or)|check(er)?|interactor")
# The folders in which a package, or a generator, keeps inputs that are not cases.
ELSEWHERE = re.compile(r"(^|/)gen/|\.files/")
ANY_TOML = re.compile(r"(?i)(?!cargo|pyproject|ruff|rust).*\.to?ml")
NOTABLE = re.compile(r"(?i)gen|brute|naive|validat|check|interactor|.*\.(to?ml|txt)$")
TOOL_FOLDERS = ("venv", "node_modules", "cmake-build-debug", "cmake-build-release")
ARCHIVES = (".zip", ".kpp", ".7z", ".rar", ".tar", ".tgz", ".tar.gz", ".tar.xz")
# Names that no layout takes, but that people do give to a pair.
WORD = r"(.*?)(?<![a-z])(?:{})(?![a-z])(.*)".format
LOOSE = layouts.Layout("", WORD("in|inp|input|test"), WORD("out|output|ans|answer|ok|expected"))
IN_A_PACKAGE = re.compile(r"(data/(sample|secret)/.*|tests/)?[^/]*")


def as_meant(file: str) -> str:
    """Without the capitals, and the .txt that Windows adds."""
    return file.lower().removesuffix(".txt")


def source_advice(file: str, suffixes: Collection[str]) -> str:
    """Why a file that looks like a source is not taken for one; otherwise nothing."""
    ending = suffix(as_meant(file))
    if ending in suffixes:
        return f"is not taken for a source; rename it to end in {ending}"
    advice = f"is in no known language; languages.toml can add {ending}"
    return advice if ending in OTHER_SOURCES else ""


def with_settings_named(problem: Problem, unread: Iterable[str]) -> Problem:
    for path in unread:
        if any(each.fullmatch(os.path.basename(path)) for each in (SETTINGS, ANY_TOML)):
            advice = "a problem reads its problem.toml, and each defaults.toml from testdata/ down"
            problem = problem.noting(f"{shown(path)} is not read; {advice}")
    return problem


def with_cases_named(problem: Problem, folder: str, paths: Iterable[str]) -> Problem:
    claimed = {os.path.splitext(path)[0] for c in problem.cases for path in (c.input, c.answer)}
    rest = [below(path, folder) or "" for path in paths if os.path.splitext(path)[0] not in claimed]
    rest = [file for file in rest if problem.cases and not ELSEWHERE.search(file)]
    rest = [file for file in rest if not problem.is_package or IN_A_PACKAGE.fullmatch(file)]
    strays: dict[str, str] = {}  # one file for each case
    spellings = {name: f for f in layouts.plain(folder, rest) for name in (f, as_meant(f))}
    for layout in layouts.USUAL, *layouts.OTHERS, LOOSE:
        for name, (inputs, answers) in layouts.pairs(layout, spellings).items():
            file, is_sure = spellings[(inputs + answers)[0]], layout is layouts.USUAL
            if is_sure or (inputs and answers) or (layout is not LOOSE and re.search(r"\d", name)):
                strays.setdefault(os.path.splitext(file)[0], os.path.join(folder, file))
    reason = "looks like a case, but its name or its place does not fit with the others'"
    return problem.omitting(sorted(strays.values()), reason)


def with_helpers_named(problem: Problem, files: list[str], suffixes: Collection[str]) -> Problem:
    generator, brute, validators, *_ = problem.helpers
    used = {generator, brute, *validators, *problem.checkers, problem.settings.interactor}
    used |= {*problem.solutions}
    for file in files:
        path, name = os.path.join(problem.folder, file), stem(as_meant(file))
        is_used = path in used or "/" in file or (problem.is_package and name.startswith("check"))
        if HELPER.fullmatch(name) and source_advice(file, suffixes) and not is_used:
            advice = "the helpers are one gen, brute and validate, and any checker or interactor"
            problem = problem.omitting([path], f"is not used: {advice} that problem.toml names")
    return problem
