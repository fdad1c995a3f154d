"""Judge one program on one case: run it, compare, and name the verdict."""

import re

from localjudge import casefile, helpers, programs
from localjudge.compare import first_mismatch
from localjudge.errors import JudgeError
from localjudge.find import shown
from localjudge.model import Case, Command, Limits, Problem, Result, Task, Verdict
from localjudge.run.runner import Runner
from localjudge.settings import Settings

CHECKER_REJECTS = (1, 2)
PYTHON_TRACEBACK = rb'(?m)^  File ".*", line \d+'


def tasks_for(
    problem: Problem, solution: str, cases: list[Case], python: Command | None = None
) -> list[Task]:
    if problem.settings.checker:
        programs.program(problem.settings.checker)  # fail once, not on every case
    program = programs.program(solution, python)
    return [Task(problem, program, case) for case in cases]


def judge(runner: Runner, task: Task, warm: bool = False, limits: Limits | None = None) -> Result:
    settings, limits = task.problem.settings, limits or task.problem.limits
    try:
        stdin, answer = case_files(runner, task.case, settings)
    except (JudgeError, OSError) as error:
        return Result(task, Verdict.JE, str(error))
    run = runner.execute(task.program.job(limits, stdin=stdin, output="output", quick=warm))
    if failure := run.failure(limits):
        return Result(task, *failure, run)
    output = run.output if settings.raw else runner.as_text(run.output)
    if settings.checker:
        return Result(task, *ask_checker(runner, task.problem, (stdin, output, answer)), run)
    with open(answer, "rb") as expected, open(output, "rb") as actual:
        mismatch = first_mismatch(expected, actual, settings)
        if mismatch is None:
            return Result(task, Verdict.AC, "", run)
        from localjudge.difference import describe

        difference = describe(expected, actual, mismatch, settings)
    return Result(task, Verdict.WA, difference.summary(), run, difference)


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


def ask_checker(runner: Runner, problem: Problem, files: tuple[str, ...]) -> tuple[Verdict, str]:
    checker = programs.program(problem.settings.checker or "")
    job = checker.job(problem.helper_limits, *files, stdin=files[0], output="check", quick=False)
    try:
        helpers.call(runner, checker, job, rejects=True)
    except helpers.HelperFailed as failed:
        # Python exits 1 on an uncaught exception, which must not pass for a rejection.
        crashed = failed.verdict != Verdict.RE or re.search(PYTHON_TRACEBACK, failed.run.stderr)
        if failed.run.status in CHECKER_REJECTS and not crashed:
            return Verdict.WA, failed.said or "the checker rejected the output"
        return Verdict.JE, f"the checker {failed}"
    return Verdict.AC, ""
