"""Make a Problem of a folder or a zip: its settings, cases, helpers and wrong solutions."""

import os
from collections.abc import Mapping
from typing import Any

from localjudge import settings
from localjudge.errors import JudgeError
from localjudge.find import layouts
from localjudge.find.archive import Archive, Target
from localjudge.model import ACCEPTED, Case, Expectation, Problem, Verdict
from localjudge.paths import ancestors, below, shown, stem, suffix
from localjudge.programs.languages import OTHER_SOURCES

WHAT_TO_WRITE = {
    "gen": "a script that prints one random input, using its argument as the seed",
    "brute": "a slow, plain solution that reads an input and prints the answer",
    "validate": "a script that reads an input and exits 0 only if it meets the statement",
}
WRONG = {"wrong": Verdict.WA, **{f"wrong/{v.lower()}": Verdict(v) for v in ("TLE", "MLE", "RE")}}
KATTIS_FILES = ("problem.yaml", "testdata.yaml", "test_group.yaml")
DESCRIPTIONS = (".toml", ".yaml", ".xml", ".zip", ".ini")  # the files that --watch must follow


def is_zip(path: str) -> bool:
    return suffix(path).lower() == ".zip" and os.path.isfile(path)


def is_package(folder: str) -> bool:
    return os.path.isfile(f"{folder}/problem.yaml") or os.path.isfile(f"{folder}/problem.xml")


def to_write(problem: Problem, helper: str) -> str:
    return f"write {shown(problem.folder)}/{helper}.py: {WHAT_TO_WRITE[helper]}"


def load(archive: Archive, target: Target, overrides: Mapping[str, Any]) -> Problem:
    name, path, solutions = target
    folder = opened(path)
    nested = archive.nested_in(name) if below(folder, archive.testdata) == name else ()
    files = list(layouts.files_under(folder, nested, archive.consulted))
    described = (os.path.join(folder, file) for file in files if file.endswith(DESCRIPTIONS))
    archive.consulted.update([path, *described])
    bare = Problem(name, folder, archive.defaults(path), tuple(solutions), archive.languages)
    given = settings.read(os.path.join(folder, "problem.toml")) | settings.with_implied(overrides)
    problem = with_data(archive, bare, files, given)
    zipped = [os.path.join(folder, file) for file in files if suffix(file).lower() == ".zip"]
    if not problem.cases and len(zipped) == 1 and folder == path:  # a download, as it came
        inner = bare._replace(folder=opened(zipped[0]))
        problem = with_data(archive, inner, [*layouts.files_under(inner.folder)], given)
        problem = problem._replace(folder=folder, new_case=None)
    elif not problem.is_package:
        reason = "was not opened, as other cases or zips lie beside it; unpack it, or use --tests"
        problem = problem.omitting(zipped, reason)
    if folder != path:
        problem = problem._replace(new_case=None)
    return with_programs(archive, problem, files)


def opened(path: str) -> str:
    if not is_zip(path):
        return path
    from localjudge.find import zips

    return zips.unpacked(path)


def with_data(archive: Archive, bare: Problem, files: list[str], given: dict[str, Any]) -> Problem:
    """Settings and cases. A package outranks defaults.toml, and what is given outranks both."""
    package = from_package(archive, bare)
    problem = package.having(**given)
    if package.is_package:
        return overruled(package, problem, given)
    settings.refuse_conflicts(problem.settings, shown(bare.folder))
    if not problem.notes and any(file.endswith(KATTIS_FILES) for file in files):
        reason = "they are not part of a whole Kattis package"
        problem = problem.noting(f"its YAML files are not read, as {reason}")
    try:
        cases, layout, omissions = layouts.read(bare.folder, files, not problem.settings.interactor)
    except JudgeError as error:
        return problem._replace(fault=str(error))
    new_case = (bare.folder, ".out") if layout is layouts.USUAL else None
    fault = "" if cases else no_cases(bare.folder, files)
    return problem._replace(cases=tuple(cases), fault=fault, new_case=new_case, omissions=omissions)


def from_package(archive: Archive, problem: Problem) -> Problem:
    """The problem as its package describes it, if its folder is one, or is the cases of one."""
    for depth, top in enumerate(ancestors(problem.folder)[:5]):
        inner = (below(problem.folder, top) or "").partition("/")[0]
        may_be_kattis = (not depth or inner == "data") and os.path.isfile(f"{top}/problem.yaml")
        if may_be_kattis and os.path.isdir(f"{top}/data"):
            from localjudge.find import kattis

            archive.consulted.add(os.path.join(top, "problem.yaml"))
            return kattis.read(top, problem)
        if (not depth or inner == "tests") and os.path.isfile(f"{top}/problem.xml"):
            from localjudge.find import polygon

            archive.consulted.add(os.path.join(top, "problem.xml"))
            return polygon.read(top, problem)
    return problem


def overruled(package: Problem, problem: Problem, given: dict[str, Any]) -> Problem:
    """Drop what a package said wherever the user has said otherwise."""

    def without_given(case: Case) -> Case:
        return case._replace(rules={key: case.rules[key] for key in case.rules.keys() - given})

    settings.refuse_conflicts(problem.settings, shown(problem.folder))
    if "time_limit" in given:
        problem = problem._replace(timing=None)
    if package.settings.checker not in (None, problem.settings.checker):
        note = "the package's own checker is not used, as a checker or a comparison was given"
        problem = problem._replace(helpers=problem.helpers._replace(more_checkers=())).noting(note)
    if (given.get("checker") or given.get("interactor")) and "checker_style" not in given:
        problem = problem.having(checker_style="testlib")
    cases = tuple(map(without_given, problem.cases))
    return problem._replace(cases=cases, default_case=without_given(problem.default_case))


def no_cases(folder: str, files: list[str]) -> str:
    seen = ", ".join(files[:6]) or "no files"
    more = f" and {len(files) - 6} more" if len(files) > 6 else ""
    return f"no cases in {shown(folder)}: add {layouts.USUAL.example}; it holds {seen}{more}"


def with_programs(archive: Archive, problem: Problem, files: list[str]) -> Problem:
    expected = {**dict.fromkeys(problem.solutions, ACCEPTED), **problem.expected}
    helpers: dict[str, str] = {}
    named = [file for file in files if file.startswith(("wrong/", *WHAT_TO_WRITE))]
    for file in sorted(named, key=lambda file: suffix(file) != ".py"):  # gen.py outranks gen.cpp
        parent, path = file.rpartition("/")[0], os.path.join(problem.folder, *file.split("/"))
        if not archive.is_source(file) and suffix(file) not in OTHER_SOURCES:
            continue
        if parent.startswith("wrong"):
            expected[path] = (Expectation(frozenset({WRONG[parent]})),) if parent in WRONG else ()
        elif not parent and stem(file) in helpers:
            reason = f"is not used, as there is {shown(helpers[stem(file)])}"
            problem = problem.omitting([path], reason)
        elif not parent and stem(file) in WHAT_TO_WRITE:
            helpers[stem(file)] = path
    found = problem.helpers._replace(
        generator=helpers.get("gen", problem.helpers.generator),
        brute=helpers.get("brute", problem.helpers.brute),
    )
    if "validate" in helpers:
        found = found._replace(validators=(helpers["validate"],), valid_status=0)
    return problem._replace(helpers=found, expected=expected)
