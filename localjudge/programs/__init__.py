"""The build step: from a path to a Program. Only this package knows about languages."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable
from functools import partial

from localjudge.model import Command, Language, Problem, Program, Verdict
from localjudge.paths import shown
from localjudge.pool import Pool
from localjudge.programs.languages import EXECUTABLE, filled
from localjudge.programs.source import NoLanguage, Source, identify
from localjudge.run.runner import Runner

__all__ = ["EXECUTABLE", "Workshop", "checkers_of", "helpers_of", "solutions_of"]
Wanted = tuple[Problem, str, Command | None]  # the last is the interpreter, should it be Python


def solutions_of(problem: Problem, paths: Iterable[str]) -> list[Wanted]:
    return [(problem, path, problem.settings.python) for path in paths]


def helpers_of(problem: Problem, *more: str) -> list[Wanted]:
    """The checkers and the interactor, and any more. These always get the judge's own Python."""
    paths = [*checkers_of(problem), problem.settings.interactor, *more]
    return [(problem, path, None) for path in paths if path]


def checkers_of(problem: Problem) -> tuple[str, ...]:
    checker = problem.settings.checker
    return (checker, *problem.helpers.more_checkers) if checker else ()


class Workshop:
    """Makes each program once. To notice edits, start a new one."""

    def __init__(
        self, progress: Callable[[str], None] = lambda _: None, runner: Runner | None = None
    ) -> None:
        """The runner is for what has to be built outside prepare()."""
        self.progress, self.runner = progress, runner
        self.programs: dict[Source, Program] = {}
        self.tools: dict[Language, tuple[str, str]] = {}

    def program(self, problem: Problem, path: str, python: Command | None = None) -> Program:
        try:
            source = identify(problem, path, python)
        except NoLanguage as error:
            return Program(path, EXECUTABLE, fault=(Verdict.JE, str(error)))
        if source not in self.programs and not self.settle(source):
            if self.runner:
                self.programs[source] = self.build(self.runner, source)
            else:
                with Pool(1) as pool:
                    self.prepare(pool, [(problem, path, python)])
        return self.programs[source]

    def prepare(self, pool: Pool, wanted: Iterable[Wanted]) -> None:
        """Build all that has to be, several at once."""
        sources: dict[Source, None] = {}
        for each in wanted:
            try:
                sources[identify(*each)] = None
            except NoLanguage:
                continue  # program() reports it
        unbuilt = [each for each in sources if each not in self.programs and not self.settle(each)]
        if not unbuilt:
            return
        from localjudge.programs import cache

        results = pool.map(self.build, unbuilt)
        for done, source in enumerate(unbuilt, 1):
            self.progress(f"building {done}/{len(unbuilt)} {shown(source.path)}")
            self.programs[source] = next(results)
        cache.trim()

    def settle(self, source: Source) -> bool:
        """Make the program, if that takes no build."""
        language = source.language
        if language not in self.tools:
            self.tools[language] = examine_tools(language)
        identity, complaint = self.tools[language]
        make = partial(Program, source.path, language)
        if complaint:
            program = make(fault=(Verdict.JE, f"{shown(source.path)} needs {complaint}"))
        elif not language.build:
            program = make(filled(language.run, places_of(source), later=True))
        else:
            from localjudge.programs.build import Build

            if (cached := Build(source, places_of(source), identity).from_cache()) is None:
                return False
            program = cached
        self.programs[source] = program
        return True

    def build(self, runner: Runner, source: Source) -> Program:
        from localjudge.programs.build import Build

        return Build(source, places_of(source), self.tools[source.language][0]).run(runner)


def places_of(source: Source) -> dict[str, Command]:
    return {
        "source": source.files[:1],
        "sources": source.files,
        "flags": source.language.flags,
        "python": (sys.executable,),
    }


def examine_tools(language: Language) -> tuple[str, str]:
    """Text that changes when the compiler does; and what is missing, if anything."""
    identity = []
    for tool in (*language.build[:1], *language.run[:1]):
        if "{" in tool and not os.path.exists(tool):
            continue  # it is the program itself, or our own Python
        if (path := shutil.which(tool)) is None:
            return "", f"{tool}, which is not installed"
        stat = os.stat(path)
        identity += [os.path.realpath(path), stat.st_size, stat.st_mtime_ns]
    if language.version:
        import subprocess

        try:
            identity.append(
                subprocess.check_output(language.version, stderr=subprocess.STDOUT, timeout=60)
            )
        except (OSError, subprocess.SubprocessError):
            return "", f"{language.version[0]}, which is not installed or does not run"
    return repr(identity), ""
