"""Say where in the user's code a failure lies, and under --debug what a sanitizer found."""

import os
import re
from collections.abc import Iterator

from localjudge import casefile
from localjudge.model import Location, Program, Result, Task, Verdict
from localjudge.paths import shown
from localjudge.programs.languages import filled
from localjudge.programs.source import identify, java_classes

REPORT_LINES = 10
FINDING = (
    r"(?m):\d+:\d+: runtime error: (.*)"
    r"|==\d+==ERROR: AddressSanitizer: (?:attempting )?([\w-]+)"
    r"|^thread .* panicked at (?:'(.*)', .*|.*\n(.*))"
    r"|^Exception in thread .* (java\.lang\.AssertionError.*)"
)
# What the C++ library says before it aborts, which tells more than the abort does.
ABORT = r"(?m)^Error: (.+(?:\n.+)?)|(Assertion .* failed)|^terminate called after (.*)"


def diagnosed(result: Result) -> Result:
    task, run = result.task, result.run
    if result.verdict == Verdict.CE:
        error = re.search(r"(?m)^.*\berror\b", result.message)
        location = locate(task, result.message[error.start() if error else 0 :])
        return result._replace(location=location or locate(task, result.message))
    is_crash = result.verdict == Verdict.RE or (run and run.thread_crashed and not result.passed)
    if not run or result.verdict == Verdict.JE or not (is_crash or task.problem.settings.debug):
        return result
    is_whole = run.stderr and run.stderr_file
    said = casefile.read(run.stderr_file, -1 << 18) if is_whole else run.stderr
    text = said.decode(errors="surrogateescape")
    if not (finding := task.problem.settings.debug and re.search(FINDING, text)):
        return result._replace(location=locate(task, text)) if is_crash else result
    start = text.rfind("\n", 0, finding.start()) + 1
    cause = (finding[2] == "ABRT" and re.search(ABORT, text)) or finding
    kind = " ".join(cause[cause.lastindex or 0].split())
    location = locate(task, text[start:])
    # The end of a sanitizer's report is only a map of memory, so its start is kept instead.
    report = text[start:].splitlines(keepends=True)[:REPORT_LINES]
    kept = (text[:start] + "".join(report)).encode(errors="surrogateescape")[-4096:]
    run = run._replace(stderr=kept, stderr_mb=len(kept) / (1 << 20))
    message = f"{location or shown(task.solution)}: {kind}"
    return Result(task, Verdict.RE, message, run, None, result.transcript, location=location)


def debug_notes(program: Program) -> Iterator[str]:
    yield "--debug gives ten times the time and any memory, so this proves nothing about either"
    language = program.language
    commands = " ".join(language.build + language.run)
    if not (language.debug_flags and "{flags}" in commands) and "{assertions}" not in commands:
        yield f"--debug adds no checks to {shown(program.source)}"
    yield from program.warnings


def locate(task: Task, text: str) -> Location | None:
    """Python prints the innermost call last, and the other languages print it first."""
    from localjudge.programs.uses import Uses

    source = identify(task.problem, task.solution)
    files = Uses(source).files
    names = {spell(path): path for path in files for spell in (str, os.path.realpath, shown)}
    if source.language.copy_as and files:  # the trace names the copy that was built
        (copy,) = filled((source.language.copy_as,), java_classes(source))
        names |= {os.path.basename(path): path for path in files[1:]} | {copy: files[0]}
    places = re.findall(
        rf'(?<![A-Za-z_.])({"|".join(map(re.escape, names))})(?::|", line )(\d+)', text
    )
    if not places or not names:
        return None
    name, line = places[-1 if source.language.name == "python" else 0]
    return Location(os.path.normpath(names[name]), int(line))
