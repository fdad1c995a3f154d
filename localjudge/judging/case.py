"""Take one task to its result: ready the case's files, and hand it to its problem's grader."""

import errno
from functools import lru_cache
from typing import Any

from localjudge.casefile import clean_chunks
from localjudge.errors import CannotStart, JudgeError
from localjudge.judging.diagnosis import diagnosed
from localjudge.judging.graders import DialogueGrader, FileGrader, Grader, StreamGrader
from localjudge.judging.helpers import full_disk, unusable
from localjudge.model import Case, Program, Result, Task, Verdict
from localjudge.paths import shown
from localjudge.run.runner import Runner

SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": "detect_leaks=0:handle_abort=1:handle_sigill=1:color=never",
    "UBSAN_OPTIONS": "print_stacktrace=1:color=never",
}
job_for = lru_cache(Program.job)  # the same for every case, but for the input


def judge_case(runner: Runner, task: Task, warm: bool = False, explain: bool = True) -> Result:
    """`warm` allows warm forks. Without `explain`, a failed dialogue is not recorded."""
    try:
        return build_fault(task) or diagnosed(grader_for(runner, task, warm=warm).judge(explain))
    except (JudgeError, OSError) as error:
        return judge_error(runner, task, error)


def run_case(runner: Runner, task: Task, record: int = 0, **options: Any) -> Result:
    """Hold the run to no answer. The last `record` messages of a dialogue are kept."""
    try:
        result = build_fault(task) or grader_for(runner, task, False, **options).run(record)
        return diagnosed(with_crashes_named(result))
    except (JudgeError, OSError) as error:
        return judge_error(runner, task, error)


def with_crashes_named(result: Result) -> Result:
    """A thread that dies leaves the exit status 0. On a site only its missing output shows."""
    is_hidden = result.run and result.run.thread_crashed and result.run.status == 0
    if is_hidden and result.verdict in (Verdict.AC, Verdict.WA):
        return result._replace(verdict=Verdict.RE, message="one of its threads crashed")
    return result


def build_fault(task: Task) -> Result | None:
    for helper in (*task.checkers, task.interactor):
        if helper and helper.fault:
            return Result(task, Verdict.JE, unusable(helper))
    return task.program.fault and diagnosed(Result(task, *task.program.fault))


def judge_error(runner: Runner, task: Task, error: Exception) -> Result:
    is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    reason = full_disk(runner.path("")) if is_full else str(error)
    cannot_start = isinstance(error, CannotStart) and error.program == task.solution
    return Result(task, Verdict.JE, reason, cannot_start=cannot_start)


def grader_for(runner: Runner, task: Task, is_judged: bool = True, **options: Any) -> Grader:
    settings, case = task.problem.settings, task.case
    kind: type[Grader] = FileGrader if settings.input_file or settings.output_file else StreamGrader
    files = case_files(runner, case, settings.raw, is_judged)
    job = job_for(task.program, task.problem.limits, *case.arguments.get("solution", ()), **options)
    job = job._replace(files=case.files) if case.files else job
    if settings.debug:
        job = job._replace(errors="errors", environment={**job.environment, **SANITIZER_OPTIONS})
    return (DialogueGrader if task.interactor else kind)(runner, task, job, *files)


def case_files(runner: Runner, case: Case, raw: bool, is_judged: bool = True) -> tuple[str, str]:
    """The input and the answer, ready for use. Only a case that is judged has to be whole."""
    if is_judged and case.fault:
        raise JudgeError(case.fault)
    texts = (chunk for path in (case.input, case.answer) if path for chunk in clean_chunks(path))
    if is_judged and case.name == "sample" and not any(chunk.strip() for chunk in texts):
        raise JudgeError(f"the sample is still blank: fill in {shown(case.input)} and its answer")
    answer = runner.normalised(case.answer, "clean-answer", raw)
    return runner.normalised(case.input, "clean-in", raw), answer
