"""Time commands side by side, and print each figure against its target."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

# Both variables make Python behave unlike a user's.
ENVIRONMENT = {
    key: value
    for key, value in os.environ.items()
    if key not in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
}


class Command(NamedTuple):
    words: Sequence[str | Path]
    stdin: str | Path = os.devnull
    status: int = 0
    folder: Path | None = None
    before: Callable[[], object] = lambda: None  # not timed


class Row(NamedTuple):
    work: str
    measured: str
    target: str
    is_met: bool

    def __str__(self) -> str:
        return f"{'ok' if self.is_met else 'MISS':5}{self.work:44}{self.measured:36}{self.target}"


def run(command: Command) -> float:
    command.before()
    with open(command.stdin, "rb") as stdin:
        started = time.perf_counter()
        done = subprocess.run(
            command.words,
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            cwd=command.folder,
            env=ENVIRONMENT,
        )
        seconds = time.perf_counter() - started
    if done.returncode != command.status:
        raise SystemExit(f"{command.words} exited with {done.returncode}\n{done.stderr.decode()}")
    return seconds


def medians(commands: Sequence[Command], rounds: int) -> list[float]:
    """The commands take turns, so that a slow spell of the machine hits them all."""
    times = [[run(command) for command in commands] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times)]


def at_most(work: str, ours: float, theirs: float, factor: float) -> Row:
    measured = f"{ours:.3f} s / {theirs:.3f} s = {ours / theirs:.2f}"
    return Row(work, measured, f"at most {factor:g}", ours / theirs <= factor)


def faster(work: str, ours: float, theirs: float, factor: float) -> Row:
    measured = f"{theirs:.3f} s / {ours:.3f} s = {theirs / ours:.1f}"
    return Row(work, measured, f"at least {factor:g}", theirs / ours >= factor)


def peak_mb(command: Command) -> float:
    with tempfile.NamedTemporaryFile() as report:
        run(command._replace(words=["time", "-q", "-f", "%M", "-o", report.name, *command.words]))
        return int(report.read()) / 1024


def within(work: str, command: Command, megabytes: int) -> Row:
    """Against 1 s, and against a memory limit as GNU time measures it."""
    (seconds,), peak = medians([command], 5), peak_mb(command)
    target = f"under 1 s, {megabytes} MB"
    return Row(work, f"{seconds:.2f} s, {peak:.0f} MB", target, seconds < 1 and peak < megabytes)
