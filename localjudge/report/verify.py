"""The table that verify prints."""

from localjudge.errors import some_of
from localjudge.model import Problem
from localjudge.paths import shown
from localjudge.report.failure import message_lines
from localjudge.report.terminal import paint, safe, screen
from localjudge.verify import Check

CELL_WIDTH = 13
MOST_FAULTS = 10
Table = list[tuple[Problem, dict[str, Check]]]


def cell(check: Check) -> str:
    score = f"{check.passed}/{check.passed + len(check.failed)}"
    text, colour = (f"FAIL {score}", "red") if check.failed else (f"ok {score}", "green")
    if not check.passed and not check.failed:
        text, colour = "not checked", "yellow"
    elif check.not_checked and not check.failed:
        text, colour = f"{text} +{len(check.not_checked)}?", "yellow"
    return paint(text, colour) + " " * max(2, CELL_WIDTH - len(text))


def show(table: Table) -> None:
    width = max(len("problem"), *(len(safe(problem.name)) for problem, _ in table)) + 2
    titles = "".join(title.ljust(CELL_WIDTH) for title in table[0][1])
    rows = [f"{safe(each.name):{width}}{''.join(map(cell, row.values()))}" for each, row in table]
    screen.say(*(line.rstrip() for line in ["problem".ljust(width) + titles, *rows]))
    cells = [(problem, title, check) for problem, row in table for title, check in row.items()]
    lacking: dict[str, list[str]] = {}
    for problem, title, check in (each for each in cells if each[2].advice):
        lacking.setdefault(f"{title}: not checked; {check.advice}", []).append(problem.name)
    for advice, names in lacking.items():
        screen.say(safe(f"{some_of(names, 3)}, {advice}"))
    # The faults come last, where they are seen however long the report.
    for problem, title, check in sorted(cells, key=lambda each: bool(each[2].failed)):
        notes = [f"not checked; {each}" for each in check.not_checked] + check.failed[:MOST_FAULTS]
        if len(check.failed) > MOST_FAULTS:
            notes.append(f"and {len(check.failed) - MOST_FAULTS} more")
        if problem.is_package:
            notes = [note.replace(f"{shown(problem.folder)}/", "") for note in notes]
        if lines := [f"  {line}" for note in notes for line in message_lines(note)]:
            screen.say(f"{safe(problem.name)}, {title}:", *lines)


def as_json(problem: Problem, row: dict[str, Check]) -> dict[str, object]:
    checks = []
    for title, check in row.items():
        found = {"check": title, "passed": check.passed, "failed": check.failed}
        checks.append(found | {"not_checked": [*filter(None, [check.advice]), *check.not_checked]})
    return {"problem": problem.name, "checks": checks}
