"""Try a generator's inputs until a solution fails, and make sure that something was tried."""

import time
from contextlib import suppress

from localjudge import casefile
from localjudge.errors import JudgeError
from localjudge.find import saving
from localjudge.find.folder import to_write
from localjudge.judging import PreparedProblem
from localjudge.judging.case import build_fault
from localjudge.model import Omission, Problem, Verdict
from localjudge.paths import shown
from localjudge.programs import cache
from localjudge.run.runner import Runner
from localjudge.stress.minimise import minimised
from localjudge.stress.trial import Attempt, Trial

MOST_COUNTED = 1_000_000  # distinct inputs
PROBES = 10  # further seeds to try, as a fair generator may repeat itself in a short run
FAIR_SAMPLE = 10  # inputs, after which a brute force must have printed something


def missing_helpers(problem: Problem) -> str:
    helpers, settings = problem.helpers, problem.settings
    gaps = [] if helpers.generator else [to_write(problem, "gen")]
    if not (helpers.brute or settings.checker or settings.interactor):
        gaps.append(to_write(problem, "brute"))
    if gaps and not helpers.validators:
        gaps.append(f"and, if you like, {to_write(problem, 'validate')}")
    return "\n".join([f"cannot stress {problem.name} yet", *gaps]) if gaps else ""


class Stress:
    """The stress test of one problem's solutions."""

    def __init__(self, prepared: PreparedProblem, seeds: range) -> None:
        self.prepared, self.problem, self.seeds = prepared, prepared.problem, seeds
        tasks = [prepared.task(path) for path in self.problem.solutions]
        self.unbuilt = [result for result in map(build_fault, tasks) if result]
        self.trial = Trial(prepared, [task for task in tasks if not task.program.fault])
        self.generator = shown(self.problem.helpers.generator)
        self.tried, self.seconds, self.first_input = 0, 0.0, b""
        self.distinct: set[int] = set()
        self.notes: list[str] = []

    def run(self, save: bool) -> Attempt | None:
        troubles = [each for each in self.unbuilt if each.verdict == Verdict.JE]
        if troubles and not self.trial.tasks:
            raise JudgeError(troubles[0].message)
        self.omissions = [Omission(r.task.solution, f"- {r.message}", True) for r in troubles]
        failure = self.search(save) if self.trial.tasks else None
        refused = [Attempt(self.seeds.start, each) for each in self.unbuilt if each not in troubles]
        for each in refused[0 if failure else 1 :]:
            self.notes.append(f"{shown(each.result.task.solution)} was not tried: its build failed")
        return self.preserved(failure, save) if failure else next(iter(refused), None)

    def search(self, save: bool) -> Attempt | None:
        pool, started, has_answers = self.prepared.pool, time.monotonic(), False
        for attempt in pool.map(self.trial.checked, self.seeds):
            self.first_input = self.first_input if self.tried else attempt.input
            self.tried += 1
            has_answers |= bool(attempt.expected.strip())
            if len(self.distinct) < MOST_COUNTED:
                self.distinct.add(hash(attempt.input))
            if attempt.failed:
                if not attempt.input.strip():
                    self.refuse_a_constant_generator()
                repeats = pool.call(self.generated, attempt.seed) == attempt.input
                return minimised(self.trial, attempt._replace(seed_repeats=repeats), self.seeds)
            self.prepared.progress(f"{self.tried}/{len(self.seeds)} {self.problem.name}")
        self.seconds = time.monotonic() - started
        if self.tried > 1 or not self.first_input.strip():
            self.refuse_a_constant_generator()
        is_compared = not self.problem.checkers and not self.problem.settings.interactor
        if is_compared and not has_answers and self.tried >= FAIR_SAMPLE:
            brute = shown(self.problem.helpers.brute)
            raise JudgeError(f"{brute} prints nothing, so nothing was compared")
        if self.problem.checkers and not self.problem.helpers.brute:
            self.notes.append("there is no brute force, so the checker got an empty answer")
        # Whoever came to save a failure must hear why it is gone.
        if save and pool.call(self.generated, self.seeds.start) != self.first_input:
            advice = "one seed gave two inputs; seed it with its argument"
            self.notes.append(f"{self.generator} does not repeat: {advice}")
        return None

    def generated(self, runner: Runner, seed: int) -> bytes:
        return casefile.read(self.prepared.helpers.generate(runner, seed))

    def refuse_a_constant_generator(self) -> None:
        seeds = range(self.seeds.start + self.tried, self.seeds.start + self.tried + PROBES)
        others = (self.prepared.pool.call(self.generated, seed) for seed in seeds)
        if len(self.distinct) == 1 and all(other == self.first_input for other in others):
            what = "the same input for every seed" if self.first_input.strip() else "nothing"
            advice = "it must print one input to stdout, with its argument as the seed"
            raise JudgeError(f"{self.generator} prints {what}; {advice}")

    def preserved(self, failure: Attempt, save: bool) -> Attempt:
        """Save it if asked. An input that its seed would not bring back is kept in any case."""
        if save and self.problem.new_case:
            return failure._replace(saved_as=saved(self.problem, failure))
        comes_back = failure.repeats and failure.seed_repeats and not failure.is_timed
        if self.problem.new_case and comes_back:
            return failure
        return failure._replace(kept_as=cache.keep(failure.input))


def saved(problem: Problem, failure: Attempt) -> str:
    """Add the failure to the cases under a free name, unless it is one already."""
    for case in problem.cases:
        with suppress(JudgeError, OSError):
            if not case.fault and casefile.read_clean(case.input) == failure.input:
                return case.input
    name = saving.free_name(problem, f"stress_{failure.seed}")
    has_answer = problem.helpers.brute or not problem.settings.interactor
    return saving.save(problem, name, failure.input, failure.expected if has_answer else None)
