"""Run a solution and an interactor, each with its output joined to the other's input.

We hold every end of the pipes, and let go of a side's ends only once it is known to be over.
So neither side can react to the other's ending before we have seen it, which tells who was
first, and nobody dies of a closed pipe.
"""

import os
from collections import deque
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import NamedTuple

from localjudge.model import Job, Message, Run
from localjudge.run.runner import Runner

# An interactor that says "-1" and then rejects may be outrun by the crash that this causes.
GRACE_SECONDS = 0.1
PARTING_SECONDS = 1  # for an interactor to own up to a fault, once the solution has failed


class Dialogue(NamedTuple):
    solution: Run
    interactor: Run
    solution_ended_first: bool
    transcript: tuple[Message, ...]
    solution_lines: int  # counted only while recording


class Pipe:
    """One direction. Recording puts a relay in it, which makes an exchange much slower."""

    def __init__(self, threads: ThreadPoolExecutor, speaker: str, log: deque[Message]) -> None:
        self.source, self.sink = os.pipe()
        self.lines = 0
        if log.maxlen:
            tap, (self.source, onward) = self.source, os.pipe()
            threads.submit(self.relay, tap, onward, speaker, log)

    def relay(self, source: int, sink: int, speaker: str, log: deque[Message]) -> None:
        with open(source, "rb", buffering=0) as heard, open(sink, "wb") as onward:
            while text := heard.read(1 << 16):
                log.append(Message(speaker, text))
                self.lines += text.count(b"\n")
                onward.write(text)
                onward.flush()


def discard(source: int) -> None:
    while os.read(source, 1 << 16):
        pass
    os.close(source)


def converse(runner: Runner, solution: Job, interactor: Job, accepts: int, record: int) -> Dialogue:
    """`accepts` is the interactor's status for a pass. The last `record` messages are kept."""
    partner = runner.second()
    log: deque[Message] = deque(maxlen=record)
    with ThreadPoolExecutor(6) as threads:

        def release(written: Pipe, read: Pipe) -> None:
            os.close(written.sink)
            threads.submit(discard, read.source)

        asks, replies = Pipe(threads, "solution", log), Pipe(threads, "interactor", log)
        ours = partner.backend, replies.source, asks.sink
        theirs = runner.backend, asks.source, replies.sink
        solving = threads.submit(runner.launch, solution, peer=ours)
        judging = threads.submit(partner.launch, interactor, peer=theirs)
        wait([solving, judging], return_when=FIRST_COMPLETED)
        has_failed = not judging.done() and not ended_with(0, solving, solution)
        wait([judging], GRACE_SECONDS if has_failed else 0)
        if solution_ended_first := not judging.done():
            over, going = (asks, replies), (replies, asks)
        else:
            over, going = (replies, asks), (asks, replies)
            if not ended_with(accepts, judging, interactor):
                runner.backend.stop()
        release(*over)
        if has_failed and wait([judging], PARTING_SECONDS).not_done:
            partner.backend.stop()
        wait([solving, judging])
        release(*going)
    runs = solving.result(), judging.result()
    return Dialogue(*runs, solution_ended_first, tuple(log), asks.lines)


def ended_with(status: int, future: Future[Run], job: Job) -> bool:
    if future.exception():
        return False
    run = future.result()
    return run.status == status and not run.broken_limit(job.limits)
