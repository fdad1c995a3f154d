"""The table that verify prints."""

from typing import NamedTuple

from localjudge.report.failure import message_lines
from localjudge.report.terminal import paint, safe, screen

CELL_WIDTH = 13
MOST_FAULTS = 10


class Check(NamedTuple):
    faults: list[str]  # one for each thing checked; empty text if it is sound
    unchecked: list[str]  # one for each thing that could not be, with the reason
    if_empty: str  # what to do, if there is neither

    def within(self, package: str) -> "Check":
        """With shorter paths, and no advice: what a package lacks is not for its user to write."""
        faults, unchecked = (
            [each.replace(f"{package}/", "") for each in texts] for texts in self[:2]
        )
        return Check(faults, unchecked, "")


def cell(check: Check) -> str:
    score = f"{check.faults.count('')}/{len(check.faults)}"
    text, colour = (f"FAIL {score}", "red") if any(check.faults) else (f"ok {score}", "green")
    if not check.faults:
        text, colour = "not checked", "yellow"
    elif check.unchecked and colour == "green":
        text, colour = f"{text} +{len(check.unchecked)}?", "yellow"
    return paint(text, colour) + " " * max(2, CELL_WIDTH - len(text))


def show(table: list[tuple[str, dict[str, Check]]]) -> None:
    width = max(len("problem"), *(len(safe(name)) for name, _ in table)) + 2
    titles = "".join(title.ljust(CELL_WIDTH) for title in table[0][1])
    rows = [f"{safe(name):{width}}{''.join(map(cell, row.values()))}" for name, row in table]
    screen.say(*(line.rstrip() for line in ["problem".ljust(width) + titles, *rows]))
    remarks = [
        (f"{safe(name)}, {title}:", check) for name, row in table for title, check in row.items()
    ]
    # The faults come last, where they are seen however long the report.
    for heading, check in sorted(remarks, key=lambda each: any(each[1].faults)):
        faults = [fault for fault in check.faults if fault]
        reasons = check.unchecked or [check.if_empty] * (not check.faults)
        notes = [f"not checked; {reason}" for reason in reasons if reason] + faults[:MOST_FAULTS]
        if len(faults) > MOST_FAULTS:
            notes.append(f"and {len(faults) - MOST_FAULTS} more")
        if notes:
            screen.say(heading, *(f"  {line}" for note in notes for line in message_lines(note)))
