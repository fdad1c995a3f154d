"""Judge solutions on their cases, under time, memory and output limits."""

from collections.abc import Callable
from functools import partial

from localjudge import __version__, find
from localjudge.commands import options
from localjudge.commands.options import Arguments, Parser
from localjudge.errors import JudgeError
from localjudge.judging import Judge
from localjudge.model import Result, Task, Verdict
from localjudge.report import omissions
from localjudge.report.results import TextReport, as_json
from localjudge.report.terminal import screen

EPILOG = """other commands, each with its own --help:
  run TARGET            run one solution on any input, with no answer needed
  profile TARGET        see if it will pass the largest input, and which line is slow
  stress [TARGET...]    find a small input on which a solution fails
  verify [TARGET...]    check the cases, the solutions and the wrong solutions
  bundle TARGET         print one file to submit, with your library inside
  new NAME...           add a problem
  listen                add problems from the Competitive Companion extension

exit status: 0 all accepted, 1 a solution failed, 2 could not judge, 130 Ctrl-C"""


def parser() -> Parser:
    parser = Parser("", __doc__, "[TARGET...]")
    parser.epilog = EPILOG
    parser.add_targets("*")
    parser.add_json()
    parser.add_debug()
    parser.add_argument("--case", metavar="GLOB", help="only the cases whose names match")
    parser.add_flag("--fail-fast", "stop at the first failure")
    parser.add_flag("--verbose", "list every case")
    parser.add_flag("--watch", "rejudge whenever a file is saved")
    parser.add_argument("--version", action="version", version=f"judge {__version__}")
    return parser


def main(arguments: Arguments, home: str | None) -> int:
    request = options.request(arguments, home)
    if arguments.watch:
        if arguments.json:
            raise JudgeError("--watch cannot go with --json, which prints one object and ends")
        from localjudge.commands.watch import Watcher

        Watcher(request, arguments, partial(judge_all, arguments, request.root)).run()
    selection = find.with_cases(request, arguments.case)
    results = judge_all(arguments, request.root, selection)
    return options.exit_status({result.verdict for result in results}, selection.omissions)


def judge_all(
    arguments: Arguments,
    root: str,
    selection: find.Selection,
    is_due: Callable[[Task], bool] | None = None,
    tick: Callable[[], None] = lambda: None,
) -> list[Result]:
    tasks, results = list[Task](), []
    with Judge(arguments.jobs, screen.progress, tick) as judge:
        for prepared in judge.prepare_all(selection.problems):
            cases = find.matching(prepared.problem.cases, arguments.case)
            for solution in prepared.problem.solutions:
                tasks += filter(is_due, prepared.tasks(solution, cases))
        if all(map(lacks_a_program, tasks)):
            raise JudgeError("\n".join(sorted(set(map(lacks_a_program, tasks)))))
        repeated = options.repeated(arguments)
        report = None if arguments.json else TextReport(tasks, arguments.verbose, repeated)
        for result in judge.map(judge.grade, tasks):
            if result.cannot_start and tasks[0].solution == tasks[-1].solution:
                raise JudgeError(result.message)  # there is no other solution to report on
            results.append(result)
            if report:
                report.add(result)
            if arguments.fail_fast and not result.passed:
                break
    if report:
        report.finish(judge.notes())
        omissions.show(selection.omissions, more="" if arguments.verbose else "--verbose")
    else:
        body = {"results": [as_json(result, root) for result in results]}
        screen.json(body | omissions.as_json(selection.omissions, judge.notes(), root))
    return results


def lacks_a_program(task: Task) -> str:
    """Why the task cannot even start, unless it is for a failed build."""
    faults = (program.fault for program in task.programs if program.fault)
    return next((reason for verdict, reason in faults if verdict == Verdict.JE), "")
