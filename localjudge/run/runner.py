"""Run one job at a time, in a scratch folder."""

import os
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress

from localjudge import casefile
from localjudge.model import Command, Job, Limits, Run
from localjudge.run.order import Order

if sys.platform == "win32":
    from localjudge.run.windows import Backend, describe_status
else:
    from localjudge.run.posix import Backend, describe_status

MB = 1 << 20
START_UP_SECONDS = 0.15  # generous
# An online judge buffers a solution's output, and that changes its speed.
UNLIKE_A_SITE = {"PYTHONUNBUFFERED"}


class Runner:
    def __init__(self, proc: str = "/proc") -> None:
        environment = {key: value for key, value in os.environ.items() if key not in UNLIKE_A_SITE}
        self.backend = Backend({**environment, "LOCALJUDGE_PROC": proc})
        self.scratch = tempfile.TemporaryDirectory(prefix="judge-")
        self.work = tempfile.TemporaryDirectory(dir=self.scratch.name)

    def spare(self, name: str) -> str:
        """A name in the scratch folder, which an earlier run may have used."""
        return self.scratch.name + os.sep + name

    def path(self, name: str) -> str:
        """A free name in the scratch folder."""
        with suppress(FileNotFoundError):
            os.unlink(self.spare(name))  # emptying it instead would make ext4 flush it to disk
        return self.spare(name)

    def execute(self, job: Job) -> Run:
        run = self.together([job])
        # A fork is spared the start-up's time and memory, which could be what breaks a limit.
        seconds, memory, output = job.limits
        if run and (
            run.failure(job.limits)
            or not run.failure(Limits(seconds - START_UP_SECONDS, memory / 2, output))
        ):
            return run
        return self.start([job], warm=False)

    def together(self, jobs: Sequence[Job]) -> Run | None:
        """Run quick jobs in one go, until one fails. None if that short cut is not open."""
        can_fork = self.backend.can_fork and all(job.quick for job in jobs)
        return self.start(jobs, warm=True) if can_fork else None

    def run(
        self,
        command: Command,
        stdin: str,
        limits: Limits,
        output_name: str = "output",
        warm: bool = False,
    ) -> Run:
        quick = warm and command[0] == sys.executable and len(command) > 1
        return self.execute(Job(command, stdin, limits, output_name, quick))

    def start(self, jobs: Sequence[Job], warm: bool) -> Run:
        job, *followers = jobs
        seconds, memory, output = job.limits
        order = Order(
            command=[*map(os.fsencode, job.command)],
            stdin=os.fsencode(job.stdin),
            stdout=os.fsencode(self.path(job.output)),
            folder=os.fsencode(self.empty_folder()),
            limits=(seconds, int(memory * MB), int(output * MB)),
            followers=[
                tuple(map(os.fsencode, (each.command[1], each.stdin, self.path(each.output))))
                for each in followers
            ],
        )
        used = self.backend.execute(order, warm)
        return Run(
            used.status,
            used.cpu,
            used.wall,
            seconds=max(used.cpu, used.wall - used.excused),
            memory_mb=-(-used.memory * 10 // MB) / 10,  # rounded up: an overrun reads as one
            stderr=used.stderr,
            output=self.spare(job.output),
            output_mb=os.path.getsize(order.stdout) / MB,
            ending=describe_status(used.status) if used.status else "",
        )

    def empty_folder(self) -> str:
        with suppress(OSError):
            if os.access(self.work.name, os.W_OK) and not os.listdir(self.work.name):
                return self.work.name  # the usual case, and far cheaper than making it anew
        self.work.cleanup()
        self.work = tempfile.TemporaryDirectory(dir=self.scratch.name)
        return self.work.name

    def normalised(self, path: str, name: str) -> str:
        """The path itself if the file is clean already; otherwise that of a clean copy."""
        if casefile.is_clean(path):
            return path
        with open(self.path(name), "wb") as copy:
            copy.writelines(casefile.clean_chunks(path))
        return self.spare(name)

    def as_text(self, output: str) -> str:
        """An output with this system's line ends undone: on Windows, a plain print writes CRLF."""
        if os.linesep == "\n":
            return output
        with open(output, "rb") as original, open(self.path("output-lf"), "wb") as copy:
            copy.writelines(casefile.with_unix_line_ends(casefile.chunks(original)))
        return self.spare("output-lf")

    def abort(self) -> None:
        """From any thread: end the current run, and refuse further ones."""
        self.backend.abort()

    def close(self) -> None:
        self.backend.close()
        self.work.cleanup()
        self.scratch.cleanup()


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
