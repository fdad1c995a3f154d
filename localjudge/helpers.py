"""Run a problem's helpers, and explain it when one fails."""

import os
import re
from typing import NamedTuple

from localjudge import casefile
from localjudge.errors import JudgeError
from localjudge.model import Case, Finding, Job, Problem, Program, Run, Verdict
from localjudge.paths import shown
from localjudge.programs import Workshop
from localjudge.run.runner import Runner

# An uncaught error in Python, Java, Node or Go exits with 1 or 2, just as a rejection does.
STACK_TRACE = (
    rb'(?m)^ +(\| +)?File ".*", line \d+|^\s+at .*(:\d+|Source|Method)\)?\r?$'
    rb"|^goroutine \d+ .*\[|^Error: .*[Mm]ain (class|method)"
)
DEEP_FRAMES = r"(?m)((?:^\s+at .*\n){2})(?:^\s+at .*\n)+"  # Java and Node put the cause above them
COLOUR = rb"\x1b\[[0-9;]*m"


class HelperFailed(JudgeError):
    pass


class Ending(NamedTuple):
    """How a helper's run went."""

    program: Program
    run: Run
    failure: Finding | None
    said: str

    @classmethod
    def of(
        cls, program: Program, job: Job, run: Run, success: int = 0, said: bytes = b""
    ) -> "Ending":
        run = run._replace(stderr=run.stderr and re.sub(COLOUR, b"", run.stderr))
        failure = run.broken_limit(job.limits)
        if run.status != success:
            failure = program.failure(run, job.limits)
        if failure is None and run.thread_crashed:
            failure = Verdict.RE, "one of its threads crashed"
        elif failure is None and run.status != success:
            failure = Verdict.RE, f"exited with status 0, not {success}"
        if run.disk_was_full and (failure or run.output_mb):
            failure = Verdict.JE, full_disk(run.output)
        text = (said + run.stderr).decode(errors="surrogateescape").strip()
        return cls(program, run, failure, text)

    @property
    def is_deliberate(self) -> bool:
        """Whether it chose its exit status: it broke no limit, and did not crash."""
        if self.failure is None:
            return True
        has_crashed = self.run.thread_crashed or re.search(STACK_TRACE, self.run.stderr)
        return self.failure[0] == Verdict.RE and self.run.status >= 0 and not has_crashed

    def explanation(self, what: str = "") -> str:
        what = what or f"failed: {self.failure[1] if self.failure else 'for no known reason'}"
        lines = re.sub(DEEP_FRAMES, r"\1", self.said + "\n").expandtabs(4).splitlines()
        return "\n".join([f"{shown(self.program.source)} {what}", *filter(None, lines[-8:])])


def full_disk(scratch_file: str) -> str:
    folder = os.path.dirname(os.path.dirname(scratch_file))
    return f"the disk that holds {folder} is full; free some space, or point TMPDIR at another"


def unusable(program: Program) -> str:
    verdict, reason = program.fault or (None, "")
    return f"{shown(program.source)} cannot be used: {reason}" if verdict == Verdict.CE else reason


def opening(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read(1024)


class Crew(NamedTuple):
    """The helpers that make a case."""

    problem: Problem
    generator: Program | None
    validators: tuple[Program, ...]
    brute: Program | None

    @classmethod
    def of(cls, problem: Problem, workshop: Workshop) -> "Crew":
        paths = problem.helpers
        generator, brute = (workshop.program(problem, path) if path else None for path in paths[:2])
        validators = (workshop.program(problem, path) for path in paths.validators)
        return cls(problem, generator, tuple(validators), brute)

    def job(self, program: Program, *arguments: str, stdin: str, output: str, quick: bool) -> Job:
        if program.fault:
            raise HelperFailed(unusable(program))
        limits = self.problem.helper_limits
        return program.job(limits, *arguments, stdin=stdin, output=output, quick=quick)

    def output_of(self, runner: Runner, program: Program, job: Job) -> str:
        ending = Ending.of(program, job, runner.execute(job))
        if ending.failure:
            raise HelperFailed(ending.explanation())
        return ending.run.output

    def generating(self, arguments: tuple[int, ...], quick: bool) -> Job:
        assert self.generator
        words = map(str, arguments)
        return self.job(self.generator, *words, stdin=os.devnull, output="gen", quick=quick)

    def generate(self, runner: Runner, *arguments: int, quick: bool = False) -> str:
        assert self.generator
        path = self.output_of(runner, self.generator, self.generating(arguments, quick))
        return runner.normalised(path, "generated", self.problem.settings.raw)

    def validate(
        self, runner: Runner, stdin: str, case: Case | None = None, quick: bool = False
    ) -> None:
        for validator in self.validators:
            flags = case.arguments.get(validator.source, ()) if case else ()
            job = self.job(validator, *flags, stdin=stdin, output="validate", quick=quick)
            run = runner.execute(job)
            said = b"" if run.stderr else opening(run.output)
            ending = Ending.of(validator, job, run, self.problem.helpers.valid_status, said)
            if ending.failure:
                rejects = ending.failure[0] == Verdict.RE  # even by a crash: an assert is usual
                raise HelperFailed(ending.explanation("rejects the input" * rejects))

    def answer(self, runner: Runner, stdin: str, quick: bool = False) -> str:
        """The brute force's; with none, no file."""
        if self.brute is None:
            return ""
        job = self.job(self.brute, stdin=stdin, output="brute", quick=quick)
        return self.output_of(runner, self.brute, job)

    def case(self, runner: Runner, stdin: str, quick: bool) -> Case:
        if case := quick and self.in_one_go(runner, stdin):
            return case
        self.validate(runner, stdin, quick=quick)
        return Case("generated", stdin, self.answer(runner, stdin, quick))

    def case_for_seed(self, runner: Runner, seed: int, quick: bool) -> Case:
        generating = self.generating((seed,), quick)
        case = quick and self.in_one_go(runner, runner.spare("gen"), generating)
        if case and (self.problem.settings.raw or casefile.is_clean(case.input)):
            return case
        return self.case(runner, self.generate(runner, seed, quick=quick), quick)

    def in_one_go(self, runner: Runner, stdin: str, *first: Job) -> Case | None:
        """Any first job, the validators and the brute force, if the runner can chain them."""
        jobs = list(first)
        for number, validator in enumerate(self.validators):
            jobs.append(self.job(validator, stdin=stdin, output=f"validate{number}", quick=True))
        if self.brute:
            jobs.append(self.job(self.brute, stdin=stdin, output="brute", quick=True))
        run = runner.together(jobs) if jobs and not self.problem.helpers.valid_status else None
        if run and (run.failure(jobs[0].limits) or run.thread_crashed or run.disk_was_full):
            raise HelperFailed("a helper failed in a quick run; an ordinary one will say which")
        return run and Case("generated", stdin, runner.spare("brute") if self.brute else "")
