"""Measure and kill everything that one run started."""

import os
import sys

assert sys.platform != "win32"

IS_PYPY = sys.implementation.name == "pypy"
SIGKILL = 9
PR_SET_CHILD_SUBREAPER = 36
TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")


class ProcessGroup:
    """What any POSIX system offers: a group to kill, and totals once a process has ended."""

    root: int  # the first process, once it has started

    def __init__(self) -> None:
        self.status: int | None = None
        self.reaped_cpu = 0.0
        self.reaped_maxrss = 0
        # These come from sampling, where there is any.
        self.cpu = 0.0
        self.memory = 0
        self.waited = 0.0
        self.is_runnable = False

    def sample(self, wall: float, held_up: bool) -> None:
        """`held_up` says that the run may have been blocked until we emptied its pipe."""

    def members(self) -> list[int]:
        return [self.root] if self.status is None else []

    def reap(self, flags: int = os.WNOHANG) -> bool:
        """Collect the children that have ended, and return whether any remain."""
        while True:
            try:
                pid, status, usage = os.wait4(-1, flags)
            except ChildProcessError:
                return False
            if not pid:
                return True
            if pid == self.root:
                self.status = os.waitstatus_to_exitcode(status)
            self.reaped_cpu += usage.ru_utime + usage.ru_stime
            self.reaped_maxrss = max(self.reaped_maxrss, usage.ru_maxrss)
            flags = os.WNOHANG

    def kill(self) -> None:
        kill_quietly(-self.root)
        remain = self.reap()
        while remain:
            members = self.members()
            for pid in members:
                kill_quietly(pid)
            remain = self.reap(0 if members else os.WNOHANG)


class LinuxTree(ProcessGroup):
    """Every descendant of this process, as /proc shows it."""

    def __init__(self) -> None:
        super().__init__()
        self.waits: dict[str, float] = {}
        self.idle_cost = 0.0
        self.sampled_at = 0.0
        self.own_wait = queue_wait("/proc/self")

    def members(self) -> list[int]:
        return [pid for pid, _ in descendants(os.getpid())]

    def sample(self, wall: float, held_up: bool) -> None:
        family = descendants(os.getpid())
        cpu, waits, states = self.reaped_cpu, {}, {}
        for pid, _ in family:
            cpu += sum(map(int, stat_fields(f"/proc/{pid}")[11:15])) / TICKS_PER_SECOND
            for task in tasks(pid):
                folder = f"/proc/{pid}/task/{task}"
                waits[task], states[task] = queue_wait(folder), stat_fields(folder)[:1]
        self.cpu = max(self.cpu, cpu)
        self.memory = max(self.memory, resident_memory(family, self.memory))
        self.is_runnable = [b"R"] in states.values()
        self.credit_waits(wall, waits, held_up or states.get(str(self.root)) == [b"Z"])

    def credit_waits(self, wall: float, waits: dict[str, float], waited_for_us: bool) -> None:
        credit = sum(max(0, wait - self.waits.get(task, 0)) for task, wait in waits.items())
        if self.is_runnable and waits.keys() != (self.waits.keys() or {str(self.root)}):
            credit = max(credit, wall - self.sampled_at)  # short-lived tasks leave no record
        own_wait = queue_wait("/proc/self")
        if waited_for_us:
            credit += own_wait - self.own_wait
        # Tasks that queue side by side must not earn back time that was spent asleep.
        self.waited = min(self.waited + credit, wall - self.idle_cost)
        if not self.is_runnable and not waited_for_us:
            self.idle_cost = wall - self.waited
        self.waits, self.own_wait, self.sampled_at = waits, own_wait, wall


def adopt_orphans() -> bool:
    """Become the parent of every orphan below us, if this is a Linux with its /proc."""
    if not os.path.exists(os.environ.pop("LOCALJUDGE_PROC") + "/self/statm"):
        return False
    if IS_PYPY:
        alt = __import__("_rawffi").alt
        call = alt.get_libc().getfunc("prctl", [alt.types.slong] * 5, alt.types.sint)
        return not call(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        import _ctypes  # ctypes itself would add up to 1.5 MB to every small program's figure
    except ImportError:
        return False
    prctl = _ctypes.dlsym(_ctypes.dlopen(None), "prctl")  # type: ignore[arg-type]
    return not _ctypes.call_function(prctl, (PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))


def kill_quietly(pid: int) -> None:
    try:  # noqa: SIM105  # contextlib is too large to import here
        os.kill(pid, SIGKILL)
    except (ProcessLookupError, PermissionError):
        pass


def read(path: str) -> bytes:
    """A /proc file, or nothing if its process has gone."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""


def tasks(pid: int) -> list[str]:
    try:
        return os.listdir(f"/proc/{pid}/task")
    except OSError:
        return []


def stat_fields(folder: str) -> list[bytes]:
    """From the state on. The name before it may hold anything, brackets too."""
    return read(f"{folder}/stat").rpartition(b")")[2].split()


def queue_wait(folder: str) -> float:
    fields = read(f"{folder}/schedstat").split()
    return int(fields[1]) / 1e9 if fields else 0.0


def descendants(top: int) -> list[tuple[int, int]]:
    """Each process with its parent, parents first."""
    parents = {}
    if not os.path.exists(f"/proc/{top}/task/{top}/children"):  # a kernel built without it
        pids = filter(str.isdigit, os.listdir("/proc"))
        parents = {int(pid): stat_fields(f"/proc/{pid}")[1:2] for pid in pids}
    family = [(top, 0)]
    for pid, _ in family:
        family += [(child, pid) for child, parent in parents.items() if parent == [b"%d" % pid]]
        for task in tasks(pid):
            family += [(int(n), pid) for n in read(f"/proc/{pid}/task/{task}/children").split()]
    return list(dict(family[1:]).items())  # a child whose parent thread ends may show twice


def kilobytes(text: bytes, label: bytes) -> int:
    words = text.partition(b"\n" + label + b":")[2].split(None, 1)
    return int(words[0]) if words else 0


def resident_memory(family: list[tuple[int, int]], known_peak: int) -> int:
    """The tree's memory in bytes, with pages that its processes share counted once."""
    statuses = [read(f"/proc/{pid}/status") for pid, _ in family]
    sizes = {pid: kilobytes(status, b"VmRSS") for (pid, _), status in zip(family, statuses)}
    # gVisor keeps neither a peak nor each process's share; there the plain sizes have to do.
    largest = max([0, *sizes.values(), *(kilobytes(status, b"VmHWM") for status in statuses)])
    if len(family) < 2 or sum(sizes.values()) << 10 <= known_peak:
        return largest << 10  # the exact figure below is slow to read
    # Between vfork and exec a child lives in its parent's memory, and shows the same sizes.
    own = [
        pid for pid, parent in family if read(f"/proc/{pid}/statm") != read(f"/proc/{parent}/statm")
    ]
    if not read("/proc/self/smaps_rollup"):
        return max(largest, sum(sizes[pid] for pid in own)) << 10
    # A process that forks or ends meanwhile moves its share to others, so read twice.
    shares = [[kilobytes(read(f"/proc/{pid}/smaps_rollup"), b"Pss") for pid in own] for _ in "12"]
    return max(largest, sum(min(a, b) for a, b in zip(shares[0], shares[1]))) << 10
