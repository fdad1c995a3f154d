"""The report of a stress run, as text or as JSON."""

from collections.abc import Sequence

from localjudge.find import shown
from localjudge.model import Problem
from localjudge.report import failure as explain
from localjudge.report.results import badge
from localjudge.report.terminal import counted, own_command, safe, screen
from localjudge.stress.trial import Failure

MOST_LINES = 40


def passed(problem: Problem, seeds: range, seconds: float) -> None:
    tried = f"{counted(len(seeds), 'input')} from seed {seeds.start} in {seconds:.1f} s"
    screen.say(*(f"{badge('AC')} {safe(shown(path))}: {tried}" for path in problem.solutions))


def failed(failure: Failure, options: Sequence[str]) -> None:
    result = failure.result
    solution = shown(result.task.solution)
    lines = explain.message_lines(result.message)
    lines += explain.block("input", failure.input, MOST_LINES)
    lines += explain.block("expected", failure.expected, MOST_LINES)
    lines += explain.block("output", failure.output, MOST_LINES)
    lines += explain.stderr_lines(result.run.stderr if result.run else b"")
    lines += explain.message_lines(failure.note)
    rerun = ("stress", solution, *options, "--seed", str(failure.seed), "--cases", "1")
    if failure.saved_as:
        lines.append(f"saved as {safe(shown(failure.saved_as))}")
        lines.append(f"to check a fix: {own_command(solution, *options)}")
    else:
        lines.append(f"to keep it as a case: {own_command(*rerun, '--save')}")
    headline = f"{badge(result.verdict)} {safe(solution)}: seed {failure.seed}"
    screen.say(headline, *(f"    {line}" for line in lines))


def as_json(failure: Failure, root: str) -> dict[str, object]:
    texts = {"input": failure.input, "expected": failure.expected, "output": failure.output}
    return {
        "seed": failure.seed,
        "verdict": failure.result.verdict,
        **{key: data.decode(errors="backslashreplace") for key, data in texts.items()},
        "solution": shown(failure.result.task.solution, root),
        "message": safe(failure.result.message),
        "saved_as": failure.saved_as and shown(failure.saved_as, root),
    }
