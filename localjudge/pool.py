"""Spread work over several runners, and hand back the results in their original order."""

import threading
from collections.abc import Callable, Iterable, Iterator
from queue import Empty, SimpleQueue
from typing import Any, Self, TypeVar

from localjudge.run.runner import Runner

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
TICK_SECONDS = 0.1


class Pool:
    """Threads are enough: each spends its time waiting for a process."""

    def __init__(self, jobs: int, tick: Callable[[], None] = lambda: None) -> None:
        """`tick` is called regularly while results are awaited, and may raise to give up."""
        self.jobs = jobs
        self.tick = tick
        self.runners: list[Runner] = []
        self.threads: list[threading.Thread] = []
        self.stop = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop.set()
        for runner in self.runners:
            runner.abort()
        self.settle()
        for runner in self.runners:
            runner.close()

    def settle(self) -> None:
        """Let the work that the last map had begun come to its end."""
        self.stop.set()
        for thread in self.threads:
            thread.join()
        self.threads, self.stop = [], threading.Event()

    def map(
        self, work: Callable[[Runner, Item], Outcome], items: Iterable[Item]
    ) -> Iterator[Outcome]:
        """Items are drawn lazily. An exception is raised in its item's turn."""
        self.settle()
        numbered, lock, stop = enumerate(items), threading.Lock(), self.stop
        finished: SimpleQueue[tuple[int, Any, BaseException | None] | None] = SimpleQueue()

        def serve(runner: Runner) -> None:
            while not stop.is_set():
                index = -1
                try:
                    with lock:
                        drawn = next(numbered, None)
                    if drawn is None:
                        break
                    index, item = drawn
                    finished.put((index, work(runner, item), None))
                except BaseException as error:
                    finished.put((index, None, error))
            finished.put(None)

        while len(self.runners) < self.jobs:
            self.runners.append(Runner())
        for runner in self.runners:
            thread = threading.Thread(target=serve, args=(runner,), daemon=True)
            thread.start()
            self.threads.append(thread)
        try:
            yield from self.in_order(finished)
        finally:
            stop.set()

    def in_order(
        self, finished: SimpleQueue[tuple[int, Any, BaseException | None] | None]
    ) -> Iterator[Any]:
        early, turn, working = {}, 0, len(self.threads)
        while working:
            self.tick()
            try:
                message = finished.get(timeout=TICK_SECONDS)
            except Empty:
                continue
            if message is None:
                working -= 1
                continue
            early[max(message[0], turn)] = message[1:]  # -1, a failure to draw, goes next
            while turn in early:
                outcome, error = early.pop(turn)
                if error:
                    raise error
                yield outcome
                turn += 1

    def call(self, work: Callable[[Runner, Item], Outcome], item: Item) -> Outcome:
        return next(self.map(work, [item]))
