"""Find the lines of a Python solution that take the time. These runs never decide a verdict."""

import linecache
import os
import re
import sys
import time
from collections import Counter
from typing import NamedTuple

from localjudge.judging import PreparedProblem
from localjudge.judging.case import run_case
from localjudge.model import Task, Verdict
from localjudge.paths import is_pypy
from localjudge.programs.languages import literal
from localjudge.programs.source import identify
from localjudge.programs.uses import Uses
from localjudge.run.runner import Runner

SAMPLER = os.path.join(os.path.dirname(__file__), "sampler.py")
FRAME = re.compile(r'  File "(.*)", line (\d+) in ')
ENOUGH_SAMPLES, FEWEST_SAMPLES, MOST_RUNS = 100, 10, 10
MOST_LINES, LEAST_SHARE = 5, 0.03


class HotLine(NamedTuple):
    path: str
    line: int
    share: float
    text: str


def hot_lines(runner: Runner, prepared: PreparedProblem, task: Task) -> list[HotLine] | None:
    """The list is empty if the solution ends too soon to be sampled."""
    if task.program.language.name != "python":
        return None
    samples, (*python, script) = runner.file("samples"), task.program.command
    if is_moved := is_pypy(python[0]):
        python = [literal(sys.executable)]
        prepared.note("the lines were sampled on CPython, as PyPy cannot tell the line")
    wrapper = map(literal, (SAMPLER, samples))
    task = task._replace(program=task.program._replace(command=(*python, *wrapper, script)))
    files = Uses(identify(task.problem, task.solution)).files
    own = {as_dumped(name): path for path in files for name in (path, os.path.realpath(path))}
    deadline, counts = time.monotonic() + task.problem.limits.seconds, Counter[tuple[str, int]]()
    for _ in range(MOST_RUNS):
        result = run_case(runner, task)
        counts = count_lines(samples, own)
        if counts.total() >= ENOUGH_SAMPLES or time.monotonic() > deadline:
            break
    if is_moved and result.verdict in (Verdict.TLE, Verdict.MLE):
        prepared.note("the sampled run was cut short, so lines that it did not reach are missing")
    return [
        HotLine(path, line, count / counts.total(), linecache.getline(path, line).strip())
        for (path, line), count in counts.most_common(MOST_LINES)
        if counts.total() >= FEWEST_SAMPLES and count >= LEAST_SHARE * counts.total()
    ]


def as_dumped(path: str) -> str:
    """faulthandler escapes all that is not printable ASCII."""
    text = path.encode("ascii", "backslashreplace").decode()
    return re.sub(r"[^ -~]", lambda control: f"\\x{ord(control[0]):02x}", text)


def count_lines(samples: str, own: dict[str, str]) -> Counter[tuple[str, int]]:
    """Each stack counts for its innermost line in the user's own files."""
    counts = Counter[tuple[str, int]]()
    with open(samples, encoding="ascii", errors="replace") as file:
        for stack in file.read().split("(most recent call first):"):
            frames = FRAME.findall(stack)
            if frames and not frames[0][0].endswith("threading.py"):  # there it waits for another
                places = ((own.get(p) or own.get(os.path.normpath(p)), n) for p, n in frames)
                counts.update([(path, int(line)) for path, line in places if path][:1])
    return counts
