"""Run a solution and an interactor, each with its output joined to the other's input.

We hold every end of the pipes, and let go of a side's ends only once it is known to be over.
So neither side can react to the other's ending before we have seen it, which tells who was
first, and nobody dies of a closed pipe.
"""

import os
from collections import deque
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import NamedTuple

from localjudge.model import Job, Run, Speech
from localjudge.run.runner import Runner

# An interactor that says "-1" and then rejects may be outrun by the crash that this causes.
GRACE_SECONDS = 0.1
PARTING_SECONDS = 1  # for an interactor to own up to a fault, once the solution has failed


class Dialogue(NamedTuple):
    solution: Run
    interactor: Run
    solution_ended_first: bool
    speeches: list[Speech]


class Wire:
    """One direction. Recording puts a relay in it, which makes an exchange much slower."""

    def __init__(self, threads: ThreadPoolExecutor, speaker: str, log: deque[Speech]) -> None:
        self.threads = threads
        self.source, self.sink = os.pipe()
        if log.maxlen:
            tap, (self.source, onward) = self.source, os.pipe()
            threads.submit(relay, tap, onward, speaker, log)

    def hang_up(self) -> None:
        os.close(self.sink)

    def drain(self) -> None:
        self.threads.submit(discard, self.source)


def relay(source: int, sink: int, speaker: str, log: deque[Speech]) -> None:
    with open(source, "rb", buffering=0) as heard, open(sink, "wb") as onward:
        while text := heard.read(1 << 16):
            log.append(Speech(speaker, text))
            onward.write(text)
            onward.flush()


def discard(source: int) -> None:
    while os.read(source, 1 << 16):
        pass
    os.close(source)


def converse(runner: Runner, solution: Job, interactor: Job, accepts: int, record: int) -> Dialogue:
    """`accepts` is the interactor's status for a pass. The last `record` speeches are kept."""
    partner = runner.partner = runner.partner or Runner()
    log: deque[Speech] = deque(maxlen=record)
    with ThreadPoolExecutor(6) as threads:
        asks, replies = Wire(threads, "solution", log), Wire(threads, "interactor", log)
        solving = threads.submit(
            runner.start, [solution], talk=(partner.backend, replies.source, asks.sink)
        )
        judging = threads.submit(
            partner.start, [interactor], talk=(runner.backend, asks.source, replies.sink)
        )
        wait([solving, judging], return_when=FIRST_COMPLETED)
        has_failed = not judging.done() and not ended_with(0, solving, solution)
        wait([judging], GRACE_SECONDS * has_failed)
        if solution_ended_first := not judging.done():
            over, going = (asks, replies), (replies, asks)
        else:
            over, going = (replies, asks), (asks, replies)
            if not ended_with(accepts, judging, interactor):
                runner.backend.stop()
        let_go(*over)
        if has_failed and wait([judging], PARTING_SECONDS).not_done:
            partner.backend.stop()
        wait([solving, judging])
        let_go(*going)
    return Dialogue(solving.result(), judging.result(), solution_ended_first, list(log))


def ended_with(status: int, future: Future[Run], job: Job) -> bool:
    if future.exception():
        return False
    run = future.result()
    return run.status == status and not run.broken_limit(job.limits)


def let_go(spoken: Wire, heard: Wire) -> None:
    spoken.hang_up()
    heard.drain()
