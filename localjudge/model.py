"""The judge's nouns. Read this first, and then the verdict step."""

from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from localjudge.run.order import overrun
from localjudge.settings import Settings

if TYPE_CHECKING:
    from localjudge.difference import Difference

Command = tuple[str, ...]


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    JE = "JE"


class Limits(NamedTuple):
    seconds: float
    memory_mb: float
    output_mb: float


class Job(NamedTuple):
    """One command, with its streams and limits."""

    command: Command
    stdin: str
    limits: Limits
    output: str = "output"  # a name in the runner's scratch folder
    quick: bool = False  # may take a short cut, so a failure has to be confirmed without


class Run(NamedTuple):
    """What came of a job."""

    status: int  # negative for a signal
    cpu_seconds: float
    wall_seconds: float
    seconds: float  # what the time limit applies to
    memory_mb: float
    stderr: bytes  # only its tail
    output: str  # a file, good until the runner writes another of that name
    output_mb: float
    ending: str = ""  # the status in words, unless it is 0

    def failure(self, limits: Limits) -> tuple[Verdict, str] | None:
        """The verdict and the reason, unless the program ended well."""
        match overrun((self.seconds, self.memory_mb, self.output_mb), limits):
            case "memory":
                used = f"used {self.memory_mb:.1f} MB"
                return Verdict.MLE, f"{used}; the limit is {limits.memory_mb:g} MB"
            case "output":
                return Verdict.OLE, f"wrote more than {limits.output_mb:g} MB"
            case "time":
                used = f"ran for {self.seconds:.3f} s ({self.cpu_seconds:.3f} s of CPU)"
                return Verdict.TLE, f"{used}; the limit is {limits.seconds:g} s"
        return (Verdict.RE, self.ending) if self.status else None


class Program(NamedTuple):
    """Anything that runs: a solution, a checker, a generator, a validator or a brute force."""

    source: str
    language: str
    command: Command

    def job(self, limits: Limits, *arguments: str, stdin: str, output: str, quick: bool) -> Job:
        quick = quick and self.language == "python"
        return Job((*self.command, *arguments), stdin, limits, output, quick)


class Case(NamedTuple):
    name: str
    input: str
    answer: str
    fault: str = ""  # why it cannot be judged


class Problem(NamedTuple):
    name: str
    folder: str
    settings: Settings
    solutions: tuple[str, ...]

    @property
    def limits(self) -> Limits:
        settings = self.settings
        return Limits(settings.time_limit, settings.memory_limit, settings.output_limit)

    @property
    def helper_limits(self) -> Limits:
        """For a checker, generator, validator or brute force, none of which has to be fast."""
        seconds, memory, output = self.limits
        return Limits(max(2, 10 * seconds), max(2048, memory), max(64, output))


class Task(NamedTuple):
    """One program on one case."""

    problem: Problem
    program: Program
    case: Case

    @property
    def solution(self) -> str:
        return self.program.source


class Result(NamedTuple):
    task: Task
    verdict: Verdict
    message: str = ""
    run: Run | None = None
    difference: "Difference | None" = None
