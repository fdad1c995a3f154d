"""Run a problem's helpers, and explain it when one fails."""

import marshal
import os
import re
import sys
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, Self

from localjudge import casefile
from localjudge.errors import JudgeError
from localjudge.model import Case, Finding, Job, Problem, Program, Run, Verdict
from localjudge.paths import all_files, shown
from localjudge.programs import Builder
from localjudge.run.runner import Runner

# An uncaught error in Python, Java, Node or Go exits with 1 or 2, just as a rejection does.
STACK_TRACE = (
    rb'(?m)^ +(\| +)?File ".*", line \d+|^\s+at .*(:\d+|Source|Method)\)?\r?$'
    rb"|^goroutine \d+ .*\[|^Error: .*[Mm]ain (class|method)"
)
DEEP_FRAMES = r"(?m)((?:^\s+at .*\n){2})(?:^\s+at .*\n)+"  # Java and Node put the cause above them
STEERED = os.path.join(os.path.dirname(__file__), "steered.py")
NO_DRAWS = marshal.dumps(([], {}))  # the trace of a generator that skips Python's exit
Steered = tuple[str, list[Any], dict[str, int]]  # the input, its draws, and their count by site
COLOUR = rb"\x1b\[[0-9;]*m"


class NotSteerable(Exception):
    def __init__(self, problem: Problem, reason: str) -> None:
        super().__init__(f"{shown(problem.helpers.generator)} cannot be steered, as {reason}")


class HelperResult(NamedTuple):
    """How a helper's run went."""

    program: Program
    run: Run
    failure: Finding | None
    said: str

    @classmethod
    def of(cls, program: Program, job: Job, run: Run, success: int = 0, said: bytes = b"") -> Self:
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


class Helpers:
    """The checkers, the interactor, and those of the other helpers whose roles were asked for."""

    def __init__(self, problem: Problem, builder: Builder, roles: Collection[str]) -> None:
        self.problem, paths = problem, problem.helpers
        built = {path: builder.helper(problem, path) for path in self.paths(problem, roles)}
        self.checkers = tuple(built[path] for path in problem.checkers)
        self.interactor = built.get(problem.settings.interactor or "")
        self.generator, self.brute = built.get(paths.generator), built.get(paths.brute)
        self.validators = [built[path] for path in paths.validators if path in built]

    @staticmethod
    def paths(problem: Problem, roles: Collection[str]) -> list[str]:
        generator, brute, validators, *_ = problem.helpers
        by_role = {"generator": [generator], "brute": [brute], "validators": validators}
        chosen = [path for role in roles for path in by_role.get(role, ())]
        return [*filter(None, [*problem.checkers, problem.settings.interactor, *chosen])]

    def job(self, program: Program | None, output: str, *arguments: str, **rest: Any) -> Job:
        assert program
        if program.fault:
            raise JudgeError(unusable(program))
        return program.job(self.problem.helper_limits, *arguments, output=output, **rest)

    def output_of(self, runner: Runner, program: Program, job: Job) -> str:
        result = HelperResult.of(program, job, runner.execute(job))
        if result.failure:
            raise JudgeError(result.explanation())
        return result.run.output

    def generate(self, runner: Runner, *arguments: int, warm: bool = False) -> str:
        assert self.generator
        job = self.job(self.generator, "gen", *map(str, arguments), warm=warm)
        path = self.output_of(runner, self.generator, job)
        return runner.normalised(path, "generated", self.problem.settings.raw)

    def steer(
        self, runner: Runner, plan: dict[str, Any], *arguments: int, seconds: float = 0
    ) -> Steered:
        """Generate with its draws answered by a plan, as steered.py explains."""
        assert self.generator
        job = self.job(self.generator, "gen", warm=True)
        files = runner.file("plan", marshal.dumps(plan)), runner.file("trace", NO_DRAWS)
        command = sys.executable, STEERED, *files, self.generator.source, *map(str, arguments)
        limits = job.limits._replace(seconds=seconds or job.limits.seconds)
        path = self.output_of(runner, self.generator, job._replace(command=command, limits=limits))
        trace, counts = marshal.loads(casefile.read(files[1]))
        return runner.normalised(path, "generated", self.problem.settings.raw), trace, counts

    def draws(self, runner: Runner, plan: dict[str, Any], *arguments: int) -> Steered:
        """As steer(), for the first run, which shows whether the generator can be steered."""
        if not self.generator or self.generator.language.name != "python":
            raise NotSteerable(self.problem, "it is not in Python")
        with suppress(JudgeError):
            steered = self.steer(runner, plan, *arguments)
            if steered[2].pop("repeats", 0):  # so draws that we take for free are tied together
                raise NotSteerable(self.problem, "it rewinds its chance, or uses one seed twice")
            if steered[2]:
                return steered
        raise NotSteerable(self.problem, "it draws nothing from the module random")

    def validate(self, runner: Runner, case: Case, warm: bool = False) -> None:
        for validator in self.validators:
            flags = case.arguments.get(validator.source, ())
            own = {os.path.relpath(p, validator.source): p for p in all_files(validator.source)}
            job = self.job(validator, "validate", *flags, stdin=case.input, warm=warm)
            job = job._replace(files={**own, **case.files})
            run = runner.execute(job)
            said = b"" if run.stderr else casefile.read(run.output, 1024)
            result = HelperResult.of(validator, job, run, self.problem.helpers.valid_status, said)
            if result.failure:
                rejects = result.failure[0] == Verdict.RE  # even by a crash: an assert is usual
                raise JudgeError(result.explanation("rejects the input" if rejects else ""))

    def case(self, runner: Runner, given: str, warm: bool = False) -> Case:
        """Validate an input, and give it the brute force's answer, if there is a brute force."""
        if case := warm and self.case_in_one_fork(runner, given):
            return case
        self.validate(runner, case := self.problem.case("generated", given), warm)
        if self.brute is None:
            return case
        job = self.job(self.brute, "brute", stdin=given, warm=warm)
        return case._replace(answer=self.output_of(runner, self.brute, job))

    def case_for_seed(self, runner: Runner, seed: int, warm: bool) -> Case:
        generating = self.job(self.generator, "gen", str(seed), warm=True)
        case = warm and self.case_in_one_fork(runner, runner.path("gen"), generating)
        if case and (self.problem.settings.raw or casefile.is_clean(case.input)):
            return case
        return self.case(runner, self.generate(runner, seed, warm=warm), warm)

    def case_in_one_fork(self, runner: Runner, given: str, *first: Job) -> Case | None:
        """Any first job, the validators and the brute force, if the runner can chain them."""
        reading = partial(self.job, stdin=given, warm=True)
        jobs = [*first, *(reading(each, "validate") for each in self.validators)]
        if self.brute:
            jobs.append(reading(self.brute, "brute"))
        is_plain = not self.problem.is_package or not self.validators  # it gives them flags
        run = runner.execute_warm(jobs) if jobs and is_plain else None
        if run and (run.failure(jobs[0].limits) or run.thread_crashed or run.disk_was_full):
            raise JudgeError("a helper failed in a warm fork; a fresh run will say which")
        answer = runner.path("brute") if self.brute else ""
        return run and self.problem.case("generated", given, answer)
