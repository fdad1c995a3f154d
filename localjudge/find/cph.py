"""Read the .prob files of cph, the extension for VS Code. Each holds what Companion sent."""

import hashlib
import ntpath
import os
import re
from collections.abc import Mapping
from functools import cache
from tempfile import TemporaryDirectory
from typing import Any

from localjudge import casefile, paths
from localjudge.errors import JudgeError
from localjudge.model import Case, Problem
from localjudge.paths import shown

PROB = re.compile(r"\.(.+)_[^_]*\.prob")  # the source's name, and a hash of its path
TAKEN = ("checker", "time_limit", "memory_limit", "input_file", "output_file")
scratch = cache(lambda: TemporaryDirectory(prefix="judge-cph-"))


def files_in(folder: str) -> dict[str, list[str]]:
    """By their source's name. On another machine, or after a move, the hash is of no use."""
    found, top = dict[str, list[str]](), os.path.join(folder, ".cph", "")
    for match in filter(None, map(PROB.fullmatch, os.listdir(top) if os.path.isdir(top) else [])):
        found.setdefault(match[1], []).append(top + match[0])
    return found


def with_prob(problem: Problem, probs: list[str], given: Mapping[str, Any]) -> Problem:
    from localjudge.find.companion import parse
    from localjudge.find.scaffold import ending_in_newline, valid

    own = hashlib.md5(os.fsencode(problem.solutions[0]), usedforsecurity=False).hexdigest()
    probs, parsed = [path for path in probs if own in path] or sorted(probs), []
    for path in probs:
        try:
            parsed.append(parse(casefile.read_clean(path)))
        except JudgeError as error:
            raise JudgeError(f"{shown(path)} is damaged: {error}") from None
    (keys, samples, _), names = parsed[0], " and ".join(map(shown, probs))
    if any(other.samples != samples for other in parsed):
        raise JudgeError(f"it is unclear which cases are this source's: {names} differ")
    if keys.interactor and not given.get("interactor"):
        raise JudgeError(f"{names} is interactive; name an interactor in problem.toml")
    if keys.checker and not os.path.isfile(keys.checker):  # its path is another machine's
        keys = keys._replace(checker=os.path.join(problem.folder, ntpath.basename(keys.checker)))
    told = {key: getattr(keys, key) for key in TAKEN}
    problem = problem.having(**{key: value for key, value in told.items() if value})
    folder, cases = os.path.join(scratch().name, str(hash((probs[0], *samples)))), []
    paths.unpacked_from[folder] = probs[0]
    os.makedirs(folder, exist_ok=True)
    for number, sample in enumerate(samples, 1):
        files = [os.path.join(folder, f"{number}.{end}") for end in ("in", "out")]
        for path, text in zip(files, sample):
            if not os.path.exists(path):  # or --watch would see a change each time
                casefile.write(path, valid(ending_in_newline(text)).encode())
        if "".join(sample).strip():
            cases.append(Case(f"cph-{number}", files[0], files[1]))
        else:
            problem = problem.omitting(files[:1], "is blank, and so is its answer")
    return problem._replace(cases=tuple(cases))
