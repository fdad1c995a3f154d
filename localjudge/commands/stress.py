"""Run random inputs through a solution and the brute force, and shrink the first failure.
Needs a gen and a brute beside the cases, and a validate to shrink."""

import os
import time
from contextlib import suppress

from localjudge import casefile, find
from localjudge.commands import options
from localjudge.commands.options import Arguments, Parser, whole_number
from localjudge.errors import JudgeError
from localjudge.find import saving
from localjudge.find.folder import to_write
from localjudge.helpers import Crew
from localjudge.model import Problem, Verdict
from localjudge.paths import shown
from localjudge.pool import Pool
from localjudge.programs import Workshop, cache, helpers_of, solutions_of
from localjudge.report import omissions
from localjudge.report import stress as report
from localjudge.report.terminal import screen
from localjudge.stress.minimise import minimised
from localjudge.stress.tally import Tally
from localjudge.stress.trial import Failure, Trial
from localjudge.timelimit import with_note
from localjudge.verdict import build_fault, task_for


def parser() -> Parser:
    parser = Parser("stress", __doc__, "[TARGET...]")
    parser.add_targets("*")
    parser.add_json()
    add, cases, seed = parser.add_argument, whole_number(1, 10**9), whole_number(0, 10**18)
    add("--cases", metavar="N", type=cases, default=1000, help="inputs to try; default: 1000")
    add("--seed", metavar="S", type=seed, default=1, help="the first seed; default: 1")
    add("--save", action="store_true", help="add the shrunken failure to the cases")
    return parser


def main(arguments: Arguments, home: str | None) -> int:
    request = options.request(arguments, home)
    seeds = range(arguments.seed, arguments.seed + arguments.cases)
    # A generator that walks over a set of strings must give the same input in every process.
    os.environ.setdefault("PYTHONHASHSEED", "0")
    problems, left_out = find.select(request).with_solutions(gaps_in)
    tried, failure, notes = 0, None, omissions.notes_of([*map(with_note, problems)])
    for problem in problems:
        with Pool(arguments.jobs) as pool:
            done, failure, remark = stress(pool, problem, seeds, arguments)
        tried, notes = tried + done, notes + remark
        if failure:
            failure = preserved(failure, arguments.save)
            break
    if arguments.json:
        extras = {"not_judged": omissions.as_json(left_out, request.root), "notes": notes}
        body = {"cases": tried, "failure": failure and report.as_json(failure, request.root)}
        screen.json(body | {key: value for key, value in extras.items() if value})
    else:
        if failure:
            report.failed(failure, options.repeated(arguments))
        omissions.show_notes(notes)
        omissions.show(left_out, option="--json")
    return 2 if any(each.is_fault for each in left_out) else int(failure is not None)


def gaps_in(problem: Problem) -> str:
    helpers, settings = problem.helpers, problem.settings
    present = {
        "gen": helpers.generator,
        "brute": helpers.brute or settings.checker or settings.interactor,
    }
    gaps = [to_write(problem, name) for name, path in present.items() if not path]
    if gaps and not helpers.validators:
        gaps.append(f"and, to have failures shrunk, {to_write(problem, 'validate')}")
    return "\n".join([f"cannot stress {problem.name} yet", *gaps]) if gaps else ""


def stress(
    pool: Pool, problem: Problem, seeds: range, arguments: Arguments
) -> tuple[int, Failure | None, list[str]]:
    """How many inputs were tried, the failure if there is one, and any notes."""
    workshop, helpers = Workshop(screen.progress), problem.helpers
    wanted = helpers_of(problem, helpers.generator, helpers.brute, *helpers.validators)
    workshop.prepare(pool, wanted + solutions_of(problem, problem.solutions))
    tasks = [task_for(problem, path, workshop) for path in problem.solutions]
    unbuilt = [result for result in map(build_fault, tasks) if result]
    for result in unbuilt:
        if result.verdict == Verdict.JE:
            raise JudgeError(result.message)
    trial = Trial(Crew.of(problem, workshop), [task for task in tasks if not task.program.fault])
    skipped = [f"{shown(each.task.solution)} was not tried: its build failed" for each in unbuilt]
    tally, started = Tally(trial.crew, seeds), time.monotonic()
    for attempt in pool.map(trial.checked, seeds if trial.tasks else []):
        tally.add(attempt)
        if attempt.failure:
            repeats = pool.call(tally.check_failure, attempt.failure)
            smallest = minimised(pool, trial, attempt.failure, seeds)
            return tally.tried, smallest._replace(seed_repeats=repeats), skipped
        screen.status(f"{tally.tried}/{len(seeds)} {problem.name}")
    notes = pool.call(tally.check_pass, arguments.save) if trial.tasks else []
    if not arguments.json:
        report.passed(trial.tasks, tally, time.monotonic() - started)
    return tally.tried, Failure(seeds.start, unbuilt[0]) if unbuilt else None, notes + skipped[1:]


def preserved(failure: Failure, save: bool) -> Failure:
    """Save it if asked. An input that its seed would not bring back is kept in any case."""
    problem = failure.result.task.problem
    if failure.result.verdict == Verdict.CE:
        return failure
    if save and problem.new_case:
        return failure._replace(saved_as=saved(problem, failure))
    if problem.new_case and failure.repeats and failure.seed_repeats:
        return failure
    return failure._replace(kept_as=cache.keep(failure.input))


def saved(problem: Problem, failure: Failure) -> str:
    """Add the failure to the cases under a free name, unless it is one already."""
    for case in problem.cases:
        with suppress(JudgeError, OSError):
            if not case.fault and casefile.read_clean(case.input) == failure.input:
                return case.input
    name = saving.free_name(problem, f"stress_{failure.seed}")
    has_answer = problem.helpers.brute or not problem.settings.interactor
    return saving.save(problem, name, failure.input, failure.expected if has_answer else None)
