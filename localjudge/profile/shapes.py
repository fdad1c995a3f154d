"""Try the largest size in shapes that chance would hardly give, and that a site's tests do."""

import time
from collections.abc import Iterator

from localjudge import casefile
from localjudge.errors import JudgeError
from localjudge.judging import PreparedProblem
from localjudge.judging.case import run_case
from localjudge.judging.helpers import NotSteerable
from localjudge.model import Result, Task, Verdict
from localjudge.programs import cache
from localjudge.run.runner import Runner

SHAPES = {
    "lowest": "every repeated draw at its lowest: equal numbers or letters, a star, no shuffling",
    "highest": "every repeated draw at its highest: the largest numbers, a path for a tree",
    "rising": "the repeated draws in rising order, as in a sorted list",
    "falling": "the repeated draws in falling order, as in a list sorted backwards",
    "dict": "numbers that collide in Python's dict",
    "unordered_map": "numbers that collide in C++'s unordered_map",
}
SEED = 1
FEW_DRAWS = 8  # a site that draws no more often than this draws a size or a mode, and is left alone


def try_shapes(prepared: PreparedProblem, task: Task, size: int) -> Iterator[tuple[str, Result]]:
    """Up to the first failure. A shape that cannot be tried becomes a note."""
    helpers, problem = prepared.helpers, task.problem

    def attempt(runner: Runner, name: str) -> Result | str:
        plan = {"shape": name, "counts": busy, "most": 10 * sum(counts.values()) + 1000}
        try:
            path, _, made = helpers.steer(runner, plan, SEED, size, seconds=patience)
            if not made.get("planned"):
                return "the generator draws too few numbers, or from too narrow a range"
            helpers.validate(runner, case := problem.case(name, path))
        except JudgeError as error:
            what, *said = str(error).split("\n")
            return ": ".join([what, *said[-1:]])
        result = prepared.grade(runner, task._replace(case=case), run_case)
        drawn = sum(made.get(site, 0) for site in busy)
        if result.passed and drawn > 1.5 * sum(busy.values()):
            return "the generator threw most of those draws away, and drew others"
        return result.message if result.verdict == Verdict.JE else kept(result)

    started = time.monotonic()
    try:
        counts = prepared.pool.call(helpers.draws, {"counts": {}}, SEED, size)[2]
        busy = {site: n for site, n in counts.items() if n > min(FEW_DRAWS, size // 2 + 1)}
        if not busy:
            raise NotSteerable(problem, "it repeats no draw")
    except NotSteerable as reason:
        prepared.note(f"{reason}, so only random inputs were tried")
        return
    patience = 2 + 3 * (time.monotonic() - started)
    for name, result in zip(SHAPES, prepared.pool.map(attempt, SHAPES)):
        prepared.progress(f"shape {name}")
        if isinstance(result, str):
            prepared.note(f"the shape '{name}' was left out: {result}")
            continue
        yield name, result
        if not result.passed:
            return


def kept(result: Result) -> Result:
    """A failure's input is moved to where it outlasts the judge."""
    if result.passed:
        return result
    case = result.task.case._replace(input=cache.keep(casefile.read(result.task.case.input)))
    return result._replace(task=result.task._replace(case=case))
