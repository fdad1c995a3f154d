"""The judge's end of the pipes to its launchers. launcher.py explains why they exist."""

import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any

from localjudge.errors import CannotStart, JudgeError
from localjudge.run.protocol import UNSURE, Launch, Usage, receive, send

assert sys.platform != "win32"

PACKAGE_PARENT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
BOOT = """import sys
if sys.version_info >= (3, 9):
    sys.path[:] = [sys.argv[1], *filter(None, sys.path)]
    from localjudge.run.{} import main
    del sys.path[0]
    main()"""


class Launcher:
    def __init__(self, module: str, python: str, environment: dict[str, str]) -> None:
        flags = [] if module == "warm" else ["-IS"]
        their_input, requests = os.pipe()
        replies, their_output = os.pipe()
        theirs = [their_input, their_output]
        if module == "interactive":
            import socket

            self.post, their_post = socket.socketpair()
            theirs.append(their_post.detach())
        self.pid = os.posix_spawn(
            python,
            [python, *flags, "-c", BOOT.format(module), PACKAGE_PARENT],
            environment,
            file_actions=[(os.POSIX_SPAWN_DUP2, *pair) for pair in zip(theirs, (0, 1, 3))],
            setpgroup=0,  # Ctrl-C is for the judge, which then shuts everything down in order
        )
        for descriptor in theirs:
            os.close(descriptor)
        self.requests = os.fdopen(requests, "wb")
        self.replies = os.fdopen(replies, "rb")

    def send(self, request: dict[str, Any] | None, *pipes: int) -> None:
        if pipes:
            import socket

            socket.send_fds(self.post, [b"."], pipes)
        send(self.requests, request)

    def hang_up(self) -> None:
        """The launcher answers this by killing its run and exiting."""
        with suppress(BrokenPipeError):
            self.requests.close()

    def close(self) -> None:
        self.hang_up()
        os.waitpid(self.pid, 0)
        self.replies.close()


class Backend:
    can_fork = True

    def __init__(self, environment: dict[str, str]) -> None:
        self.environment = environment
        self.launchers: dict[tuple[str, str], Launcher] = {}
        self.lock = threading.Lock()
        self.aborted = False
        self.launcher("launcher")  # it boots while the caller gets ready

    def launcher(self, module: str, python: str = sys.executable) -> Launcher:
        with self.lock:
            if self.aborted:
                raise EOFError
            if (module, python) not in self.launchers:
                self.launchers[module, python] = Launcher(module, python, self.environment)
            return self.launchers[module, python]

    def execute(self, launch: Launch, warm: bool, peer: "tuple[Backend, int, int] | None") -> Usage:
        module = "interactive" if peer else "warm" if warm else "launcher"
        python = os.fsdecode(launch.command[0]) if warm else sys.executable
        try:
            launcher = self.launcher(module, python)
            launch.partner = peer[0].launcher("interactive").pid if peer else 0
            with self.lock:
                if not self.aborted:
                    launcher.send(vars(launch), *peer[1:] if peer else ())
            reply = receive(launcher.replies)
            if self.aborted:
                raise EOFError
        except (EOFError, ConnectionError):
            if python != sys.executable and not self.aborted:  # this PyPy is too old to launch
                return Usage(status=UNSURE)
            with self.lock:
                if not self.aborted:  # the next run gets a new one
                    self.launchers.pop((module, python)).close()
            program = os.fsdecode(launch.command[-1])
            raise JudgeError(f"the process that was watching {program} was killed") from None
        if not isinstance(reply, dict):
            raise CannotStart(os.fsdecode(launch.command[0]), reply)
        return Usage(**reply)

    def stop(self) -> None:
        """From any thread: cut this side of a dialogue short."""
        with self.lock, suppress(BrokenPipeError):
            launcher = self.launchers.get(("interactive", sys.executable))
            if launcher and not self.aborted:
                launcher.send(None)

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
    name = signal.Signals(-status).name if -status in list(signal.Signals) else f"signal {-status}"
    return f"killed by {name} ({signal.strsignal(-status)})"
