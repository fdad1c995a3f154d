"""Put one input through the helpers and the solutions."""

from contextlib import suppress
from typing import NamedTuple

from localjudge.errors import JudgeError
from localjudge.helpers import Crew
from localjudge.model import Case, Result, Task, Verdict
from localjudge.paths import shown
from localjudge.run.runner import Runner
from localjudge.verdict import judge

MOST_OUTPUT_BYTES = 1 << 20
RERUNS = 5
NEAR = 0.75  # a pass that uses this much of a limit shows that it was missed only by a little


class Failure(NamedTuple):
    seed: int
    result: Result
    input: bytes = b""
    expected: bytes = b""
    output: bytes = b""
    note: str = ""  # how the shrinking went
    repeats: bool = True  # whether the same input fails every time
    seed_repeats: bool = True  # whether the seed gives the same input every time
    saved_as: str | None = None  # among the cases
    kept_as: str | None = None  # elsewhere


class Attempt(NamedTuple):
    input: bytes
    expected: bytes
    results: list[Result]
    failure: Failure | None


class Trial:
    def __init__(self, crew: Crew, tasks: list[Task]) -> None:
        self.crew, self.tasks = crew, tasks
        self.quick = True  # until quick runs are seen to mislead

    def checked(self, runner: Runner, seed: int) -> Attempt:
        attempt = None
        if self.quick:
            with suppress(JudgeError):  # an ordinary run will show it again, with its cause
                attempt = self.on_seed(runner, seed, quick=True)
        try:
            if attempt is None:
                return self.on_seed(runner, seed, quick=False)
            return attempt._replace(
                failure=attempt.failure and self.confirm(runner, attempt.failure)
            )
        except JudgeError as error:
            generator = shown(self.crew.problem.helpers.generator)
            raise JudgeError(f"with seed {seed} of {generator}:\n{error}") from None

    def confirm(self, runner: Runner, suspect: Failure) -> Failure | None:
        """A failure that does not repeat still happened. Only two kinds may be dropped."""
        alone = self.only(suspect)

        def fails(quick: bool) -> Failure | None:
            return alone.on_input(runner, suspect.input, suspect.seed, quick).failure

        # That very input: a generator that ignores its seed would not give it twice.
        rerun = alone.on_input(runner, suspect.input, suspect.seed, quick=False)
        if rerun.failure:
            return rerun.failure
        is_dropped = was_nearly_met(suspect.result.verdict, rerun.results[0])
        if not is_dropped and all(fails(True) and not fails(False) for _ in range(RERUNS)):
            is_dropped, self.quick = True, False  # the short cut itself is at fault
        if is_dropped:
            return self.on_input(runner, suspect.input, suspect.seed, quick=False).failure
        if rerun.expected != suspect.expected and not suspect.result.task.checkers:
            raise JudgeError(
                f"{shown(self.crew.problem.helpers.brute)} gave two different answers to one input"
            )
        return suspect._replace(repeats=False)

    def only(self, failure: Failure) -> "Trial":
        culprit = failure.result.task.program
        return Trial(self.crew, [task for task in self.tasks if task.program is culprit])

    def on_seed(self, runner: Runner, seed: int, quick: bool) -> Attempt:
        return self.on_case(runner, self.crew.case_for_seed(runner, seed, quick), seed, quick)

    def on_input(
        self, runner: Runner, data: bytes, seed: int, quick: bool, explain: bool = False
    ) -> Attempt:
        case = self.crew.case(runner, runner.file("candidate", data), quick)
        return self.on_case(runner, case, seed, quick, explain)

    def on_case(
        self, runner: Runner, case: Case, seed: int, quick: bool, explain: bool = False
    ) -> Attempt:
        def contents(path: str, most: int = -1) -> bytes:
            """Read now, because the runner's next run reuses the file."""
            with open(runner.as_text(path, self.crew.problem.settings.raw), "rb") as file:
                return file.read(most)

        attempt = Attempt(
            contents(case.input), contents(case.answer) if case.answer else b"", [], None
        )
        for task in self.tasks:
            result = judge(runner, task._replace(case=case), quick, explain)
            if result.verdict == Verdict.JE:
                hint = "\nwith no brute force, the answer file is empty" * (
                    not case.answer and bool(task.checkers)
                )
                raise JudgeError(result.message + hint)
            attempt.results.append(result)
            if result.run and result.verdict != Verdict.AC:
                output = contents(result.run.output, MOST_OUTPUT_BYTES)
                return attempt._replace(
                    failure=Failure(seed, result, attempt.input, attempt.expected, output)
                )
        return attempt


def was_nearly_met(verdict: Verdict, rerun: Result) -> bool:
    assert rerun.run
    limits = rerun.task.problem.limits
    shares = {
        Verdict.TLE: rerun.run.seconds / limits.seconds,
        Verdict.MLE: rerun.run.memory_mb / limits.memory_mb,
    }
    return shares.get(verdict, 0) >= NEAR
