"""What passes between a runner and the system's backend. Launchers load it, so it is tiny."""

import os

SAMPLE_SECONDS = 0.01
STDERR_TAIL = 4096
DISK_ALLOWANCE = 256 << 20  # no file grows further than this past the output limit
UNSURE = 113  # the exit status of a fork that cannot tell how a real interpreter would end


def overrun(used: tuple[float, ...], limits: tuple[float, ...]) -> str:
    """The limit that is broken, if any. Memory is first, as filling it is often what took time."""
    order = (("memory", 1), ("output", 2), ("time", 0))
    return next((name for name, index in order if used[index] > limits[index]), "")


class Record:
    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)


class Order(Record):
    """A job in the system's terms."""

    command: list[bytes]
    environment: dict[str, str]
    folder: bytes
    stdin: bytes
    stdout: bytes
    stderr: bytes  # a file for all of it, or nothing
    outputs: list[bytes]  # the files that the output limit covers
    limits: tuple[float, int, int]  # seconds, bytes of memory, bytes of output
    stack: int
    marks: list[bytes]  # phrases to notice anywhere in stderr
    followers: list[tuple[bytes, bytes, bytes]]  # for the same fork: script, stdin, stdout
    partner: int  # in a dialogue, the other side's launcher

    def output_size(self) -> int:
        return max(map(size_of, self.outputs))


def size_of(path: bytes) -> int:
    try:
        return os.lstat(path).st_size
    except OSError:
        return 0


class Usage(Record):
    status = 0
    cpu = 0.0
    wall = 0.0
    excused = 0.0  # the part of the wall time that was spent waiting for a core or a partner
    memory = 0
    stderr = b""
    stderr_size = 0
    marks: tuple[bytes, ...] = ()

    def hear(self, text: bytes, order: Order) -> None:
        heard = self.stderr + text
        self.stderr, self.stderr_size = heard[-STDERR_TAIL:], self.stderr_size + len(text)
        self.marks = tuple(mark for mark in order.marks if mark in self.marks or mark in heard)
        if order.stderr and size_of(order.stderr) < DISK_ALLOWANCE - len(text):
            with open(order.stderr, "ab") as file:
                file.write(text)
