"""The report of a stress run, as text or as JSON."""

from collections.abc import Sequence

from localjudge.find.saving import free_name
from localjudge.model import Task, Verdict
from localjudge.paths import shown
from localjudge.report import failure as explain
from localjudge.report.results import badge
from localjudge.report.terminal import counted, own_command, safe, screen
from localjudge.stress.tally import MOST_COUNTED, Tally
from localjudge.stress.trial import Failure

MOST_LINES = 40


def passed(tasks: Sequence[Task], tally: Tally, seconds: float) -> None:
    distinct = (
        f"{'at least ' * (len(tally.distinct) == MOST_COUNTED)}{len(tally.distinct):,} distinct"
    )
    tried = f"{counted(tally.tried, 'input')} ({distinct})"
    tried += f" from seed {tally.seeds.start} in {seconds:.1f} s"
    for task in tasks:
        screen.say(f"{badge(Verdict.AC)} {safe(shown(task.solution))}: {tried}")


def failed(failure: Failure, options: Sequence[str]) -> None:
    result = failure.result
    headline = f"{badge(result.verdict)} {safe(shown(result.task.solution))}"
    if result.verdict == Verdict.CE:
        lines = explain.message_lines(result.message, wrap=False)
    else:
        headline, lines = (
            f"{headline}: seed {failure.seed}",
            evidence(failure) + next_steps(failure, options),
        )
    screen.say(headline, *(f"    {line}" for line in lines))


def evidence(failure: Failure) -> list[str]:
    result = failure.result
    lines = explain.message_lines(result.message) + explain.block(
        "input", failure.input, MOST_LINES
    )
    if result.task.problem.helpers.brute:
        lines += explain.block("expected", failure.expected, MOST_LINES)
    if not result.task.interactor:
        lines += explain.block("output", failure.output, MOST_LINES)
    lines += explain.dialogue_block(result.speeches) + explain.stderr_lines(result.run)
    return lines + [
        line for note in (failure.note, *doubts(failure)) for line in explain.message_lines(note)
    ]


def doubts(failure: Failure) -> list[str]:
    generator = shown(failure.result.task.problem.helpers.generator)
    of_solution = "this does not always repeat: the same input also passed, so it was not shrunk"
    of_generator = f"the generator does not repeat: seed {generator} with its argument"
    return [of_solution] * (not failure.repeats) + [of_generator] * (not failure.seed_repeats)


def next_steps(failure: Failure, options: Sequence[str]) -> list[str]:
    words = shown(failure.result.task.solution), *options
    if failure.saved_as:
        return [
            f"saved as {safe(shown(failure.saved_as))}",
            f"to check a fix: {own_command(*words)}",
        ]
    command = ["stress", *words, "--seed", str(failure.seed), "--cases", "1", "--save"]
    if failure.kept_as:
        command = ["run", *words, "--case", shown(failure.kept_as)]
        if not failure.result.task.problem.new_case:
            return [f"these cases take no new one; to run it again: {own_command(*command)}"]
        command += ["--save", free_name(failure.result.task.problem, f"stress_{failure.seed}")]
    return [f"to keep it as a case: {own_command(*command)}"]


def as_json(failure: Failure, root: str) -> dict[str, object]:
    texts = {"input": failure.input, "expected": failure.expected, "output": failure.output}
    return {
        "seed": failure.seed,
        "verdict": failure.result.verdict,
        **{key: data.decode(errors="backslashreplace") for key, data in texts.items()},
        "solution": shown(failure.result.task.solution, root),
        "message": safe("; ".join([failure.result.message, *doubts(failure)])),
        "saved_as": failure.saved_as and shown(failure.saved_as, root),
    }
