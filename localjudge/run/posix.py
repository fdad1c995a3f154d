"""The judge's end of the pipes to its launchers. launcher.py explains why they exist."""

import marshal
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from localjudge.errors import JudgeError

assert sys.platform != "win32"

Measures = tuple[int, float, float, float, int, bytes]
PACKAGE_PARENT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
BOOT = (
    "import sys; sys.path.insert(0, sys.argv[1]); from localjudge.run.{} import main; "
    "del sys.path[0]; main(sys.argv[2])"
)


class Launcher:
    def __init__(self, proc: str, warm: bool) -> None:
        self.recipe = proc, warm, dict(os.environ)
        flags, module = ("-P", "warm") if warm else ("-IS", "launcher")
        their_input, requests = os.pipe()
        replies, their_output = os.pipe()
        self.pid = os.posix_spawn(
            sys.executable,
            [sys.executable, flags, "-c", BOOT.format(module), PACKAGE_PARENT, proc],
            # An online judge buffers a solution's output, and that changes its speed.
            {key: value for key, value in os.environ.items() if key != "PYTHONUNBUFFERED"},
            file_actions=[
                (os.POSIX_SPAWN_DUP2, their_input, 0),
                (os.POSIX_SPAWN_DUP2, their_output, 1),
            ],
            setpgroup=0,  # Ctrl-C is for the judge, which then shuts everything down in order
        )
        os.close(their_input)
        os.close(their_output)
        self.requests = os.fdopen(requests, "wb")
        self.replies = os.fdopen(replies, "rb")

    def hang_up(self) -> None:
        """The launcher answers this by killing its run and exiting."""
        with suppress(BrokenPipeError):
            self.requests.close()

    def close(self) -> None:
        self.hang_up()
        os.waitpid(self.pid, 0)
        self.replies.close()


spares: list[Launcher] = []


@contextmanager
def head_start() -> Iterator[None]:
    """Let one launcher boot on another core while the judge is still importing."""
    spares.append(Launcher("/proc", warm=False))
    try:
        yield
    finally:
        while spares:
            spares.pop().close()


def obtain_launcher(proc: str, warm: bool) -> Launcher:
    with suppress(IndexError):  # there is none, or another thread took it first
        if spares[0].recipe == (proc, warm, dict(os.environ)):
            return spares.pop()
    return Launcher(proc, warm)


class Backend:
    can_fork = True

    def __init__(self, proc: str) -> None:
        self.proc = proc
        self.launchers: dict[bool, Launcher] = {}
        self.lock = threading.Lock()
        self.aborted = False

    def execute(
        self,
        command: tuple[str, ...],
        stdin: str,
        stdout: str,
        folder: str,
        limits: tuple[float, int, int],
        warm: bool,
        followers: Sequence[tuple[str, str, str]],
    ) -> Measures:
        """Return the status, CPU time, wall time, wait for a core, peak memory and stderr."""
        argv, paths, *steps = (
            [*map(os.fsencode, words)] for words in (command, (stdin, stdout, folder), *followers)
        )
        request = marshal.dumps((argv, *paths, limits, steps))
        try:
            with self.lock:
                if self.aborted:
                    raise EOFError
                if warm not in self.launchers:
                    self.launchers[warm] = obtain_launcher(self.proc, warm)
                launcher = self.launchers[warm]
                launcher.requests.write(request)
                launcher.requests.flush()
            reply: Measures | str = marshal.load(launcher.replies)
        except (EOFError, BrokenPipeError):
            raise JudgeError(f"the process that was watching {command[-1]} was killed") from None
        if isinstance(reply, str):
            raise JudgeError(f"cannot run {command[0]}: {reply}")
        return reply

    def abort(self) -> None:
        with self.lock:
            self.aborted = True
            for launcher in self.launchers.values():
                launcher.hang_up()

    def close(self) -> None:
        self.abort()
        for launcher in self.launchers.values():
            launcher.close()


def describe_status(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    import signal

    name = signal.Signals(-status).name if -status in list(signal.Signals) else f"signal {-status}"
    return f"killed by {name} ({signal.strsignal(-status)})"
