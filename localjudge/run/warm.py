"""A launcher that runs Python scripts in forks of itself, which spares each its start-up.

Scripts only ever run in a fork, so nothing that one does reaches the next.
"""

import atexit
import builtins
import gc
import os
import sys

from localjudge.run.launcher import Launcher, signal

assert sys.platform != "win32"

# Safe to import ahead of time: they start no thread and print nothing.
COMMON_MODULES = {
    *("__future__", "array", "bisect", "collections", "copy", "dataclasses", "decimal"),
    *("fractions", "functools", "heapq", "itertools", "math", "operator", "random", "re"),
    *("string", "typing", "unicodedata"),
}
CodeType = type((lambda: None).__code__)


class WarmLauncher(Launcher):
    def __init__(self, proc: str) -> None:
        super().__init__(proc)
        self.compiled: dict[bytes, object] = {}

    def start(self, command: list[bytes], source: int, output: int, errors: int) -> int:
        if command[1] not in self.compiled:
            self.compiled[command[1]] = prepare(os.fsdecode(command[1]))
        return super().start(command, source, output, errors)

    def become(self, command: list[bytes]) -> None:
        code = self.compiled[command[1]]
        if not isinstance(code, CodeType):
            return super().become(command)
        signal.set_wakeup_fd(-1)
        for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        os.closerange(3, 64)
        sys.argv = [os.fsdecode(word) for word in command[1:]]
        sys.path.insert(0, os.path.dirname(sys.argv[0]))
        script = sys.modules["__main__"] = type(sys)("__main__")
        vars(script).update(__file__=sys.argv[0], __builtins__=builtins)
        status = 0
        try:
            exec(code, vars(script))
        except SystemExit as stop:
            status = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
        except BaseException:
            status = 1  # no traceback: the fresh run that confirms a failure prints it
        shut_down(vars(script))
        os._exit(status & 0xFF)


def prepare(path: str) -> object:
    """Compile a script and import what it will need; None if it must start the ordinary way."""
    import warnings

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


def shut_down(namespace: dict[str, object]) -> None:
    """The parts of an interpreter's exit that can still produce output."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush_streams()
    namespace.clear()  # closes files such as open(1, "w")
    gc.collect()
    flush_streams()


def flush_streams() -> None:
    for stream in (sys.stdout, sys.__stdout__):
        try:  # noqa: SIM105  # contextlib would make every fork slower
            stream.flush()  # type: ignore[union-attr]
        except (AttributeError, ValueError, OSError):
            pass  # the script closed or replaced it


def main(proc: str) -> None:
    WarmLauncher(proc).serve()
