"""Check that inputs are valid, answers agree with the brute force, solutions pass and can be
submitted, and every known-wrong solution fails as it should. Takes packages too."""

from localjudge import find
from localjudge.commands import options
from localjudge.commands.options import Arguments, Parser
from localjudge.pool import Pool
from localjudge.programs import Workshop, helpers_of, solutions_of
from localjudge.report import omissions
from localjudge.report import verify as report
from localjudge.report.terminal import screen
from localjudge.verifier import Verifier


def parser() -> Parser:
    parser = Parser("verify", __doc__, "[TARGET...|PACKAGE]")
    parser.add_targets("*")
    parser.add_setting("python_version", "3.N", "the site's Python; default: 3.8", str)
    return parser


def main(arguments: Arguments, home: str | None) -> int:
    problems, left_out, _ = find.select(options.request(arguments, home))
    workshop, wanted = Workshop(screen.progress), []
    for problem in problems:
        wanted += helpers_of(problem, problem.helpers.brute, *problem.helpers.validators)
        wanted += solutions_of(problem, [path for path, rules in problem.expected.items() if rules])
    with Pool(arguments.jobs) as pool:
        workshop.prepare(pool, wanted)
        verifiers = [Verifier(pool, workshop, problem) for problem in problems]
        table = [(verifier.problem.name, verifier.checks()) for verifier in verifiers]
    report.show(table)
    omissions.show_notes(omissions.notes_of([verifier.problem for verifier in verifiers]))
    omissions.show(left_out, verbose=True)
    if any(each.is_fault for each in left_out) or any(each.could_not_judge for each in verifiers):
        return 2
    return int(any(any(check.faults) for _, row in table for check in row.values()))
