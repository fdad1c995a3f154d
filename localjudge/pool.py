"""Spread work over several runners, and hand back the results in their original order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, Self, TypeVar

from localjudge.run.runner import Runner

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
TICK_SECONDS = 0.1


class Pool:
    """Threads are enough: each spends its time waiting for a process."""

    def __init__(self, jobs: int, tick: Callable[[], None] = lambda: None) -> None:
        """`tick` is called regularly while results are awaited, and may raise to give up."""
        self.jobs, self.tick = jobs, tick
        self.runners: list[Runner] = []
        self.idle: SimpleQueue[Runner] = SimpleQueue()

    @cached_property
    def executor(self) -> "ThreadPoolExecutor":
        from concurrent.futures import ThreadPoolExecutor  # slow, so done while a runner boots

        return ThreadPoolExecutor(self.jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for runner in self.runners:
            runner.abort()
        self.executor.shutdown(cancel_futures=True)
        for runner in self.runners:
            runner.close()

    def map(
        self, work: Callable[[Runner, Item], Outcome], items: Iterable[Item]
    ) -> Iterator[Outcome]:
        """Items are drawn lazily. An exception is raised in its item's turn."""
        items = iter(items)
        in_order: deque[Future[Outcome]] = deque()
        unfinished: set[Future[Outcome]] = set()
        try:
            while True:
                for item in islice(items, 2 * self.jobs - len(unfinished)):
                    if len(self.runners) < min(self.jobs, len(unfinished) + 1):
                        self.runners.append(Runner())
                        self.idle.put(self.runners[-1])
                    in_order.append(self.executor.submit(self.with_runner, work, item))
                    unfinished.add(in_order[-1])
                if not in_order:
                    return
                from concurrent.futures import FIRST_COMPLETED, wait

                self.tick()
                unfinished = wait(unfinished, TICK_SECONDS, FIRST_COMPLETED).not_done
                while in_order and in_order[0] not in unfinished:
                    yield in_order.popleft().result()
        finally:
            for future in unfinished:
                future.cancel()

    def with_runner(self, work: Callable[[Runner, Item], Any], item: Item) -> Any:
        runner = self.idle.get()
        try:
            return work(runner, item)
        finally:
            self.idle.put(runner)

    def call(self, work: Callable[[Runner, Item], Outcome], item: Item) -> Outcome:
        return next(self.map(work, [item]))
