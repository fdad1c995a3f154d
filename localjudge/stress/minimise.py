"""Search for a smaller failure, within a budget."""

import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import TypeGuard

from localjudge.errors import JudgeError
from localjudge.find.folder import to_write
from localjudge.model import Verdict
from localjudge.run.runner import Runner
from localjudge.stress.shrink import shrink
from localjudge.stress.trial import RERUNS, Attempt, Trial

# Counting attempts ends a hard shrink at the same input on any machine; the clock is a backstop.
SHRINK_ATTEMPTS = 2500
TIMEOUT_COST = 250
SHRINK_SECONDS = 30


def minimised(trial: Trial, failure: Attempt, seeds: range) -> Attempt:
    shrinker, problem = Shrinker(trial.only(failure), failure), trial.problem
    reruns = 1 if failure.result.verdict == Verdict.TLE else RERUNS
    if not failure.repeats or not all(shrinker.confirmed(failure) for _ in range(reruns)):
        return failure._replace(repeats=False)  # shrinking would chase chance
    if problem.helpers.validators:
        smallest = shrinker.by_editing()
        note = (
            "" if smallest.input == failure.input else f"shrunk from {len(failure.input):,} bytes"
        )
    else:
        smallest = shrinker.by_choosing(range(failure.seed + 1, seeds.stop))
        note = f"not shrunk; for that, {to_write(problem, 'validate')}"
    if not shrinker.may_go_on():
        note = f"{note or 'not shrunk'}; stopped early, so a smaller input may exist"
    return smallest._replace(note=note, seed_repeats=failure.seed_repeats)


class Shrinker:
    def __init__(self, trial: Trial, original: Attempt) -> None:
        self.pool, self.trial, self.original = trial.prepared.pool, trial, original
        self.deadline = time.monotonic() + SHRINK_SECONDS
        self.attempts_left = SHRINK_ATTEMPTS
        self.refused: set[int] = set()
        self.warm = True

    def may_go_on(self, _item: object = None) -> bool:
        return self.attempts_left > 0 and time.monotonic() < self.deadline

    def charge(self, failure: Attempt | None) -> None:
        is_slow = failure is not None and failure.result.verdict == Verdict.TLE
        self.attempts_left -= TIMEOUT_COST if is_slow else 1

    def is_alike(self, failure: Attempt | None) -> TypeGuard[Attempt]:
        return failure is not None and failure.result.verdict == self.original.result.verdict

    def attempt(self, runner: Runner, text: str) -> Attempt | None:
        """An input that a helper refuses is simply no failure."""
        with suppress(JudgeError):
            data = text.encode(errors="surrogateescape")
            return self.trial.on_input(runner, data, self.original.seed, self.warm)
        return None

    def confirmed(self, suspect: Attempt) -> Attempt | None:
        """The same failure from a fresh run, with all that a report needs."""
        rerun = partial(self.trial.on_input, seed=suspect.seed, warm=False, explain=True)
        with suppress(JudgeError):
            failure = self.pool.call(rerun, suspect.input)
            return failure if self.is_alike(failure) else None
        return None

    def by_editing(self) -> Attempt:
        """Shrink by warm forks if they show the failure, and a fresh run agrees at the end."""
        text = self.original.input.decode(errors="surrogateescape")
        for warm in True, False:
            self.warm, self.refused = warm, set()
            if not warm or self.is_alike(self.pool.call(self.attempt, text)):
                data = shrink(text, self.first_failing).encode(errors="surrogateescape")
                if smallest := self.confirmed(self.original._replace(input=data)):
                    return smallest
        return self.original

    def first_failing(self, texts: Iterable[str | None]) -> tuple[int, str] | None:
        def is_new(text: str) -> bool:
            return hash(text) not in self.refused

        def attempt(runner: Runner, item: tuple[int, str]) -> tuple[int, str, Attempt | None]:
            return *item, self.attempt(runner, item[1])

        numbered = enumerate(takewhile(self.may_go_on, texts) if self.may_go_on() else [])
        candidates = ((index, text) for index, text in numbered if text and is_new(text))
        for index, text, failure in self.pool.map(attempt, candidates):
            if is_new(text):  # a repeat may have been drawn before its twin was refused
                self.charge(failure)
            if self.is_alike(failure):
                self.trial.prepared.progress(f"shrinking: {len(text):,} characters")
                return index, text
            if not self.may_go_on():
                break
            self.refused.add(hash(text))
        return None

    def by_choosing(self, seeds: range) -> Attempt:
        """With no validator, only generated inputs can be trusted: keep the shortest that fails."""
        smallest, on_seed = self.original, partial(self.trial.on_seed, warm=self.warm)
        with suppress(JudgeError):
            for failure in takewhile(self.may_go_on, self.pool.map(on_seed, seeds[:100])):
                self.charge(failure)
                if self.is_alike(failure) and len(failure.input) < len(smallest.input):
                    smallest = failure
        return self.confirmed(smallest) or self.original
