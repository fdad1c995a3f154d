"""Judge a bundle against its source before it is handed over, and write it over no source."""

import os
from tempfile import TemporaryDirectory

from localjudge import casefile, paths
from localjudge.errors import JudgeError
from localjudge.judging import Judge
from localjudge.model import Problem, Result, Verdict
from localjudge.paths import shown
from localjudge.programs import cache


def judged(judge: Judge, problem: Problem, text: bytes) -> list[Result]:
    """The source's results, once the bundle, with the library out of reach, has had the same."""
    prepared, (source,) = judge.prepare(problem), problem.solutions
    results = theirs = [*prepared.judge(source, problem.cases, explain=False)]
    if text != casefile.read(source):
        with TemporaryDirectory(prefix="judge-") as folder:
            paths.unpacked_from[folder] = "bundle"
            path = casefile.write(os.path.join(folder, os.path.basename(source)), text)
            program = judge.builder.solution(problem.having(library=()), path)
            program = program._replace(environment=(("PYTHONPATH", ""),))
            tasks = [result.task._replace(program=program) for result in results]
            theirs = [*judge.map(prepared.grade, tasks)]
    for ours, bundled in zip(results, theirs):
        if ours.verdict == Verdict.JE:
            raise JudgeError(ours.message)
        if ours.verdict != bundled.verdict:
            said = bundled.run.stderr[-500:].decode(errors="replace") if bundled.run else ""
            what = f"on {ours.task.case.name} it gets {bundled.verdict}, and its source"
            raise JudgeError(f"no bundle: {what} {ours.verdict}\n{bundled.message}\n{said}".strip())
    return results


def write(path: str, text: bytes) -> None:
    """Only over a file that we wrote there ourselves, and that nobody has edited since."""

    def receipt() -> str:
        return os.path.join(cache.home(), cache.key_of(os.path.realpath(path), cache.digest(path)))

    if os.path.isfile(path) and os.path.getsize(path) and not os.path.exists(receipt()):
        raise JudgeError(f"{shown(path)} may be a source, and is not overwritten; remove it first")
    if os.path.isfile(casefile.write(path, text)):
        os.makedirs(cache.home(), exist_ok=True)
        casefile.write(receipt(), b"")
