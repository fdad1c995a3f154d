"""What was not judged, and what else the user should know about how the rest was."""

from collections.abc import Sequence

from localjudge.model import Omission
from localjudge.paths import shown
from localjudge.report.terminal import paint, safe, screen

MOST_LINES = 5


def show(omissions: Sequence[Omission], notes: Sequence[str] = (), more: str = "") -> None:
    """With `more`, the option that lists them all, only the first few omissions are shown."""
    listed = sorted(omissions, key=lambda each: not each.is_fault)
    lines = [f"not judged: {shown(each.path)} {each.reason}" for each in listed]
    if more and len(listed) > MOST_LINES:
        first, *rest = listed[MOST_LINES - 1 :]
        summary = f"{shown(first.path)} and {len(rest):,} more; {more} lists them"
        lines[MOST_LINES - 1 :] = [f"not judged: {summary}"]
    for line in [*(f"note: {note}" for note in notes), *lines]:
        screen.say(paint(safe(line), "yellow"))


def as_json(omissions: Sequence[Omission], notes: Sequence[str], root: str) -> dict[str, object]:
    listed = [{"path": shown(each.path, root), "reason": safe(each.reason)} for each in omissions]
    return {"not_judged": listed, "notes": notes}
