"""What passes between a runner and the system's backend. Launchers load it, so it is tiny."""

SAMPLE_SECONDS = 0.01
STDERR_TAIL = 4096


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
    stdin: bytes
    stdout: bytes
    folder: bytes
    limits: tuple[float, int, int]  # seconds, bytes of memory, bytes of output
    followers: list[tuple[bytes, bytes, bytes]]  # for the same fork: script, stdin, stdout


class Usage(Record):
    status = 0
    cpu = 0.0
    wall = 0.0
    excused = 0.0  # the part of the wall time that was spent waiting for a core
    memory = 0
    stderr = b""

    def hear(self, text: bytes) -> None:
        self.stderr = (self.stderr + text)[-STDERR_TAIL:]
