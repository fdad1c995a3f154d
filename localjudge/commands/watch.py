"""Rejudge whatever a saved file affects.

Files are polled by name, so an editor that saves by renaming is no special case, and the
same code serves every system. Only what the targets use is looked at.
"""

import os
import time
from collections.abc import Iterable
from stat import S_ISDIR
from typing import NamedTuple

from localjudge import find
from localjudge.commands.judge import Entry, Plan, judge_all, plan_for
from localjudge.commands.options import Arguments
from localjudge.errors import JudgeError
from localjudge.model import Case, Result, Verdict
from localjudge.paths import entries
from localjudge.programs import helpers_of
from localjudge.programs.uses import files_used
from localjudge.report import omissions
from localjudge.report.results import name_failures
from localjudge.report.terminal import paint, screen

POLL_SECONDS = 0.2
IDLE_SHARE = 0.05  # of a core, at most: many files are polled less often
RETRY_SECONDS = 1  # after an error, whose cause may be in a file that we do not know of yet
SETTLE_SECONDS = 0.03  # between an editor's first write and its last
Stamp = tuple[int, ...] | None
Key = tuple[str, str]  # a solution and a case's name


class Fingerprint(NamedTuple):
    """Everything that a verdict depends on."""

    rules: object
    sources: dict[str, Stamp]
    case: Case
    case_files: dict[str, Stamp]


class Saved(Exception):
    """A file has changed."""


def stamp(path: str) -> Stamp:
    try:
        stat = os.stat(path)
        if S_ISDIR(stat.st_mode):  # its time would also move for an editor's own files
            return (hash(frozenset(e.name for e in entries(path) if not e.name.endswith("~"))),)
    except (OSError, ValueError):
        return None
    return stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size, stat.st_ino


def files_of(case: Case) -> list[str]:
    return [case.input, case.answer, *case.files.values()]


class Watcher:
    def __init__(self, request: find.Request, arguments: Arguments) -> None:
        self.request, self.arguments = request, arguments
        self.stamps: dict[str, Stamp] = {}
        self.next_scan = 0.0
        self.headers: dict[str, set[str]] = {}  # for each source, what only its compiler could find
        self.planned: object = None
        self.judged: dict[Key, tuple[Fingerprint, Result]] = {}
        self.error = ""

    def interrupt_if_saved(self) -> None:
        started = time.monotonic()
        if started >= self.next_scan:
            if any(stamp(path) != known for path, known in self.stamps.items()):
                raise Saved
            self.next_scan = started + max(POLL_SECONDS, (time.monotonic() - started) / IDLE_SHARE)

    def survey(self) -> tuple[Plan, dict[Key, Fingerprint]]:
        earlier = self.stamps = {path: stamp(path) for path in self.stamps}  # before any is read
        selection = find.select(self.request)
        plan, stamps = plan_for(selection, self.arguments.case), {}

        def stamped(paths: Iterable[str]) -> dict[str, Stamp]:
            found = {path: earlier[path] if path in earlier else stamp(path) for path in paths}
            stamps.update(found)
            return found

        stamped(selection.consulted)
        fingerprints = {}
        for problem, solution, cases in plan.entries:
            sources = [solution, *(path for _, path, _ in helpers_of(problem))]
            used = [path for source in sources for path in files_used(source, self.request.root)]
            used += [path for source in sources for path in self.headers.get(source, ())]
            shared = (problem.settings, problem.languages), stamped(used)
            for case in cases:
                fingerprints[solution, case.name] = Fingerprint(
                    *shared, case, stamped(files_of(case))
                )
        self.stamps = stamps
        return plan, fingerprints

    def round(self) -> None:
        plan, fingerprints = self.survey()
        if (fingerprints, plan.omissions) == self.planned:
            return
        self.judged = {
            key: each for key, each in self.judged.items() if fingerprints.get(key) == each[0]
        }
        due = [
            Entry(problem, solution, stale)
            for problem, solution, cases in plan.entries
            if (stale := [case for case in cases if (solution, case.name) not in self.judged])
        ]
        standing = [result for _, result in self.judged.values() if result.verdict != Verdict.AC]
        screen.say(paint(time.strftime("-- %H:%M:%S"), "dim"))
        if due:
            stale_plan = plan._replace(entries=due)
            for result in judge_all(
                stale_plan, self.request.root, self.arguments, self.interrupt_if_saved
            ):
                key = result.task.solution, result.task.case.name
                self.judged[key] = fingerprints[key], result
                self.follow_headers(result, fingerprints[key])
        else:
            omissions.show(plan.omissions, self.arguments.verbose)
        name_failures("still failing", standing)
        self.planned = fingerprints, plan.omissions
        screen.say(paint("Watching for changes; Ctrl-C stops.", "dim"))

    def follow_headers(self, result: Result, fingerprint: Fingerprint) -> None:
        for program in result.task.programs:
            for path in program.uses:
                self.headers.setdefault(program.source, set()).add(path)
                fingerprint.sources.setdefault(path, self.stamps.setdefault(path, stamp(path)))

    def guarded_round(self) -> None:
        try:
            self.round()
            self.error = ""
        except BrokenPipeError:
            raise
        except (JudgeError, OSError) as error:
            if not self.stamps:
                raise  # the very first plan: the command itself is wrong
            if str(error) != self.error:
                screen.error(str(error))
                screen.say(paint("Watching for changes; Ctrl-C stops.", "dim"))
            # Forget all, so that the fix is answered even if it only undoes the fault.
            self.error, self.planned, self.judged = str(error), None, {}


def main(request: find.Request, arguments: Arguments) -> int:
    watcher = Watcher(request, arguments)
    while True:
        try:
            watcher.guarded_round()
            retry_at = time.monotonic() + RETRY_SECONDS
            while not (watcher.error and time.monotonic() > retry_at):
                time.sleep(max(0, watcher.next_scan - time.monotonic()))
                watcher.interrupt_if_saved()
        except Saved:
            time.sleep(SETTLE_SECONDS)
