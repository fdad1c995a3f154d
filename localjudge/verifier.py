"""Check one problem's inputs, answers and programs against each other."""

import re
from collections.abc import Iterator

from localjudge import timelimit
from localjudge.errors import JudgeError
from localjudge.find.folder import to_write
from localjudge.helpers import Crew, unusable
from localjudge.model import (
    ACCEPTED,
    FAILURES,
    Case,
    Expectation,
    Problem,
    Program,
    Result,
    Task,
    Verdict,
)
from localjudge.paths import shown
from localjudge.pool import Pool
from localjudge.programs import EXECUTABLE, Workshop
from localjudge.report.terminal import screen
from localjudge.report.verify import Check
from localjudge.run.runner import Runner
from localjudge.submittable import NotChecked, obstacles
from localjudge.verdict import case_files, judge, task_for


class Verifier:
    def __init__(self, pool: Pool, workshop: Workshop, problem: Problem) -> None:
        self.pool, self.workshop, self.problem = pool, workshop, problem
        self.could_not_judge = bool(problem.fault) or any(case.fault for case in problem.cases)

    def checks(self) -> dict[str, Check]:
        problem = self.problem
        if problem.needs_yaml and not problem.solutions:
            raise JudgeError(f"{shown(problem.folder)}: {problem.notes[0]}")
        right = [path for path, rules in problem.expected.items() if rules[:1] == ACCEPTED]
        wrong = [path for path in problem.expected if path not in right]
        solutions = Check([], [], f"write solutions/{problem.name}.py")
        caught = Check([], [], f"put plausible mistakes in {shown(problem.folder)}/wrong/")
        if problem.timing:
            self.problem = problem.having(time_limit=timelimit.MEASURING_SECONDS)
        results = [result for path in right for result in self.hold_to_its_rules(path, solutions)]
        if problem.timing:
            self.problem = timelimit.derived(problem, results)
        for path in wrong:
            self.hold_to_its_rules(path, caught)
        row = {"inputs": self.inputs(), "answers": self.answers(), "solutions": solutions}
        row |= {"wrong caught": caught, "submittable": self.submittable()}
        if problem.is_package:
            return {title: check.within(shown(problem.folder)) for title, check in row.items()}
        return row

    def results(self, task: Task, cases: list[Case]) -> Iterator[Result]:
        screen.status(shown(task.solution))

        def on(runner: Runner, case: Case) -> Result:
            return judge(runner, task._replace(case=case), explain=False)

        for result in self.pool.map(on, cases):
            self.could_not_judge |= result.verdict == Verdict.JE
            yield result

    def is_usable(self, program: Program, check: Check) -> bool:
        """A package may hold languages that nobody here has; a repository's own must run."""
        verdict, reason = program.fault or (None, "")
        is_foreign = self.problem.is_package and program.source not in self.problem.solutions
        if verdict == Verdict.JE and (is_foreign or program.language is EXECUTABLE):
            check.unchecked.append(reason)
            return False
        return True

    def inputs(self) -> Check:
        problem = self.problem
        check = Check([problem.fault] * bool(problem.fault), [], to_write(problem, "validate"))
        programs = [self.workshop.program(problem, path) for path in problem.helpers.validators]
        usable = tuple(each for each in programs if self.is_usable(each, check))
        crew = Crew(problem, None, usable, None)

        def fault_of(runner: Runner, case: Case) -> str:
            try:
                crew.validate(runner, case_files(runner, case, problem.settings)[0], case)
            except (JudgeError, OSError) as error:
                return f"{case.name}: {error}"
            return ""

        if unbuilt := [unusable(each) for each in crew.validators if each.fault]:
            self.could_not_judge = True
            check.faults.extend(unbuilt)
        elif crew.validators:
            check.faults.extend(self.pool.map(fault_of, problem.cases))
        else:
            check.faults.extend(case.fault for case in problem.cases if case.fault)
        return check

    def answers(self) -> Check:
        problem, path = self.problem, self.problem.helpers.brute
        check = Check([], [], "there are no answers" if path else to_write(problem, "brute"))
        task = task_for(as_a_helper_sees_it(problem), path, self.workshop) if path else None
        if task is None or not self.is_usable(task.program, check):
            return check
        if task.program.fault:
            self.could_not_judge = True
            return check._replace(faults=[unusable(task.program)])
        cases = [case for case in problem.cases if case.answer or case.fault]
        for result in map(with_crashes_named, self.results(task, cases)):
            if result.verdict in (Verdict.TLE, Verdict.MLE):
                check.unchecked.append(
                    f"{result.task.case.name} is too much for {shown(path)}: {result.message}"
                )
            else:
                check.faults.append("" if result.verdict == Verdict.AC else fault_in(result))
        return check

    def hold_to_its_rules(self, path: str, check: Check) -> list[Result]:
        rules = self.problem.expected[path]
        if not rules or not self.problem.cases:
            reason = "there are no cases" if rules else "its folder or tag names no verdict"
            check.unchecked.append(f"{shown(path)}: {reason}")
            return []
        task = task_for(self.problem, path, self.workshop)
        if not self.is_usable(task.program, check):
            return []
        results, unmet = [], [rule for rule in rules if rule.required]
        any_verdict_will_do = all(rule.permitted >= FAILURES | {Verdict.AC} for rule in rules)
        for result in self.results(task, list(self.problem.cases)):
            result = result if rules[:1] == ACCEPTED else with_crashes_named(result)
            results.append(result)
            applying = [rule for rule in rules if re.fullmatch(rule.cases, result.task.case.name)]
            if any(result.verdict not in rule.permitted for rule in applying):
                check.faults.append(fault_in(result))
                return results
            met = [rule for rule in applying if result.verdict in rule.required]
            unmet = [rule for rule in unmet if rule not in met]
            if any_verdict_will_do and not unmet:
                break
        if unmet and unmet[0].excuse:
            check.unchecked.append(f"{shown(path)} passes every case, and {unmet[0].excuse}")
        else:
            check.faults.append(uncaught(path, unmet[0], results) if unmet else "")
        return results

    def submittable(self) -> Check:
        check = Check([], [], f"write solutions/{self.problem.name}.py")
        for path in self.problem.solutions:
            program = self.workshop.program(self.problem, path, self.problem.settings.python)
            try:
                found = obstacles(program, self.problem.settings)
                check.faults.append("\n".join(f"{shown(path)}: {obstacle}" for obstacle in found))
            except NotChecked as reason:
                check.unchecked.append(f"{shown(path)}: {reason}")
        return check


def as_a_helper_sees_it(problem: Problem) -> Problem:
    """On plain streams, with roomy limits and the judge's own Python."""
    seconds, memory, output, _ = problem.helper_limits
    roomy = problem.having(time_limit=seconds, memory_limit=memory, output_limit=output)
    if problem.settings.interactor:  # its checker reads what the interactor wrote
        roomy = roomy.having(interactor=None, checker=None)
    return roomy.having(stack_limit=None, python=None, input_file="", output_file="")


def with_crashes_named(result: Result) -> Result:
    """A site sees only the missing output of a thread that died, but we want the cause."""
    is_hidden = result.run and result.run.thread_crashed and result.run.status == 0
    if is_hidden and result.verdict in (Verdict.AC, Verdict.WA):
        return result._replace(verdict=Verdict.RE, message="one of its threads crashed")
    return result


def fault_in(result: Result) -> str:
    task = result.task
    lines = [f"{shown(task.solution)} gets {result.verdict} on {task.case.name}", result.message]
    if result.run and result.verdict == Verdict.RE:
        lines += result.run.stderr.expandtabs(4).decode(errors="surrogateescape").splitlines()[-8:]
    return "\n".join(lines)


def uncaught(path: str, rule: Expectation, results: list[Result]) -> str:
    got = {result.verdict for result in results if re.fullmatch(rule.cases, result.task.case.name)}
    wanted, only = " or ".join(sorted(rule.required)), ", ".join(sorted(got)) or "no verdict"
    return f"{shown(path)} gets no {wanted}, only {only}"
