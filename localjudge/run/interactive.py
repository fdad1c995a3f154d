"""A launcher for one side of a dialogue.

A side is charged its CPU time, the time that it sleeps, and the time that both sides spend
waiting for each other. It is not charged for waiting while the other side thinks.
"""

import _socket  # socket itself would add a megabyte to every figure
import os
import sys

from localjudge.run.launcher import Launcher
from localjudge.run.protocol import Launch
from localjudge.run.tree import LinuxTree, ProcessGroup, descendants, read, stat_fields, tasks

assert sys.platform != "win32"

POST = 3  # the descriptor on which the judge sends each run's pipes
# Parts of the names of the kernel functions in which a task waits for a pipe.
LISTENING = (b"pipe", b"poll", b"select")


class InteractiveLauncher(Launcher):
    sample_seconds = 0.025  # two launchers sample both sides, on the cores that those need

    def __init__(self) -> None:
        self.post = _socket.socket(fileno=POST)
        os.set_inheritable(POST, False)
        super().__init__()

    def streams(self, launch: Launch) -> tuple[int, int]:
        ((_, _, packed),) = self.post.recvmsg(1, _socket.CMSG_SPACE(8))[1]
        source, output = memoryview(packed).cast("i")
        os.set_inheritable(source, False)
        os.set_inheritable(output, False)
        return source, output

    def new_tree(self, launch: Launch) -> ProcessGroup:
        return InteractiveTree(launch.partner) if self.sees_tree else InteractiveGroup()


class InteractiveGroup(ProcessGroup):
    def sample(self, wall: float, held_up: bool) -> None:
        self.waited = wall / 2  # there is no telling who waits for whom


class InteractiveTree(LinuxTree):
    def __init__(self, partner: int) -> None:
        super().__init__()
        self.partner = partner
        self.idle = 0.0
        self.progress: list[bytes] = []

    def credit_waits(self, wall: float, waits: dict[str, float], waited_for_us: bool) -> None:
        (ours, our_progress), (theirs, their_progress) = map(activity, (os.getpid(), self.partner))
        progress = our_progress + their_progress
        is_stuck = ours == "listening" and theirs in (ours, "over") and progress == self.progress
        if ours == "asleep" or is_stuck:
            self.idle += wall - self.sampled_at
        self.waited = max(0, wall - self.cpu - self.idle)
        self.progress, self.sampled_at = progress, wall


def activity(launcher: int) -> tuple[str, list[bytes]]:
    """What a launcher's run is doing, and counters that move whenever a listening task wakes."""
    state, progress = "over", []
    for pid, _ in descendants(launcher):
        for folder in (f"/proc/{pid}/task/{task}" for task in tasks(pid)):
            fields, place = stat_fields(folder), read(f"{folder}/wchan")
            if fields[:1] == [b"R"]:
                return "running", []
            if fields[:1] in ([], [b"Z"]):
                continue
            if place in (b"", b"0") or any(part in place for part in LISTENING):
                state = "listening"
                progress += [read(f"{folder}/schedstat"), *fields[11:13]]
            elif state == "over":
                state = "asleep"
    return state, progress


def main() -> None:
    InteractiveLauncher().serve()
