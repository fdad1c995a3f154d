"""The table that verify prints."""

from typing import NamedTuple

from localjudge.report.failure import message_lines
from localjudge.report.terminal import paint, safe, screen

CELL_WIDTH = 13
MOST_FAULTS = 5


class Check(NamedTuple):
    faults: list[str]  # one for each thing checked; empty text if it is sound
    if_unchecked: str = ""


def cell(check: Check) -> str:
    score = f"{check.faults.count('')}/{len(check.faults)}"
    text, colour = (f"FAIL {score}", "red") if any(check.faults) else (f"ok {score}", "green")
    if not check.faults:
        text, colour = "not checked", "yellow"
    return paint(text, colour) + " " * max(1, CELL_WIDTH - len(text))


def show(table: dict[str, dict[str, Check]]) -> None:
    width = max(len(safe(name)) for name in ["problem", *table]) + 2
    titles = "".join(title.ljust(CELL_WIDTH) for title in next(iter(table.values())))
    rows = [
        f"{safe(name):{width}}{''.join(map(cell, row.values()))}" for name, row in table.items()
    ]
    screen.say(*(line.rstrip() for line in ["problem".ljust(width) + titles, *rows]))
    for name, row in table.items():
        for title, check in row.items():
            faults = [fault for fault in check.faults if fault]
            notes = faults[:MOST_FAULTS] if check.faults else [f"not checked; {check.if_unchecked}"]
            if len(faults) > MOST_FAULTS:
                notes.append(f"and {len(faults) - MOST_FAULTS} more")
            if notes:
                lines = [f"  {line}" for note in notes for line in message_lines(note)]
                screen.say(f"{safe(name)}, {title}:", *lines)
