"""Put one input through the helpers and the solutions."""

from contextlib import suppress
from typing import NamedTuple

from localjudge import find, helpers
from localjudge.errors import JudgeError
from localjudge.find import Problem
from localjudge.helpers import HelperFailed
from localjudge.run.runner import Runner
from localjudge.verdict import Result, Task, judge

START_UP_SECONDS = 0.15  # generous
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
    tasks: list[Task]

    def on_seed(self, runner: Runner, seed: int) -> Failure | None:
        """A forked run can clear an input, but only a fresh process may condemn one."""
        with suppress(HelperFailed):
            if runner.can_fork:
                suspect = self.attempt(runner, seed, seed, warm=True)
                if suspect is None:
                    return None
                # That very input: a generator that ignores its seed would not give it twice.
                return self.attempt(runner, suspect.result.task.case.input, seed, warm=False)
        try:
            return self.attempt(runner, seed, seed, warm=False)
        except HelperFailed as error:
            generator = find.shown(helpers.path_of(self.problem, "gen.py"))
            raise JudgeError(f"with seed {seed} of {generator}:\n{error}") from None

    def attempt(self, runner: Runner, source: int | str, seed: int, warm: bool) -> Failure | None:
        case = helpers.prepare_case(runner, self.problem, source, warm)
        for task in self.tasks:
            task = task._replace(case=case)
            result = judge(runner, task, warm)
            if warm and result.verdict == "AC" and is_near_a_limit(result):
                result = judge(runner, task)
            if result.verdict == "JE":
                raise HelperFailed(result.message)
            if result.run and result.verdict != "AC":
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


def is_near_a_limit(result: Result) -> bool:
    """A fork is spared the start-up's time and memory, which could be what breaks a limit."""
    run, limits = result.run, result.task.problem.settings
    assert run
    return (
        run.seconds + START_UP_SECONDS > limits.time_limit
        or run.memory_mb > limits.memory_limit / 2
    )
