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
# In testlib a partial score's status is the score itself, so only words tell it from a verdict.
SCORE = r"(?m)partially correct|^points [-0-9]"
# A score of 0; and two rejections to which some builds give a status of their own.
OTHER_REJECTIONS = {0: "partially correct", 4: "^wrong output format", 8: "^unexpected eof"}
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
    style = task.problem.settings.checker_style
    role = "interactor" if program is task.interactor else "checker"
    notes = [run.output, *(os.path.join(feedback, name) for name in FEEDBACK if feedback)]
    read = closing if program is task.interactor else opening
    said = b"".join(map(read, filter(os.path.isfile, notes)))
    ending = Ending.of(program, job, run, ACCEPTS[style], said)

    def fault(what: str) -> Finding:
        return Verdict.JE, f"the {role} {ending.explanation(what)}"

    if feedback and os.path.exists(os.path.join(feedback, "nextpass.in")):
        return fault("asks for another pass, and multi-pass is not supported")
    if ending.is_deliberate and style == "testlib":
        if run.status and re.search(SCORE, ending.said):
            return fault("gave a partial score, and scoring is not supported")
        if re.search(OTHER_REJECTIONS.get(run.status, "(?!)"), ending.said):
            return Verdict.WA, ending.said
    if ending.failure is None:
        return None
    if ending.is_deliberate and run.status in REJECTS[style]:
        return Verdict.WA, ending.said or f"the {role} rejected the output"
    if run.status in (42, 43) and style == "testlib":
        return fault(f"{ending.failure[1]}; if it is in Kattis's style, set checker_style")
    return fault(f"failed: {ending.failure[1]}")


def closing(path: str) -> bytes:
    """An interactor logs as it goes, so its reason comes last."""
    with open(path, "rb") as file:
        file.seek(max(0, os.path.getsize(path) - 1024))
        return file.read()
