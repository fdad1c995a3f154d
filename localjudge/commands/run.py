"""Run one solution under its problem's limits, on typed or piped input or on a case.
No answer is needed, and none is compared."""

from localjudge import casefile, find
from localjudge.commands import options
from localjudge.commands.options import Arguments, Parser
from localjudge.errors import JudgeError
from localjudge.find import saving
from localjudge.judging import Judge, Role
from localjudge.judging.case import build_fault
from localjudge.judging.helpers import Helpers
from localjudge.model import Result
from localjudge.paths import shown
from localjudge.programs import cache
from localjudge.report import run as report
from localjudge.report.terminal import screen
from localjudge.run.runner import Runner

MOST_MESSAGES = 200_000


def parser() -> Parser:
    parser = Parser("run", __doc__, "TARGET")
    parser.add_targets(1)
    parser.add_debug()
    parser.add_argument("--case", metavar="NAME", help="a stored case or a file, in place of stdin")
    parser.add_argument("--save", metavar="NAME", help="keep the input as a case of this name")
    return parser


def main(arguments: Arguments, home: str | None) -> int:
    name = arguments.save
    problem = find.one_solution(options.request(arguments, home))
    case = arguments.case and find.one_case(problem, arguments.case)
    if name is not None and (reason := saving.objection(problem, name, case)):
        raise JudgeError(reason)
    with Judge(arguments.jobs, screen.progress) as judge:
        roles: list[Role] = ["validators", "brute"] if name else []
        prepared, (solution,) = judge.prepare(problem, *roles), problem.solutions
        if unbuilt := build_fault(prepared.task(solution)):
            report.summary(unbuilt)
            return options.exit_status([unbuilt.verdict])
        typed = b"" if case else report.typed_input()
        case = case or problem.case("typed", judge.call(lambda runner: runner.file("typed", typed)))
        result = prepared.run(solution, case, record=MOST_MESSAGES, errors="errors")
        report.streams(result)
        status, remarks = options.exit_status([result.verdict]), judge.notes()
        try:
            if name:
                remarks.append(judge.call(save, prepared.helpers, result, name))
        except JudgeError as error:
            place = shown(cache.keep(casefile.read(case.input)))
            remarks.append(f"not saved: {error}\nthe input is kept in {place}; --case takes that")
            status = status or 2
    report.summary(result, remarks)
    return status


def save(runner: Runner, helpers: Helpers, result: Result, name: str) -> str:
    """Add the case, and say whose answer it has."""
    problem, stored = result.task.problem, result.task.case
    case = helpers.case(runner, runner.normalised(stored.input, "input", problem.settings.raw))
    if helpers.brute:
        answer, whose = case.answer, f"the answer of {shown(helpers.brute.source)}, the brute force"
    elif helpers.interactor:
        answer, whose = "", "no answer, as the interactor judges it"
    elif result.run and result.passed and not result.run.thread_crashed:
        answer, whose = result.run.output, "the solution's own answer, which nothing has checked"
    else:
        raise JudgeError("the solution failed and there is no brute force, so there is no answer")
    data = casefile.read(runner.as_text(answer, problem.settings.raw)) if answer else None
    path = saving.save(problem, name, casefile.read(case.input), data, stored)
    return f"saved as {shown(path)}, with {whose}"
