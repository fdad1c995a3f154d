"""What new and listen say."""

import os

from localjudge.find import shown, stem
from localjudge.report.terminal import own_command, paint, safe, screen


def created(solution: str, folder: str, has_samples: bool) -> None:
    steps = [f"write solve() in {safe(shown(solution))}", f"run: {own_command(stem(solution))}"]
    if not has_samples:
        sample = safe(shown(os.path.join(folder, "sample.in")))
        steps.insert(0, f"paste the statement's sample into {sample} and sample.out")
    screen.say(
        f"Created {safe(shown(solution))} and {safe(shown(folder))}/. Next:",
        *(f"  {number}. {step}" for number, step in enumerate(steps, 1)),
    )


def received(title: str, warnings: list[str]) -> None:
    screen.say(f"Received {safe(title[:200])}")
    for warning in warnings:
        screen.say(paint(f"  warning: {warning}", "yellow"))


def already_there(folder: str) -> None:
    screen.say(f"  it is {safe(shown(folder))}/ already; nothing was changed")


def listening(port: int, root: str) -> None:
    screen.say(
        f"Listening on http://localhost:{port}/ for Competitive Companion; Ctrl-C stops.",
        f"Problems go to {safe(root)}",
    )
