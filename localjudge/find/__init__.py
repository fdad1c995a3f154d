"""The find step: from what the user named to problems. Only this package knows file names."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from localjudge.errors import JudgeError
from localjudge.find import layouts
from localjudge.find.archive import Archive, Pick, path_of
from localjudge.find.folder import is_package, is_zip, load
from localjudge.model import Case, Omission, Problem
from localjudge.paths import ancestors, below, entries, shown
from localjudge.settings import overlaid

__all__ = [
    "Archive",
    "Case",
    "Problem",
    "Request",
    "cases",
    "matching",
    "problems",
    "select",
    "shown",
]


class Request(NamedTuple):
    """What the user asked for."""

    root: str
    target: str | Sequence[str] | None
    tests: str | None
    overrides: Mapping[str, Any]

    @property
    def targets(self) -> Sequence[str]:
        return [self.target] if isinstance(self.target, str) else self.target or []


class Selection(NamedTuple):
    problems: list[Problem]
    omissions: list[Omission]
    consulted: set[str]  # the folders and settings files that decided it

    def with_solutions(
        self, obstacle: Callable[[Problem], str]
    ) -> tuple[list[Problem], list[Omission]]:
        """The problems that can be worked on, of which there must be one, and all that cannot."""
        ready, left_out, errors = [], list(self.omissions), []
        for problem in self.problems:
            if not problem.solutions:
                fix = f"write solutions/{problem.name}.py"
                if problem.is_package:
                    fix = "it is a package, for 'verify' or for PROGRAM --tests"
                left_out.append(Omission(problem.folder, f"has no solution: {fix}"))
            elif reason := obstacle(problem):
                errors.append(reason)
                left_out.append(
                    Omission(problem.folder, "- " + "; ".join(reason.split("\n")[:2]), True)
                )
            else:
                ready.append(problem)
        if not ready:
            raise nothing_to_do(errors, left_out)
        return ready, left_out


def nothing_to_do(errors: list[str], left_out: list[Omission]) -> JudgeError:
    lines = errors or [f"{shown(each.path)} {each.reason}" for each in left_out]
    return JudgeError("\n".join(lines[:10] + [f"and {len(lines) - 10:,} more"] * (len(lines) > 10)))


def repository_root(start: str) -> str | None:
    """The nearest folder, from this one up, that holds solutions/ and testdata/."""
    for folder in ancestors(os.path.abspath(start)):
        if all(os.path.isdir(os.path.join(folder, part)) for part in ("solutions", "testdata")):
            return folder
    return None


def choose_root(targets: Sequence[str], home: str | None, creating: bool = False) -> str:
    """The repository round a named file, or round this folder, or else judge.py's own."""
    for start in [*filter(os.path.exists, targets), "."]:
        if root := repository_root(start):
            return root
    here = {entry.name for entry in entries(".")}
    starts_one_here = here & {"solutions", "testdata", "languages.toml"} or (creating and not here)
    return home if home and not starts_one_here else os.getcwd()


def select(request: Request) -> Selection:
    archive = Archive(os.path.abspath(request.root))
    if request.tests is not None:
        picks = [on_other_tests(archive, request.targets, request.tests)]
    else:
        picks = [pick for target in request.targets for pick in picked(archive, target)]
        picks = picks if request.targets else archive.under("")
    merged: dict[str, Pick] = {}
    for pick in picks:
        earlier = merged.get(pick.path, pick).solutions
        merged[pick.path] = pick._replace(solutions=[*dict.fromkeys(earlier + pick.solutions)])
    found = [load(archive, pick, request.overrides) for pick in merged.values()]
    omissions = [*archive.omissions, *(each for problem in found for each in problem.omissions)]
    if not found:
        advice = f"nothing to judge in {archive.root}; the command 'new NAME' adds a problem"
        raise nothing_to_do([] if omissions else [advice], omissions)
    return Selection(found, [*dict.fromkeys(omissions)], archive.consulted)


def picked(archive: Archive, target: str) -> list[Pick]:
    path = os.path.abspath(target)
    is_outside = below(path, archive.testdata) is None and not archive.has_name(target)
    if is_outside and (is_zip(path) or is_package(path)):
        return [Pick(os.path.basename(path), path, [])]
    return archive.named(target)


def on_other_tests(archive: Archive, targets: Sequence[str], tests: str) -> Pick:
    if not targets:
        raise JudgeError("--tests needs a program to judge: PROGRAM --tests DIR")
    path = os.path.abspath(tests)
    if not os.path.isdir(path) and not is_zip(path):
        raise JudgeError(f"--tests: {tests} is not a folder or a zip")
    programs = []
    for target in targets:
        is_program_folder = os.path.isdir(target) and not archive.has_place(target)
        if os.path.isfile(target) or is_program_folder:
            programs.append(os.path.abspath(target))
        else:
            programs += [path for pick in archive.named(target) for path in pick.solutions]
    return Pick(os.path.basename(path), path, programs)


def without_cases(request: Request, solution: str) -> Problem:
    """For a file that belongs to no problem."""
    archive = Archive(os.path.abspath(request.root))
    parent = archive.name_in(archive.solutions, os.path.dirname(solution)) or ""
    keys = overlaid(archive.defaults(path_of(archive.testdata, parent)), request.overrides)
    notes = (f"{shown(solution)} has no problem, so the default limits apply",)
    return Problem("", os.path.dirname(solution), keys, (solution,), archive.languages, notes=notes)


def problems(request: Request) -> list[Problem]:
    return select(request).problems


def cases(folder: str) -> list[Case]:
    return layouts.read(folder, layouts.files_under(folder)).cases


def matching(all_cases: Sequence[Case], pattern: str | None) -> list[Case]:
    """The case of exactly this name if there is one, so that any name can be rerun."""
    if pattern is None:
        return list(all_cases)
    from fnmatch import fnmatchcase

    exact = [case for case in all_cases if case.name == pattern]
    return exact or [case for case in all_cases if fnmatchcase(case.name, pattern)]
