"""What new and listen say of a problem that they have added."""

from localjudge.find.scaffold import Draft
from localjudge.paths import shown
from localjudge.report.terminal import own_command, safe, screen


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
