"""Find out how a solution's cost grows, whether it passes the largest input, and its slow lines."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from localjudge.errors import JudgeError
from localjudge.find.folder import to_write
from localjudge.judging import Judge
from localjudge.judging.case import build_fault, run_case
from localjudge.model import NOTHING, Case, Problem, Result, Task, Verdict
from localjudge.profile.growth import Growth, NoFit, fit
from localjudge.profile.lines import HotLine, hot_lines
from localjudge.profile.shapes import kept, try_shapes
from localjudge.profile.sizes import NEGLIGIBLE_SECONDS, SizeSearch
from localjudge.run.runner import Runner

MEMORY_RESOLUTION_MB = 1


class Profile(NamedTuple):
    result: Result  # the one that decides
    lines: list[HotLine] | None = None  # None for a language that is not sampled
    size: int = 0  # of that result; 0 for a stored case
    by_size: Mapping[int, Result] = NOTHING
    time: Growth | NoFit | None = None
    memory: Growth | NoFit | None = None
    others: Sequence[Result] = ()  # on the other stored cases
    shapes: Sequence[tuple[str, Result]] = ()

    @property
    def failing_input(self) -> str | None:
        return self.result.task.case.input if self.size and not self.result.passed else None

    @property
    def largest(self) -> int:
        return self.result.task.problem.settings.max_size or 0

    @property
    def forecast_seconds(self) -> float | None:
        """What the largest size would take, if no run got to its end."""
        is_cut_short = self.result.verdict == Verdict.TLE or self.size < self.largest
        is_known = is_cut_short and not self.shapes
        return self.time.at(self.largest) if is_known and isinstance(self.time, Growth) else None


def on_sizes(judge: Judge, problem: Problem, random_only: bool) -> Profile:
    if not problem.helpers.generator:
        advice = f"{to_write(problem, 'gen')}, and a second as the size"
        raise JudgeError(f"max_size needs a generator: {advice}")
    prepared = judge.prepare(problem, "generator", "validators")
    judge.call(prepared.derive_time_limit)  # every figure is set against it
    task = prepared.task(problem.solutions[0])
    if unbuilt := build_fault(task):
        return Profile(unbuilt)

    def measure(runner: Runner) -> Profile:
        search = SizeSearch(runner, prepared, task)
        search.grow()
        search.fill_in()
        time = fit(search.steady_seconds(), NEGLIGIBLE_SECONDS)
        memory = fit(search.least_memory(), MEMORY_RESOLUTION_MB, noise_share=0.05)
        failing = search.sizes(passed=False)
        size = search.largest if search.largest in failing or not failing else failing[0]
        by_size = {size: search.typical(size) for size in sorted(search.results)}
        result = by_size[size]
        if result.passed and result.run and not result.run.output_mb and not task.interactor:
            prepared.note(f"at n = {size:,} the solution printed nothing")
        return Profile(kept(result), None, size, by_size, time, memory)

    found = judge.call(measure)
    if found.result.passed and not random_only:
        found = found._replace(shapes=[*try_shapes(prepared, task, found.size)])
    if found.shapes and not (worst := found.shapes[-1][1]).passed:
        found = found._replace(result=worst)
    return found._replace(lines=judge.call(hot_lines, prepared, found.result.task))


def on_cases(judge: Judge, problem: Problem, cases: Sequence[Case]) -> Profile:
    if not cases:
        raise JudgeError(problem.fault)
    prepared = judge.prepare(problem)

    def on_case(runner: Runner, task: Task) -> Result:
        if task.case.answer or not task.case.input:
            return prepared.grade(runner, task, explain=False)
        result = prepared.grade(runner, task, run_case)
        return result._replace(message=result.message or "there is no answer to compare with")

    results = list(judge.map(on_case, prepared.tasks(problem.solutions[0], cases)))
    # A fault of the judge's comes first, then any failure, then the slowest.
    worst = max(results, key=lambda r: (r.verdict == Verdict.JE, not r.passed, r.seconds))
    others = [each for each in results if each is not worst and worst.run]
    return Profile(worst, worst.run and judge.call(hot_lines, prepared, worst.task), others=others)
