"""A Kattis package that gives no time limit has one all the same: its format derives it."""

import math
import threading
from collections.abc import Iterable

from localjudge.model import Problem, Result, Task, Verdict
from localjudge.programs import Workshop
from localjudge.run.runner import Runner
from localjudge.verdict import judge, task_for

MEASURING_SECONDS = 20


def derived(problem: Problem, accepted: Iterable[Result]) -> Problem:
    """With the slowest accepted run times the multiplier, rounded up, as its limit."""
    assert problem.timing
    _, multiplier, step = problem.timing
    passes = [each.run.seconds for each in accepted if each.run and each.verdict == Verdict.AC]
    seconds = step * max(1, math.ceil(max(passes, default=0) * multiplier / step))
    how = (
        f"{multiplier:g} times the slowest accepted run, rounded up"
        if passes
        else "as no accepted submission could be run"
    )
    return with_note(problem.having(time_limit=seconds), how)


def with_note(problem: Problem, how: str = "the least that its format allows") -> Problem:
    if not problem.timing:
        return problem
    seconds = problem.settings.time_limit
    note = (
        f"the package gives no time limit, so {seconds:g} s is used, {how}; --time-limit sets one"
    )
    return problem._replace(timing=None, notes=(*problem.notes, note))


class Stopwatch:
    """Judges under the least limit, and runs the accepted submissions only if that is broken."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.measured: dict[str, Problem] = {}

    def judge(self, runner: Runner, task: Task) -> Result:
        problem = task.problem
        if not problem.timing:
            return judge(runner, task)
        if problem.folder not in self.measured:
            result = judge(runner, task)
            if result.verdict != Verdict.TLE:
                return result
            with self.lock:
                if problem.folder not in self.measured:
                    self.measured[problem.folder] = derived(problem, accepted_runs(runner, problem))
            if self.measured[problem.folder].limits == problem.limits:
                return result
        return judge(runner, task._replace(problem=self.measured[problem.folder]))

    def as_judged(self, problem: Problem) -> Problem:
        return self.measured.get(problem.folder) or with_note(problem)


def accepted_runs(runner: Runner, problem: Problem) -> Iterable[Result]:
    workshop, roomy = Workshop(runner=runner), problem.having(time_limit=MEASURING_SECONDS)
    for path in problem.timing.accepted if problem.timing else ():
        task = task_for(roomy, path, workshop)
        for case in problem.cases:
            yield (result := judge(runner, task._replace(case=case), explain=False))
            if result.verdict != Verdict.AC:
                break
