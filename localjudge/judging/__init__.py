"""The one road from a problem to its verdicts. Every command takes it.

with Judge(jobs) as judge:
    prepared = judge.prepare(problem)
    prepared.judge(solution, cases)
    prepared.run(solution, case)
"""

import math
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Literal

from localjudge.judging.case import judge_case, run_case
from localjudge.judging.helpers import Helpers
from localjudge.model import Case, Problem, Result, Task, Verdict
from localjudge.programs import Builder
from localjudge.run.pool import Pool
from localjudge.run.runner import Runner

# What a command may need built, besides the solutions, the checkers and the interactor.
Role = Literal["generator", "validators", "brute", "submissions"]
MEASURING_SECONDS = 20  # the limit for the runs that a package's own limit is derived from


class Judge(Pool):
    """A pool of runners that builds each program once. To notice edits, start a new one."""

    def __init__(
        self,
        jobs: int,
        progress: Callable[[str], None] = lambda text: None,
        tick: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(jobs, tick)
        self.progress, self.builder = progress, Builder(self, progress)
        self.prepared: dict[str, PreparedProblem] = {}  # by folder

    def prepare(self, problem: Problem, *roles: Role) -> "PreparedProblem":
        return self.prepare_all([problem], *roles)[0]

    def prepare_all(self, problems: Sequence[Problem], *roles: Role) -> list["PreparedProblem"]:
        """The builds of all these problems run side by side."""
        solutions, helpers = [], []
        for problem in problems:
            submissions = filter(problem.expected.get, problem.expected)
            paths = problem.solutions if "submissions" not in roles else submissions
            solutions += [(problem, path) for path in paths]
            helpers += [(problem, path) for path in Helpers.paths(problem, roles)]
        self.builder.build_all(solutions, helpers)
        self.prepared |= {each.folder: PreparedProblem(self, each, roles) for each in problems}
        return [self.prepared[problem.folder] for problem in problems]

    def grade(self, runner: Runner, task: Task) -> Result:
        """For mapping over the tasks of many problems at once."""
        return self.prepared[task.problem.folder].grade(runner, task)

    def notes(self) -> list[str]:
        """What the user should know about how the problems were judged."""
        notes = [(each.problem.name, n) for each in self.prepared.values() for n in each.notes]
        return [note if len(self.prepared) == 1 else f"{name}: {note}" for name, note in notes]


class PreparedProblem:
    """A problem with its helpers built, its one time limit and its one comparison.

    A Kattis package may leave its time limit to be derived from its submissions. Running those
    takes long, so the least limit possible serves until a run breaks it.
    """

    def __init__(self, judge: Judge, problem: Problem, roles: Sequence[Role]) -> None:
        self.pool, self.builder, self.progress = judge, judge.builder, judge.progress
        self.problem, self.helpers = problem, Helpers(problem, judge.builder, roles)
        self.deriving = threading.Lock()

    def task(self, solution: str, runner: Runner | None = None) -> Task:
        """All of a task but its case. A caller in the pool gives its runner, for any build."""
        problem, helpers = self.problem, self.helpers
        program = self.builder.solution(problem, solution, runner)
        return Task(problem, program, problem.default_case, helpers.checkers, helpers.interactor)

    def tasks(self, solution: str, cases: Iterable[Case]) -> list[Task]:
        task = self.task(solution)
        return [task._replace(case=case) for case in cases]

    def judge(self, solution: str, cases: Iterable[Case], **options: Any) -> Iterator[Result]:
        return self.pool.map(partial(self.grade, **options), self.tasks(solution, cases))

    def run(self, solution: str, case: Case, **options: Any) -> Result:
        run = partial(self.grade, way=run_case, **options)
        return self.pool.call(run, *self.tasks(solution, [case]))

    def grade(
        self, runner: Runner, task: Task, way: Callable[..., Result] = judge_case, **options: Any
    ) -> Result:
        """What judge() and run() do with each case. A caller in the pool calls this itself."""
        if not task.problem.timing:
            return way(runner, task, **options)
        result = way(runner, task._replace(problem=self.problem), **options)
        if result.verdict == Verdict.TLE:
            self.derive_time_limit(runner.second())
            if self.problem.limits != result.task.problem.limits:
                return way(runner, task._replace(problem=self.problem), **options)
        return result

    def derive_time_limit(self, runner: Runner) -> None:
        """The slowest accepted run times the package's multiplier, rounded up."""
        with self.deriving:
            if timing := self.problem.timing:
                slowest = max(self.accepted_seconds(runner, timing.accepted), default=0)
                steps = max(1, math.ceil(slowest * timing.multiplier / timing.step))
                how = f"{timing.multiplier:g} times the slowest accepted run, rounded up"
                problem = self.problem.having(time_limit=steps * timing.step)._replace(timing=None)
                how = how if slowest else "as no accepted submission could be run"
                self.problem = problem.noting(limit_note(problem, how))

    def accepted_seconds(self, runner: Runner, submissions: Iterable[str]) -> Iterator[float]:
        roomy = self.problem.having(time_limit=MEASURING_SECONDS)
        for path in submissions:
            task = self.task(path, runner)._replace(problem=roomy)
            for case in roomy.cases:
                result = judge_case(runner, task._replace(case=case), explain=False)
                if not result.passed:
                    break
                yield result.seconds

    @property
    def notes(self) -> tuple[str, ...]:
        if not self.problem.timing:
            return self.problem.notes
        return *self.problem.notes, limit_note(self.problem, "the least that its format allows")


def limit_note(problem: Problem, how: str) -> str:
    used = f"{problem.settings.time_limit:g} s is used"
    return f"the package gives no time limit, so {used}, {how}; --time-limit sets one"
