"""Put one input through the helpers and the solutions."""

import os
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from localjudge import casefile
from localjudge.errors import JudgeError
from localjudge.judging import PreparedProblem
from localjudge.model import Case, Result, Task, Verdict
from localjudge.paths import shown
from localjudge.run.runner import Runner

MOST_OUTPUT_BYTES = 1 << 20
RERUNS = 5
NEAR = 0.75  # a pass that uses this much of a limit shows that it was missed only by a little


class Attempt(NamedTuple):
    """One input, and how it went."""

    seed: int
    result: Result  # of the solution that failed, or else of the last
    input: bytes = b""
    expected: bytes = b""
    # The rest is set only for a failure.
    output: bytes = b""
    note: str = ""  # how the shrinking went
    repeats: bool = True  # whether the same input fails every time
    seed_repeats: bool = True  # whether the seed gives the same input every time
    saved_as: str | None = None  # among the cases
    kept_as: str | None = None  # elsewhere
    is_timed: bool = False  # whether the clock had a say in where the shrinking ended

    @property
    def text(self) -> str:
        return self.input.decode(errors="surrogateescape")

    @property
    def failed(self) -> bool:
        return not self.result.passed


class Trial:
    def __init__(self, prepared: PreparedProblem, tasks: list[Task]) -> None:
        self.prepared, self.tasks = prepared, tasks
        self.problem, self.helpers = prepared.problem, prepared.helpers
        self.warm = True  # until warm forks are seen to mislead

    def checked(self, runner: Runner, seed: int) -> Attempt:
        attempt = None
        with suppress(JudgeError):  # a fresh run will show it again, with its cause
            attempt = self.on_seed(runner, seed, warm=True) if self.warm else None
        try:
            if attempt is None:
                return self.on_seed(runner, seed)
            return self.confirm(runner, attempt) if attempt.failed else attempt
        except JudgeError as error:
            generator = shown(self.problem.helpers.generator)
            raise JudgeError(f"with seed {seed} of {generator}:\n{error}{quoted(runner)}") from None

    def confirm(self, runner: Runner, suspect: Attempt) -> Attempt:
        """A failure that does not repeat still happened. Only two kinds may be dropped."""
        # That very input is used, as a generator that ignores its seed would not give it twice.
        again = partial(self.only(suspect).on_input, runner, suspect.input, suspect.seed)
        if (rerun := again()).failed:
            return rerun
        is_dropped = was_nearly_met(suspect.result.verdict, rerun.result)
        if not is_dropped and all(again(True).failed and not again().failed for _ in range(RERUNS)):
            is_dropped, self.warm = True, False  # forking itself is at fault
        if is_dropped:
            return self.on_input(runner, suspect.input, suspect.seed)
        if rerun.expected != suspect.expected and not self.helpers.checkers:
            brute = shown(self.problem.helpers.brute)
            raise JudgeError(f"{brute} gave two different answers to one input")
        return suspect._replace(repeats=False)

    def only(self, failure: Attempt) -> "Trial":
        return Trial(self.prepared, [failure.result.task])

    def on_seed(self, runner: Runner, seed: int, warm: bool = False) -> Attempt:
        return self.on_case(runner, self.helpers.case_for_seed(runner, seed, warm), seed, warm)

    def on_input(
        self, runner: Runner, data: bytes, seed: int, warm: bool = False, explain: bool = False
    ) -> Attempt:
        case = self.helpers.case(runner, runner.file("candidate", data), warm)
        return self.on_case(runner, case, seed, warm, explain)

    def on_case(
        self, runner: Runner, case: Case, seed: int, warm: bool, explain: bool = False
    ) -> Attempt:
        def contents(path: str, most: int | None = None) -> bytes:
            """Read now, because the runner's next run reuses the file."""
            return casefile.read(runner.as_text(path, self.problem.settings.raw), most)

        given, expected = contents(case.input), contents(case.answer) if case.answer else b""
        for task in self.tasks:
            task = task._replace(case=case)
            result = self.prepared.grade(runner, task, warm=warm, explain=explain)
            if result.verdict == Verdict.JE:
                hint = "\nwith no brute force, the answer file is empty" if task.checkers else ""
                raise JudgeError(result.message if case.answer else result.message + hint)
            if result.doubt and result.run and os.path.getsize(result.run.output):
                if not case.answer:
                    raise JudgeError(f"{result.doubt}; a brute force would give one")
                result = result._replace(verdict=Verdict.WA, message="the answer is empty")
            if result.run and not result.passed:
                output = contents(result.run.output, MOST_OUTPUT_BYTES)
                return Attempt(seed, result, given, expected, output)
        return Attempt(seed, result, given, expected)


def quoted(runner: Runner) -> str:
    """The input that this runner generated last, to end a message with."""
    path = runner.path("gen")
    data = casefile.read(path, 1000) if os.path.exists(path) else b""
    lines = data.decode(errors="surrogateescape").splitlines()[:20]
    return "\n  ".join(["\nthe input begins:", *lines]) if lines else ""


def was_nearly_met(verdict: Verdict, rerun: Result) -> bool:
    assert rerun.run
    limits = rerun.task.problem.limits
    if verdict == Verdict.TLE:
        return rerun.seconds >= NEAR * limits.seconds
    return verdict == Verdict.MLE and rerun.run.memory_mb >= NEAR * limits.memory_mb
