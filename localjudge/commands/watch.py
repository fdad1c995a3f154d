"""Rejudge whatever a saved file affects.

Files are polled by name, so an editor that saves by renaming is no special case, and the
same code serves every system.
"""

import os
import time
from contextlib import suppress

from localjudge import find
from localjudge.commands.judge import judge_all, plan
from localjudge.commands.options import Arguments
from localjudge.errors import JudgeError
from localjudge.model import Task
from localjudge.report.terminal import paint, screen

POLL_SECONDS = 0.2
SETTLE_SECONDS = 0.03  # between an editor's first write and its last
JUDGED_SUFFIXES = (".py", ".in", ".toml", *find.ANSWER_SUFFIXES)  # not logs or backups
Stamps = dict[str, tuple[int, int, int, int]]


class Saved(Exception):
    """A file changed while a round was running."""


class Watcher:
    def __init__(self, request: find.Request, options: Arguments) -> None:
        self.request, self.options = request, options
        self.folders = [request.tests or os.path.join(request.root, "testdata")]
        if not request.tests:
            self.folders.append(os.path.join(request.root, "solutions"))
        self.tasks = plan(request, options)
        self.stamps = self.scan()
        self.scanned_at = time.monotonic()
        self.judged: dict[tuple[str, str], object] = {}

    def scan(self) -> Stamps:
        paths = {task.solution for task in self.tasks}
        paths |= {task.problem.settings.checker or "" for task in self.tasks}
        stamps = {}
        for folder in self.folders:
            with suppress(OSError):  # it is being renamed
                files = find.files_under(os.path.abspath(folder))
                paths.update(path for path in files if path.lower().endswith(JUDGED_SUFFIXES))
        for path in paths:
            with suppress(OSError):
                stat = os.stat(path)
                stamps[path] = (stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size, stat.st_ino)
        return stamps

    def fingerprint(self, task: Task) -> object:
        """Everything that a verdict depends on."""
        settings = task.problem.settings
        paths = (task.solution, task.case.input, task.case.answer, settings.checker or "")
        return settings, task.case, [self.stamps.get(path) for path in paths]

    def interrupt_if_saved(self) -> None:
        if time.monotonic() - self.scanned_at >= POLL_SECONDS:
            self.scanned_at = time.monotonic()
            if self.scan() != self.stamps:
                raise Saved

    def round(self) -> None:
        self.stamps = self.scan()
        try:
            self.tasks = plan(self.request, self.options)
            tasks = [t for t in self.tasks if self.judged.get(key(t)) != self.fingerprint(t)]
            if not tasks:
                return
            screen.say(paint(time.strftime("-- %H:%M:%S"), "dim"))
            judge_all(tasks, self.request.root, self.options, self.interrupt_if_saved)
            self.judged.update((key(task), self.fingerprint(task)) for task in tasks)
        except (JudgeError, OSError) as error:
            screen.error(str(error))
            self.judged.clear()  # so that the fix is answered, even if it only undoes the fault
        screen.say(paint("Watching for changes; Ctrl-C stops.", "dim"))


def key(task: Task) -> tuple[str, str]:
    return task.solution, task.case.name


def main(request: find.Request, options: Arguments) -> int:
    watcher = Watcher(request, options)
    while True:
        try:
            watcher.round()
            while True:
                time.sleep(POLL_SECONDS)
                watcher.interrupt_if_saved()
        except Saved:
            time.sleep(SETTLE_SECONDS)
