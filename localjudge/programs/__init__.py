"""From a path to a Program. Only this package knows about languages."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable

from localjudge.errors import JudgeError
from localjudge.model import Command, Language, Problem, Program, Verdict
from localjudge.paths import shown
from localjudge.programs.languages import filled
from localjudge.programs.source import Source, identify, identify_solution
from localjudge.run.pool import Pool
from localjudge.run.runner import SITE, Runner, environment

Paths = Iterable[tuple[Problem, str]]


class Builder:
    """Makes each program once. A helper in Python always gets the judge's own interpreter."""

    def __init__(self, pool: Pool, progress: Callable[[str], None]) -> None:
        self.pool, self.progress = pool, progress
        self.programs: dict[Source, Program] = {}
        self.tools: dict[Language, tuple[str, str]] = {}

    def solution(self, problem: Problem, path: str, runner: Runner | None = None) -> Program:
        return self.program(identify_solution(problem, path), runner)

    def helper(self, problem: Problem, path: str) -> Program:
        return self.program(identify(problem, path), None)

    def program(self, source: Source, runner: Runner | None) -> Program:
        if self.needs_build(source):
            return self.build(runner, source) if runner else self.pool.call(self.build, source)
        return self.programs[source]

    def build_all(self, solutions: Paths, helpers: Paths) -> None:
        """Several at once."""
        sources = [identify(problem, path) for problem, path in helpers]
        sources += [identify_solution(problem, path) for problem, path in solutions]
        if unbuilt := [*filter(self.needs_build, dict.fromkeys(sources))]:
            from localjudge.programs import cache

            builds = self.pool.map(self.build, unbuilt)
            for number, source in enumerate(unbuilt, 1):
                self.progress(f"building {number}/{len(unbuilt)} {shown(source.path)}")
                next(builds)
            cache.trim()

    def needs_build(self, source: Source) -> bool:
        if source not in self.programs and (program := self.without_a_build(source)):
            self.programs[source] = program
        return source not in self.programs

    def without_a_build(self, source: Source) -> Program | None:
        language = source.language
        if language not in self.tools:
            self.tools[language] = examine_tools(language)
        identity, missing = self.tools[language]
        if fault := source.fault or missing:
            return source.failed(Verdict.JE, f"{shown(source.path)} {fault}")
        if not language.build:
            command = filled(language.run, places(source), later=True)
            return Program(source.path, language, command, environment=library_variables(source))
        from localjudge.programs.build import Build

        try:
            return Build(source, places(source), identity).from_cache()
        except (JudgeError, OSError) as error:
            return source.failed(Verdict.JE, str(error))

    def build(self, runner: Runner, source: Source) -> Program:
        from localjudge.programs.build import Build

        build = Build(source, places(source), self.tools[source.language][0])
        return self.programs.setdefault(source, build.run(runner))


def places(source: Source) -> dict[str, Command]:
    found = {"source": source.files[:1], "sources": source.files, "flags": source.language.flags}
    return found | {"python": (sys.executable,), "assertions": ("-ea",) if source.debug else ()}


def library_variables(source: Source) -> tuple[tuple[str, str], ...]:
    if not source.library:
        return ()
    path = os.pathsep.join(filter(None, [SITE, environment().get("PYTHONPATH")]))
    return ("PYTHONPATH", path), ("LOCALJUDGE_LIBRARY", os.pathsep.join(source.library))


def examine_tools(language: Language) -> tuple[str, str]:
    """Text that changes when the compiler does; and what is missing, if anything."""
    identity = []
    for tool in (*language.build[:1], *language.run[:1]):
        if "{" in tool and not os.path.exists(tool):
            continue  # it is the program itself, or our own Python
        if (path := shutil.which(tool)) is None:
            return "", f"needs {tool}, which is not installed"
        stat = os.stat(path)
        identity += [os.path.realpath(path), stat.st_size, stat.st_mtime_ns]
    if language.version:
        from subprocess import STDOUT, SubprocessError, check_output

        try:
            command = filled(language.version, {"python": (sys.executable,)})
            identity.append(check_output(command, stderr=STDOUT, timeout=60))
        except (OSError, SubprocessError):
            return "", f"needs {language.version[0]}, which is not installed or does not run"
    return repr(identity), ""
