"""Run a problem's helpers: its generator, validator, brute force and checker."""

import os
from typing import NamedTuple

from localjudge import find, programs
from localjudge.errors import JudgeError
from localjudge.find import shown
from localjudge.model import Case, Job, Problem, Program, Run, Verdict
from localjudge.run.runner import Runner


class HelperFailed(JudgeError):
    def __init__(self, program: Program, job: Job, run: Run, rejects: bool = False) -> None:
        with open(run.output, "rb") as stdout:
            said = (stdout.read(1024) if rejects else b"") + run.stderr
        self.said = said.decode(errors="surrogateescape").strip()
        self.run, (self.verdict, reason) = run, run.failure(job.limits) or (Verdict.AC, "")
        is_rejection = self.verdict == Verdict.RE and job.output == "validate"
        what = "rejects the input" if is_rejection else f"failed: {reason}"
        last_lines = self.said.splitlines()[-8:]
        super().__init__("\n".join([f"{shown(program.source)} {what}", *last_lines]))


def call(runner: Runner, program: Program, job: Job, rejects: bool = False) -> str:
    """Return the file that holds its output. With `rejects`, what it prints is its reason."""
    run = runner.execute(job)
    if run.failure(job.limits):
        raise HelperFailed(program, job, run, rejects)
    return run.output


class Helpers(NamedTuple):
    problem: Problem
    programs: dict[str, Program]  # by role

    @classmethod
    def of(cls, problem: Problem) -> "Helpers":
        paths = find.helpers(problem.folder)
        return cls(problem, {role: programs.program(path) for role, path in paths.items()})

    def job(self, role: str, stdin: str, *arguments: str, quick: bool = False) -> Job:
        limits = self.problem.helper_limits
        return self.programs[role].job(limits, *arguments, stdin=stdin, output=role, quick=quick)

    def run(self, runner: Runner, job: Job) -> str:
        return call(runner, self.programs[job.output], job, job.output == "validate")

    def case(self, runner: Runner, stdin: str, quick: bool, *first: Job) -> Case:
        """Validate an input and ask the brute force, after any job that makes the input."""
        roles = [role for role in ("validate", "brute") if role in self.programs]
        jobs = [*first, *(self.job(role, stdin, quick=quick) for role in roles)]
        if run := runner.together(jobs):
            if run.failure(jobs[0].limits):
                raise HelperFailed(self.programs[jobs[0].output], jobs[0], run)
            return Case("generated", stdin, runner.spare("brute"))
        for job in first:
            self.run(runner, job)
        stdin = stdin if self.problem.settings.raw else runner.normalised(stdin, "generated")
        outputs = [self.run(runner, self.job(role, stdin)) for role in roles]
        return Case("generated", stdin, outputs[-1])

    def generated(self, runner: Runner, seed: int, quick: bool) -> Case:
        job = self.job("gen", os.devnull, str(seed), quick=quick)
        return self.case(runner, runner.spare("gen"), quick, job)
