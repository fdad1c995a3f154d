"""Call a checker, and read the ruling of a checker or an interactor in either style."""

import os
import re
import tempfile

from localjudge.helpers import Ending, opening
from localjudge.model import Finding, Job, Program, Run, Task, Verdict
from localjudge.run.runner import Runner

ACCEPTS = {"testlib": 0, "kattis": 42}
REJECTS = {"testlib": (1, 2), "kattis": (43,)}
JURY_FAULT = 3  # testlib's
# Some builds of testlib give these two rejections a status of their own.
OTHER_REJECTIONS = {4: "wrong output format", 8: "unexpected eof"}
# A partial score's status is the score itself, so only these words tell it from a verdict.
SCORES = rb"(?m)^(partially correct|points [-0-9])"
FEEDBACK = ("judgemessage.txt", "teammessage.txt", "judgeerror.txt")


def ask(runner: Runner, task: Task, files: tuple[str, str, str], quick: bool) -> Finding | None:
    """The files are the input, the output and the answer. Every checker must accept."""
    given, output, answer = files
    limits = task.problem.helper_limits
    for checker in task.checkers:
        if task.problem.settings.checker_style == "kattis":
            with tempfile.TemporaryDirectory(dir=runner.scratch.name) as feedback:
                arguments = kattis_arguments(task, given, answer, feedback)
                job = checker.job(limits, *arguments, stdin=output, output="check")
                finding = ruling(task, checker, job, runner.execute(job), feedback)
        else:
            job = checker.job(limits, *files, stdin=given, output="check", quick=quick)
            finding = ruling(task, checker, job, runner.execute(job))
        if finding:
            return finding
    return None


def kattis_arguments(task: Task, given: str, answer: str, feedback: str) -> tuple[str, ...]:
    return given, answer, feedback + os.sep, *task.case.arguments.get("checker", ())


def ruling(task: Task, program: Program, job: Job, run: Run, feedback: str = "") -> Finding | None:
    """Nothing, if it accepts."""
    style, role = (
        task.problem.settings.checker_style,
        "interactor" if program is task.interactor else "checker",
    )
    notes = [run.output, *(os.path.join(feedback, name) for name in FEEDBACK if feedback)]
    said = b"".join(map(opening if role == "checker" else ending_of, filter(os.path.isfile, notes)))
    ending = Ending.of(program, job, run, ACCEPTS[style], said)
    if ending.is_deliberate and style == "testlib" and re.search(SCORES, ending.run.stderr):
        if run.status == 0 and ending.said.startswith("partially"):
            return Verdict.WA, ending.said
        if run.status:
            return Verdict.JE, f"the {role} " + ending.explanation(
                "gave a partial score, and scoring is not supported"
            )
    if feedback and os.path.exists(os.path.join(feedback, "nextpass.in")):
        return Verdict.JE, f"the {role} " + ending.explanation(
            "asks for another pass; multi-pass is not supported"
        )
    if ending.failure is None:
        return None
    rejects = run.status in REJECTS[style] or (
        style == "testlib" and ending.said.startswith(OTHER_REJECTIONS.get(run.status, ()))
    )
    if ending.is_deliberate and rejects:
        return Verdict.WA, ending.said or f"the {role} rejected the output"
    hint = "; a checker in Kattis's style needs checker_style" * (
        run.status in (42, 43) and style == "testlib"
    )
    return Verdict.JE, f"the {role} " + ending.explanation(f"failed: {ending.failure[1]}{hint}")


def ending_of(path: str) -> bytes:
    """An interactor logs as it goes, so its reason comes last."""
    with open(path, "rb") as file:
        file.seek(max(0, os.path.getsize(path) - 1024))
        return file.read()
