"""A Kattis package that gives no time limit has one all the same: its format derives it."""

import math
import re
import sys
from collections.abc import Iterable, Iterator

from localjudge.judging.case import judge_case
from localjudge.model import Case, Expectation, Problem, Result, Task, Verdict
from localjudge.paths import is_pypy, shown
from localjudge.run.runner import Runner

MEASURING_SECONDS = 20


def derived(problem: Problem, runner: Runner, submissions: Iterable[Task]) -> Problem:
    """The slowest run that may not time out, times the package's multiplier, rounded up."""
    assert problem.timing
    _, multiplier, step = problem.timing
    slowest = max(measured(runner, submissions), key=lambda result: result.seconds, default=None)
    if slowest is None:
        return with_note(problem, "as no submission that counts could be run")
    source = shown(slowest.task.solution, problem.folder)
    if slowest.task.program.language.name == "python":
        python = (problem.settings.python or [sys.executable])[0]
        source += " on PyPy" if is_pypy(python) else " on CPython; problemtools uses PyPy"
    steps = max(1, math.ceil(slowest.seconds * multiplier / step))
    run = "accepted run" if slowest.passed else "run that may not time out"
    how = f"{multiplier:g} times the slowest {run} ({source}), rounded up"
    return with_note(problem.having(time_limit=steps * step), how)


def measured(runner: Runner, submissions: Iterable[Task]) -> Iterator[Result]:
    for task in submissions:
        roomy = task.problem.having(time_limit=MEASURING_SECONDS)
        for case in (case for case in roomy.cases if counts(roomy.expected[task.solution], case)):
            result = judge_case(runner, task._replace(problem=roomy, case=case), explain=False)
            if result.verdict == Verdict.TLE:
                break
            if result.run:
                yield result


def counts(rules: Iterable[Expectation], case: Case) -> bool:
    rules = [rule for rule in rules if re.fullmatch(rule.cases, case.name)]
    told = {rule.sets_time_limit for rule in rules} - {None}
    return all(told) if told else any(Verdict.TLE not in rule.permitted for rule in rules)


def with_note(problem: Problem, how: str = "the least that its format allows") -> Problem:
    used = f"{problem.settings.time_limit:g} s is used, {how}"
    note = f"the package gives no time limit, so {used}; --time-limit sets one"
    return problem._replace(timing=None).noting(note)
