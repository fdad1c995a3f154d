"""The one road from a problem to its verdicts. Every command takes it.

with Judge(jobs) as judge:
    prepared = judge.prepare(problem)
    prepared.judge(solution, cases)
    prepared.run(solution, case)
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Literal

from localjudge.errors import some_of
from localjudge.judging import timelimit
from localjudge.judging.case import judge_case, run_case
from localjudge.judging.diagnosis import debug_notes
from localjudge.judging.helpers import Helpers
from localjudge.model import Case, Problem, Result, Task, Verdict
from localjudge.programs import Builder
from localjudge.run.pool import Pool
from localjudge.run.runner import Runner

# What a command may need built, besides the solutions, the checkers and the interactor.
Role = Literal["generator", "validators", "brute", "submissions"]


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
        self.prepared: dict[tuple[str, str], PreparedProblem] = {}  # by name and folder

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
        prepared = {(p.name, p.folder): PreparedProblem(self, p, roles) for p in problems}
        self.prepared |= prepared
        return [*prepared.values()]

    def grade(self, runner: Runner, task: Task) -> Result:
        """For mapping over the tasks of many problems at once."""
        return self.prepared[task.problem.name, task.problem.folder].grade(runner, task)

    def notes(self) -> list[str]:
        """What the user should know about how the problems were judged."""
        about: dict[str, list[str]] = {}
        for each in self.prepared.values():
            for note in each.notes:
                about.setdefault(note, []).append(each.problem.name)
        if len(self.prepared) == 1:
            return [*about]
        return [f"{some_of(names, 3)}: {note}" for note, names in about.items()]


class PreparedProblem:
    """A problem with its helpers built, its one time limit and its one comparison.

    A Kattis package may leave its time limit to be derived from its submissions. Running those
    takes long, so the least limit possible serves until a run breaks it.
    """

    def __init__(self, judge: Judge, problem: Problem, roles: Sequence[Role]) -> None:
        self.pool, self.builder, self.progress = judge, judge.builder, judge.progress
        self.problem, self.helpers = problem, Helpers(problem, judge.builder, roles)
        self.deriving = threading.Lock()
        self.remarks: dict[str, None] = {}  # notes that came up on the way, each once

    def task(self, solution: str, runner: Runner | None = None) -> Task:
        """All of a task but its case. A caller in the pool gives its runner, for any build."""
        problem, helpers = self.problem, self.helpers
        program = self.builder.solution(problem, solution, runner)
        self.note(*debug_notes(program) if problem.settings.debug else ())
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
        task = task._replace(problem=self.problem) if task.problem.timing else task
        result = way(runner, task, **options)
        if result.verdict == Verdict.TLE and task.problem.timing:
            self.derive_time_limit(runner.second())
            if self.problem.limits != result.task.problem.limits:
                result = way(runner, task._replace(problem=self.problem), **options)
        self.note(result.doubt)
        return result

    def derive_time_limit(self, runner: Runner) -> None:
        with self.deriving:
            if self.problem.timing:
                tasks = (self.task(path, runner) for path in self.problem.timing.accepted)
                self.problem = timelimit.derived(self.problem, runner, tasks)

    def note(self, *notes: str) -> None:
        self.remarks |= dict.fromkeys(filter(None, notes))

    @property
    def notes(self) -> list[str]:
        problem = timelimit.with_note(self.problem) if self.problem.timing else self.problem
        return [*problem.notes, *self.remarks]
