"""Run a problem's gen.py, brute.py and validate.py."""

import os
import sys

from localjudge import programs
from localjudge.errors import JudgeError
from localjudge.find import Case, Problem, shown
from localjudge.run.runner import Runner
from localjudge.verdict import helper_limits

WHAT_TO_WRITE = {
    "gen.py": "a script that prints one random input, using its argument as the seed",
    "brute.py": "a slow, plain solution that reads an input and prints the answer",
    "validate.py": "a script that reads an input and exits 0 only if it meets the statement",
}


class HelperFailed(JudgeError):
    pass


def path_of(problem: Problem, script: str) -> str:
    return os.path.join(problem.folder, script)


def missing(problem: Problem, script: str) -> str | None:
    """If the script is not there, a message that says what to write."""
    path = path_of(problem, script)
    return None if os.path.isfile(path) else f"write {shown(path)}: {WHAT_TO_WRITE[script]}"


def prepare_case(runner: Runner, problem: Problem, source: int | str, warm: bool) -> Case:
    """Make a case from a seed or an input file: generate, validate, ask the brute force."""
    scripts = ["brute.py"] if missing(problem, "validate.py") else ["validate.py", "brute.py"]
    if warm and runner.can_fork:
        return prepare_in_one_fork(runner, problem, source, scripts)
    if isinstance(source, int):
        source = run_helper(runner, problem, "gen.py", os.devnull, str(source))
    if not problem.settings.raw:
        source = runner.normalised(source, "generated")
    outputs = [run_helper(runner, problem, script, source) for script in scripts]
    return Case("generated", source, outputs[-1])


def prepare_in_one_fork(
    runner: Runner, problem: Problem, source: int | str, scripts: list[str]
) -> Case:
    path = source if isinstance(source, str) else runner.spare("gen.py.out")
    steps = [(path_of(problem, script), path, runner.path(f"{script}.out")) for script in scripts]
    first: tuple[str, ...]
    if isinstance(source, int):
        first, stdin, output = (path_of(problem, "gen.py"), str(source)), os.devnull, "gen.py.out"
    else:
        first, stdin, output = (steps.pop(0)[0],), path, f"{scripts[0]}.out"
    limits = helper_limits(problem.settings)
    if runner.run((sys.executable, *first), stdin, limits, output, True, steps).failure(limits):
        raise HelperFailed("a helper failed in a fork; a fresh run will say which")
    return Case("generated", path, runner.spare("brute.py.out"))


def run_helper(runner: Runner, problem: Problem, script: str, stdin: str, *arguments: str) -> str:
    """Return the file that holds its output."""
    path, limits = path_of(problem, script), helper_limits(problem.settings)
    command = (*programs.command(path), *arguments)
    run = runner.run(command, stdin, limits, f"{script}.out")
    failure = run.failure(limits)
    if failure is None:
        return run.output
    with open(run.output, "rb") as stdout:
        said = run.stderr or (stdout.read(1024) if script == "validate.py" else b"")
    last_lines = said.decode(errors="surrogateescape").strip().splitlines()[-8:]
    rejected = script == "validate.py" and failure[0] == "RE"
    what = "rejects the input" if rejected else f"failed: {failure[1]}"
    raise HelperFailed("\n".join([f"{shown(path)} {what}", *last_lines]))
