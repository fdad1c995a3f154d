"""Compile one program, or find it compiled.

A cached build is used only if a new one would be the same. Its key holds the command, the
compiler, the environment, and each file of the user's that the program may read or that it would
read if it appeared. Its record holds the other files that the compiler listed, which are the
system's. A build of which that much is not known is not kept.
"""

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
from localjudge.paths import all_files, below, origin, shown
from localjudge.programs import cache
from localjudge.programs.languages import filled
from localjudge.programs.source import SCRIPTS, Source, java_classes
from localjudge.programs.uses import Uses
from localjudge.run.runner import FULL_DISK_BYTES, Runner, environment

MEMORY_MB, OUTPUT_MB, STACK_MB = 4096, 64, 64
MESSAGE_LINES = 12
COMPILER_VARIABLE = re.compile(
    r"C?PATH|\w+_INCLUDE_PATH|(LIBRARY|COMPILER|CLASS)_?PATH|SDKROOT|SOURCE_DATE_EPOCH"
    r"|(GCC|CCC|CCACHE|LD|RUST|_?JAVA|JDK)\w*"
)
NO_SANITIZERS = r"(cannot find|cannot open|no such|unsupported|unrecognized).*(asan|ubsan|sanitize)"
one_header_at_a_time = threading.Lock()


class Failed(Exception):
    """The compiler refused the source."""


class Build:
    def __init__(self, source: Source, places: dict[str, Command], compiler: str) -> None:
        self.source, self.language, self.places = source, source.language, places
        if "_class}" in repr(self.language):
            self.places.update(java_classes(source))
        self.started, self.wrapper = time.time(), wrapper_words(self.language.build[0])
        self.uses, self.variables = Uses(source, self.wrapper), environment()
        named = {*re.findall(r"\$\{?(\w+)", " ".join(self.wrapper))}
        named.update(filter(COMPILER_VARIABLE.fullmatch, self.variables))
        variables = [(name, self.variables.get(name)) for name in sorted(named)]
        self.recipe = self.language._replace(suffixes=()), source.debug, compiler, variables
        self.key = self.key_for(self.uses)

    def key_for(self, uses: Uses) -> str:
        files = [(origin(path), cache.digest(path)) for path in sorted(uses.looked_at)]
        present = [each for each in files if each[1]]
        return cache.key_of(self.recipe, origin(self.source.path), present)

    def places_in(self, folder: str) -> dict[str, Command]:
        binary = os.path.join(folder, "main.exe" if sys.platform == "win32" else "main")
        uses = os.path.join(folder, "main.d")
        return {**self.places, "folder": (folder,), "binary": (binary,), "uses": (uses,)}

    def program(self, entry: cache.Entry) -> Program:
        command = filled(self.language.run, self.places_in(entry.folder), later=True)
        return Program(self.source.path, self.language, command, entry.uses, None, entry.warnings)

    def from_cache(self) -> Program | None:
        entry = cache.fetch(self.key, self.variables)
        return entry and self.program(entry)

    def run(self, runner: Runner) -> Program:
        try:
            if os.pathsep in cache.home() and "-cp" in self.language.run:
                raise JudgeError(f"Java takes no '{os.pathsep}' in {cache.home()}; {cache.MOVE}")
            make = self.run_scripts if self.language is SCRIPTS else self.compile
            return self.program(make(runner, cache.new_folder(self.key)))
        except Failed as error:
            return self.source.failed(Verdict.CE, str(error))
        except (JudgeError, OSError) as error:
            reason = f"{shown(self.source.path)} could not be built: {error}"
            return self.source.failed(Verdict.JE, reason)

    def compile(self, runner: Runner, folder: str) -> cache.Entry:
        places, copy = self.places_in(folder), ""
        if self.language.copy_as and not os.path.isdir(self.source.path):
            copy = os.path.join(folder, *filled((self.language.copy_as,), places))
            shutil.copyfile(self.source.path, copy)
            places.update(source=(copy,), sources=(copy,))
        if header := self.precompiled_header(runner):
            places["flags"] = ("-I", header.folder, *places["flags"])
        said = self.call(runner, filled(self.language.build, places), copy=copy)
        if self.language.run[0] == "{binary}" and not os.access(places["binary"][0], os.X_OK):
            raise Failed("the build made no program that can be run")
        listed, variables = listed_in(places["uses"][0])
        read = None if listed is None else [*listed, *(header.uses if header else ())]
        entry = cache.Entry(folder, self.own_files(read), self.warnings_in(said))
        # Java is known from its text alone, as javac reads only the classes that are named.
        is_listed = read is not None or self.language.build[0] == "javac"
        is_known = is_listed and self.uses.is_traceable
        if is_known and self.key == self.key_for(Uses(self.source, self.wrapper)):
            self.publish(self.key, entry, read or [], variables, self.uses.files)
        return entry

    def warnings_in(self, said: str) -> tuple[str, ...]:
        """Those about the user's own files, each on one line that an editor can link."""
        lines = re.sub(r"(?m)^(warning: .*)\n *--> (.*)", r"\2: \1", said).splitlines()  # rustc's
        own = tuple(map(shown, self.uses.files))
        found = (line for line in lines if line.startswith(own) and ": warning: " in line)
        return tuple(dict.fromkeys(found)) if self.source.debug else ()

    def own_files(self, read: list[str] | None) -> tuple[str, ...]:
        """Those of the user's that went in, besides the program itself."""
        found = self.uses.files
        if read is not None and self.source.is_c:
            tops = [os.path.dirname(found[0]), *self.uses.search.quoted, *self.uses.search.folders]
            ours = (p for p in read if p in found or any(below(p, top) for top in tops))
            found = [*ours, *self.uses.in_command]
        elif read is not None:
            found = [*read, *self.uses.in_command]
        others = (os.path.normpath(path) for path in found if path not in self.source.files)
        return tuple(path for path in dict.fromkeys(others) if not below(path, cache.home()))

    def publish(
        self, key: str, entry: cache.Entry, read: list[str], names: list[str], keyed: list[str]
    ) -> None:
        """`keyed` is the files that the key holds, and `names` the variables that were read."""
        others = {path for path in read if path not in keyed and not below(path, cache.home())}
        # A header of the user's would win over the system's one of that name, if it appeared.
        tails = {os.path.join(*path.split(os.sep)[-n:]) for path in others for n in (1, 2)}
        rivals = {os.path.join(top, tail) for top in self.uses.search.folders for tail in tails}
        # What was edited meanwhile may or may not be in this build, so then it is not kept.
        if not any(has_changed(path, self.started) for path in (*others, *keyed)):
            cache.publish(key, entry, others | rivals, {n: self.variables.get(n) for n in names})

    def run_scripts(self, runner: Runner, folder: str) -> cache.Entry:
        """A Kattis folder: its build script runs in a copy, and its run script is the program."""
        shutil.copytree(self.source.path, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
        for path in [top for top, _, _ in os.walk(folder)] + all_files(folder):
            os.chmod(path, 0o700)  # a zip or a read-only original loses the modes
        if os.path.exists(os.path.join(folder, "build")):
            self.call(runner, (os.path.join(folder, "build"),), folder)
        if not os.path.isfile(os.path.join(folder, "run")):
            raise Failed("its build script made no file named run")
        os.chmod(os.path.join(folder, "run"), 0o700)
        return cache.Entry(folder, ())

    def precompiled_header(self, runner: Runner) -> cache.Entry | None:
        """A folder in which GCC finds the header ready made, if the source can use that."""
        name = self.language.precompile
        is_listed = "{uses}" in " ".join(self.language.build)
        if not (name and is_listed and includes_first(self.source.files[0], name)):
            return None
        key = cache.key_of(self.recipe, name, [*map(cache.digest, self.uses.in_command)])
        with one_header_at_a_time, suppress(Failed):  # the real build will say why, if it matters
            return cache.fetch(key, self.variables) or self.precompile(runner, key, name)
        return None

    def precompile(self, runner: Runner, key: str, name: str) -> cache.Entry:
        folder = cache.new_folder(key)
        # Where GCC cannot use the precompiled header, it reads this stub, and so the real one.
        stub, seed = os.path.join(folder, name), os.path.join(folder, "seed.hpp")
        os.makedirs(os.path.dirname(stub), exist_ok=True)
        casefile.write(stub, f"#pragma GCC system_header\n#include_next <{name}>\n".encode())
        casefile.write(seed, f"#include <{name}>\n".encode())
        places = {**self.places_in(folder), "binary": (stub + ".gch",)}
        places.update(source=(seed,), sources=(seed,))
        self.call(runner, (*filled(self.language.build, places), "-c"))
        read = listed_in(places["uses"][0])[0] or []
        self.publish(key, entry := cache.Entry(folder, tuple(read)), read, [], [])
        return entry

    def call(self, runner: Runner, command: Command, folder: str = "", copy: str = "") -> str:
        """Return what the compiler said."""
        limits = Limits(self.language.build_seconds, MEMORY_MB, OUTPUT_MB, STACK_MB)
        job = Job(command, os.devnull, limits, "build", errors="build", folder=folder)
        run = runner.execute(job._replace(environment={"ONLINE_JUDGE": "true"}))
        said = casefile.read(run.output, 1 << 16).decode(errors="surrogateescape")
        if copy:  # go writes it relative to its own folder
            pattern = rf"(?<!\S)\S*{re.escape(below(copy, cache.home()) or copy)}"
            said = re.sub(pattern, lambda _: self.source.path, said.replace(cache.home(), ""))
        said = re.sub(r"(?m)^(In file included| +) from .*\n", "", said)
        for path in self.uses.files:
            said = said.replace(path, shown(path))
        if (failure := run.failure(limits)) is None:
            return said
        is_full = run.disk_was_full or shutil.disk_usage(cache.home()).free < FULL_DISK_BYTES
        if is_full or "No space left on device" in said:
            raise JudgeError(f"the disk that holds {cache.home()} or {runner.scratch.name} is full")
        if self.source.debug and re.search(NO_SANITIZERS, said):
            raise JudgeError(f"{command[0]} has no sanitizers, and --debug needs them")
        lines = said.strip().splitlines()
        errors = [n for n, line in enumerate(lines) if re.search(r"\berror\b", line)]
        # Warnings must not crowd the first error out.
        start = max(0, errors[0] - 4) if errors and "warning" in said else 0
        reason = "the build failed" if failure[0] == Verdict.RE else f"the build {failure[1]}"
        # An error deep in a template names the user's own line only further down.
        own = [line for line in lines[start:] if line.startswith(shown(self.source.path))]
        kept = lines[start : start + MESSAGE_LINES]
        raise Failed("\n".join([reason, *kept, *(line for line in own[:1] if line not in kept)]))


def includes_first(path: str, header: str) -> bool:
    """A target pragma above the header changes how it compiles, and even whether it does."""
    above, found, _ = casefile.read(path).partition(f"<{header}>".encode())
    return bool(found) and not re.search(rb"(?m)^\s*#\s*pragma\s+GCC\s+target", above)


def wrapper_words(compiler: str) -> list[str]:
    """A compiler that is a script may add options, and read variables."""
    path = shutil.which(compiler)
    if not path or casefile.read(path, 2) != b"#!":
        return []
    text = os.fsdecode(casefile.read(path)).replace('"', "")
    options = re.findall(r"(?<!\S)-(?:I|i[a-z]+) *\S+|\S+\.c\w*\b", os.path.expandvars(text))
    return [*" ".join(options).split(), *re.findall(r"\$\{?\w+", text)]


def listed_in(rules: str) -> tuple[list[str] | None, list[str]]:
    """The files and the variables that were read, from a Makefile as gcc and rustc write one."""
    if not os.path.exists(rules):
        return None, []
    text = os.fsdecode(casefile.read_clean(rules))
    first_rule = text.replace("\\\n", " ").split("\n")[0]
    words = re.findall(r"(?:\\ |[^ ])+", first_rule.partition(": ")[2])
    files = [re.sub(r"\\([ #:])", r"\1", word).replace("$$", "$") for word in words]
    return files, re.findall(r"(?m)^# env-dep:([^=\n]+)", text)


def has_changed(path: str, since: float) -> bool:
    """A file that is moved into place keeps its mtime, but not its ctime."""
    with suppress(OSError):
        stat = os.stat(path)
        return any(since <= moment <= time.time() for moment in (stat.st_mtime, stat.st_ctime))
    return True
