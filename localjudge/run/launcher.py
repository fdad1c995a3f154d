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
import marshal
import os
import resource
import select
import sys
import time

from localjudge.run.tree import ProcessGroup, watcher_for

assert sys.platform != "win32"

SAMPLE_SECONDS = 0.01
STDERR_TAIL = 4096
PIPE_SIZE = 1 << 16
LARGEST_PAGE = 1 << 16  # a stack limit is rounded down to whole pages
DISK_ALLOWANCE = 256 << 20  # no file grows further than this past the output limit
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
CANNOT_START = 127


class Launcher:
    def __init__(self, proc: str) -> None:
        self.watcher: type[ProcessGroup] = watcher_for(proc)
        self.followers: list[list[bytes]] = []  # for warm.py: more scripts for the same fork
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
                *request, self.followers = marshal.load(self.requests)
                try:
                    reply: object = self.run(*request)
                except OSError as error:
                    reply = str(error)
                self.replies.write(marshal.dumps(reply))  # type: ignore[arg-type]
                self.replies.flush()
        except (EOFError, BrokenPipeError):
            os._exit(0)

    def run(
        self,
        command: list[bytes],
        stdin: bytes,
        stdout: bytes,
        folder: bytes,
        limits: tuple[float, int, int],
    ) -> tuple[int, float, float, float, int, bytes]:
        # All that can be is set here and inherited: each page that the child touches is copied.
        set_soft_limit(resource.RLIMIT_STACK, max(limits[1], 8 << 20) & -LARGEST_PAGE)
        set_soft_limit(resource.RLIMIT_FSIZE, limits[2] + DISK_ALLOWANCE)
        os.chdir(folder)
        os.putenv(b"TMPDIR", folder)
        source = os.open(stdin, os.O_RDONLY)
        output = os.open(stdout, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        errors, error_sink = os.pipe()
        try:
            started = time.monotonic()
            pid = self.start(command, source, output, error_sink)
            measures = self.supervise(pid, started, output, errors, limits)
        finally:
            for descriptor in (source, output, errors, error_sink):
                os.close(descriptor)
        if measures[0] == CANNOT_START and (reason := read_available(self.start_errors)):
            raise OSError(reason.decode())
        return measures

    def start(self, command: list[bytes], source: int, output: int, errors: int) -> int:
        pid = os.fork()
        if pid:
            return pid
        try:
            os.setpgid(0, 0)
            os.dup2(source, 0)
            os.dup2(output, 1)
            os.dup2(errors, 2)
            self.become(command)
        except OSError as error:
            os.write(self.start_error_sink, str(error.strerror).encode())
        finally:
            os._exit(CANNOT_START)

    def become(self, command: list[bytes]) -> None:
        os.execv(command[0], command)

    def supervise(
        self, pid: int, started: float, output: int, errors: int, limits: tuple[float, int, int]
    ) -> tuple[int, float, float, float, int, bytes]:
        time_limit, memory_limit, output_limit = limits
        tree = self.watcher(pid)
        watched = [self.requests.fileno(), self.wakeups, errors]
        os.set_blocking(errors, False)
        tail, due, held_up = b"", min(SAMPLE_SECONDS, time_limit), False
        try:
            while True:
                timeout = max(0, started + due - time.monotonic())
                ready = select.select(watched, [], [], timeout)[0]
                wall = time.monotonic() - started
                if self.requests.fileno() in ready:
                    raise EOFError
                if errors in ready:
                    text = read_available(errors)
                    tail, held_up = (tail + text)[-STDERR_TAIL:], held_up or len(text) == PIPE_SIZE
                child_ended = self.wakeups in ready and read_available(self.wakeups)
                # A run that was sampled gets a last sample before reaping erases its record.
                if wall >= due or (child_ended and wall > SAMPLE_SECONDS):
                    tree.sample(wall, held_up)
                    due, held_up = time.monotonic() - started + SAMPLE_SECONDS, False
                    # A task's wait shows only once it has a core, so only an idle tree is late.
                    is_late = wall - tree.waited > time_limit and not tree.is_runnable
                    if is_late or tree.cpu > time_limit or tree.memory > memory_limit:
                        break
                    if os.fstat(output).st_size > output_limit:
                        break
                if child_ended:
                    tree.reap()
                    if tree.status is not None:
                        break
        finally:
            tree.kill()
        tail = (tail + read_available(errors))[-STDERR_TAIL:]
        memory = max(tree.memory, tree.reaped_maxrss * MAXRSS_UNIT)
        return tree.status or 0, max(tree.cpu, tree.reaped_cpu), wall, tree.waited, memory, tail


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


def main(proc: str) -> None:
    # Compiling these modules leaves a megabyte behind, which every figure would inherit.
    cached = __spec__.cached or ""
    is_newly_compiled = os.path.exists(cached) and time.time() - os.path.getmtime(cached) < 1
    if is_newly_compiled and sys.argv[-1] != "restarted":
        os.execv(sys.executable, [*sys.orig_argv, "restarted"])
    Launcher(proc).serve()
