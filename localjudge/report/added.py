"""What new and listen say."""

from localjudge.find.scaffold import Draft
from localjudge.paths import shown
from localjudge.report.terminal import own_command, paint, safe, screen


def created(draft: Draft, has_samples: bool) -> None:
    solution, folder = safe(shown(draft.solution)), safe(shown(draft.folder))
    steps = [f"write your solution in {solution}", f"run: {own_command(draft.name)}"]
    if draft.interactor:
        steps.insert(0, f"the problem is interactive: fill in {folder}/{draft.interactor}")
    if not has_samples:
        steps.insert(0, f"paste the statement's sample into {folder}/sample.in and sample.out")
    screen.say(
        f"Created {solution} and {folder}/. Next:",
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
