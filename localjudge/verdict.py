"""Judge one program on one case: run it, compare, and name the verdict."""

import re
from typing import TYPE_CHECKING, NamedTuple

from localjudge import casefile, programs
from localjudge.compare import first_mismatch
from localjudge.errors import JudgeError
from localjudge.find import Case, Problem, shown
from localjudge.programs import Command
from localjudge.run.runner import Limits, Run, Runner
from localjudge.settings import Settings

if TYPE_CHECKING:
    from localjudge.difference import Difference

CHECKER_REJECTS = (1, 2)
PYTHON_TRACEBACK = rb'(?m)^  File ".*", line \d+'


class Task(NamedTuple):
    problem: Problem
    solution: str
    command: Command
    case: Case
    may_fork: bool = True  # not when the user named an interpreter


class Result(NamedTuple):
    task: Task
    verdict: str
    message: str = ""
    run: Run | None = None
    difference: "Difference | None" = None


def limits_of(settings: Settings) -> Limits:
    return Limits(settings.time_limit, settings.memory_limit, settings.output_limit)


def helper_limits(settings: Settings) -> Limits:
    """For a checker, generator, validator or brute force, none of which has to be fast."""
    return Limits(
        max(2, 10 * settings.time_limit),
        max(2048, settings.memory_limit),
        max(64, settings.output_limit),
    )


def tasks_for(
    problem: Problem, solution: str, cases: list[Case], python: Command | None = None
) -> list[Task]:
    if problem.settings.checker:
        programs.command(problem.settings.checker)  # fail once, not on every case
    command = programs.command(solution, python)
    return [Task(problem, solution, command, case, python is None) for case in cases]


def judge(runner: Runner, task: Task, warm: bool = False) -> Result:
    settings = task.problem.settings
    try:
        stdin, answer = case_files(runner, task.case, settings)
    except (JudgeError, OSError) as error:
        return Result(task, "JE", str(error))
    limits = limits_of(settings)
    run = runner.run(task.command, stdin, limits, warm=warm and task.may_fork)
    if failure := run.failure(limits):
        return Result(task, *failure, run)
    output = run.output if settings.raw else runner.as_text(run.output)
    if settings.checker:
        return Result(task, *ask_checker(runner, settings, (stdin, output, answer)), run)
    with open(answer, "rb") as expected, open(output, "rb") as actual:
        mismatch = first_mismatch(expected, actual, settings)
        if mismatch is None:
            return Result(task, "AC", "", run)
        from localjudge.difference import describe

        difference = describe(expected, actual, mismatch, settings)
    return Result(task, "WA", difference.summary(), run, difference)


def case_files(runner: Runner, case: Case, settings: Settings) -> tuple[str, str]:
    """The input and the answer, ready for use."""
    if case.fault:
        raise JudgeError(case.fault)
    if case.name == "sample" and is_blank(case.input) and is_blank(case.answer):
        raise JudgeError(f"the sample is still blank: fill in {shown(case.input)} and its answer")
    if settings.raw:
        return case.input, case.answer
    return runner.normalised(case.input, "clean-in"), runner.normalised(case.answer, "clean-answer")


def is_blank(path: str) -> bool:
    return not any(chunk.strip() for chunk in casefile.clean_chunks(path))


def ask_checker(runner: Runner, settings: Settings, files: tuple[str, ...]) -> tuple[str, str]:
    assert settings.checker
    limits = helper_limits(settings)
    command = (*programs.command(settings.checker), *files)
    run = runner.run(command, files[0], limits, "checker-output")
    failure = run.failure(limits)
    if failure is None:
        return "AC", ""
    with open(run.output, "rb") as stdout:
        said = (stdout.read(1024) + run.stderr).decode(errors="surrogateescape").strip()
    # Python exits 1 on an uncaught exception, which must not pass for a rejection.
    crashed = failure[0] != "RE" or re.search(PYTHON_TRACEBACK, run.stderr)
    if run.status in CHECKER_REJECTS and not crashed:
        return "WA", said or "the checker rejected the output"
    return "JE", f"the checker {shown(settings.checker)} failed: {failure[1]}\n{said}".strip()
