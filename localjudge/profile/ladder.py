"""Run a solution on generated inputs of growing size, up to the largest or its first failure."""

import math
import os
import re
import time
from collections.abc import Callable
from itertools import pairwise
from statistics import geometric_mean, median
from typing import NamedTuple

from localjudge.errors import JudgeError
from localjudge.helpers import Crew, HelperFailed
from localjudge.model import Case, Result, Run, Task, Verdict
from localjudge.paths import shown
from localjudge.programs.cache import digest
from localjudge.run.runner import Runner
from localjudge.verdict import ending_of, try_out

SMALLEST = 4
SEEDS = (1, 2, 3)  # all are tried at the largest size, and the first at the others
BUDGET = 11  # time limits, within which any run that only sharpens the figures must end
LEAST_BUDGET_SECONDS = 3
MOST_FILLED_IN, MOST_ROUNDS = 6, 11
NEGLIGIBLE_SECONDS = 0.003


class Rung(NamedTuple):
    """One size."""

    results: list[Result]

    @property
    def runs(self) -> list[Run]:
        return [result.run for result in self.results if result.run]

    @property
    def failure(self) -> Result | None:
        return next((result for result in self.results if result.verdict != Verdict.AC), None)

    @property
    def seconds(self) -> float:
        return min(run.seconds for run in self.runs)


class Ladder:
    def __init__(
        self, runner: Runner, crew: Crew, task: Task, progress: Callable[[str], None]
    ) -> None:
        assert task.problem.settings.max_size
        self.runner, self.crew, self.task, self.progress = runner, crew, task, progress
        self.largest: int = task.problem.settings.max_size
        self.rungs: dict[int, Rung] = {}
        self.inputs: dict[tuple[int, int], str] = {}
        self.limit = task.problem.limits.seconds
        self.deadline = time.monotonic() + max(LEAST_BUDGET_SECONDS, BUDGET * self.limit)

    def input(self, size: int, seed: int = SEEDS[0]) -> str:
        if (size, seed) not in self.inputs:
            try:
                path = self.crew.generate(self.runner, seed, size)
                self.crew.validate(self.runner, path)
            except HelperFailed as error:
                generator = shown(self.task.problem.helpers.generator)
                raise JudgeError(
                    f"with seed {seed} and size {size} of {generator}:\n{error}"
                ) from None
            self.inputs[size, seed] = self.runner.path(f"size-{size}-{seed}")
            os.rename(path, self.inputs[size, seed])
        return self.inputs[size, seed]

    def passes(self, size: int, seed: int = SEEDS[0], patience: float = 1) -> bool:
        """Whether it ends well within `patience` time limits. The rung gets the true verdict."""
        self.progress(f"size {size:,}")
        stdin = self.input(size, seed)
        task = self.task._replace(case=Case(f"size {size}, seed {seed}", stdin, ""))
        patient = task._replace(problem=task.problem.having(time_limit=patience * self.limit))
        result = try_out(self.runner, patient, stdin)._replace(task=task)
        if result.verdict == Verdict.JE or result.run is None:
            raise JudgeError(result.message)
        has_ended = result.verdict == Verdict.AC
        self.rungs.setdefault(size, Rung([])).results.append(
            ending_of(task, result.run) if has_ended else result
        )
        return has_ended

    def sizes(self, passed: bool) -> list[int]:
        return sorted(size for size, rung in self.rungs.items() if (rung.failure is None) == passed)

    def climb(self) -> None:
        """Double the size; while start-up is all that shows, quadruple it."""
        halvings = max(0, (self.largest // SMALLEST).bit_length() - 1)
        while self.passes(size := self.largest >> halvings) and halvings:
            nets, noise = self.nets()
            halvings = max(0, halvings - 1 - (nets[size] < noise))
        for seed in SEEDS[1:]:
            if not self.sizes(passed=False):
                self.passes(self.largest, seed)
        self.refuse_a_deaf_generator()

    def nets(self) -> tuple[dict[int, float], float]:
        """Each passing size's time with start-up taken off, and how much of that may be noise."""
        start_up = min(rung.seconds for rung in self.rungs.values())
        nets = {size: self.rungs[size].seconds - start_up for size in self.sizes(passed=True)}
        return nets, max(NEGLIGIBLE_SECONDS, start_up / 3)

    def sharpen(self) -> None:
        """Put a size in the middle of each step over which the time leaps."""
        for _ in range(MOST_FILLED_IN):
            nets, noise = self.nets()
            nets |= dict.fromkeys(self.sizes(passed=False)[:1], self.limit)
            leaps = [
                (nets[high] / max(noise, nets[low]), math.isqrt(low * high))
                for low, high in pairwise(sorted(nets))
                if math.isqrt(low * high) not in self.rungs
            ]
            leap, middle = max(leaps, default=(0, 0))
            is_sparse = sum(net > noise for net in nets.values()) < 5
            if leap < (1.5 if is_sparse else 5) or not self.has_time():
                return
            self.passes(middle)

    def steady_seconds(self) -> dict[int, float]:
        """The time at a few telling sizes, the smallest among them.

        A machine has slow spells that outlast a run. So the sizes take turns in rounds, and each
        run is set against its own round's pace.
        """
        sizes, rounds = self.telling_sizes(), list[list[float]]()
        first = [self.rungs[size].seconds for size in sizes]
        while len(sizes) > 1 and len(rounds) < MOST_ROUNDS and self.has_time(sum(first)):
            if not all(self.passes(size, patience=2) for size in sizes):
                break
            rounds.append([self.rungs[size].runs[-1].seconds for size in sizes])
        if len(rounds) < 2:
            return {size: self.rungs[size].seconds for size in sizes}
        paces = [*map(geometric_mean, rounds)]
        shares = ([seconds / pace for seconds in times] for times, pace in zip(rounds, paces))
        return {size: median(each) * median(paces) for size, each in zip(sizes, zip(*shares))}

    def telling_sizes(self) -> list[int]:
        """The largest few that stand out from start-up, and the smallest."""
        nets, noise = self.nets()
        sizes = [size for size, net in nets.items() if net > noise]
        short = [size for size in sizes if nets[size] < self.limit / 2]
        if short and nets[short[-1]] > 20 * noise and len(short) >= 4:
            sizes = short  # they allow more rounds
        return [*dict.fromkeys([*reversed(sizes[-5:]), *[*nets][:1]])]

    def has_time(self, seconds: float = 0) -> bool:
        return time.monotonic() + (seconds or self.limit) < self.deadline

    def refuse_a_deaf_generator(self) -> None:
        """A pass on inputs that never grew would say nothing about the largest."""
        low = min(self.rungs)
        high = max(*self.rungs, min(self.largest, 4 * low))
        if high == low:
            return
        is_deaf = digest(self.input(low)) == digest(self.input(high))
        if not is_deaf and high >= 16 * low:
            smaller = [bulk(path) for (size, _), path in self.inputs.items() if size * 4 <= high]
            larger = [bulk(path) for (size, _), path in self.inputs.items() if size == high]
            is_deaf = not any(
                max(each[i] for each in larger) > 1.3 * max(each[i] for each in smaller)
                for i in (0, 1)
            )
        if is_deaf:
            generator = shown(self.task.problem.helpers.generator)
            raise JudgeError(
                f"{generator} ignores its size: {high:,} gives no larger an input than {low:,}; "
                "it is called with a seed and a size, and must use that very size"
            )


def bulk(path: str) -> tuple[int, int]:
    """An input grows either in length, or in the numbers that it opens with."""
    with open(path, "rb") as file:
        numbers = re.findall(rb"[0-9]{1,40}", file.read(256))
    return os.path.getsize(path), max(map(int, numbers), default=0)
