"""Run one solution under its problem's limits, on typed or piped input or on a case.
No answer is needed, and none is compared."""

from localjudge import find
from localjudge.commands import options, single
from localjudge.commands.options import Arguments, Parser
from localjudge.errors import JudgeError
from localjudge.find import saving
from localjudge.find.archive import Stray
from localjudge.helpers import Crew
from localjudge.model import Case, Helpers, Problem, Result, Verdict
from localjudge.paths import shown
from localjudge.pool import Pool
from localjudge.programs import cache
from localjudge.report import run as report
from localjudge.run.runner import Runner
from localjudge.verdict import build_fault, try_out

MOST_SPEECHES = 200_000


def parser() -> Parser:
    parser = Parser("run", __doc__, "TARGET")
    parser.add_targets(1)
    parser.add_argument("--case", metavar="NAME", help="a stored case or a file, in place of stdin")
    parser.add_argument("--save", metavar="NAME", help="keep the input as a case of this name")
    return parser


def main(arguments: Arguments, home: str | None) -> int:
    request, name = options.request(arguments, home), arguments.save
    try:
        problem = single.one_solution(request)
    except Stray as stray:
        if name is not None:
            raise
        problem = find.without_cases(request, stray.path)
    stored = single.named_case(problem, arguments.case) if arguments.case else None
    is_new = name is not None and not only_lacks_answer(problem, name, stored)
    if is_new and (reason := saving.objection(problem, name)):
        raise JudgeError(reason)
    helpers = problem.helpers._replace(generator="") if name else Helpers()
    with Pool(arguments.jobs) as pool:
        task, workshop = single.built(pool, problem, helpers.brute, *helpers.validators)
        if unbuilt := build_fault(task):
            report.summary(unbuilt)
            return single.exit_status(unbuilt.verdict)
        crew = Crew.of(problem._replace(helpers=helpers), workshop)
        typed = b"" if stored else report.typed_input()

        def work(runner: Runner, _: None) -> int:
            case = stored or Case("typed", runner.file("typed", typed), "")
            stdin = runner.normalised(case.input, "input", problem.settings.raw)
            result = try_out(
                runner, task._replace(case=case), stdin, MOST_SPEECHES, errors="errors"
            )
            report.streams(result, runner.spare("output"), runner.spare("errors"))
            status, remarks = single.exit_status(result.verdict), list(problem.notes)
            if name:
                try:
                    remarks.append(saved(runner, crew, result, stdin, name))
                except JudgeError as error:
                    place = shown(cache.keep(contents(stdin)))
                    remarks.append(
                        f"not saved: {error}\nthe input is kept in {place}; --case takes that path"
                    )
                    status = status or 2
            report.summary(result, remarks)
            return status

        return pool.call(work, None)


def only_lacks_answer(problem: Problem, name: str, case: Case | None) -> bool:
    lacking = {(each.name, each.input) for each in problem.cases if not each.answer}
    return bool(problem.new_case and case and (name, case.input) in lacking)


def saved(runner: Runner, crew: Crew, result: Result, stdin: str, name: str) -> str:
    """Add the case, and say whose answer it has."""
    problem, task = crew.problem, result.task
    crew.validate(runner, stdin)
    if crew.brute:
        answer = crew.answer(runner, stdin)
        whose = f"the answer of {shown(crew.brute.source)}, the brute force"
    elif task.interactor:
        answer, whose = "", "no answer, as the interactor judges it"
    elif result.run and result.verdict == Verdict.AC and not result.run.thread_crashed:
        answer, whose = result.run.output, "the solution's own answer, which nothing has checked"
    else:
        raise JudgeError("the solution failed and there is no brute force, so there is no answer")
    data = contents(runner.as_text(answer, problem.settings.raw)) if answer else None
    if only_lacks_answer(problem, name, task.case):
        path = task.case.input
        if data is not None:
            saving.save_answer(problem, path, data)
    else:
        path = saving.save(problem, name, contents(stdin), data)
    return f"saved as {shown(path)}, with {whose}"


def contents(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()
