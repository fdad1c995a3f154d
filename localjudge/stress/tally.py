"""Make sure that a stress run has really tried something."""

from localjudge.errors import JudgeError
from localjudge.helpers import Crew
from localjudge.paths import shown
from localjudge.run.runner import Runner
from localjudge.stress.trial import Attempt, Failure

MOST_COUNTED = 1_000_000
PROBES = 10  # a fair generator may repeat itself in a short run
FAIR_SAMPLE = 10


class Tally:
    def __init__(self, crew: Crew, seeds: range) -> None:
        self.crew, self.seeds = crew, seeds
        self.generator = shown(crew.problem.helpers.generator)
        self.tried = 0
        self.first = b""
        self.distinct: set[int] = set()
        self.has_answers = False

    def add(self, attempt: Attempt) -> None:
        self.first = self.first if self.tried else attempt.input
        self.tried += 1
        self.has_answers |= bool(attempt.expected.strip())
        if len(self.distinct) < MOST_COUNTED:
            self.distinct.add(hash(attempt.input))

    def generated(self, runner: Runner, seed: int) -> bytes:
        with open(self.crew.generate(runner, seed), "rb") as file:
            return file.read()

    def refuse_constant(self, runner: Runner) -> None:
        others = range(self.seeds.start + self.tried, self.seeds.start + self.tried + PROBES)
        if len(self.distinct) == 1 and all(self.generated(runner, n) == self.first for n in others):
            what = "the same input for every seed" if self.first.strip() else "nothing"
            advice = "it must print one input to stdout, with its argument as the seed"
            raise JudgeError(f"{self.generator} prints {what}; {advice}")

    def check_failure(self, runner: Runner, failure: Failure) -> bool:
        """Return whether its seed gives that input again."""
        if not failure.input.strip():
            self.refuse_constant(runner)
        return self.generated(runner, failure.seed) == failure.input

    def check_pass(self, runner: Runner, to_save: bool) -> list[str]:
        """Return any notes. Whoever came to save a failure must hear why it is gone."""
        if self.tried > 1 or not self.first.strip():
            self.refuse_constant(runner)
        problem = self.crew.problem
        is_compared = not problem.settings.checker and not problem.settings.interactor
        if is_compared and not self.has_answers and self.tried >= FAIR_SAMPLE:
            raise JudgeError(
                f"{shown(problem.helpers.brute)} prints nothing, so nothing was compared"
            )
        if not to_save or self.generated(runner, self.seeds.start) == self.first:
            return []
        return [
            f"{self.generator} does not repeat: one seed gave two inputs; seed it with its argument"
        ]
