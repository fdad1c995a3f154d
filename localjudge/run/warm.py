"""A launcher that runs Python scripts in forks of itself, which spares each its start-up.

Scripts only ever run in a fork, so nothing that one case does reaches the next. A fork is
still most of a small case's cost, so one fork can run several helper scripts in turn.
"""

import _signal as signal  # type: ignore[import-not-found]
import atexit
import builtins
import gc
import os
import sys
import warnings
from types import CodeType, ModuleType

from localjudge.run.launcher import Launcher
from localjudge.run.order import Order

assert sys.platform != "win32"

# Safe to import ahead of time: they start no thread and print nothing.
COMMON_MODULES = {
    *("__future__", "array", "bisect", "collections", "copy", "dataclasses", "decimal"),
    *("fractions", "functools", "heapq", "itertools", "math", "operator", "random", "re"),
    *("string", "typing", "unicodedata"),
}


class WarmLauncher(Launcher):
    def __init__(self) -> None:
        super().__init__()
        self.compiled: dict[bytes, CodeType | None] = {}
        sys.stderr = stream_for_a_pipe()

    def start(self, order: Order, source: int, output: int, errors: int) -> int:
        for script in (order.command[1], *(follower[0] for follower in order.followers)):
            if script not in self.compiled:
                self.compiled[script] = prepare(os.fsdecode(script))
        return super().start(order, source, output, errors)

    def become(self, order: Order) -> None:
        command = order.command
        if not self.compiled[command[1]] and not order.followers:
            return super().become(order)
        signal.set_wakeup_fd(-1)
        for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        os.closerange(3, 64)
        sys.path.insert(0, "")
        status = run_script(self.compiled[command[1]], command[1:])
        for script, stdin, stdout in order.followers:
            if status:
                break
            redirect(stdin, stdout)
            status = run_script(self.compiled[script], [script])
        os._exit(status & 0xFF)


def stream_for_a_pipe() -> object:
    """A stream remembers whether it can seek, and in a fork stderr will be a pipe."""
    original, (source, sink) = os.dup(2), os.pipe()
    os.dup2(sink, 2)
    stream = os.fdopen(2, "w", 1, sys.stderr.encoding, "backslashreplace", closefd=False)
    os.dup2(original, 2)
    for descriptor in (original, source, sink):
        os.close(descriptor)
    return stream


def prepare(path: str) -> CodeType | None:
    """Compile a script and import what it will need; None if it must start the ordinary way."""
    neighbours = {name.removesuffix(".py") for name in os.listdir(os.path.dirname(path))}
    if neighbours & (COMMON_MODULES | sys.modules.keys()):
        return None  # its own module would lose to one that is loaded already
    try:
        with open(path, "rb") as file, warnings.catch_warnings(action="ignore"):
            code = compile(file.read(), path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return None
    for name in COMMON_MODULES.intersection(code.co_names):
        __import__(name)
    gc.freeze()  # or a collection in a fork would touch, and so copy, every page
    return code


def redirect(stdin: bytes, stdout: bytes) -> None:
    # The old streams go first, as they may close their descriptors.
    del sys.stdin, sys.stdout, sys.__stdin__, sys.__stdout__
    os.closerange(0, 2)
    source, sink = os.open(stdin, os.O_RDONLY), os.open(stdout, os.O_WRONLY | os.O_CREAT, 0o600)
    streams = os.fdopen(source, closefd=False), os.fdopen(sink, "w", closefd=False)
    vars(sys).update(zip(("stdin", "stdout", "__stdin__", "__stdout__"), streams * 2))


def run_script(code: CodeType | None, argv: list[bytes]) -> int:
    """Run as __main__, then do the parts of an interpreter's exit that can produce output."""
    if code is None:
        return 1
    sys.argv = [os.fsdecode(word) for word in argv]
    sys.path[0] = code.co_filename.rpartition("/")[0]
    script = sys.modules["__main__"] = ModuleType("__main__")
    vars(script).update(__file__=code.co_filename, __builtins__=builtins)
    status = 0
    try:
        exec(code, vars(script))
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except BaseException:
        status = 1  # no traceback: the fresh run that confirms a failure prints it
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush_streams()
    vars(script).clear()  # closes files such as open(1, "w")
    return status


def flush_streams() -> None:
    for stream in (sys.stdout, sys.__stdout__):
        try:  # noqa: SIM105  # contextlib would make every fork slower
            stream.flush()  # type: ignore[union-attr]
        except (AttributeError, ValueError, OSError):
            pass  # the script closed or replaced it


def main() -> None:
    WarmLauncher().serve()
