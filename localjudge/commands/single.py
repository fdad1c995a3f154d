"""What run and profile share: one solution, one case."""

import os

from localjudge import find
from localjudge.errors import JudgeError, near_miss
from localjudge.model import Case, Problem, Task, Verdict
from localjudge.paths import shown, stem
from localjudge.pool import Pool
from localjudge.programs import Workshop, helpers_of, solutions_of
from localjudge.report.terminal import screen
from localjudge.timelimit import with_note
from localjudge.verdict import task_for


def one_solution(request: find.Request) -> Problem:
    """The problem with just the named file, or else the solution that bears its bare name."""
    problems, _ = find.select(request).with_solutions(lambda _: "")
    if len(problems) > 1:
        raise JudgeError(
            f"{request.targets[0]} is a folder; name one problem, such as {problems[0].name}"
        )
    (problem,) = problems
    main = [path for path in problem.solutions if stem(path) == problem.name.rpartition("/")[2]]
    chosen = main or problem.solutions
    if len(chosen) > 1:
        raise JudgeError(f"name one solution: {' or '.join(map(shown, chosen))}")
    return with_note(problem._replace(solutions=tuple(chosen)))


def named_case(problem: Problem, name: str) -> Case:
    """A stored case, or else any file. Its input is enough."""
    matches = [case for case in find.matching(problem.cases, name) if case.input]
    if len(matches) > 1:
        raise JudgeError(
            f"'{name}' matches {len(matches)} cases; name one, such as {matches[0].name}"
        )
    if matches:
        return matches[0]._replace(fault="")
    if os.path.isfile(name):
        return Case(name, os.path.abspath(name), "")
    raise JudgeError(
        f"no case matches '{name}'{near_miss(name, [case.name for case in problem.cases])}"
    )


def built(pool: Pool, problem: Problem, *helpers: str) -> tuple[Task, Workshop]:
    workshop = Workshop(screen.progress)
    workshop.prepare(pool, helpers_of(problem, *helpers) + solutions_of(problem, problem.solutions))
    return task_for(problem, problem.solutions[0], workshop), workshop


def exit_status(verdict: Verdict) -> int:
    return {Verdict.AC: 0, Verdict.JE: 2}.get(verdict, 1)
