"""Rejudge whatever a saved file affects.

Files are polled by name, so an editor that saves by renaming is no special case, and the
same code serves every system. Only what the targets use is looked at.
"""

import os
import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NoReturn

from localjudge import find
from localjudge.commands.options import Arguments
from localjudge.errors import JudgeError
from localjudge.model import Result, Task
from localjudge.programs import cache
from localjudge.programs.source import identify
from localjudge.programs.uses import Uses
from localjudge.report import omissions
from localjudge.report.results import name_failures
from localjudge.report.terminal import paint, screen

POLL_SECONDS = 0.2
IDLE_SHARE = 0.05  # of a core, at most: many files are polled less often
RETRY_SECONDS = 1  # after an error, whose cause may be in a file that we do not know of yet
SETTLE_SECONDS = 0.03  # between an editor's first write and its last
MATTERS = re.compile(r"(?!\.|__pycache__).*(?<!~)|.*\.prob")  # of the names in a folder
WATCHING = "Watching for changes; Ctrl-C stops."
Key = tuple[str, str]  # a solution and a case's name
Fingerprint = object  # everything that a verdict depends on


class Saved(Exception):
    """A file has changed."""


def stamp(path: str) -> object:
    if os.path.isdir(path):  # its time would also move for an editor's own files
        with suppress(OSError):
            return {*filter(MATTERS.fullmatch, os.listdir(path))}
    return cache.stamp(path)


class Watcher:
    def __init__(
        self, request: find.Request, arguments: Arguments, judge_all: Callable[..., list[Result]]
    ) -> None:
        self.request, self.arguments, self.judge_all = request, arguments, judge_all
        self.stamps: dict[str, object] = {}
        self.next_scan = 0.0
        self.planned: object = None
        self.judged: dict[Key, tuple[Fingerprint, Result]] = {}
        self.error = ""

    def run(self) -> NoReturn:
        while True:
            try:
                self.update_or_say_why_not()
                retry_at = time.monotonic() + RETRY_SECONDS
                while not (self.error and time.monotonic() > retry_at):
                    time.sleep(max(0, self.next_scan - time.monotonic()))
                    self.interrupt_if_saved()
            except Saved:
                time.sleep(SETTLE_SECONDS)

    def interrupt_if_saved(self) -> None:
        started = time.monotonic()
        if started >= self.next_scan:
            if any(stamp(path) != known for path, known in self.stamps.items()):
                raise Saved
            self.next_scan = started + max(POLL_SECONDS, (time.monotonic() - started) / IDLE_SHARE)

    def update_or_say_why_not(self) -> None:
        try:
            self.update()
            self.error = ""
        except (JudgeError, OSError) as error:
            if not self.stamps or isinstance(error, BrokenPipeError):
                raise  # with nothing to watch yet, the command itself is wrong
            if str(error) != self.error:
                screen.error(str(error))
                screen.say(paint(WATCHING, "dim"))
            # Forget all, so that the fix is answered even if it only undoes the fault.
            self.error, self.planned, self.judged = str(error), None, {}

    def update(self) -> None:
        selection, fingerprints = self.survey()
        if (fingerprints, selection.omissions) == self.planned:
            return
        self.judged = {k: each for k, each in self.judged.items() if fingerprints.get(k) == each[0]}
        standing = [result for _, result in self.judged.values()]
        due = {solution for solution, _ in fingerprints.keys() - self.judged.keys()}
        screen.say(paint(time.strftime("-- %H:%M:%S"), "dim"))
        if problems := [each for each in selection.problems if due.intersection(each.solutions)]:
            stale = selection._replace(problems=problems)
            for result in self.judge_all(stale, self.is_due, self.interrupt_if_saved):
                key = result.task.solution, result.task.case.name
                self.judged[key] = fingerprints[key], result
        else:
            omissions.show(selection.omissions, more="" if self.arguments.verbose else "--verbose")
        name_failures("still failing", standing)
        self.planned = fingerprints, selection.omissions
        screen.say(paint(WATCHING, "dim"))

    def is_due(self, task: Task) -> bool:
        return (task.solution, task.case.name) not in self.judged

    def survey(self) -> tuple[find.Selection, dict[Key, Fingerprint]]:
        earlier = self.stamps = {path: stamp(path) for path in self.stamps}  # before any is read
        selection, stamps = find.with_cases(self.request, self.arguments.case), {}

        def stamped(paths: Iterable[str]) -> dict[str, object]:
            found = {path: earlier[path] if path in earlier else stamp(path) for path in paths}
            stamps.update(found)
            return found

        stamped(selection.consulted)
        fingerprints: dict[Key, Fingerprint] = {}
        for problem in selection.problems:
            helpers = [*problem.checkers, problem.settings.interactor]
            helpers += problem.timing.accepted if problem.timing else ()
            used = [stamped(Uses(identify(problem, path)).looked_at) for path in helpers if path]
            rules = problem.settings, problem.languages, problem.timing, used
            for solution in problem.solutions:
                sources = stamped(Uses(identify(problem, solution)).looked_at)
                for case in find.matching(problem.cases, self.arguments.case):
                    files = stamped([case.input, case.answer, *case.files.values()])
                    fingerprints[solution, case.name] = rules, sources, case, files
        self.stamps = stamps
        return selection, fingerprints
