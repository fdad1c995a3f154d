"""Put one input through the helpers and the solutions."""

from contextlib import suppress
from typing import NamedTuple

from localjudge.errors import JudgeError
from localjudge.find import shown
from localjudge.helpers import Helpers
from localjudge.model import Case, Problem, Program, Result, Task, Verdict
from localjudge.run.runner import Runner
from localjudge.verdict import judge

MOST_OUTPUT_BYTES = 1 << 20


class Failure(NamedTuple):
    seed: int
    result: Result
    input: bytes
    expected: bytes
    output: bytes
    note: str = ""  # how the shrinking went
    saved_as: str | None = None


class Trial(NamedTuple):
    """Puts one input through the validator, the brute force and some solutions."""

    problem: Problem
    helpers: Helpers
    solutions: list[Program]

    def confirmed_on_seed(self, runner: Runner, seed: int) -> Failure | None:
        """A quick run can clear an input, but only an ordinary one may condemn it."""
        with suppress(JudgeError):
            suspect = self.on_seed(runner, seed, quick=True)
            # That very input: a generator that ignores its seed would not give it twice.
            return suspect and self.on_input(runner, suspect.input, seed, quick=False)
        try:
            return self.on_seed(runner, seed, quick=False)
        except JudgeError as error:
            generator = shown(self.helpers.programs["gen"].source)
            raise JudgeError(f"with seed {seed} of {generator}:\n{error}") from None

    def on_seed(self, runner: Runner, seed: int, quick: bool) -> Failure | None:
        return self.on_case(runner, self.helpers.generated(runner, seed, quick), seed, quick)

    def on_input(self, runner: Runner, data: bytes, seed: int, quick: bool) -> Failure | None:
        with open(runner.path("candidate"), "wb") as file:
            file.write(data)
        return self.on_case(runner, self.helpers.case(runner, file.name, quick), seed, quick)

    def on_case(self, runner: Runner, case: Case, seed: int, quick: bool) -> Failure | None:
        for solution in self.solutions:
            result = judge(runner, Task(self.problem, solution, case), quick)
            if result.verdict == Verdict.JE:
                raise JudgeError(result.message)
            if result.run and result.verdict != Verdict.AC:
                return self.failure(runner, seed, result, result.run.output)
        return None

    def failure(self, runner: Runner, seed: int, result: Result, output: str) -> Failure:
        """Read the files now, because the runner's next run reuses them."""

        def contents(path: str, most: int = -1) -> bytes:
            with open(path if self.problem.settings.raw else runner.as_text(path), "rb") as file:
                return file.read(most)

        case = result.task.case
        given, expected = contents(case.input), contents(case.answer)
        return Failure(seed, result, given, expected, contents(output, MOST_OUTPUT_BYTES))
