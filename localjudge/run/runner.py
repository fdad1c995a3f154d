"""Run one job at a time, in a scratch folder."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from localjudge import casefile
from localjudge.model import THREAD_CRASHES, Command, Job, Limits, Run
from localjudge.run.environment import environment
from localjudge.run.order import UNSURE, Order

if sys.platform == "win32":
    from localjudge.run.windows import Backend, describe_status
else:
    from localjudge.run.posix import Backend, describe_status

MB = 1 << 20
START_UP_SECONDS = 0.15  # generous
TINY_LIMIT_MB = 16
FULL_DISK_BYTES = 1 << 16


class Runner:
    disk_was_full_at = 0.0  # shared, as one runner may clear the space that another had lacked

    def __init__(self, proc: str = "/proc") -> None:
        self.backend = Backend({**environment(), "LOCALJUDGE_PROC": proc})
        self.scratch = tempfile.TemporaryDirectory(prefix="judge-")
        self.work = tempfile.TemporaryDirectory(dir=self.scratch.name)
        self.partner: Runner | None = None  # runs the other side of a dialogue

    def spare(self, name: str) -> str:
        """A name in the scratch folder, which an earlier run may have used."""
        return self.scratch.name + os.sep + name

    def path(self, name: str) -> str:
        """A free name in the scratch folder."""
        with suppress(FileNotFoundError):
            os.unlink(self.spare(name))  # emptying it instead would make ext4 flush it to disk
        return self.spare(name)

    def file(self, name: str, data: bytes = b"") -> str:
        with open(self.path(name), "wb") as file:
            file.write(data)
        return file.name

    def execute(self, job: Job) -> Run:
        run = self.together([job])
        # A fork is spared the start-up's time and memory, which could be what breaks a limit.
        seconds, memory, output, _ = job.limits
        near = Limits(seconds - START_UP_SECONDS, memory / 2, output)
        if run and (run.failure(job.limits) or not run._replace(ceiling_mb=0).failure(near)):
            return run
        return self.start([job])

    def together(self, jobs: Sequence[Job]) -> Run | None:
        """Run quick jobs in one go, until one fails. None if that short cut cannot be trusted."""
        if not self.backend.can_fork or not all(job.quick and not job.output_file for job in jobs):
            return None
        run = self.start(jobs, warm=True)
        return None if run.status == UNSURE else run

    def run(
        self,
        command: Command,
        stdin: str,
        limits: Limits,
        output_name: str = "output",
        warm: bool = False,
    ) -> Run:
        """The released spelling of execute()."""
        quick = warm and command[0] == sys.executable and len(command) > 1
        return self.execute(Job(command, stdin, limits, output_name, quick))

    def start(
        self,
        jobs: Sequence[Job],
        warm: bool = False,
        talk: tuple[Backend, int, int] | None = None,
    ) -> Run:
        """`talk` is the other side of a dialogue, with the pipes from it and to it."""
        job, started = jobs[0], time.monotonic()
        ceiling = job.limits.memory_mb + job.spare_mb
        if ceiling < TINY_LIMIT_MB and self.backend.can_fork:
            ceiling = max(ceiling, self.floor_mb)
        order = self.order(job, jobs[1:], ceiling)
        used = self.backend.execute(order, warm, talk)
        if shutil.disk_usage(self.scratch.name).free < FULL_DISK_BYTES:
            Runner.disk_was_full_at = time.monotonic()
        return Run(
            used.status,
            used.cpu,
            used.wall,
            seconds=max(used.cpu, used.wall - used.excused),
            memory_mb=-(-used.memory * 10 // MB) / 10,  # rounded up: an overrun reads as one
            stderr=used.stderr,
            output=self.spare(job.output),
            output_mb=order.output_size() / MB,
            ending=describe_status(used.status) if used.status else "",
            ceiling_mb=ceiling if ceiling > job.limits.memory_mb else 0,
            marks=tuple(mark.decode() for mark in used.marks),
            stderr_mb=used.stderr_size / MB,
            disk_was_full=Runner.disk_was_full_at >= started,
        )

    def order(self, job: Job, followers: Sequence[Job], memory_mb: float) -> Order:
        folder, stdout = job.folder or self.empty_folder(), self.path(job.output)
        for name, source in job.files.items():
            os.makedirs(os.path.dirname(os.path.join(folder, name)), exist_ok=True)
            shutil.copyfile(source, os.path.join(folder, name))
        outputs = [stdout, *[os.path.join(folder, job.output_file)] * bool(job.output_file)]
        return Order(
            command=[*map(os.fsencode, (located(job.command[0]), *job.command[1:]))],
            environment=dict(job.environment),
            folder=os.fsencode(folder),
            stdin=os.fsencode(job.stdin),
            stdout=os.fsencode(stdout),
            stderr=os.fsencode(job.errors and self.path(job.errors)),
            outputs=[*map(os.fsencode, outputs)],
            limits=(job.limits.seconds, int(memory_mb * MB), int(job.limits.output_mb * MB)),
            stack=int(job.limits.stack * MB),
            marks=[mark.encode() for mark in (*THREAD_CRASHES, *job.marks)],
            followers=[
                tuple(map(os.fsencode, (each.command[1], each.stdin, self.path(each.output))))
                for each in followers
            ],
        )

    @cached_property
    def floor_mb(self) -> float:
        """A child's peak starts at its launcher's size, so a figure up to this proves nothing."""
        nothing = Job(("/bin/sh", "-c", ":"), os.devnull, Limits(9, 99, 1), "floor")
        return self.start([nothing]).memory_mb + 1

    def empty_folder(self) -> str:
        with suppress(OSError):
            if os.access(self.work.name, os.W_OK) and not os.listdir(self.work.name):
                return self.work.name  # the usual case, and far cheaper than making it anew
        self.work.cleanup()
        self.work = tempfile.TemporaryDirectory(dir=self.scratch.name)
        return self.work.name

    def collect(self, name: str) -> str | None:
        """Take a plain file out of the last run's working folder, before that is emptied."""
        path = os.path.join(self.work.name, name)
        if not os.path.isfile(path) or os.path.islink(path):
            return None
        os.rename(path, self.path("collected"))
        return self.spare("collected")

    def normalised(self, path: str, name: str, raw: bool = False) -> str:
        """The path itself if the file is clean or wanted raw; otherwise that of a clean copy."""
        if raw or casefile.is_clean(path):
            return path
        with open(self.path(name), "wb") as copy:
            copy.writelines(casefile.clean_chunks(path))
        return self.spare(name)

    def as_text(self, output: str, raw: bool = False) -> str:
        """An output with this system's line ends undone: on Windows, a plain print writes CRLF."""
        if raw or os.linesep == "\n":
            return output
        with open(output, "rb") as original, open(self.path("output-lf"), "wb") as copy:
            copy.writelines(casefile.with_unix_line_ends(casefile.chunks(original)))
        return self.spare("output-lf")

    def abort(self) -> None:
        """From any thread: end the current run, and refuse further ones."""
        self.backend.abort()
        if self.partner:
            self.partner.abort()

    def close(self) -> None:
        if self.partner:
            self.partner.close()
        self.backend.close()
        self.work.cleanup()
        self.scratch.cleanup()


def located(program: str) -> str:
    return program if os.path.isabs(program) else os.path.abspath(shutil.which(program) or program)


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
