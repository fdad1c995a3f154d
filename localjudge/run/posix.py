"""The judge's end of the pipes to its launchers. launcher.py explains why they exist."""

import marshal
import os
import sys
import threading
from contextlib import suppress

from localjudge.errors import JudgeError
from localjudge.run.order import Order, Usage

assert sys.platform != "win32"

PACKAGE_PARENT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
BOOT = (
    "import sys; sys.path.insert(0, sys.argv[1]); from localjudge.run.{} import main; "
    "del sys.path[0]; main()"
)


class Launcher:
    def __init__(self, environment: dict[str, str], warm: bool) -> None:
        flags, module = ("-P", "warm") if warm else ("-IS", "launcher")
        their_input, requests = os.pipe()
        replies, their_output = os.pipe()
        self.pid = os.posix_spawn(
            sys.executable,
            [sys.executable, flags, "-c", BOOT.format(module), PACKAGE_PARENT],
            environment,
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


class Backend:
    can_fork = True

    def __init__(self, environment: dict[str, str]) -> None:
        self.environment = environment
        self.launchers: dict[bool, Launcher] = {}
        self.lock = threading.Lock()
        self.aborted = False

    def execute(self, order: Order, warm: bool) -> Usage:
        try:
            with self.lock:
                if self.aborted:
                    raise EOFError
                if warm not in self.launchers:
                    self.launchers[warm] = Launcher(self.environment, warm)
                launcher = self.launchers[warm]
                launcher.requests.write(marshal.dumps(vars(order)))
                launcher.requests.flush()
            reply = marshal.load(launcher.replies)
        except (EOFError, BrokenPipeError):
            program = os.fsdecode(order.command[-1])
            raise JudgeError(f"the process that was watching {program} was killed") from None
        if isinstance(reply, str):
            raise JudgeError(f"cannot run {os.fsdecode(order.command[0])}: {reply}")
        return Usage(**reply)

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
