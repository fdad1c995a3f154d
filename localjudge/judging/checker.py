"""Call a checker, and read the ruling of a checker or an interactor in either style."""

import os
import re
import tempfile

from localjudge import casefile
from localjudge.judging.helpers import HelperResult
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


def ask(runner: Runner, task: Task, files: tuple[str, str, str], warm: bool) -> Finding | None:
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
            flags = task.case.arguments.get("testlib", ())
            job = checker.job(limits, *files, *flags, stdin=given, output="check", warm=warm)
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
    kept = -1024 if role == "interactor" else 1024  # an interactor logs, so its reason comes last
    said = b"".join(casefile.read(path, kept) for path in notes if os.path.isfile(path))
    result = HelperResult.of(program, job, run, ACCEPTS[style], said)

    def fault(what: str) -> Finding:
        return Verdict.JE, f"the {role} {result.explanation(what)}"

    if feedback and os.path.exists(os.path.join(feedback, "nextpass.in")):
        return fault("asks for another pass, and multi-pass is not supported")
    if result.is_deliberate and style == "testlib":
        if run.status and re.search(SCORE, result.said):
            return fault("gave points or a partial score, and scoring is not supported")
        if re.search(OTHER_REJECTIONS.get(run.status, "(?!)"), result.said):
            return Verdict.WA, result.said
    if result.failure is None:
        return None
    if result.is_deliberate and run.status in REJECTS[style]:
        return Verdict.WA, result.said or f"the {role} rejected the output"
    if run.status in (42, 43) and style == "testlib":
        return fault(f"{result.failure[1]}; if it is in Kattis's style, set checker_style")
    return fault(f"failed: {result.failure[1]}")
