"""Make a Problem of a folder or a zip: its settings, cases, helpers and wrong solutions."""

import os
from collections.abc import Mapping
from typing import Any

from localjudge import settings
from localjudge.errors import JudgeError, some_of
from localjudge.find import layouts, unclaimed
from localjudge.find.archive import Archive, Target
from localjudge.model import ACCEPTED, FAILURES, Case, Expectation, Problem, Verdict
from localjudge.paths import ancestors, below, shown, stem, suffix
from localjudge.programs.languages import OTHER_SOURCES

WHAT_TO_WRITE = {
    "gen": "a script that prints one random input, using its argument as the seed",
    "brute": "a slow, plain solution that reads an input and prints the answer",
    "validate": "a script that reads an input and exits 0 only if it meets the statement",
}
WRONG = {"wrong": Verdict.WA, **{f"wrong/{verdict.lower()}": verdict for verdict in FAILURES}}
PACKAGE_FILES = ("problem.yaml", "problem.xml")
KATTIS_FILES = ("problem.yaml", ".timelimit", "domjudge-problem.ini")  # --watch follows these
DESCRIPTIONS = (".toml", ".yaml", ".xml", ".zip", ".kpp")  # the files that --watch must follow


def is_zip(path: str) -> bool:
    return suffix(path).lower() in (".zip", ".kpp") and os.path.isfile(path)


def is_package(folder: str) -> bool:
    return any(os.path.isfile(os.path.join(folder, name)) for name in PACKAGE_FILES)


def to_write(problem: Problem, helper: str) -> str:
    return f"write {shown(problem.folder)}/{helper}.py: {WHAT_TO_WRITE[helper]}"


def load(archive: Archive, target: Target, overrides: Mapping[str, Any]) -> Problem:
    name, path, solutions, fault = target
    bare = Problem(name, opened(path), archive.defaults(path), tuple(solutions), archive.languages)
    nested = archive.nested_in(name) if below(bare.folder, archive.testdata) == name else ()
    files = list(layouts.files_under(bare.folder, nested, archive.consulted))
    archive.consulted.add(path)
    problem = with_contents(archive, bare, files, settings.with_implied(overrides))
    problem = with_programs(archive, problem, files)
    problem = unclaimed.with_settings_named(problem, archive.unread_above(path))
    new_case = problem.new_case if bare.folder == path and not fault else None
    return problem._replace(new_case=new_case, fault=fault or problem.fault)


def opened(path: str) -> str:
    if not is_zip(path):
        return path
    from localjudge.find import zips

    return zips.unpacked(path)


def with_contents(
    archive: Archive, bare: Problem, files: list[str], given: dict[str, Any], depth: int = 0
) -> Problem:
    """Settings and cases. A package outranks defaults.toml, and what is given outranks both."""
    paths = [os.path.join(bare.folder, file.replace("/", os.sep)) for file in files]
    archive.consulted.update(path for path in paths if path.endswith(DESCRIPTIONS))
    given = settings.read(own := os.path.join(bare.folder, "problem.toml")) | given
    problem = from_package(archive, bare)
    if problem.is_package:
        problem = overruled(problem, given)
        paths = [path for path in paths if not path.endswith((".yaml", ".xml", ".ini"))]
    else:
        problem = with_cases(problem.having(**given), files)
        if depth < 2 and (inner := only_container(problem, paths)):
            within = bare._replace(folder=opened(inner))
            files = [*layouts.files_under(within.folder, (), archive.consulted)]
            problem = with_contents(archive, within, files, given, depth + 1)
            new_case = None if is_zip(inner) else problem.new_case
            problem = problem._replace(folder=bare.folder, new_case=new_case)
            paths = [path for path in paths if below(path, inner) is None]
        paths += filter(os.path.isfile, [f"{bare.folder}/.timelimit"])
    settings.refuse_conflicts(problem.settings, shown(bare.folder))
    unread = [path for path in paths if path != own and path not in archive.settings_read]
    problem = unclaimed.with_cases_named(problem, bare.folder, unread)
    reason = "was not opened, as only a zip that holds all the cases is; unpack it"
    packed = [p for p in paths if p.lower().endswith(unclaimed.ARCHIVES) and not problem.is_package]
    problem = problem.omitting(packed, reason)
    return unclaimed.with_settings_named(problem, unread)


def only_container(problem: Problem, paths: list[str]) -> str:
    """The one zip, or package further down, that holds all of the cases: a download, as it came."""
    tops = {os.path.dirname(path) for path in paths if os.path.basename(path) in PACKAGE_FILES}
    inner, *others = [*filter(is_zip, paths), *(tops - {problem.folder})] or [""]
    holds_all = all(below(case.input or case.answer, inner) for case in problem.cases)
    return inner if holds_all and not others else ""


def with_cases(problem: Problem, files: list[str]) -> Problem:
    folder = problem.folder
    try:
        cases, layout = layouts.read(folder, files, not problem.settings.interactor)
    except JudgeError as error:
        return problem._replace(fault=str(error))
    advice = f"add {layouts.USUAL.example}; it holds {some_of(files, 6) or 'no files'}"
    fault = "" if cases else f"no cases in {shown(folder)}: {advice}"
    new_case = (folder, ".out") if layout is layouts.USUAL else None
    return problem._replace(cases=tuple(cases), fault=fault, new_case=new_case)


def from_package(archive: Archive, problem: Problem) -> Problem:
    """The problem as its package describes it, if its folder is one, or is the cases of one."""
    for depth, top in enumerate(ancestors(problem.folder)[:5]):
        inner = (below(problem.folder, top) or "").partition("/")[0]
        if depth and inner in ("data", "tests") and is_package(top):
            above = [os.path.join(top, "problem.toml")]
            problem = unclaimed.with_settings_named(problem, filter(os.path.isfile, above))
        may_be_kattis = (not depth or inner == "data") and os.path.isfile(f"{top}/problem.yaml")
        if may_be_kattis and os.path.isdir(f"{top}/data"):
            from localjudge.find import kattis

            archive.consulted.update(os.path.join(top, name) for name in KATTIS_FILES)
            return kattis.read(top, problem)
        if (not depth or inner == "tests") and os.path.isfile(f"{top}/problem.xml"):
            from localjudge.find import polygon

            archive.consulted.add(os.path.join(top, "problem.xml"))
            return polygon.read(top, problem)
    return problem


def overruled(package: Problem, given: dict[str, Any]) -> Problem:
    """Drop what a package said wherever the user has said otherwise."""

    def without_given(case: Case) -> Case:
        return case._replace(rules={key: case.rules[key] for key in case.rules.keys() - given})

    problem = package.having(**given)
    if given.keys() & {"time_limit", "debug"}:
        problem = problem._replace(timing=None)
    if package.settings.checker not in (None, problem.settings.checker):
        note = "the package's own checker is not used, as a checker or a comparison was given"
        problem = problem._replace(helpers=problem.helpers._replace(more_checkers=())).noting(note)
    if (given.get("checker") or given.get("interactor")) and "checker_style" not in given:
        problem = problem.having(checker_style="testlib")
    cases = tuple(map(without_given, problem.cases))
    return problem._replace(cases=cases, default_case=without_given(problem.default_case))


def with_programs(archive: Archive, problem: Problem, files: list[str]) -> Problem:
    expected = {**dict.fromkeys(problem.solutions, ACCEPTED), **problem.expected}
    helpers: dict[str, str] = {}
    named = [file for file in files if file.lower().startswith(("wrong/", *WHAT_TO_WRITE))]
    for file in sorted(named, key=lambda file: suffix(file) != ".py"):  # gen.py outranks gen.cpp
        parent, path = file.rpartition("/")[0], os.path.join(problem.folder, *file.split("/"))
        if parent.lower().startswith("wrong") and unclaimed.source_advice(file, archive.suffixes):
            verdict = WRONG.get(parent.lower())
            expected[path] = (Expectation(frozenset({verdict})),) if verdict else ()
        elif not parent and (archive.is_source(file) or suffix(file) in OTHER_SOURCES):
            helpers.setdefault(stem(file), path)
    generator, brute = helpers.get("gen", ""), helpers.get("brute", "")
    found = problem.helpers._replace(generator=generator, brute=brute)
    if "validate" in helpers:
        found = found._replace(validators=(helpers["validate"],), valid_status=0)
    problem = problem._replace(helpers=found, expected=expected)
    return unclaimed.with_helpers_named(problem, files, archive.suffixes)
