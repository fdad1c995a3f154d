"""What was not judged, and what else the user should know about how the rest was."""

from collections.abc import Sequence

from localjudge.model import Omission
from localjudge.paths import shown
from localjudge.report.terminal import paint, safe, screen

MOST_LINES = 5


def show(omissions: Sequence[Omission], verbose: bool = False, option: str = "--verbose") -> None:
    listed = sorted(omissions, key=lambda each: not each.is_fault)
    rest = []
    if not verbose and len(listed) > MOST_LINES:
        listed, rest = listed[: MOST_LINES - 1], listed[MOST_LINES - 1 :]
    lines = [f"{shown(each.path)} {each.reason}" for each in listed]
    if rest:
        lines.append(f"{shown(rest[0].path)} and {len(rest) - 1:,} more; {option} lists them")
    for line in lines:
        screen.say(paint(f"not judged: {safe(line)}", "yellow"))


def as_json(omissions: Sequence[Omission], notes: Sequence[str], root: str) -> dict[str, object]:
    listed = [{"path": shown(each.path, root), "reason": safe(each.reason)} for each in omissions]
    return {"not_judged": listed, "notes": notes}


def show_notes(notes: Sequence[str]) -> None:
    for note in notes:
        screen.say(paint(f"note: {safe(note)}", "yellow"))
