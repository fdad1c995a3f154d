"""Will a solution pass the largest input, and if not, which line is slow?
With max_size, it is run on `gen SEED SIZE` for growing sizes; otherwise on one stored case."""

import os

from localjudge.commands import options, single
from localjudge.commands.options import Arguments, Parser, whole_number
from localjudge.errors import JudgeError
from localjudge.find.folder import to_write
from localjudge.helpers import Crew
from localjudge.model import Result, Task, Verdict
from localjudge.pool import Pool
from localjudge.profile import growth
from localjudge.profile.ladder import NEGLIGIBLE_SECONDS, Ladder
from localjudge.profile.lines import HotLine, hot_lines
from localjudge.report import profile as report
from localjudge.report.profile import Profile
from localjudge.report.terminal import screen
from localjudge.run.runner import Runner
from localjudge.verdict import build_fault, judge, try_out

MEMORY_RESOLUTION_MB = 1


def parser() -> Parser:
    parser = Parser("profile", __doc__, "TARGET")
    parser.add_targets(1)
    parser.add_json()
    parser.add_argument("--case", metavar="NAME", help="profile this stored case or file")
    parser.add_setting(
        "max_size", "N", "the largest size that gen is asked for", whole_number(1, 10**19)
    )
    return parser


def main(arguments: Arguments, home: str | None) -> int:
    request = options.request(arguments, home)
    os.environ.setdefault("PYTHONHASHSEED", "0")  # so that only the size changes an input
    problem = single.one_solution(request)
    by_size, helpers = problem.settings.max_size and not arguments.case, problem.helpers
    if by_size and not helpers.generator:
        raise JudgeError(
            f"max_size needs a generator: {to_write(problem, 'gen')}, and a second as the size"
        )
    cases = [single.named_case(problem, arguments.case)] if arguments.case else list(problem.cases)
    if not by_size and not cases:
        raise JudgeError(problem.fault)
    with Pool(arguments.jobs) as pool:
        task, workshop = single.built(
            pool, problem, *(helpers.generator, *helpers.validators) if by_size else ()
        )
        if unbuilt := build_fault(task):
            profile = Profile(unbuilt)
        elif by_size:
            crew = Crew.of(problem._replace(helpers=helpers._replace(brute="")), workshop)
            profile = pool.call(
                lambda runner, task: on_sizes(runner, crew, task, request.root), task
            )
        else:
            results = list(pool.map(on_case, (task._replace(case=case) for case in cases)))
            profile = pool.call(
                lambda runner, each: on_slowest(runner, each, request.root), results
            )
    if profile.result.verdict == Verdict.JE:
        raise JudgeError(profile.result.message)
    if arguments.json:
        screen.json(report.as_json(profile, request.root))
    else:
        report.show(profile)
    return single.exit_status(profile.result.verdict)


def on_sizes(runner: Runner, crew: Crew, task: Task, root: str) -> Profile:
    ladder = Ladder(runner, crew, task, screen.status)
    ladder.climb()
    ladder.sharpen()
    seconds = ladder.steady_seconds()
    failing, passing = ladder.sizes(passed=False), ladder.sizes(passed=True)
    size = ladder.largest if ladder.largest in failing or not failing else failing[0]
    result = ladder.rungs[size].failure or max(ladder.rungs[size].results, key=seconds_of)
    memory = {size: min(run.memory_mb for run in ladder.rungs[size].runs) for size in passing}
    return Profile(
        result,
        lines_of(runner, result.task, root),
        size,
        dict(sorted(ladder.rungs.items())),
        growth.fit(seconds, NEGLIGIBLE_SECONDS),
        growth.fit(memory, MEMORY_RESOLUTION_MB),
    )


def on_case(runner: Runner, task: Task) -> Result:
    if task.case.answer or not task.case.input:
        return judge(runner, task, explain=False)
    result = try_out(runner, task, clean_input(runner, task))
    return result._replace(message=result.message or "there is no answer to compare with")


def on_slowest(runner: Runner, results: list[Result], root: str) -> Profile:
    slowest = max(results, key=seconds_of)
    failures = [each for each in results if each.verdict != Verdict.AC]
    return Profile(
        slowest,
        lines_of(runner, slowest.task, root) if slowest.run else None,
        others=[each for each in failures if each is not slowest],
    )


def seconds_of(result: Result) -> float:
    return result.run.seconds if result.run else 0


def clean_input(runner: Runner, task: Task) -> str:
    return runner.normalised(task.case.input, "input", task.problem.settings.raw)


def lines_of(runner: Runner, task: Task, root: str) -> list[HotLine] | None:
    if task.program.language.name != "python":
        return None
    screen.status("sampling")
    return hot_lines(runner, task, clean_input(runner, task), root)
