"""Judge solutions on their cases, under time, memory and output limits."""

from collections.abc import Callable

from localjudge import __version__, find, programs
from localjudge.commands import options
from localjudge.commands.options import Arguments, Parser
from localjudge.errors import JudgeError, near_miss
from localjudge.model import Problem, Task, Verdict
from localjudge.pool import Pool
from localjudge.report.results import TextReport, as_json
from localjudge.report.terminal import screen
from localjudge.verdict import judge, tasks_for

EPILOG = """other commands, each with its own --help:
  stress [TARGET]       find a small input on which a solution fails
  verify [PROBLEM]      check the cases, the solutions and the wrong solutions
  new NAME              add a problem
  listen                add problems from the Competitive Companion extension

exit status: 0 all accepted, 1 a solution failed, 2 could not judge, 130 Ctrl-C"""


def parser() -> Parser:
    parser = Parser("", __doc__, "[TARGET]")
    parser.epilog, add = EPILOG, parser.add_argument
    parser.add_judging()
    add("--case", metavar="GLOB", help="only the cases whose names match")
    add("--fail-fast", action="store_true", help="stop at the first failure")
    add("--verbose", action="store_true", help="list every case")
    add("--watch", action="store_true", help="rejudge whenever a file is saved")
    add("--version", action="version", version=f"judge {__version__}")
    return parser


def main(arguments: Arguments, home: str | None) -> int:
    request = options.request(arguments, home)
    if not arguments.watch:
        return judge_all(plan(request, arguments), request.root, arguments)
    if arguments.json:
        raise JudgeError("--watch cannot go with --json, which prints one object and ends")
    from localjudge.commands import watch

    return watch.main(request, arguments)


def plan(request: find.Request, arguments: Arguments) -> list[Task]:
    python = programs.interpreter(arguments.python)
    tasks, names = [], []
    for problem in problems_with_solutions(request):
        cases = find.cases(problem.folder)
        if not cases:
            folder = find.shown(problem.folder)
            raise JudgeError(f"no cases in {folder}: add NAME.in with NAME.out or NAME.ans")
        names += [case.name for case in cases]
        for solution in problem.solutions:
            tasks += tasks_for(problem, solution, find.matching(cases, arguments.case), python)
    if not tasks:
        hint = near_miss(arguments.case or "", names)
        raise JudgeError(f"no case matches '{arguments.case}'{hint}")
    return tasks


def problems_with_solutions(request: find.Request) -> list[Problem]:
    problems = find.problems(request)
    if not any(problem.solutions for problem in problems):
        name = problems[0].name
        raise JudgeError(f"{name} has no solution: write solutions/{name}.py")
    return [problem for problem in problems if problem.solutions]


def judge_all(
    tasks: list[Task], root: str, arguments: Arguments, tick: Callable[[], None] = lambda: None
) -> int:
    repeated = options.repeated(arguments)
    report = None if arguments.json else TextReport(tasks, arguments.verbose, repeated)
    results = []
    with Pool(min(arguments.jobs, len(tasks)), tick) as pool:
        for result in pool.map(judge, tasks):
            results.append(result)
            if report:
                report.add(result)
            if arguments.fail_fast and result.verdict != Verdict.AC:
                break
    if report:
        report.finish()
    else:
        screen.json({"results": [as_json(result, root) for result in results]})
    verdicts = {result.verdict for result in results}
    return 2 if Verdict.JE in verdicts else int(verdicts != {Verdict.AC})
