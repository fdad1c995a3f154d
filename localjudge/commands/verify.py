"""Check a problem's cases and solutions against each other."""

import os
from collections.abc import Iterator

from localjudge import find, submittable
from localjudge.commands import options
from localjudge.commands.options import Arguments, Parser
from localjudge.errors import JudgeError
from localjudge.find import shown
from localjudge.helpers import Helpers
from localjudge.model import Case, Limits, Problem, Result, Verdict
from localjudge.pool import Pool
from localjudge.report import verify as report
from localjudge.report.terminal import screen
from localjudge.report.verify import Check
from localjudge.run.runner import Runner
from localjudge.verdict import case_files, judge, tasks_for


class Verifier:
    """Each check has one entry for each thing checked: what is wrong with it, or nothing."""

    def __init__(self, pool: Pool, problem: Problem) -> None:
        self.pool, self.problem, self.helpers = pool, problem, Helpers.of(problem)
        self.cases = find.cases(problem.folder)
        self.could_not_judge = not self.cases

    def checks(self) -> dict[str, Check]:
        return {
            "inputs": self.inputs(),
            "answers": self.answers(),
            "solutions": self.solutions(),
            "wrong caught": self.wrong_solutions(),
            "submittable": self.submittable(),
        }

    def results(self, program: str, limits: Limits | None = None) -> Iterator[Result]:
        screen.status(shown(program))
        tasks = tasks_for(self.problem, program, self.cases)
        for result in self.pool.map(lambda runner, task: judge(runner, task, False, limits), tasks):
            self.could_not_judge |= result.verdict == Verdict.JE
            yield result

    def inputs(self) -> Check:
        if not self.cases:
            return Check([f"no cases in {shown(self.problem.folder)}"])
        if gap := find.missing(self.problem.folder, "validate"):
            return Check([], gap)
        return Check(list(self.pool.map(self.input_fault, self.cases)))

    def input_fault(self, runner: Runner, case: Case) -> str:
        try:
            stdin, _ = case_files(runner, case, self.problem.settings)
            self.helpers.run(runner, self.helpers.job("validate", stdin))
        except JudgeError as error:
            return f"{case.name}: {error}"
        return ""

    def answers(self) -> Check:
        if gap := find.missing(self.problem.folder, "brute"):
            return Check([], gap)
        results = self.results(self.helpers.programs["brute"].source, self.problem.helper_limits)
        return Check([fault_in(result) for result in results], "there are no cases")

    def solutions(self) -> Check:
        if not self.cases:
            return Check([], "there are no cases")
        faults = [
            next(filter(None, [*map(fault_in, self.results(solution))]), "")
            for solution in self.problem.solutions
        ]
        return Check(faults, f"write solutions/{self.problem.name}.py")

    def wrong_solutions(self) -> Check:
        folder = os.path.join(self.problem.folder, "wrong")
        faults = [self.why_uncaught(path) for path in find.scripts_in(folder)]
        return Check(faults, f"put plausible mistakes in {shown(folder)}/")

    def why_uncaught(self, path: str) -> str:
        verdicts = set()
        for result in self.results(path):
            if result.verdict == Verdict.WA:
                return ""
            verdicts.add(result.verdict)
        return f"{shown(path)} gets no WA, only {', '.join(sorted(verdicts)) or 'no verdict'}"

    def submittable(self) -> Check:
        faults = [
            "\n".join(f"{shown(path)}: {obstacle}" for obstacle in submittable.obstacles(path))
            for path in self.problem.solutions
        ]
        return Check(faults, f"write solutions/{self.problem.name}.py")


def fault_in(result: Result) -> str:
    if result.verdict == Verdict.AC:
        return ""
    task = result.task
    return f"{shown(task.solution)} gets {result.verdict} on {task.case.name}\n{result.message}"


def parser() -> Parser:
    parser = Parser("verify", __doc__)
    parser.add_argument("target", metavar="PROBLEM", nargs="?", help="default: every problem")
    parser.add_jobs()
    return parser


def main(arguments: Arguments, home: str | None) -> int:
    request = options.request(arguments, home)
    with Pool(arguments.jobs) as pool:
        verifiers = [Verifier(pool, problem) for problem in find.problems(request)]
        table = {verifier.problem.name: verifier.checks() for verifier in verifiers}
    report.show(table)
    if any(verifier.could_not_judge for verifier in verifiers):
        return 2
    return int(any(any(check.faults) for row in table.values() for check in row.values()))
