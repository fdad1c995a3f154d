"""Judge solutions on their cases."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from localjudge import find
from localjudge.errors import JudgeError, near_miss
from localjudge.pool import Pool
from localjudge.programs import Command
from localjudge.report.results import TextReport, as_json
from localjudge.report.terminal import screen
from localjudge.verdict import Task, judge, tasks_for


class Options(NamedTuple):
    python: Command | None
    jobs: int
    json: bool
    repeated: Sequence[str]  # the words that a rerun needs, to be judged the same way
    case: str | None = None
    fail_fast: bool = False
    verbose: bool = False


def main(request: find.Request, options: Options) -> int:
    return judge_all(plan(request, options), request.root, options)


def plan(request: find.Request, options: Options) -> list[Task]:
    tasks, names = [], []
    for problem in problems_with_solutions(request):
        cases = find.cases(problem.folder)
        if not cases:
            folder = find.shown(problem.folder)
            raise JudgeError(f"no cases in {folder}: add NAME.in with NAME.out or NAME.ans")
        names += [case.name for case in cases]
        for solution in problem.solutions:
            tasks += tasks_for(
                problem, solution, find.matching(cases, options.case), options.python
            )
    if not tasks:
        raise JudgeError(f"no case matches '{options.case}'{near_miss(options.case or '', names)}")
    return tasks


def problems_with_solutions(request: find.Request) -> list[find.Problem]:
    problems = find.problems(request)
    if not any(problem.solutions for problem in problems):
        name = problems[0].name
        raise JudgeError(f"{name} has no solution: write solutions/{name}.py")
    return [problem for problem in problems if problem.solutions]


def judge_all(
    tasks: list[Task], root: str, options: Options, tick: Callable[[], None] = lambda: None
) -> int:
    report = None if options.json else TextReport(tasks, options.verbose, options.repeated)
    results = []
    with Pool(min(options.jobs, len(tasks)), tick) as pool:
        for result in pool.map(judge, tasks):
            results.append(result)
            if report:
                report.add(result)
            if options.fail_fast and result.verdict != "AC":
                break
    if report:
        report.finish()
    else:
        screen.json({"results": [as_json(result, root) for result in results]})
    verdicts = {result.verdict for result in results}
    return 2 if "JE" in verdicts else int(verdicts != {"AC"})
