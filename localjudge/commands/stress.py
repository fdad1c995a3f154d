"""Run random inputs through a solution and the brute force, and shrink the first failure.
Needs a gen and a brute beside the cases."""

import os

from localjudge import find
from localjudge.commands import options
from localjudge.commands.options import Arguments, Parser, whole_number
from localjudge.errors import JudgeError
from localjudge.judging import Judge
from localjudge.model import Omission
from localjudge.report import omissions
from localjudge.report import stress as report
from localjudge.report.terminal import screen
from localjudge.stress import Stress, missing_helpers


def parser() -> Parser:
    parser = Parser("stress", __doc__, "[TARGET...]")
    parser.add_targets("*")
    parser.add_json()
    parser.add_debug()
    add, cases, seed = parser.add_argument, whole_number(1, 10**9), whole_number(0, 10**18)
    add("--cases", metavar="N", type=cases, default=1000, help="inputs to try; default: 1000")
    add("--seed", metavar="S", type=seed, default=1, help="the first seed; default: 1")
    parser.add_flag("--save", "add the shrunken failure to the cases")
    return parser


def main(arguments: Arguments, home: str | None) -> int:
    request = options.request(arguments, home)
    seeds = range(arguments.seed, arguments.seed + arguments.cases)
    # A generator that walks over a set of strings must give the same input in every process.
    os.environ.setdefault("PYTHONHASHSEED", "0")
    problems, left_out, _ = find.select(request).with_solutions(missing_helpers)
    tried, failure, notes = 0, None, []
    for problem in problems:
        with Judge(arguments.jobs, screen.status) as judge:  # forks keep what a problem imported
            stress = Stress(judge.prepare(problem, "generator", "validators", "brute"), seeds)
            try:
                failure = stress.run(arguments.save)
            except JudgeError as error:
                if len(problems) == 1:
                    raise
                left_out.append(Omission(problem.folder, f"- {' '.join(str(error).split())}", True))
                continue
        tried, left_out = tried + stress.tried, left_out + stress.omissions
        prefix = f"{problem.name}: " if len(problems) > 1 else ""
        notes += [prefix + note for note in judge.notes()] + stress.notes
        if not arguments.json:
            report.show(stress, failure, options.repeated(arguments))
        if failure:
            break
    if arguments.json:
        extras = omissions.as_json(left_out, notes, request.root)
        body = {"cases": tried, "failure": failure and report.as_json(failure, request.root)}
        screen.json(body | {key: value for key, value in extras.items() if value})
    else:
        omissions.show(left_out, notes, more="--json")
    return options.exit_status([failure.result.verdict] if failure else [], left_out)
