"""Look for an input on which a solution and the brute force disagree, and shrink it."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import count, takewhile
from typing import NamedTuple

from localjudge import casefile, find, helpers
from localjudge.commands.judge import Options, problems_with_solutions
from localjudge.errors import JudgeError
from localjudge.find import Case, Problem
from localjudge.helpers import HelperFailed
from localjudge.pool import Pool
from localjudge.report import stress as report
from localjudge.report.stress import Failure
from localjudge.report.terminal import screen
from localjudge.run.runner import Runner
from localjudge.shrink import shrink
from localjudge.verdict import Result, Task, judge, tasks_for

SHRINK_SECONDS = 10
START_UP_SECONDS = 0.15  # generous


class Trial(NamedTuple):
    """Puts one input through the validator, the brute force and some solutions."""

    problem: Problem
    tasks: list[Task]

    def on_seed(self, runner: Runner, seed: int) -> Failure | None:
        """A forked run can clear an input, but only a fresh process may condemn one."""
        with suppress(HelperFailed):
            if runner.can_fork and not self.attempt(runner, seed, seed, warm=True):
                return None
        try:
            return self.attempt(runner, seed, seed, warm=False)
        except HelperFailed as error:
            generator = find.shown(helpers.path_of(self.problem, "gen.py"))
            raise JudgeError(f"with seed {seed} of {generator}:\n{error}") from None

    def on_text(self, runner: Runner, text: str, seed: int, warm: bool) -> Failure | None:
        path = runner.path("candidate")
        with open(path, "wb") as file:
            file.write(text.encode(errors="surrogateescape"))
        try:
            return self.attempt(runner, path, seed, warm)
        except HelperFailed:
            return None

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
                files = (case.input, case.answer, result.run.output)
                given, expected, output = map(self.contents, files)
                return Failure(seed, result, given, expected, output)
        return None

    def contents(self, path: str) -> bytes:
        """Read now, because the runner's next run reuses the file."""
        with open(path, "rb") as file:
            stream = casefile.chunks(file)
            is_raw = self.problem.settings.raw
            return b"".join(stream if is_raw else casefile.with_unix_line_ends(stream))


def is_near_a_limit(result: Result) -> bool:
    """A fork is spared the start-up's time and memory, which could be what breaks a limit."""
    run, limits = result.run, result.task.problem.settings
    assert run
    return (
        run.seconds + START_UP_SECONDS > limits.time_limit
        or run.memory_mb > limits.memory_limit / 2
    )


def main(request: find.Request, options: Options, seeds: range, save: bool) -> int:
    # A generator that walks over a set of strings must give the same input in every process.
    os.environ.setdefault("PYTHONHASHSEED", "0")
    trials = [trial_for(problem, options) for problem in problems_with_solutions(request)]
    tried, failure = 0, None
    for trial in trials:
        with Pool(options.jobs) as pool:
            started = time.monotonic()
            failure = first_failure(pool, trial, seeds)
            tried += failure.seed - seeds.start + 1 if failure else len(seeds)
            if failure:
                failure = minimised(pool, trial, failure, seeds)
                break
        if not options.json:
            report.passed(trial.problem, seeds, time.monotonic() - started)
    if failure and save:
        failure = failure._replace(saved_as=saved(failure))
    if options.json:
        screen.json({"cases": tried, "failure": failure and report.as_json(failure, request.root)})
    elif failure:
        report.failed(failure, options.repeated)
    return int(failure is not None)


def trial_for(problem: Problem, options: Options) -> Trial:
    gaps = [gap for script in ("gen.py", "brute.py") if (gap := helpers.missing(problem, script))]
    no_validator = helpers.missing(problem, "validate.py")
    if gaps:
        optional = [f"and, to have failures shrunk, {no_validator}"] if no_validator else []
        raise JudgeError("\n".join([f"cannot stress {problem.name} yet", *gaps, *optional]))
    placeholder = [Case("", "", "")]
    tasks = [
        task
        for solution in problem.solutions
        for task in tasks_for(problem, solution, placeholder, options.python)
    ]
    return Trial(problem, tasks)


def first_failure(pool: Pool, trial: Trial, seeds: range) -> Failure | None:
    for done, failure in enumerate(pool.map(trial.on_seed, seeds), 1):
        if failure:
            return failure
        screen.status(f"{done}/{len(seeds)} {trial.problem.name}")
    return None


def minimised(pool: Pool, trial: Trial, failure: Failure, seeds: range) -> Failure:
    culprit = failure.result.task.solution
    trial = trial._replace(tasks=[task for task in trial.tasks if task.solution == culprit])
    shrinker = Shrinker(pool, trial, failure)
    no_validator = helpers.missing(trial.problem, "validate.py")
    if not no_validator:
        smallest = shrinker.by_editing()
        note = f"shrunk from {len(failure.input):,} bytes" * (smallest.input != failure.input)
    else:
        smallest = shrinker.by_choosing(range(failure.seed + 1, seeds.stop))
        note = f"not shrunk; for that, {no_validator}"
    if not shrinker.has_time():
        note = f"{note or 'not shrunk'}; gave up after {SHRINK_SECONDS} s"
    return smallest._replace(note=note)


class Shrinker:
    def __init__(self, pool: Pool, trial: Trial, original: Failure) -> None:
        self.pool, self.trial, self.original = pool, trial, original
        self.deadline = time.monotonic() + SHRINK_SECONDS
        self.refused: set[int] = set()
        self.warm = True

    def has_time(self, _item: object = None) -> bool:
        return time.monotonic() < self.deadline

    def is_alike(self, failure: Failure | None) -> bool:
        return failure is not None and failure.result.verdict == self.original.result.verdict

    def by_editing(self) -> Failure:
        """Shrink in forks if they show the failure, and if a fresh process agrees at the end."""
        text = self.original.input.decode(errors="surrogateescape")
        for warm in (True, False):
            self.warm, self.refused = warm, set()
            if warm and not self.pool.call(self.still_fails, text)[1]:
                continue
            confirmed = self.pool.call(self.confirm, shrink(text, self.first_failing))
            if confirmed and self.is_alike(confirmed):
                return confirmed
        return self.original

    def confirm(self, runner: Runner, text: str) -> Failure | None:
        return self.trial.on_text(runner, text, self.original.seed, warm=False)

    def still_fails(self, runner: Runner, text: str) -> tuple[str, bool]:
        if hash(text) in self.refused:
            return text, False
        return text, self.is_alike(self.trial.on_text(runner, text, self.original.seed, self.warm))

    def first_failing(self, texts: Iterable[str]) -> tuple[int, str] | None:
        if not self.has_time():
            return None
        outcomes = self.pool.map(self.still_fails, takewhile(self.has_time, texts))
        for index, (text, fails) in enumerate(outcomes):
            if fails:
                screen.status(f"shrinking: {len(text):,} characters")
                return index, text
            self.refused.add(hash(text))
        return None

    def by_choosing(self, seeds: range) -> Failure:
        """With no validator, only generated inputs can be trusted: keep the shortest that fails."""
        smallest = self.original
        for failure in self.pool.map(self.trial.on_seed, takewhile(self.has_time, seeds[:100])):
            if failure and self.is_alike(failure) and len(failure.input) < len(smallest.input):
                smallest = failure
        return smallest


def saved(failure: Failure) -> str:
    """Add the failure to the cases under a free name, unless it is one already."""
    folder = failure.result.task.problem.folder
    cases = find.cases(folder)
    for case in cases:
        if not case.fault and casefile.read_clean(case.input) == failure.input:
            return case.input
    names = (f"stress_{failure.seed}" + f"_{n}" * (n > 1) for n in count(1))
    taken = {case.name.lower() for case in cases}
    base = os.path.join(folder, next(name for name in names if name not in taken))
    for suffix, data in ((".out", failure.expected), (".in", failure.input)):
        with open(base + suffix, "xb") as file:
            file.write(data)
    return base + ".in"
