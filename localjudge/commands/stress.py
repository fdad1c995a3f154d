"""Look for an input on which a solution and the brute force disagree, and shrink it."""

import os
import time
from itertools import count

from localjudge import casefile, find, programs
from localjudge.commands import options
from localjudge.commands.judge import problems_with_solutions
from localjudge.commands.options import Arguments, Parser, whole_number
from localjudge.errors import JudgeError
from localjudge.helpers import Helpers
from localjudge.model import Command, Problem
from localjudge.pool import Pool
from localjudge.report import stress as report
from localjudge.report.terminal import screen
from localjudge.stress.minimise import minimised
from localjudge.stress.trial import Failure, Trial


def parser() -> Parser:
    parser = Parser("stress", __doc__, "[TARGET]")
    parser.add_judging()
    add, cases, seed = parser.add_argument, whole_number(1, 10**9), whole_number(0, 10**18)
    add("--cases", metavar="N", type=cases, default=1000, help="inputs to try; default: 1000")
    add("--seed", metavar="S", type=seed, default=1, help="the first seed; default: 1")
    add("--save", action="store_true", help="add the shrunken failure to the cases")
    return parser


def main(arguments: Arguments, home: str | None) -> int:
    request, python = options.request(arguments, home), programs.interpreter(arguments.python)
    seeds = range(arguments.seed, arguments.seed + arguments.cases)
    # A generator that walks over a set of strings must give the same input in every process.
    os.environ.setdefault("PYTHONHASHSEED", "0")
    trials = [trial_for(problem, python) for problem in problems_with_solutions(request)]
    tried, failure = 0, None
    for trial in trials:
        with Pool(arguments.jobs) as pool:
            started = time.monotonic()
            failure = first_failure(pool, trial, seeds)
            tried += failure.seed - seeds.start + 1 if failure else len(seeds)
            if failure:
                failure = minimised(pool, trial, failure, seeds)
                break
        if not arguments.json:
            report.passed(trial.problem, seeds, time.monotonic() - started)
    if failure and arguments.save:
        failure = failure._replace(saved_as=saved(failure))
    if arguments.json:
        screen.json({"cases": tried, "failure": failure and report.as_json(failure, request.root)})
    elif failure:
        report.failed(failure, options.repeated(arguments))
    return int(failure is not None)


def trial_for(problem: Problem, python: Command | None) -> Trial:
    gaps = [gap for role in ("gen", "brute") if (gap := find.missing(problem.folder, role))]
    no_validator = find.missing(problem.folder, "validate")
    if gaps:
        optional = [f"and, to have failures shrunk, {no_validator}"] if no_validator else []
        raise JudgeError("\n".join([f"cannot stress {problem.name} yet", *gaps, *optional]))
    solutions = [programs.program(solution, python) for solution in problem.solutions]
    return Trial(problem, Helpers.of(problem), solutions)


def first_failure(pool: Pool, trial: Trial, seeds: range) -> Failure | None:
    for done, failure in enumerate(pool.map(trial.confirmed_on_seed, seeds), 1):
        if failure:
            return failure
        screen.status(f"{done}/{len(seeds)} {trial.problem.name}")
    return None


def saved(failure: Failure) -> str:
    """Add the failure to the cases under a free name, unless it is one already."""
    folder = failure.result.task.problem.folder
    cases = find.cases(folder)
    for case in cases:
        if not case.fault and casefile.read_clean(case.input) == failure.input:
            return case.input
    names = (f"stress_{failure.seed}" + f"_{n}" * (n > 1) for n in count(1))
    taken = {case.name.lower() for case in cases}
    base = os.path.join(folder, next(name for name in names if name not in taken))
    for suffix, data in ((".out", failure.expected), (".in", failure.input)):
        with open(base + suffix, "xb") as file:
            file.write(data)
    return base + ".in"
