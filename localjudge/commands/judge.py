"""Judge solutions on their cases, under time, memory and output limits."""

from collections.abc import Callable
from typing import NamedTuple

from localjudge import __version__, find
from localjudge.commands import options
from localjudge.commands.options import Arguments, Parser
from localjudge.errors import JudgeError, near_miss
from localjudge.model import Case, Omission, Problem, Result, Task, Verdict
from localjudge.pool import Pool
from localjudge.programs import Workshop, helpers_of, solutions_of
from localjudge.report import omissions
from localjudge.report.results import TextReport, as_json
from localjudge.report.terminal import screen
from localjudge.timelimit import Stopwatch
from localjudge.verdict import tasks_for

EPILOG = """other commands, each with its own --help:
  run TARGET            run one solution on any input, with no answer needed
  profile TARGET        see if it will pass the largest input, and which line is slow
  stress [TARGET...]    find a small input on which a solution fails
  verify [TARGET...]    check the cases, the solutions and the wrong solutions
  new NAME...           add a problem
  listen                add problems from the Competitive Companion extension

exit status: 0 all accepted, 1 a solution failed, 2 could not judge, 130 Ctrl-C"""


class Entry(NamedTuple):
    problem: Problem
    solution: str
    cases: list[Case]


class Plan(NamedTuple):
    entries: list[Entry]
    omissions: list[Omission]


def parser() -> Parser:
    parser = Parser("", __doc__, "[TARGET...]")
    parser.epilog, add = EPILOG, parser.add_argument
    parser.add_targets("*")
    parser.add_json()
    add("--case", metavar="GLOB", help="only the cases whose names match")
    add("--fail-fast", action="store_true", help="stop at the first failure")
    add("--verbose", action="store_true", help="list every case")
    add("--watch", action="store_true", help="rejudge whenever a file is saved")
    add("--version", action="version", version=f"judge {__version__}")
    return parser


def main(arguments: Arguments, home: str | None) -> int:
    request = options.request(arguments, home)
    if arguments.watch:
        if arguments.json:
            raise JudgeError("--watch cannot go with --json, which prints one object and ends")
        from localjudge.commands import watch

        return watch.main(request, arguments)
    plan = plan_for(find.select(request), arguments.case)
    verdicts = {result.verdict for result in judge_all(plan, request.root, arguments)}
    if Verdict.JE in verdicts or any(each.is_fault for each in plan.omissions):
        return 2
    return int(verdicts != {Verdict.AC})


def plan_for(selection: find.Selection, pattern: str | None) -> Plan:
    problems, left_out = selection.with_solutions(lambda problem: problem.fault)
    entries = [
        Entry(problem, solution, cases)
        for problem in problems
        if (cases := find.matching(problem.cases, pattern))
        for solution in problem.solutions
    ]
    if not entries:
        names = {case.name for problem in problems for case in problem.cases}
        raise JudgeError(f"no case matches '{pattern}'{near_miss(pattern or '', names)}")
    return Plan(entries, left_out)


def built_tasks(pool: Pool, entries: list[Entry]) -> list[Task]:
    workshop, wanted = Workshop(screen.progress), []
    for problem, solution, _ in entries:
        wanted += helpers_of(problem) + solutions_of(problem, [solution])
    workshop.prepare(pool, wanted)
    tasks = [task for entry in entries for task in tasks_for(*entry, workshop=workshop)]
    faults = {task.program.fault for task in tasks}
    if all(fault and fault[0] == Verdict.JE for fault in faults):  # there is nothing to start on
        raise JudgeError("\n".join(sorted(fault[1] for fault in faults if fault)))
    return tasks


def judge_all(
    plan: Plan, root: str, arguments: Arguments, tick: Callable[[], None] = lambda: None
) -> list[Result]:
    stopwatch, results = Stopwatch(), []
    problems = {entry.problem.folder: entry.problem for entry in plan.entries}.values()
    repeated = options.repeated(arguments)
    with Pool(arguments.jobs, tick) as pool:
        tasks = built_tasks(pool, plan.entries)
        report = None if arguments.json else TextReport(tasks, arguments.verbose, repeated)
        for result in pool.map(stopwatch.judge, tasks):
            results.append(result)
            if report:
                report.add(result)
            if arguments.fail_fast and result.verdict != Verdict.AC:
                break
    notes = omissions.notes_of([*map(stopwatch.as_judged, problems)])
    if report:
        report.finish(notes)
        omissions.show(plan.omissions, arguments.verbose)
    else:
        body = {"results": [as_json(result, root) for result in results]}
        screen.json({**body, "not_judged": omissions.as_json(plan.omissions, root), "notes": notes})
    return results
