"""The judge's nouns. Read this first, and then verdict/."""

import os
from collections.abc import Mapping
from enum import StrEnum
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from localjudge.run.order import overrun
from localjudge.settings import Settings

if TYPE_CHECKING:
    from localjudge.difference import Difference

Command = tuple[str, ...]
NOTHING: Mapping[Any, Any] = MappingProxyType({})
# Python, Java and Rust print these when a thread dies, and may still exit with status 0.
THREAD_CRASHES = ("Exception in thread", "Exception ignored in thread", "panicked at")


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"


Finding = tuple[Verdict, str]  # with its reason
FAILURES = frozenset({Verdict.WA, Verdict.TLE, Verdict.MLE, Verdict.OLE, Verdict.RE})


# ---- Running


class Limits(NamedTuple):
    seconds: float
    memory_mb: float
    output_mb: float
    stack_mb: float | None = None

    @property
    def stack(self) -> float:
        return self.stack_mb or max(8, self.memory_mb)


class Job(NamedTuple):
    """One command, with its streams, files and limits."""

    command: Command
    stdin: str
    limits: Limits
    output: str = "output"  # stdout's name in the runner's scratch folder
    quick: bool = False  # may take a short cut, so a failure has to be confirmed without
    errors: str = ""  # likewise stderr's name, if all of it is wanted
    folder: str = ""  # where to work; by default, in an empty folder
    files: Mapping[str, str] = NOTHING  # copied there first: each name with its source
    output_file: str = ""  # a name there that the output limit covers too
    environment: Mapping[str, str] = NOTHING
    marks: tuple[str, ...] = ()  # phrases to notice anywhere in stderr
    spare_mb: float = 0  # memory on top of the limit, for a runtime that enforces it itself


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
    ceiling_mb: float = 0  # if set, memory up to here may not be the program's own
    marks: tuple[str, ...] = ()  # those that showed
    stderr_mb: float = 0
    disk_was_full: bool = False

    @property
    def thread_crashed(self) -> bool:
        return any(mark in THREAD_CRASHES for mark in self.marks)

    def broken_limit(self, limits: Limits) -> Finding | None:
        allowed = limits.seconds, max(limits.memory_mb, self.ceiling_mb), limits.output_mb
        match overrun((self.seconds, self.memory_mb, self.output_mb), allowed):
            case "memory":
                used = f"used {self.memory_mb:.1f} MB"
                return Verdict.MLE, f"{used}; the limit is {limits.memory_mb:g} MB"
            case "output":
                return Verdict.OLE, f"wrote more than {limits.output_mb:g} MB"
            case "time":
                used = f"ran for {self.seconds:.3f} s ({self.cpu_seconds:.3f} s of CPU)"
                return Verdict.TLE, f"{used}; the limit is {limits.seconds:g} s"
        return None

    def failure(self, limits: Limits) -> Finding | None:
        """Nothing, if the program ended well."""
        return self.broken_limit(limits) or ((Verdict.RE, self.ending) if self.status else None)


class Speech(NamedTuple):
    speaker: str  # the solution or the interactor
    text: bytes


# ---- Programs


class Language(NamedTuple):
    """A row of languages.toml. docs/languages.md explains the keys."""

    name: str
    suffixes: tuple[str, ...] = ()
    run: Command = ()
    build: Command = ()
    flags: Command = ()
    version: Command = ()
    copy_as: str = ""
    precompile: str = ""
    out_of_memory: str = ""
    spare_memory: float = 0
    build_seconds: float = 60


class Program(NamedTuple):
    """Anything that runs: a solution, checker, interactor, generator, validator or brute force."""

    source: str
    language: Language
    command: Command = ()  # each word is a format string, to be given the limits
    uses: tuple[str, ...] = ()  # the other files of the user's that went into its build
    fault: Finding | None = None  # CE if its build failed; JE if a tool is missing

    def job(self, limits: Limits, *arguments: str, stdin: str = os.devnull, **rest: Any) -> Job:
        language = self.language
        stack_kb = int(min(limits.stack, 1024) * 1024)  # the most that a JVM takes
        sizes = {"memory_mb": max(1, int(limits.memory_mb)), "stack_kb": stack_kb}
        sizes["safe_stack_kb"] = stack_kb * 7 // 8
        job = Job(
            (*(word.format(**sizes) for word in self.command), *arguments), stdin, limits, **rest
        )
        return job._replace(
            quick=job.quick and language.run == ("{python}", "{source}"),
            environment={"ONLINE_JUDGE": "true"} if language.build else NOTHING,
            marks=(language.out_of_memory,) if language.out_of_memory else (),
            spare_mb=language.spare_memory,
        )

    def failure(self, run: Run, limits: Limits) -> Finding | None:
        """As the run's, but a runtime that gives up for want of memory has broken that limit."""
        if self.language.out_of_memory in run.marks and (run.status or run.thread_crashed):
            return (
                Verdict.MLE,
                f"{self.language.out_of_memory}; the limit is {limits.memory_mb:g} MB",
            )
        return run.failure(limits)


# ---- Problems


class Case(NamedTuple):
    name: str
    input: str
    answer: str  # empty, if a dialogue has none
    fault: str = ""  # why it cannot be judged
    # Only a package sets the rest.
    rules: Mapping[str, Any] = NOTHING  # settings for this case alone
    files: Mapping[str, str] = NOTHING  # for the solution's working folder
    arguments: Mapping[str, Command] = NOTHING  # for "solution", "checker", or a validator's path


class Expectation(NamedTuple):
    """What verify holds a program to."""

    required: frozenset[Verdict] = frozenset()  # some case must get one of these
    permitted: frozenset[Verdict] = FAILURES | {Verdict.AC}  # and every case one of these
    cases: str = ".*"  # a pattern for the names of the cases that this is about
    excuse: str = ""  # if set, why a miss proves nothing


class Omission(NamedTuple):
    """Something that was not judged, and that the user must hear of."""

    path: str
    reason: str
    is_fault: bool = False  # whether it makes the exit status 2


class Helpers(NamedTuple):
    """Paths. The first checker and the interactor are settings."""

    generator: str = ""
    brute: str = ""
    validators: tuple[str, ...] = ()
    valid_status: int = 0
    more_checkers: tuple[str, ...] = ()
    seconds: float = 2  # the least time that a helper gets


class Timing(NamedTuple):
    """How a package that gives no time limit derives one."""

    accepted: tuple[str, ...]
    multiplier: float
    step: float


class Problem(NamedTuple):
    name: str
    folder: str
    settings: Settings
    solutions: tuple[str, ...]
    languages: Mapping[str, Language] = NOTHING
    cases: tuple[Case, ...] = ()
    fault: str = ""  # why there are no cases
    helpers: Helpers = Helpers()
    expected: Mapping[str, tuple[Expectation, ...]] = NOTHING  # for each program that verify runs
    omissions: tuple[Omission, ...] = ()
    notes: tuple[str, ...] = ()
    new_case: tuple[str, str] | None = None  # the folder and the answer's suffix, if it takes one
    # Only a package sets the rest.
    is_package: bool = False
    needs_yaml: bool = False  # and so was read as a plain folder
    dialects: Mapping[str, str] = NOTHING  # a language's name, where a suffix does not tell
    entry_points: Mapping[str, str] = NOTHING  # the main file or class of a folder
    timing: Timing | None = None

    @property
    def limits(self) -> Limits:
        keys = self.settings
        return Limits(keys.time_limit, keys.memory_limit, keys.output_limit, keys.stack_limit)

    @property
    def helper_limits(self) -> Limits:
        """No helper has to be fast."""
        seconds, memory, output, _ = self.limits
        return Limits(max(self.helpers.seconds, 10 * seconds), max(2048, memory), max(64, output))

    def having(self, **settings: Any) -> "Problem":
        return self._replace(settings=self.settings._replace(**settings))


SCORING_NOTE = "this is a scoring problem, and is judged pass or fail: no score is computed"
ACCEPTED = (Expectation(permitted=frozenset({Verdict.AC})),)


# ---- Judging


class Task(NamedTuple):
    """One program on one case."""

    problem: Problem
    program: Program
    case: Case
    checkers: tuple[Program, ...] = ()
    interactor: Program | None = None

    @property
    def solution(self) -> str:
        return self.program.source

    @property
    def command(self) -> Command:
        return self.program.job(self.problem.limits).command

    @property
    def programs(self) -> tuple[Program, ...]:
        return *self.checkers, *filter(None, [self.interactor]), self.program


class Result(NamedTuple):
    task: Task
    verdict: Verdict
    message: str = ""
    run: Run | None = None
    difference: "Difference | None" = None
    speeches: tuple[Speech, ...] = ()  # the end of a dialogue
