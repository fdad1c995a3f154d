"""Judge a solution that talks to an interactor. The verdict follows who failed first."""

import os
import tempfile
from typing import Any

from localjudge.model import Result, Task, Verdict
from localjudge.run.dialogue import converse
from localjudge.run.runner import Runner
from localjudge.verdict import check, checker, ending_of, failed, solution_job

SPEECHES_KEPT = 40
FLUSH = "; it was mostly waiting, so if both sides wait, flush the output after each line"


def judge(runner: Runner, task: Task, stdin: str, answer: str, explain: bool) -> Result:
    """Recording slows a dialogue, so only one that has failed is played again to be shown."""

    def play(record: int) -> Result:
        result = perform(runner, task, stdin, answer, record)
        # A testlib interactor may only take down the replies, for a comparison to judge.
        if task.checkers or (result.run and is_filled(answer) and is_filled(result.run.output)):
            return check(runner, result, stdin, answer)._replace(speeches=result.speeches)
        return result

    result = play(0)
    if result.verdict in (Verdict.AC, Verdict.JE) or not explain:
        return result
    for _ in range(1 if result.verdict == Verdict.TLE else 5):
        if (replay := play(SPEECHES_KEPT)).verdict == result.verdict:
            return replay
    note = "this does not always repeat, so the dialogue could not be recorded"
    return result._replace(message=f"{result.message}\n{note}")


def is_filled(path: str) -> bool:
    return bool(path and os.path.getsize(path))


def perform(
    runner: Runner, task: Task, stdin: str, answer: str = "", record: int = 0, **options: Any
) -> Result:
    """The run's output is what the interactor wrote down, if anything."""
    assert task.interactor
    style, written = task.problem.settings.checker_style, runner.file("written")
    with tempfile.TemporaryDirectory(dir=runner.scratch.name) as feedback:
        if style == "kattis":
            arguments = checker.kattis_arguments(
                task, stdin, answer or runner.file("none"), feedback
            )
        else:
            arguments = (stdin, written, *filter(None, [answer]))
        job = task.interactor.job(task.problem.helper_limits, *arguments)
        ours = solution_job(task, os.devnull, **options)
        talk = converse(runner, ours, job, checker.ACCEPTS[style], record)
        ruling = checker.ruling(task, task.interactor, job, talk.interactor, feedback)
    run = talk.solution._replace(output=written)
    result = ending_of(task, run)
    if result.verdict == Verdict.TLE and run.cpu_seconds < run.seconds / 2:
        result = result._replace(message=result.message + FLUSH)
    # Once a solution has failed, the interactor's rejection or crash is only the effect of that.
    failed_first = talk.solution_ended_first and result.verdict != Verdict.AC
    if ruling and (not failed_first or talk.interactor.status == checker.JURY_FAULT):
        result = failed(task, run, *ruling)
    return result._replace(speeches=tuple(talk.speeches))
