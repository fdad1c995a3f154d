"""Hand the command line to a command, and turn its ending into an exit status."""

import gc
import os
import signal
from importlib import import_module

from localjudge.errors import JudgeError
from localjudge.model import COMMANDS, SHARED_COMMANDS
from localjudge.report import terminal
from localjudge.report.terminal import screen
from localjudge.run.pool import started_early
from localjudge.run.runner import Runner


def dispatch(words: list[str], home: str | None) -> int:
    name, *rest = words if is_command(words, home) else ["judge", *words]
    if name == "judge":  # its first launcher boots while the rest is imported
        started_early.append(Runner())
    command = import_module(f"localjudge.commands.{name}")
    gc.freeze()
    gc.enable()
    return int(command.main(command.parser().parse_intermixed_args(rest), home))


def is_command(words: list[str], home: str | None) -> bool:
    """With no target after it, `run`, `profile` or `bundle` may be the name of a problem."""
    if not words or words[0] not in SHARED_COMMANDS or {"-h", "--help"} & {*words}:
        return bool(words) and words[0] in COMMANDS
    from localjudge import find
    from localjudge.commands import judge
    from localjudge.find.archive import Archive

    given, unknown = judge.parser().parse_known_intermixed_args(words)
    if unknown or len(given.targets) > 1:
        return True
    return not (os.path.isfile(words[0]) or Archive(find.choose_root([], home)).has_name(words[0]))


def stop_on_signals() -> None:
    """Unwind, so that every run is killed and every scratch folder removed."""
    names = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]

    def stop(number: int, _frame: object) -> None:
        for each in numbers:
            signal.signal(each, lambda *_: None)  # a second Ctrl-C must not cut the clean-up short
        raise SystemExit(128 + number)

    for number in numbers:
        if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN:  # as by nohup
            signal.signal(number, stop)


def main(words: list[str], home: str | None) -> int:
    terminal.set_up()
    stop_on_signals()
    try:
        return dispatch(words, home)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or the flush at exit fails again
        return 141
    except (JudgeError, OSError) as error:
        screen.error(str(error))
        return 2
    finally:
        screen.clear()
        while started_early:
            started_early.pop().close()
