"""From what the user named to problems. Only this package knows file names."""

import os
from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from localjudge.errors import JudgeError, near_miss
from localjudge.find import layouts, targets
from localjudge.find.archive import Archive, Target
from localjudge.find.folder import load
from localjudge.model import Case, Omission, Problem
from localjudge.paths import ancestors, entries, shown, stem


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

    def with_solutions(self, obstacle: Callable[[Problem], str]) -> "Selection":
        """The problems that can be worked on, of which there must be one. The rest are omitted."""
        ready, left_out, errors = [], list(self.omissions), []
        for problem in self.problems:
            if not problem.solutions:
                fix = f"write solutions/{problem.name}.py"
                if problem.is_package:
                    fix = "it is a package, for 'verify' or for PROGRAM --tests"
                left_out.append(Omission(problem.folder, f"has no solution: {fix}"))
            elif reason := obstacle(problem):
                errors.append(reason)
                summary = "; ".join(reason.split("\n")[:2])
                left_out.append(Omission(problem.folder, f"- {summary}", is_fault=True))
            else:
                ready.append(problem)
        if not ready:
            raise nothing_to_do(errors, left_out)
        return Selection(ready, left_out, self.consulted)


def nothing_to_do(errors: list[str], left_out: list[Omission]) -> JudgeError:
    lines = errors or [f"{shown(each.path)} {each.reason}" for each in left_out]
    if len(lines) > 10:
        lines[10:] = [f"and {len(lines) - 10:,} more"]
    return JudgeError("\n".join(lines))


def choose_root(words: Sequence[str], home: str | None, creating: bool = False) -> str:
    """The repository that holds a named file, or this folder; or else judge.py's own."""
    for start in [*filter(os.path.exists, words), "."]:
        for folder in ancestors(os.path.abspath(start)):
            if targets.is_repository(folder):
                return folder
    here = {entry.name for entry in entries(".")}
    starts_one_here = here & {"solutions", "testdata", "languages.toml"} or (creating and not here)
    return home if home and not starts_one_here else os.getcwd()


def select(request: Request) -> Selection:
    archive, words = Archive(os.path.abspath(request.root)), request.targets
    found, chosen = list[Problem](), list[Target]()
    if request.tests is not None:
        chosen = [targets.on_other_tests(archive, words, request.tests)]
    elif not words:
        chosen = archive.targets_under("")
    for word in dict.fromkeys(words if request.tests is None else []):
        beside = targets.in_place(archive, word, request.overrides)
        found += beside or []
        chosen += targets.named(archive, word) if beside is None else []
    found = [*{problem.solutions: problem for problem in found}.values()]
    merged: dict[str, Target] = {}
    for target in chosen:
        solutions = merged.get(target.path, target).solutions + target.solutions
        merged[target.path] = target._replace(solutions=[*dict.fromkeys(solutions)])
    for target in merged.values():
        with archive.omitting_on_error(target.path):
            found.append(load(archive, target, request.overrides))
    omissions = [*archive.omissions, *(each for problem in found for each in problem.omissions)]
    if not found:
        advice = f"nothing to judge in {[*words, archive.root][0]}; 'new NAME' adds a problem"
        raise nothing_to_do([] if omissions else [advice], omissions)
    return Selection(found, [*dict.fromkeys(omissions)], archive.consulted)


def with_cases(request: Request, pattern: str | None) -> Selection:
    """The problems that have a solution, and a case whose name matches."""
    selection = select(request).with_solutions(lambda problem: problem.fault)
    if chosen := [problem for problem in selection.problems if matching(problem.cases, pattern)]:
        return selection._replace(problems=chosen)
    names = {case.name for problem in selection.problems for case in problem.cases}
    raise JudgeError(f"no case matches '{pattern}'{near_miss(pattern or '', names)}")


def one_solution(request: Request) -> Problem:
    """The problem with just the named file, or else the solution that bears its bare name."""
    problem, *others = select(request).with_solutions(lambda _: "").problems
    if not problem.cases and not os.path.exists(f"{problem.folder}/problem.toml"):
        problem = problem.noting("it has no cases and no problem.toml, so the default limits apply")
    if others:
        raise JudgeError(f"{request.targets[0]} is a folder; name one, such as {problem.name}")
    main = [path for path in problem.solutions if stem(path) == problem.name.rpartition("/")[2]]
    if len(chosen := main or problem.solutions) > 1:
        raise JudgeError(f"name one solution: {' or '.join(map(shown, chosen))}")
    return problem._replace(solutions=tuple(chosen))


def problems(request: Request) -> list[Problem]:
    return select(request).problems


def cases(folder: str) -> list[Case]:
    return layouts.read(folder, [*layouts.files_under(folder)])[0]


def matching(all_cases: Sequence[Case], pattern: str | None) -> list[Case]:
    """The case of exactly this name if there is one, so that any name can be rerun."""
    if pattern is None:
        return list(all_cases)
    exact = [case for case in all_cases if case.name == pattern]
    return exact or [case for case in all_cases if fnmatchcase(case.name, pattern)]


def one_case(problem: Problem, name: str) -> Case:
    """A stored case, or else any file. Its input is enough."""
    found = [case for case in matching(problem.cases, name) if case.input]
    if len(found) > 1:
        raise JudgeError(f"'{name}' matches {len(found)} cases; name one, such as {found[0].name}")
    if not found and not os.path.isfile(name):
        hint = near_miss(name, [case.name for case in problem.cases])
        raise JudgeError(f"no case matches '{name}'{hint}")
    return found[0]._replace(fault="") if found else problem.case(name, os.path.abspath(name))
