"""Make a Problem of a folder or a zip: its settings, cases, helpers and wrong solutions."""

import os
from collections.abc import Mapping
from typing import Any

from localjudge import settings
from localjudge.errors import JudgeError
from localjudge.find import layouts
from localjudge.find.archive import Archive, Pick
from localjudge.model import ACCEPTED, Expectation, Omission, Problem, Verdict
from localjudge.paths import ancestors, below, shown, stem, suffix
from localjudge.programs.languages import OTHER_SOURCES

WHAT_TO_WRITE = {
    "gen": "a script that prints one random input, using its argument as the seed",
    "brute": "a slow, plain solution that reads an input and prints the answer",
    "validate": "a script that reads an input and exits 0 only if it meets the statement",
}
WRONG = {
    "wrong": Verdict.WA,
    "wrong/tle": Verdict.TLE,
    "wrong/mle": Verdict.MLE,
    "wrong/re": Verdict.RE,
}
KATTIS_FILES = ("problem.yaml", "testdata.yaml", "test_group.yaml")
DESCRIPTIONS = (".toml", ".yaml", ".xml", ".zip", ".ini")  # the files that --watch must follow


def is_zip(path: str) -> bool:
    return suffix(path).lower() == ".zip" and os.path.isfile(path)


def is_package(folder: str) -> bool:
    return any(
        os.path.isfile(os.path.join(folder, name)) for name in ("problem.yaml", "problem.xml")
    )


def to_write(problem: Problem, helper: str) -> str:
    return f"write {shown(problem.folder)}/{helper}.py: {WHAT_TO_WRITE[helper]}"


def load(archive: Archive, pick: Pick, overrides: Mapping[str, Any]) -> Problem:
    folder = opened(pick.path)
    nested = archive.nested_in(pick.name) if below(folder, archive.testdata) == pick.name else ()
    files = list(layouts.files_under(folder, nested, archive.consulted))
    described = (os.path.join(folder, file) for file in files if file.endswith(DESCRIPTIONS))
    archive.consulted.update([pick.path, *described])
    bare = Problem(
        pick.name, folder, archive.defaults(pick.path), tuple(pick.solutions), archive.languages
    )
    own_keys = settings.read(os.path.join(folder, "problem.toml"))
    problem = with_data(archive, bare, files, own_keys, overrides)
    zipped = [os.path.join(folder, file) for file in files if suffix(file).lower() == ".zip"]
    if not problem.cases and len(zipped) == 1 and folder == pick.path:  # a download, as it came
        inner = bare._replace(folder=opened(zipped[0]))
        problem = with_data(
            archive, inner, [*layouts.files_under(inner.folder)], own_keys, overrides
        )
        problem = problem._replace(folder=folder, new_case=None)
    elif zipped and not problem.is_package:
        reason = "was not opened, as other cases or zips lie beside it; unpack it, or use --tests"
        problem = problem._replace(
            omissions=(*problem.omissions, *(Omission(path, reason) for path in zipped))
        )
    if folder != pick.path:
        problem = problem._replace(new_case=None)
    return with_programs(archive, problem, files)


def opened(path: str) -> str:
    if not is_zip(path):
        return path
    from localjudge.find import zips

    return zips.unpacked(path)


def with_data(
    archive: Archive,
    bare: Problem,
    files: list[str],
    own_keys: Mapping[str, Any],
    overrides: Mapping[str, Any],
) -> Problem:
    """Settings and cases. A package outranks defaults.toml, and problem.toml outranks a package."""
    package = from_package(archive, bare)
    keys = settings.overlaid(settings.overlaid_by_file(package.settings, own_keys), overrides)
    problem = package._replace(settings=settings.checked(keys, shown(bare.folder)))
    if package.is_package:
        return overruled(package, problem, {*own_keys, *overrides})
    if not problem.notes and any(file.endswith(KATTIS_FILES) for file in files):
        note = "its YAML files are not read, as they are not part of a whole Kattis package"
        problem = problem._replace(notes=(note,))
    return with_cases(problem, files)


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


def overruled(package: Problem, problem: Problem, given: set[str]) -> Problem:
    """Drop what a package said wherever the user has said otherwise."""
    if "time_limit" in given:
        problem = problem._replace(timing=None)
    if package.settings.checker and package.settings.checker != problem.settings.checker:
        note = "the package's own checker is not used, as a checker or a comparison was given"
        helpers = problem.helpers._replace(more_checkers=())
        problem = problem._replace(helpers=helpers, notes=(*problem.notes, note))
    if given & {"checker", "interactor"} and "checker_style" not in given:
        problem = problem.having(checker_style="testlib")
    cases = [
        case._replace(rules={key: value for key, value in case.rules.items() if key not in given})
        for case in problem.cases
    ]
    return problem._replace(cases=tuple(cases))


def with_cases(problem: Problem, files: list[str]) -> Problem:
    try:
        cases, layout, omissions = layouts.read(
            problem.folder, files, not problem.settings.interactor
        )
    except JudgeError as error:
        return problem._replace(fault=str(error))
    return problem._replace(
        cases=tuple(cases),
        fault="" if cases else no_cases(problem.folder, files),
        omissions=(*problem.omissions, *omissions),
        new_case=(problem.folder, ".out") if layout is layouts.USUAL else None,
    )


def no_cases(folder: str, files: list[str]) -> str:
    seen = ", ".join(files[:6]) + f" and {len(files) - 6} more" * (len(files) > 6)
    advice = f"add {layouts.USUAL.example}; it holds {seen or 'no files'}"
    return f"no cases in {shown(folder)}: {advice}"


def with_programs(archive: Archive, problem: Problem, files: list[str]) -> Problem:
    expected = {**dict.fromkeys(problem.solutions, ACCEPTED), **problem.expected}
    helpers: dict[str, str] = {}
    omissions = list(problem.omissions)
    named = [file for file in files if file.startswith(("wrong/", *WHAT_TO_WRITE))]
    for file in sorted(named, key=lambda file: suffix(file) != ".py"):  # gen.py outranks gen.cpp
        parent, path = file.rpartition("/")[0], os.path.join(problem.folder, *file.split("/"))
        if not archive.is_source(file) and suffix(file) not in OTHER_SOURCES:
            continue
        if parent.startswith("wrong"):
            expected[path] = (Expectation(frozenset({WRONG[parent]})),) if parent in WRONG else ()
        elif not parent and stem(file) in helpers:
            omissions.append(
                Omission(path, f"is not used, as there is {shown(helpers[stem(file)])}")
            )
        elif not parent and stem(file) in WHAT_TO_WRITE:
            helpers[stem(file)] = path
    found = problem.helpers._replace(
        generator=helpers.get("gen", problem.helpers.generator),
        brute=helpers.get("brute", problem.helpers.brute),
    )
    if "validate" in helpers:
        found = found._replace(validators=(helpers["validate"],), valid_status=0)
    return problem._replace(helpers=found, expected=expected, omissions=tuple(omissions))
