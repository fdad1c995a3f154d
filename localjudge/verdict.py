"""The promised way for another program to judge. Our own commands use judging.Judge."""

from localjudge.judging import Judge
from localjudge.judging.case import judge_case as judge
from localjudge.model import Case, Command, Problem, Task

__all__ = ["judge", "tasks_for"]


def tasks_for(
    problem: Problem,
    solution: str,
    cases: list[Case],
    python: Command | None = None,
    workshop: object = None,  # was released, and is ignored
) -> list[Task]:
    problem = problem.having(python=python or problem.settings.python)
    with Judge(1) as local:
        prepared = local.prepare(problem._replace(solutions=(solution,)))
        local.call(prepared.derive_time_limit)
        return prepared.tasks(solution, cases)
