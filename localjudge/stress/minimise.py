"""Search for a smaller failure, within a budget: first by its draws, and then by its text."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import Any, TypeGuard

from localjudge import casefile
from localjudge.errors import JudgeError
from localjudge.judging.helpers import NotSteerable
from localjudge.model import Verdict
from localjudge.paths import shown
from localjudge.run.runner import Runner
from localjudge.stress.draws import Draw, DrawShrinker, Trace, by_site
from localjudge.stress.shrink import is_simpler, shrink
from localjudge.stress.trial import RERUNS, Attempt, Trial

# Counting attempts ends a hard shrink at the same input on any machine; the clock is a backstop.
SHRINK_ATTEMPTS = 2500
TIMEOUT_COST = 250
SHRINK_SECONDS = 30


def minimised(trial: Trial, failure: Attempt, seeds: range) -> Attempt:
    trial, notes = trial.only(failure), []
    searches = [first := Shrinker(trial, failure)]
    reruns = 1 if failure.result.verdict == Verdict.TLE else RERUNS
    if not failure.repeats or not all(first.confirmed(failure) for _ in range(reruns)):
        return failure._replace(repeats=False)  # shrinking would chase chance
    try:
        smallest = first.by_steering()
    except NotSteerable as reason:
        notes.append(str(reason))
        smallest = failure if trial.helpers.validators else first.by_choosing(seeds)
    if trial.helpers.validators:
        # Editing the steered input can end in a worse place than editing the first, so both are.
        searches.append(Shrinker(trial, failure))
        plain = searches[1].by_editing(failure)
        steered = plain if smallest.input == failure.input else first.by_editing(smallest)
        is_better = len(steered.input) <= len(plain.input) and is_plainer(steered.text, plain.text)
        smallest = steered if is_better else plain
    if smallest.seed == failure.seed and smallest.input != failure.input:
        notes.append(f"shrunk from {len(failure.input):,} bytes")
    if not trial.helpers.validators:
        path = f"{shown(trial.problem.folder)}/validate.py"
        notes.append(f"the generator could print this\nto shrink beyond that, write {path}")
    is_late = any(search.ran_out_of_time for search in searches)
    if is_late or any(search.attempts_left <= 0 for search in searches):
        notes.append("stopped early, so a smaller input may exist")
    smallest = smallest._replace(note="\n".join(notes), seed_repeats=failure.seed_repeats)
    return smallest._replace(is_timed=is_late or failure.result.verdict == Verdict.TLE)


def is_plainer(text: str, other: str) -> bool:
    ours, theirs = len(text.split()), len(other.split())
    return ours < theirs or (ours == theirs and is_simpler(text, other))


class Shrinker:
    def __init__(self, trial: Trial, original: Attempt) -> None:
        self.pool, self.trial, self.original = trial.prepared.pool, trial, original
        self.deadline, self.ran_out_of_time = time.monotonic() + SHRINK_SECONDS, False
        self.attempts_left = SHRINK_ATTEMPTS
        self.refused: set[int] = set()
        self.warm, self.text = True, original.text

    def may_go_on(self, _item: object = None) -> bool:
        self.ran_out_of_time |= time.monotonic() > self.deadline
        return self.attempts_left > 0 and not self.ran_out_of_time

    def is_alike(self, attempt: Attempt | None) -> TypeGuard[Attempt]:
        return attempt is not None and attempt.result.verdict == self.original.result.verdict

    def charge(self, attempt: Attempt | None) -> None:
        is_slow = attempt is not None and attempt.result.verdict == Verdict.TLE
        self.attempts_left -= TIMEOUT_COST if is_slow else 1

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

    def search(self, run: Callable[[], object]) -> Attempt:
        """By warm forks if they show the failure, and a fresh run agrees at the end."""
        for warm in True, False:
            self.warm, self.refused, self.text = warm, set(), self.original.text
            if not warm or self.is_alike(self.pool.call(self.attempt, self.text)):
                run()
                data = self.text.encode(errors="surrogateescape")
                if smallest := self.confirmed(self.original._replace(input=data)):
                    return smallest
        return self.original

    def first_failing(
        self, proposals: Iterable[Any], realise: Callable[[Runner, Any], tuple[str, Any]]
    ) -> tuple[int, Any] | None:
        """The first proposal that fails alike. `realise` gives its text, if that is simpler."""

        def attempt(runner: Runner, item: tuple[int, Any]) -> tuple[int, str, Any, Attempt | None]:
            text, made = realise(runner, item[1])
            is_new = text and hash(text) not in self.refused
            return item[0], text, made, self.attempt(runner, text) if is_new else None

        numbered = enumerate(takewhile(self.may_go_on, proposals) if self.may_go_on() else [])
        for index, text, made, outcome in self.pool.map(attempt, (n for n in numbered if n[1])):
            if text and hash(text) not in self.refused:  # its twin may have been refused meanwhile
                self.charge(outcome)
            if self.is_alike(outcome):
                self.trial.prepared.progress(f"shrinking: {len(text):,} characters")
                self.text = text
                return index, made
            if not self.may_go_on():
                break
            self.refused.add(hash(text))
        return None

    def by_editing(self, start: Attempt) -> Attempt:
        self.original = start
        first_failing = partial(self.first_failing, realise=lambda _, text: (text, text))
        return self.search(lambda: shrink(self.text, first_failing))

    def by_steering(self) -> Attempt:
        helpers, seed = self.trial.helpers, self.original.seed

        def replay(runner: Runner, trace: Trace, salt: int = 0) -> tuple[str, Trace]:
            values = {site: [trace[i].value for i in own] for site, own in by_site(trace).items()}
            plan = {"values": values, "salt": salt, "most": 10 * len(recorded) + 1000}
            with suppress(JudgeError):  # to fail or to hang is to propose nothing
                path, draws, _ = helpers.steer(runner, plan, seed)
                text = casefile.read(path).decode(errors="surrogateescape")
                return text, [*map(Draw._make, draws)]
            return "", []

        def realise(runner: Runner, trace: Trace) -> tuple[str, Trace]:
            text, draws = replay(runner, trace)
            return text if is_plainer(text, self.text) else "", draws

        recorded = [*map(Draw._make, self.pool.call(helpers.draws, {}, seed)[1])]
        if not self.original.seed_repeats:  # so a failure is sought again, with chance of our own
            found = self.first_failing(range(1, 1000), lambda runner, n: replay(runner, [], n))
            recorded = found[1] if found else recorded
        if self.pool.call(replay, recorded)[0] != self.text:
            raise NotSteerable(self.trial.problem, "not all of its chance comes from random")
        self.original = self.original._replace(input=self.text.encode(errors="surrogateescape"))
        oracle = partial(self.first_failing, realise=realise)
        shrinker = partial(DrawShrinker, recorded, lambda t: self.pool.call(replay, t)[1], oracle)
        return self.search(lambda: shrinker().shrink())

    def by_choosing(self, seeds: range) -> Attempt:
        """With no validator, only generated inputs can be trusted: keep the shortest that fails."""
        later = range(self.original.seed + 1, seeds.stop)
        smallest, on_seed = self.original, partial(self.trial.on_seed, warm=True)
        with suppress(JudgeError):
            for failure in takewhile(self.may_go_on, self.pool.map(on_seed, later[:100])):
                self.charge(failure)
                if self.is_alike(failure) and len(failure.input) < len(smallest.input):
                    smallest = failure
        return self.confirmed(smallest) or self.original
