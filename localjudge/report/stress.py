"""The report of a stress run, as text or as JSON."""

from collections.abc import Iterator, Sequence

from localjudge.find.saving import free_name
from localjudge.model import Verdict
from localjudge.paths import shown
from localjudge.report import failure as explain
from localjudge.report.results import badge
from localjudge.report.terminal import counted, indented, own_command, safe, screen
from localjudge.stress import MOST_COUNTED, Stress
from localjudge.stress.trial import Attempt

MOST_LINES = 40


def show(stress: Stress, failure: Attempt | None, options: Sequence[str]) -> None:
    count = len(stress.distinct)
    distinct = f"at least {count:,}" if count == MOST_COUNTED else f"{count:,}"
    tried = f"{counted(stress.tried, 'input')} ({distinct} distinct) from seed {stress.seeds.start}"
    for task in stress.trial.tasks if not failure or failure.result.verdict == Verdict.CE else []:
        solution = safe(shown(task.solution))
        screen.say(f"{badge(Verdict.AC)} {solution}: {tried} in {stress.seconds:.1f} s")
    if failure:
        result = failure.result
        headline = f"{badge(result.verdict)} {safe(shown(result.task.solution))}"
        if result.verdict == Verdict.CE:
            screen.say(headline, *indented(explain.message_lines(result.message)))
        else:
            lines = evidence(failure) + next_steps(failure, options)
            screen.say(f"{headline}: seed {failure.seed}", *indented(lines))


def evidence(failure: Attempt) -> list[str]:
    result, lines = failure.result, explain.message_lines(failure.result.message)
    lines += explain.block("input", failure.input, MOST_LINES)
    if result.task.problem.helpers.brute:
        lines += explain.block("expected", failure.expected, MOST_LINES)
    if not result.task.interactor:
        lines += explain.block("output", failure.output, MOST_LINES)
    lines += explain.traces(result)
    return lines + explain.message_lines("\n".join([failure.note, *doubts(failure)]))


def doubts(failure: Attempt) -> Iterator[str]:
    if not failure.repeats:
        yield "this does not always repeat: the same input also passed, so it was not shrunk"
    if not failure.seed_repeats:
        generator = shown(failure.result.task.problem.helpers.generator)
        yield f"the generator does not repeat: seed {generator} with its argument"


def next_steps(failure: Attempt, options: Sequence[str]) -> list[str]:
    words = shown(failure.result.task.solution), *options
    if failure.saved_as:
        saved_as = safe(shown(failure.saved_as))
        return [f"saved as {saved_as}", f"to check a fix: {own_command(*words)}"]
    command = ["stress", *words, "--seed", str(failure.seed), "--cases", "1", "--save"]
    if failure.kept_as:
        command = ["run", *words, "--case", shown(failure.kept_as)]
        if not failure.result.task.problem.new_case:
            return [f"these cases take no new one; to run it again: {own_command(*command)}"]
        command += ["--save", free_name(failure.result.task.problem, f"stress_{failure.seed}")]
    return [f"to keep it as a case: {own_command(*command)}"]


def as_json(failure: Attempt, root: str) -> dict[str, object]:
    texts = {"input": failure.input, "expected": failure.expected, "output": failure.output}
    return {
        "seed": failure.seed,
        "verdict": failure.result.verdict,
        **{key: data.decode(errors="backslashreplace") for key, data in texts.items()},
        "solution": shown(failure.result.task.solution, root),
        "message": safe("; ".join([failure.result.message, *doubts(failure)])),
        "note": safe(failure.note.replace("\n", "; ")),
        "saved_as": failure.saved_as and shown(failure.saved_as, root),
    }
