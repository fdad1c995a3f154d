"""Run one program at a time under limits, in a scratch folder."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from localjudge import casefile
from localjudge.errors import JudgeError
from localjudge.run.system import Backend, describe_status

MB = 1 << 20


class Limits(NamedTuple):
    seconds: float
    memory_mb: float
    output_mb: float


class Run(NamedTuple):
    status: int  # negative for a signal
    cpu_seconds: float
    wall_seconds: float
    seconds: float  # what the time limit applies to
    memory_mb: float
    stderr: bytes  # only its tail
    output: str  # a file, good until the runner writes another of that name
    output_mb: float

    def broken_limit(self, limits: Limits) -> tuple[str, str] | None:
        """The verdict and the reason. Memory is first, as filling it is often what took time."""
        if self.memory_mb > limits.memory_mb:
            return "MLE", f"used {self.memory_mb:.1f} MB; the limit is {limits.memory_mb:g} MB"
        if self.output_mb > limits.output_mb:
            return "OLE", f"wrote more than {limits.output_mb:g} MB"
        if self.seconds > limits.seconds:
            return "TLE", (
                f"ran for {self.seconds:.3f} s ({self.cpu_seconds:.3f} s of CPU); "
                f"the limit is {limits.seconds:g} s"
            )
        return None

    def failure(self, limits: Limits) -> tuple[str, str] | None:
        """The verdict and the reason, unless the program ended well."""
        crash = ("RE", describe_status(self.status)) if self.status else None
        return self.broken_limit(limits) or crash


class Runner:
    can_fork = Backend.can_fork

    def __init__(self, proc: str = "/proc") -> None:
        self.backend = Backend(proc)
        self.scratch = make_scratch_folder()

    def path(self, name: str) -> str:
        """A free name in the scratch folder."""
        path = self.spare(name)
        with suppress(FileNotFoundError):
            os.unlink(path)  # emptying it instead would make ext4 flush it to disk
        return path

    def spare(self, name: str) -> str:
        """A name in the scratch folder, which an earlier run may have used."""
        return self.scratch + os.sep + name

    def run(
        self,
        command: tuple[str, ...],
        stdin: str,
        limits: Limits,
        output_name: str = "output",
        warm: bool = False,
        followers: Sequence[tuple[str, str, str]] = (),
    ) -> Run:
        """With `warm`, a script for our own interpreter is forked instead of started, if possible.

        That fork then runs the followers, each a script with its stdin and stdout, until one fails.
        """
        output, folder = self.path(output_name), self.spare("work")
        in_bytes = (limits.seconds, int(limits.memory_mb * MB), int(limits.output_mb * MB))
        warm = warm and command[0] == sys.executable and len(command) > 1
        make_empty(folder)
        status, cpu, wall, waited, memory, stderr = self.backend.execute(
            command, stdin, output, folder, in_bytes, warm, followers
        )
        seconds = max(cpu, wall - waited)
        output_mb = os.path.getsize(output) / MB
        memory_mb = -(-memory * 10 // MB) / 10  # rounded up, so an overrun always reads as one
        return Run(status, cpu, wall, seconds, memory_mb, stderr, output, output_mb)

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
        remove_folder(self.scratch)


def make_scratch_folder() -> str:
    # Importing tempfile would take longer than judging ten native cases.
    choices = [*map(os.environ.get, ("TMPDIR", "TEMP", "TMP")), "/tmp"]
    for parent in filter(None, choices):
        folder = os.path.join(os.path.abspath(parent), f"judge-{os.urandom(8).hex()}")
        with suppress(OSError):
            os.mkdir(folder, 0o700)
            return folder
    raise JudgeError("cannot create a scratch folder; set TMPDIR to a folder that can be written")


def make_empty(folder: str) -> None:
    with suppress(OSError):
        if os.access(folder, os.W_OK) and not os.listdir(folder):
            return  # the usual case, and far cheaper than making it anew
    remove_folder(folder)
    os.mkdir(folder)


def remove_folder(folder: str) -> None:
    """Remove a folder with all in it, even what a solution made read-only."""
    try:
        os.rmdir(folder)
    except FileNotFoundError:
        pass
    except OSError:
        os.chmod(folder, 0o700)
        for entry in list(os.scandir(folder)):
            # On Windows, a junction is a link that is_symlink() does not own up to.
            is_link = entry.is_symlink() or getattr(os.lstat(entry), "st_reparse_tag", False)
            if entry.is_dir() and not is_link:
                remove_folder(entry.path)
            else:
                if sys.platform == "win32" and not is_link:
                    os.chmod(entry, 0o600)
                os.unlink(entry)
        os.rmdir(folder)


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
