"""Judge one program on one case: run it, compare, and name the verdict.

A case reaches a solution in one of three ways: on its streams, in files, or in a dialogue.
"""

import errno
import os
from typing import Any

from localjudge import casefile, helpers
from localjudge.compare import first_mismatch
from localjudge.errors import JudgeError
from localjudge.model import Case, Command, Job, Problem, Result, Run, Task, Verdict
from localjudge.paths import shown
from localjudge.programs import Workshop, checkers_of
from localjudge.run.runner import Runner
from localjudge.settings import Settings
from localjudge.verdict import checker


class FaultyCase(JudgeError):
    pass


def tasks_for(
    problem: Problem,
    solution: str,
    cases: list[Case],
    python: Command | None = None,
    workshop: Workshop | None = None,
) -> list[Task]:
    task = task_for(problem.having(python=python) if python else problem, solution, workshop)
    return [task._replace(case=case) for case in cases]


def task_for(problem: Problem, solution: str, workshop: Workshop | None = None) -> Task:
    """All of a task but its case. This builds whatever the workshop does not have yet."""
    workshop, settings = workshop or Workshop(), problem.settings
    checkers = tuple(workshop.program(problem, path) for path in checkers_of(problem))
    interactor = workshop.program(problem, settings.interactor) if settings.interactor else None
    program = workshop.program(problem, solution, settings.python)
    return Task(problem, program, Case("", "", ""), checkers, interactor)


def judge(runner: Runner, task: Task, warm: bool = False, explain: bool = True) -> Result:
    """`warm` allows quick runs. Without `explain`, a failed dialogue is not recorded."""
    if unbuilt := build_fault(task):
        return unbuilt
    try:
        stdin, answer = case_files(runner, task.case, task.problem.settings)
        if task.interactor:
            from localjudge.verdict import dialogue

            return dialogue.judge(runner, task, stdin, answer, explain)
        return check(runner, perform(runner, task, stdin, quick=warm), stdin, answer, warm)
    except (FaultyCase, OSError) as error:
        is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
        return Result(
            task, Verdict.JE, helpers.full_disk(runner.spare("")) if is_full else str(error)
        )


def build_fault(task: Task) -> Result | None:
    for program in task.programs:
        if program.fault and program is not task.program:
            return Result(task, Verdict.JE, helpers.unusable(program))
    return task.program.fault and Result(task, *task.program.fault)


def case_files(runner: Runner, case: Case, settings: Settings) -> tuple[str, str]:
    """The input and the answer, ready for use."""
    if case.fault:
        raise FaultyCase(case.fault)
    try:
        if case.name == "sample" and is_blank(case.input) and is_blank(case.answer or os.devnull):
            raise JudgeError(
                f"the sample is still blank: fill in {shown(case.input)} and its answer"
            )
        answer = case.answer and runner.normalised(case.answer, "clean-answer", settings.raw)
        return runner.normalised(case.input, "clean-in", settings.raw), answer
    except JudgeError as error:
        raise FaultyCase(str(error)) from None


def is_blank(path: str) -> bool:
    return not any(chunk.strip() for chunk in casefile.clean_chunks(path))


def solution_job(task: Task, stdin: str, **options: Any) -> Job:
    settings, case = task.problem.settings, task.case
    files = {**case.files, settings.input_file: stdin} if settings.input_file else case.files
    return task.program.job(
        task.problem.limits,
        *case.arguments.get("solution", ()),
        stdin=os.devnull if settings.input_file else stdin,
        files=files,
        output_file=settings.output_file,
        **options,
    )


def perform(runner: Runner, task: Task, stdin: str, **options: Any) -> Result:
    """Run the solution on streams or files. AC here means only that it ended well."""
    result = ending_of(task, runner.execute(solution_job(task, stdin, **options)))
    name = task.problem.settings.output_file
    if not name or result.run is None:
        return result
    if written := runner.collect(name):
        return result._replace(run=result.run._replace(output=written))
    if result.verdict != Verdict.AC:
        return result
    hint = "; it printed to stdout, which is not judged here" * (result.run.output_mb > 0)
    return failed(task, result.run, Verdict.WA, f"the output file {name} is missing{hint}")


def try_out(runner: Runner, task: Task, stdin: str, record: int = 0, **options: Any) -> Result:
    """Run the solution in whichever way its problem has, and hold it to no answer."""
    if task.interactor:
        from localjudge.verdict import dialogue

        return dialogue.perform(runner, task, stdin, task.case.answer, record, **options)
    return perform(runner, task, stdin, **options)


def ending_of(task: Task, run: Run) -> Result:
    if task.problem.settings.stderr_is_output:
        run = run._replace(output_mb=run.output_mb + run.stderr_mb)
    if failure := task.program.failure(run, task.problem.limits):
        return failed(task, run, *failure)
    return Result(task, Verdict.AC, "", run)


def failed(task: Task, run: Run, verdict: Verdict, reason: str) -> Result:
    if run.disk_was_full and verdict != Verdict.OLE:
        return Result(task, Verdict.JE, helpers.full_disk(run.output), run)
    return Result(task, verdict, reason, run)


def check(runner: Runner, result: Result, stdin: str, answer: str, quick: bool = False) -> Result:
    """Hold a run that ended well to the answer."""
    task, run = result.task, result.run
    if run is None or result.verdict != Verdict.AC:
        return result
    settings = task.problem.settings._replace(**task.case.rules)
    output = runner.as_text(run.output, settings.raw)
    if task.checkers:
        finding = checker.ask(runner, task, (stdin, output, answer or runner.file("none")), quick)
        return failed(task, run, *finding) if finding else result
    with open(answer, "rb") as expected, open(output, "rb") as actual:
        mismatch = first_mismatch(expected, actual, settings)
        if mismatch is None:
            return result
        from localjudge.difference import describe

        difference = describe(expected, actual, mismatch, settings)
    result = failed(task, run, Verdict.WA, difference.summary())
    return result._replace(difference=difference) if result.verdict == Verdict.WA else result
