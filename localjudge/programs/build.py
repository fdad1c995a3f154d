"""Compile one program, or find it compiled."""

import os
import re
import shutil
import sys
import threading
import time
from contextlib import suppress

from localjudge import casefile
from localjudge.errors import JudgeError
from localjudge.model import Command, Job, Limits, Program, Verdict
from localjudge.paths import below, shown
from localjudge.programs import cache
from localjudge.programs.languages import filled
from localjudge.programs.source import SCRIPTS, Source, java_classes
from localjudge.run.runner import FULL_DISK_BYTES, Runner

MEMORY_MB, OUTPUT_MB, STACK_MB = 4096, 64, 64
MESSAGE_LINES = 12
COMPILER_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "GOFLAGS")
one_header_at_a_time = threading.Lock()


class Failed(Exception):
    """The compiler refused the source."""


class Build:
    def __init__(self, source: Source, places: dict[str, Command], compiler: str) -> None:
        self.source, self.language, self.places = source, source.language, places
        if "_class}" in repr(self.language):
            self.places.update(java_classes(source))
        self.base = source.path if os.path.isdir(source.path) else os.path.dirname(source.path)
        variables = [os.environ.get(name) for name in COMPILER_VARIABLES]
        self.recipe = self.language.build, self.language.flags, compiler, variables
        self.key = self.current_key()

    def current_key(self) -> str:
        path = self.source.path
        names = sorted(cache.sizes(path)) if os.path.isdir(path) else [""]
        contents = [(name, cache.digest(path + name)) for name in names]
        return cache.key_of(self.recipe, self.language.copy_as, os.path.basename(path), contents)

    def places_in(self, folder: str) -> dict[str, Command]:
        binary = os.path.join(folder, "main.exe" if sys.platform == "win32" else "main")
        uses = os.path.join(folder, "uses")
        return {**self.places, "folder": (folder,), "binary": (binary,), "uses": (uses,)}

    def program(self, entry: cache.Entry) -> Program:
        command = filled(self.language.run, self.places_in(entry.folder), later=True)
        return Program(self.source.path, self.language, command, entry.uses)

    def from_cache(self) -> Program | None:
        entry = cache.fetch(self.key, self.base)
        return entry and self.program(entry)

    def run(self, runner: Runner) -> Program:
        started = time.time()
        make = self.scripts if self.language is SCRIPTS else self.compile
        try:
            with cache.building(self.key) as folder:
                uses = make(runner, folder)
                # What was edited meanwhile may or may not be in this build, so it is not kept.
                if self.key == self.current_key() and all(is_older(path, started) for path in uses):
                    cache.publish(self.key, folder, self.base, uses)
        except Failed as error:
            return Program(self.source.path, self.language, fault=(Verdict.CE, str(error)))
        return self.program(cache.Entry(folder, uses))

    def compile(self, runner: Runner, folder: str) -> tuple[str, ...]:
        """Return the user's other files that went in."""
        places, copy = self.places_in(folder), ""
        if self.language.copy_as and not os.path.isdir(self.source.path):
            copy = os.path.join(folder, *filled((self.language.copy_as,), places))
            shutil.copyfile(self.source.path, copy)
            places.update(source=(copy,), sources=(copy,))
        header = self.precompiled_header(runner)
        if header:
            places["flags"] = ("-I", header.folder, *places["flags"])
        self.call(runner, filled(self.language.build, places), copy=copy)
        uses = [*listed_in(places["uses"][0]), *(header.uses if header else ())]
        own = (*self.source.files, copy)
        return tuple(path for path in uses if path not in own and below(path, cache.home()) is None)

    def scripts(self, runner: Runner, folder: str) -> tuple[str, ...]:
        """A Kattis folder: its build script runs in a copy, and its run script is the program."""
        shutil.copytree(self.source.path, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
        for top, _, names in os.walk(folder):  # a zip or a read-only original loses the modes
            for path in (top, *(os.path.join(top, name) for name in names)):
                os.chmod(path, 0o700)
        if os.path.exists(os.path.join(folder, "build")):
            self.call(runner, (os.path.join(folder, "build"),), folder)
        if not os.path.isfile(os.path.join(folder, "run")):
            raise Failed("its build script made no file named run")
        os.chmod(os.path.join(folder, "run"), 0o700)
        return ()

    def precompiled_header(self, runner: Runner) -> cache.Entry | None:
        """A folder in which GCC finds the header ready made, if the source can use that."""
        name = self.language.precompile
        if not name or not includes_first(self.source.files[0], name):
            return None
        key = cache.key_of(self.recipe, name)
        with one_header_at_a_time, suppress(Failed):  # the real build will say why, if it matters
            return cache.fetch(key, cache.home()) or self.precompile(runner, key, name)
        return None

    def precompile(self, runner: Runner, key: str, name: str) -> cache.Entry:
        with cache.building(key) as folder:
            # Where GCC cannot use the precompiled header, it reads this stub, and so the real one.
            stub, seed = os.path.join(folder, name), os.path.join(folder, "seed.hpp")
            os.makedirs(os.path.dirname(stub), exist_ok=True)
            casefile.write(stub, f"#pragma GCC system_header\n#include_next <{name}>\n".encode())
            casefile.write(seed, f"#include <{name}>\n".encode())
            places = {**self.places_in(folder), "binary": (stub + ".gch",)}
            places.update(source=(seed,), sources=(seed,))
            self.call(runner, (*filled(self.language.build, places), "-c"))
            uses = [path for path in listed_in(places["uses"][0]) if path != seed]
            cache.publish(key, folder, cache.home(), uses)
        return cache.Entry(folder, tuple(uses))

    def call(self, runner: Runner, command: Command, folder: str = "", copy: str = "") -> None:
        limits = Limits(self.language.build_seconds, MEMORY_MB, OUTPUT_MB, STACK_MB)
        job = Job(command, os.devnull, limits, "build", errors="build", folder=folder)
        run = runner.execute(job._replace(environment={"ONLINE_JUDGE": "true"}))
        failure = run.failure(limits)
        if failure is None:
            return
        said = casefile.read(run.output, 4096).decode(errors="surrogateescape")
        is_full = run.disk_was_full or shutil.disk_usage(cache.home()).free < FULL_DISK_BYTES
        if is_full or "No space left on device" in said:
            raise JudgeError(f"the disk that holds {cache.home()} or {runner.scratch.name} is full")
        if copy:  # go writes it relative to its own folder
            pattern = rf"\S*{re.escape(below(copy, cache.home()) or copy)}"
            said = re.sub(pattern, lambda _: self.source.path, said.replace(cache.home(), ""))
        lines = said.replace(self.source.path, shown(self.source.path)).strip().splitlines()
        reason = "the build failed" if failure[0] == Verdict.RE else f"the build {failure[1]}"
        raise Failed("\n".join([reason, *lines[:MESSAGE_LINES]]))


def includes_first(path: str, header: str) -> bool:
    """A target pragma above the header changes how it compiles, and even whether it does."""
    above, found, _ = casefile.read(path).partition(f"<{header}>".encode())
    return bool(found) and not re.search(rb"(?m)^\s*#\s*pragma\s+GCC\s+target", above)


def listed_in(rules: str) -> list[str]:
    """The prerequisites of the first rule in a Makefile, as gcc and rustc write one."""
    if not os.path.exists(rules):
        return []
    rule = os.fsdecode(casefile.read_clean(rules)).replace("\\\n", " ").split("\n")[0]
    words = re.findall(r"(?:\\ |[^ ])+", rule.partition(": ")[2])
    return [re.sub(r"\\([ #])", r"\1", word).replace("$$", "$") for word in words]


def is_older(path: str, moment: float) -> bool:
    with suppress(OSError):
        return not moment <= os.path.getmtime(path) <= time.time()
    return False
