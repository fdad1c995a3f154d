"""Look for an input on which a solution and the brute force disagree, and shrink it."""

import os
import time
from itertools import count

from localjudge import casefile, find, helpers
from localjudge.commands.judge import Options, problems_with_solutions
from localjudge.errors import JudgeError
from localjudge.find import Case, Problem
from localjudge.pool import Pool
from localjudge.report import stress as report
from localjudge.report.terminal import screen
from localjudge.stress.minimise import minimised
from localjudge.stress.trial import Failure, Trial
from localjudge.verdict import tasks_for


def main(request: find.Request, options: Options, seeds: range, save: bool) -> int:
    # A generator that walks over a set of strings must give the same input in every process.
    os.environ.setdefault("PYTHONHASHSEED", "0")
    trials = [trial_for(problem, options) for problem in problems_with_solutions(request)]
    tried, failure = 0, None
    for trial in trials:
        with Pool(options.jobs) as pool:
            started = time.monotonic()
            failure = first_failure(pool, trial, seeds)
            tried += failure.seed - seeds.start + 1 if failure else len(seeds)
            if failure:
                failure = minimised(pool, trial, failure, seeds)
                break
        if not options.json:
            report.passed(trial.problem, seeds, time.monotonic() - started)
    if failure and save:
        failure = failure._replace(saved_as=saved(failure))
    if options.json:
        screen.json({"cases": tried, "failure": failure and report.as_json(failure, request.root)})
    elif failure:
        report.failed(failure, options.repeated)
    return int(failure is not None)


def trial_for(problem: Problem, options: Options) -> Trial:
    gaps = [gap for script in ("gen.py", "brute.py") if (gap := helpers.missing(problem, script))]
    no_validator = helpers.missing(problem, "validate.py")
    if gaps:
        optional = [f"and, to have failures shrunk, {no_validator}"] if no_validator else []
        raise JudgeError("\n".join([f"cannot stress {problem.name} yet", *gaps, *optional]))
    placeholder = [Case("", "", "")]
    tasks = [
        task
        for solution in problem.solutions
        for task in tasks_for(problem, solution, placeholder, options.python)
    ]
    return Trial(problem, tasks)


def first_failure(pool: Pool, trial: Trial, seeds: range) -> Failure | None:
    for done, failure in enumerate(pool.map(trial.on_seed, seeds), 1):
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
