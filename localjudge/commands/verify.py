"""Check that inputs are valid, answers agree with the brute force, solutions pass and can be
submitted, and every known-wrong solution fails as it should. Takes packages too."""

from localjudge import find
from localjudge.commands import options
from localjudge.commands.options import Arguments, Parser
from localjudge.judging import Judge
from localjudge.report import omissions
from localjudge.report import verify as report
from localjudge.report.terminal import screen
from localjudge.verify import Verifier


def parser() -> Parser:
    parser = Parser("verify", __doc__, "[TARGET...|PACKAGE]")
    parser.add_targets("*", "python_version")
    parser.add_json()
    return parser


def main(arguments: Arguments, home: str | None) -> int:
    problems, left_out, _ = find.select(request := options.request(arguments, home))
    with Judge(arguments.jobs, screen.progress) as judge:
        prepared = judge.prepare_all(problems, "validators", "brute", "submissions")
        verifiers = [Verifier(each) for each in prepared]
        table = [(verifier.problem, verifier.checks()) for verifier in verifiers]
    if arguments.json:
        rows = [report.as_json(*each) for each in table]
        screen.json({"problems": rows} | omissions.as_json(left_out, judge.notes(), request.root))
    else:
        report.show(table)
        omissions.show(left_out, judge.notes())
    if any(each.is_fault for each in left_out) or any(each.could_not_judge for each in verifiers):
        return 2
    return int(any(check.failed for _, row in table for check in row.values()))
