"""What passes between a runner and the system's backend. Launchers load it, so it is tiny."""

import marshal
import os
from io import BufferedReader, BufferedWriter

SAMPLE_SECONDS = 0.01
STDERR_TAIL = 4096
DISK_ALLOWANCE = 256 << 20  # no file grows further than this past the output limit
UNSURE = 113  # the exit status of a fork that cannot tell how a real interpreter would end


def send(pipe: BufferedWriter, message: object) -> None:
    """Wrapped as one string of bytes, which load() reads at once, and not field by field."""
    pipe.write(marshal.dumps(marshal.dumps(message)))  # type: ignore[arg-type]
    pipe.flush()


def receive(pipe: BufferedReader) -> "dict[str, object] | str | None":
    return marshal.loads(marshal.load(pipe))  # type: ignore[no-any-return]


class Record:
    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)


class Launch(Record):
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
    followers: list[list[bytes]]  # for the same fork: script, stdin, stdout
    partner: int  # in a dialogue, the other side's launcher

    def is_over_a_limit(self, seconds: float, memory: int) -> bool:
        return any(a > b for a, b in zip((seconds, memory, self.output_size()), self.limits))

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

    def add_stderr(self, text: bytes, launch: Launch) -> None:
        heard = self.stderr + text
        self.stderr, self.stderr_size = heard[-STDERR_TAIL:], self.stderr_size + len(text)
        self.marks = tuple(mark for mark in launch.marks if mark in self.marks or mark in heard)
        if launch.stderr and size_of(launch.stderr) < DISK_ALLOWANCE - len(text):
            with open(launch.stderr, "ab") as file:
                file.write(text)
