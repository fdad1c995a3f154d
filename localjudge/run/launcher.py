"""A small process that starts programs for the judge, one at a time, and enforces the limits.

Why a separate process:
- A child's peak memory starts at the size of whatever forked it. This process imports
  next to nothing, so the figure is the program's own however large the judge has grown.
- It adopts orphans, so all its descendants belong to the current run, even those that
  left for a session of their own.
- When the judge ends, for any reason, its pipe closes and the run is killed.

Why limits are watched and not set: an address-space limit stops PyPy, Java and Go from
starting, and turns a memory overrun into a crash. So the process tree is sampled, and the
kernel's own totals at the end catch what fell between the samples.
"""

import _signal as signal  # type: ignore[import-not-found]  # signal itself imports enum
import os
import resource
import select
import sys
import time

from localjudge.run.protocol import DISK_ALLOWANCE, SAMPLE_SECONDS, Launch, Usage, receive, send
from localjudge.run.tree import LinuxTree, ProcessGroup, adopt_orphans

assert sys.platform != "win32"

PIPE_SIZE = 1 << 16
LARGEST_PAGE = 1 << 16  # a stack limit is rounded down to whole pages
# Each thread maps a stack as large as the limit, and the system refuses one beyond its memory.
LARGEST_STACK = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 4
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
CANNOT_START = 127


class Launcher:
    sample_seconds = SAMPLE_SECONDS

    def __init__(self) -> None:
        self.sees_tree = adopt_orphans()
        self.requests, self.replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        null = os.open(os.devnull, os.O_RDWR)
        os.dup2(null, 0)
        os.dup2(null, 1)
        os.close(null)
        self.start_errors, self.start_error_sink = nonblocking_pipe()
        self.wakeups, self.wakeup_sink = nonblocking_pipe()
        signal.set_wakeup_fd(self.wakeup_sink, warn_on_full_buffer=False)
        # Unlike an ignored signal, a handled one is back at its default after exec.
        for number in (signal.SIGCHLD, signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, lambda *_: None)
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            signal.signal(number, lambda *_: sys.exit())
        set_soft_limit(resource.RLIMIT_CORE, 0)

    def serve(self) -> None:
        try:
            while True:
                request = receive(self.requests)
                if not isinstance(request, dict):  # it asked to stop a run that has ended by now
                    continue
                try:
                    reply: object = vars(self.run(Launch(**request)))
                except OSError as error:
                    reply = str(error)
                send(self.replies, reply)
        except (EOFError, BrokenPipeError):
            os._exit(0)

    def run(self, launch: Launch) -> Usage:
        # All that can be is done before the fork, after which each page that is touched is copied.
        source, output = self.streams(launch)
        set_soft_limit(resource.RLIMIT_STACK, min(launch.stack, LARGEST_STACK) & -LARGEST_PAGE)
        set_soft_limit(resource.RLIMIT_FSIZE, launch.limits[2] + DISK_ALLOWANCE)
        os.chdir(launch.folder)
        os.putenv(b"TMPDIR", launch.folder)
        errors, error_sink = os.pipe()
        os.set_blocking(errors, False)
        tree = self.new_tree(launch)
        try:
            started = time.monotonic()
            tree.root = self.start(launch, source, output, error_sink)
            used = self.supervise(tree, started, errors, launch)
        finally:
            for descriptor in (source, output, errors, error_sink):
                os.close(descriptor)
        if used.status == CANNOT_START and (reason := read_available(self.start_errors)):
            raise OSError(reason.decode())
        return used

    def streams(self, launch: Launch) -> tuple[int, int]:
        flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND
        return os.open(launch.stdin, os.O_RDONLY), os.open(launch.stdout, flags, 0o600)

    def new_tree(self, launch: Launch) -> ProcessGroup:
        return LinuxTree() if self.sees_tree else ProcessGroup()

    def start(self, launch: Launch, source: int, output: int, errors: int) -> int:
        pid = os.fork()
        if pid:
            return pid
        try:
            os.setpgid(0, 0)
            os.dup2(source, 0)
            os.dup2(output, 1)
            os.dup2(errors, 2)
            self.become(launch)
        except OSError as error:
            os.write(self.start_error_sink, str(error.strerror).encode())
        os._exit(CANNOT_START)

    def become(self, launch: Launch) -> None:
        for variable in launch.environment.items():
            os.putenv(*variable)
        os.execv(launch.command[0], launch.command)

    def supervise(self, tree: ProcessGroup, started: float, errors: int, launch: Launch) -> Usage:
        used, watched = Usage(), [self.requests.fileno(), self.wakeups, errors]
        due, held_up = min(SAMPLE_SECONDS, launch.limits[0]), False
        try:
            while True:
                timeout = max(0, started + due - time.monotonic())
                ready = select.select(watched, [], [], timeout)[0]
                wall = time.monotonic() - started
                if self.requests.fileno() in ready:
                    break  # the judge has asked us to stop, or is gone
                if errors in ready:
                    used.add_stderr(text := read_available(errors), launch)
                    held_up = held_up or len(text) == PIPE_SIZE
                child_ended = self.wakeups in ready and read_available(self.wakeups)
                # A run that was sampled gets a last sample before reaping erases its record.
                if wall >= due or (child_ended and wall > SAMPLE_SECONDS):
                    tree.sample(wall, held_up)
                    due, held_up = time.monotonic() - started + self.sample_seconds, False
                    # A task's wait shows only once it has a core, so only an idle tree is late.
                    seconds = max(tree.cpu, 0 if tree.is_runnable else wall - tree.waited)
                    if launch.is_over_a_limit(seconds, tree.memory):
                        break
                if child_ended:
                    tree.reap()
                    if tree.status is not None:
                        break
        finally:
            tree.kill()
        used.add_stderr(read_available(errors), launch)
        used.status, used.wall, used.excused = tree.status or 0, wall, tree.waited
        used.cpu = max(tree.cpu, tree.reaped_cpu)
        used.memory = max(tree.memory, tree.reaped_maxrss * MAXRSS_UNIT)
        return used


def nonblocking_pipe() -> tuple[int, int]:
    ends = os.pipe()
    for end in ends:
        os.set_blocking(end, False)
    return ends


def read_available(descriptor: int) -> bytes:
    try:
        return os.read(descriptor, PIPE_SIZE)
    except BlockingIOError:
        return b""


def set_soft_limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    try:  # noqa: SIM105  # contextlib is too large to import here
        resource.setrlimit(kind, (value if hard < 0 else min(value, hard), hard))
    except (ValueError, OSError):
        pass  # macOS refuses some stack sizes


def main() -> None:
    Launcher().serve()
