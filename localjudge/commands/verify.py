"""Check a problem's cases and solutions against each other."""

import os
from collections.abc import Iterator

from localjudge import find, helpers, submittable
from localjudge.errors import JudgeError
from localjudge.find import Case, Problem, shown
from localjudge.pool import Pool
from localjudge.report import verify as report
from localjudge.report.terminal import screen
from localjudge.report.verify import Check
from localjudge.run.runner import Runner
from localjudge.verdict import Result, case_files, helper_limits, judge, tasks_for


class Verifier:
    """Each check has one entry for each thing checked: what is wrong with it, or nothing."""

    def __init__(self, pool: Pool, problem: Problem) -> None:
        self.pool, self.problem = pool, problem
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

    def results(self, problem: Problem, program: str) -> Iterator[Result]:
        screen.status(shown(program))
        for result in self.pool.map(judge, tasks_for(problem, program, self.cases)):
            self.could_not_judge |= result.verdict == "JE"
            yield result

    def inputs(self) -> Check:
        if not self.cases:
            return Check([f"no cases in {shown(self.problem.folder)}"])
        if gap := helpers.missing(self.problem, "validate.py"):
            return Check([], gap)
        return Check(list(self.pool.map(self.input_fault, self.cases)))

    def input_fault(self, runner: Runner, case: Case) -> str:
        try:
            stdin, _ = case_files(runner, case, self.problem.settings)
            helpers.run_helper(runner, self.problem, "validate.py", stdin)
        except JudgeError as error:
            return f"{case.name}: {error}"
        return ""

    def answers(self) -> Check:
        if gap := helpers.missing(self.problem, "brute.py"):
            return Check([], gap)
        seconds, memory, output = helper_limits(self.problem.settings)
        settings = self.problem.settings._replace(
            time_limit=seconds, memory_limit=memory, output_limit=output
        )
        brute = helpers.path_of(self.problem, "brute.py")
        results = self.results(self.problem._replace(settings=settings), brute)
        return Check([fault_in(result) for result in results], "there are no cases")

    def solutions(self) -> Check:
        if not self.cases:
            return Check([], "there are no cases")
        faults = [
            next(filter(None, [*map(fault_in, self.results(self.problem, solution))]), "")
            for solution in self.problem.solutions
        ]
        return Check(faults, f"write solutions/{self.problem.name}.py")

    def wrong_solutions(self) -> Check:
        folder = os.path.join(self.problem.folder, "wrong")
        faults = [self.why_uncaught(path) for path in find.scripts_in(folder)]
        return Check(faults, f"put plausible mistakes in {shown(folder)}/")

    def why_uncaught(self, path: str) -> str:
        verdicts = set()
        for result in self.results(self.problem, path):
            if result.verdict == "WA":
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
    if result.verdict == "AC":
        return ""
    task = result.task
    return f"{shown(task.solution)} gets {result.verdict} on {task.case.name}\n{result.message}"


def main(request: find.Request, jobs: int) -> int:
    with Pool(jobs) as pool:
        verifiers = [Verifier(pool, problem) for problem in find.problems(request)]
        table = {verifier.problem.name: verifier.checks() for verifier in verifiers}
    report.show(table)
    if any(verifier.could_not_judge for verifier in verifiers):
        return 2
    return int(any(any(check.faults) for row in table.values() for check in row.values()))
