"""Check one problem's inputs, answers and programs against each other."""

import os
import re
from dataclasses import dataclass, field
from functools import partial

from localjudge.errors import JudgeError
from localjudge.find.folder import WHAT_TO_WRITE
from localjudge.judging import PreparedProblem
from localjudge.judging.case import case_files, judge_case, with_crashes_named
from localjudge.judging.helpers import unusable
from localjudge.model import FAILURES, Case, Problem, Program, Result, Task, Verdict, must_pass
from localjudge.paths import shown
from localjudge.programs.languages import EXECUTABLE
from localjudge.programs.source import identify
from localjudge.run.runner import Runner
from localjudge.submittable import NotChecked, obstacles


@dataclass
class Check:
    """One cell of the table."""

    advice: str  # what to write, if there was nothing to check
    passed: int = 0
    failed: list[str] = field(default_factory=list)
    not_checked: list[str] = field(default_factory=list)

    def add(self, fault: str) -> None:
        """Empty text is a pass."""
        if fault:
            self.failed.append(fault)
        else:
            self.passed += 1


class Verifier:
    def __init__(self, prepared: PreparedProblem) -> None:
        self.prepared, self.problem, self.helpers = prepared, prepared.problem, prepared.helpers
        self.could_not_judge = bool(self.problem.fault) or any(c.fault for c in self.problem.cases)

    def checks(self) -> dict[str, Check]:
        problem = self.problem
        if problem.needs_yaml and not problem.solutions:
            raise JudgeError(f"{shown(problem.folder)}: {problem.notes[0]}")
        self.prepared.pool.call(self.prepared.derive_time_limit)  # the report must tell it
        solutions = Check("write a solution")
        caught = Check("put plausible mistakes in wrong/")
        for path, rules in problem.expected.items():
            self.hold_to_its_rules(path, solutions if must_pass(rules) else caught)
        row = {"inputs": self.inputs(), "answers": self.answers(), "solutions": solutions}
        row |= {"wrong caught": caught, "submittable": self.submittable()}
        for check in row.values():  # what a package lacks is not for its user to write
            if check.passed or check.failed or check.not_checked or problem.is_package:
                check.advice = ""
        return row

    def is_foreign(self, path: str) -> bool:
        """A package may hold programs that cannot run here; a repository's own must run."""
        return self.problem.is_package and path not in self.problem.solutions

    def is_usable(self, program: Program, check: Check) -> bool:
        verdict, reason = program.fault or (None, "")
        is_excused = self.is_foreign(program.source) or program.language is EXECUTABLE
        if verdict == Verdict.JE and is_excused and os.path.exists(program.source):
            check.not_checked.append(reason)
            return False
        return True

    def are_built(self, helpers: list[Program], check: Check) -> bool:
        unbuilt = [unusable(each) for each in helpers if each.fault]
        check.failed += unbuilt
        self.could_not_judge |= bool(unbuilt)
        return not unbuilt

    def inputs(self) -> Check:
        problem, helpers = self.problem, self.helpers
        check = Check(f"write validate.py: {WHAT_TO_WRITE['validate']}")
        check.failed += filter(None, [problem.fault])
        helpers.validators = [each for each in helpers.validators if self.is_usable(each, check)]

        def fault_of(runner: Runner, case: Case) -> str:
            try:
                given, _ = case_files(runner, case, problem.settings.raw)
                helpers.validate(runner, case._replace(input=given))
            except (JudgeError, OSError) as error:
                return f"{case.name}: {error}"
            return ""

        if not helpers.validators:
            check.failed += [case.fault for case in problem.cases if case.fault]
        elif self.are_built(helpers.validators, check):
            for fault in self.prepared.pool.map(fault_of, problem.cases):
                check.add(fault)
        return check

    def answers(self) -> Check:
        problem, brute = self.problem, self.helpers.brute
        check = Check("no case has one" if brute else f"write brute.py: {WHAT_TO_WRITE['brute']}")
        if not brute or not self.is_usable(brute, check) or not self.are_built([brute], check):
            return check
        # A dialogue's checker reads what the interactor wrote, and the brute force has none.
        checkers = () if self.helpers.interactor else self.helpers.checkers
        roomy, cases = for_a_helper(problem), [c for c in problem.cases if c.answer or c.fault]
        tasks = (Task(roomy, brute, case, checkers) for case in cases)
        results = self.prepared.pool.map(partial(judge_case, explain=False), tasks)
        for result in map(with_crashes_named, results):
            self.could_not_judge |= result.verdict == Verdict.JE
            if result.verdict in (Verdict.TLE, Verdict.MLE):
                what = f"{result.task.case.name} is too much for {shown(brute.source)}"
                check.not_checked.append(f"{what}: {result.message}")
            else:
                check.add("" if result.passed else fault_in(result))
        return check

    def hold_to_its_rules(self, path: str, check: Check) -> None:
        rules, cases = self.problem.expected[path], self.problem.cases
        if not rules or not cases:
            reason = "there are no cases" if rules else "its folder or tag names no verdict"
            return check.not_checked.append(f"{shown(path)}: {reason}")
        if not self.is_usable(self.prepared.task(path).program, check):
            return None
        self.prepared.progress(shown(path))
        unmet = {rule: set[str]() for rule in rules if rule.required}  # with the verdicts so far
        any_verdict_will_do = all(rule.permitted >= FAILURES | {Verdict.AC} for rule in rules)
        for result in self.prepared.judge(path, cases, explain=False):
            if result.cannot_start and self.is_foreign(path):
                return check.not_checked.append(result.message)
            self.could_not_judge |= result.verdict == Verdict.JE
            result = result if must_pass(rules) else with_crashes_named(result)
            for rule in (rule for rule in rules if re.fullmatch(rule.cases, result.task.case.name)):
                if result.verdict not in rule.permitted:
                    return check.add(fault_in(result))
                unmet.get(rule, set()).add(result.verdict)
                if result.verdict in rule.required:
                    unmet.pop(rule, None)
            if any_verdict_will_do and not unmet:
                break
        for rule, got in unmet.items():
            if rule.excuse:
                return check.not_checked.append(f"{shown(path)} always passes, and {rule.excuse}")
            wanted, only = " or ".join(sorted(rule.required)), ", ".join(sorted(got))
            return check.add(f"{shown(path)} gets no {wanted}, only {only or 'no verdict'}")
        return check.add("")

    def submittable(self) -> Check:
        check = Check("write a solution")
        if self.problem.settings.library:
            self.prepared.note("the bundle is what to submit; 'judge bundle' judges and prints it")
        for path in self.problem.solutions:
            name = shown(path) + (", bundled" if self.problem.settings.library else "")
            try:
                source = identify(self.problem, path)
                found = obstacles(self.prepared.task(path).program, source, self.problem.settings)
                check.add("\n".join(f"{name}: {obstacle}" for obstacle in found))
            except JudgeError as error:
                check.add(str(error))
            except NotChecked as reason:
                check.not_checked.append(f"{shown(path)}: {reason}")
        return check


def for_a_helper(problem: Problem) -> Problem:
    """On plain streams, with roomy limits."""
    seconds, memory, output, _ = problem.helper_limits
    roomy = problem.having(time_limit=seconds, memory_limit=memory, output_limit=output)
    return roomy.having(stack_limit=None, input_file="", output_file="")


def fault_in(result: Result) -> str:
    task = result.task
    lines = [f"{shown(task.solution)} gets {result.verdict} on {task.case.name}", result.message]
    if result.run and result.verdict == Verdict.RE:
        lines += result.run.stderr.expandtabs(4).decode(errors="surrogateescape").splitlines()[-8:]
    return "\n".join([*lines, f"at {result.location}"] if result.location else lines)
