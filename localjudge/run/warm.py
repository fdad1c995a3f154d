"""A launcher that runs Python scripts in forks of itself, which spares each its start-up.

Scripts only ever run in a fork, so nothing that one case does reaches the next. A fork is
still most of a small case's cost, so one fork can run several helper scripts in turn.

A fork skips the interpreter's own exit, which can still print or fail. So it vouches for a
script only if that exit would have nothing to do, and otherwise ends with the status UNSURE.
PyPy's exit is cheap, so its forks take it. This file, and all that it imports, runs on 3.9.
"""

import _signal as signal  # type: ignore[import-not-found]
import _thread
import _weakref
import atexit
import builtins
import gc
import os
import sys
import warnings
from _io import _IOBase as IOBase  # io.IOBase is slow to test against
from types import CodeType, ModuleType

from localjudge.run.launcher import Launcher
from localjudge.run.protocol import UNSURE, Launch
from localjudge.run.site.sitecustomize import add_library
from localjudge.run.tree import IS_PYPY

assert sys.platform != "win32"

# Safe to import ahead of time: they start no thread and print nothing.
COMMON_MODULES = {
    *("__future__", "array", "bisect", "collections", "copy", "dataclasses", "decimal"),
    *("fractions", "functools", "heapq", "itertools", "math", "operator", "random", "re"),
    *("string", "typing", "unicodedata"),
}
# A script that uses one of these names could tell a fork from a fresh start: what we import
# ahead brings sub-modules along, and freeze() hides objects from us.
TELLTALE_NAMES = {"abc", "freeze", "importlib"}
STANDARD = getattr(sys, "stdlib_module_names", None) or {
    name.partition(".")[0] for name in (*os.listdir(os.path.dirname(os.__file__)), *sys.modules)
}
USUAL_STACK = 8 << 20
TEXT_RULES = sys.stdin.encoding, sys.stdin.errors


class Forked(BaseException):
    """Takes a fork of PyPy out of the launcher's loop, so that it can end as any script does."""


class WarmLauncher(Launcher):
    def __init__(self) -> None:
        super().__init__()
        self.compiled: dict[bytes, CodeType | None] = {}

    def start(self, launch: Launch, source: int, output: int, errors: int) -> int:
        for script in (launch.command[1], *(follower[0] for follower in launch.followers)):
            if script not in self.compiled:
                self.compiled[script] = prepare(os.fsdecode(script))
        return super().start(launch, source, output, errors)

    def become(self, launch: Launch) -> None:
        command = launch.command
        if not self.compiled[command[1]] and not launch.followers:
            return super().become(launch)
        if IS_PYPY:
            raise Forked(self.compiled[command[1]], launch)
        undo_set_up(launch)
        status = run_script(self.compiled[command[1]], command[1:], launch.stdout)
        for script, stdin, stdout in launch.followers:
            if status:
                break
            redirect(stdin, stdout)
            status = run_script(self.compiled[script], [script], stdout)
        os._exit(status)


def undo_set_up(launch: Launch) -> None:
    signal.set_wakeup_fd(-1)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.closerange(3, 64)
    if launch.stack < USUAL_STACK:  # a thread's default was fixed when we started
        _thread.stack_size(max(launch.stack, 1 << 16))
    sys.path.insert(0, "")
    add_library(launch.environment.get("LOCALJUDGE_LIBRARY", ""))


def prepare(path: str) -> "CodeType | None":
    """Compile a script and import what it will need; None if it must start the ordinary way."""
    folder = os.path.dirname(os.path.realpath(path))
    for name in {name.removesuffix(".py") for name in os.listdir(folder)}.intersection(STANDARD):
        if os.path.exists(f"{folder}/{name}.py") or os.path.exists(f"{folder}/{name}/__init__.py"):
            return None  # its own module would lose to one that is loaded already
    try:
        with open(path, "rb") as file, warnings.catch_warnings(record=True):
            source = file.read()
            source.decode()  # compile() forgives stray bytes in a comment, and Python does not
            code = compile(source, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    if TELLTALE_NAMES & names_in(code):
        return None
    for name in COMMON_MODULES.intersection(code.co_names):
        __import__(name)
    if not IS_PYPY:
        gc.freeze()  # or a collection in a fork would touch, and so copy, every page
    return code


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def redirect(stdin: bytes, stdout: bytes) -> None:
    os.closerange(0, 2)
    source, sink = os.open(stdin, os.O_RDONLY), os.open(stdout, os.O_WRONLY | os.O_CREAT, 0o600)
    streams = [
        os.fdopen(descriptor, mode, -1, *TEXT_RULES, "\n", closefd=False)
        for descriptor, mode in ((source, "r"), (sink, "w"))
    ]
    vars(sys).update(zip(("stdin", "stdout", "__stdin__", "__stdout__"), streams * 2))


def exec_as_main(code: CodeType, argv: list[bytes]) -> None:
    # The old stream may be closed, or remember from before the fork that it can seek.
    sys.stderr = os.fdopen(2, "w", 1, sys.stderr.encoding, "backslashreplace", closefd=False)
    sys.argv = [os.fsdecode(word) for word in argv]
    sys.path[0] = os.path.dirname(os.path.realpath(code.co_filename))
    script = sys.modules["__main__"] = ModuleType("__main__")
    vars(script).update(__file__=code.co_filename, __builtins__=builtins)
    exec(code, vars(script))


def run_script(code: "CodeType | None", argv: list[bytes], stdout: bytes) -> int:
    """Return the exit status."""
    if code is None:
        return UNSURE
    original, loaded = sys.stdout, len(sys.modules)
    status: object = 0
    try:
        exec_as_main(code, argv)
    except SystemExit as stop:
        status = 0 if stop.code is None else stop.code if isinstance(stop.code, int) else 1
    except BaseException as error:
        status, trace = 1, error.__traceback__
        while trace and trace.tb_frame.f_code is not code:
            trace = trace.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
    try:
        flush(sys.stdout)
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        atexit._run_exitfuncs()
        flush(sys.stdout, sys.stderr)
        is_sure = status or (is_self_contained(loaded) and finalisers_are_mute(original, stdout))
    except BaseException:
        return UNSURE
    return status if is_sure and isinstance(status, int) and 0 <= status < 256 else UNSURE


def flush(*streams: object) -> None:
    for stream in streams:
        if not getattr(stream, "closed", False):
            stream.flush()  # type: ignore[attr-defined]


def is_self_contained(loaded: int) -> bool:
    """No thread is left, and no code came in that we have not read or that has C's buffers."""
    names = list(sys.modules)[loaded:] if len(sys.modules) > loaded else []  # a copy costs pages
    added = {name.partition(".")[0] for name in names}
    has_foreign_code = "ctypes" in sys.modules or added - STANDARD
    return not _thread._count() and not has_foreign_code


def finalisers_are_mute(original: object, stdout: bytes) -> bool:
    """We cannot run them in the interpreter's order, but that matters only if they write."""
    size = os.path.getsize(stdout)
    objects = gc.get_objects()
    kinds = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")}
    leftovers = [each for each in objects if type(each) in kinds or isinstance(each, _weakref.ref)]
    for leftover in leftovers:
        if isinstance(leftover, IOBase):
            quietly(leftover.flush)
    for leftover in leftovers:
        if isinstance(leftover, _weakref.ref) and leftover.__callback__ is not None:
            quietly(leftover.__callback__, leftover)
        elif type(leftover) in kinds and not isinstance(leftover, IOBase):
            quietly(leftover.__del__)
    for leftover in reversed(leftovers):  # last, as the other finalisers may print to these
        if isinstance(leftover, IOBase):
            quietly(leftover.__del__)
    flush(sys.stdout, original)
    gc.freeze()  # so that the next script's leftovers are its own
    return os.path.getsize(stdout) == size


def quietly(finaliser: object, *arguments: object) -> None:
    try:  # noqa: SIM105  # contextlib would make every fork slower
        finaliser(*arguments)  # type: ignore[operator]
    except Exception:
        pass  # as in a real exit


def main() -> None:
    launcher = WarmLauncher()
    try:
        launcher.serve()
    except Forked as forked:
        code, launch = forked.args
    undo_set_up(launch)
    exec_as_main(code, launch.command[1:])
