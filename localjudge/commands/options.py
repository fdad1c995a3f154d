"""The arguments and the exit statuses that several commands share."""

import argparse
import os
import sys
from collections.abc import Callable, Collection, Sequence
from typing import Any, NoReturn

from localjudge import find, settings
from localjudge.errors import JudgeError, near_miss
from localjudge.model import Omission, Verdict
from localjudge.paths import below
from localjudge.report.terminal import is_live, safe, screen

Arguments = argparse.Namespace


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str | None, usage: str | None = None) -> None:
        super().__init__(
            f"{'judge.py' if sys.argv[0].endswith('.py') else 'judge'} {command}".strip(),
            usage and f"%(prog)s {usage} [options]",
            description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )

    def error(self, message: str) -> NoReturn:
        hint = ""
        if message.startswith("unrecognized arguments: -"):
            hint = near_miss(message.split()[2], self._option_string_actions)
        raise JudgeError(message + (hint or f"; see {self.prog} --help"))

    def add_flag(self, option: str, text: str) -> None:
        self.add_argument(option, action="store_true", help=text)

    def add_json(self) -> None:
        self.add_flag("--json", "print one JSON object and nothing else")

    def add_debug(self) -> None:
        text = "build with sanitizers and warnings; time and memory are not judged"
        self.add_argument("--debug", action="store_true", default=None, help=text)

    def add_targets(self, how_many: str | int, *own_keys: str) -> None:
        """The targets, and all that says how to judge them."""
        add, cores = self.add_argument, os.cpu_count() or 1
        if sys.platform == "linux":
            cores = len(os.sched_getaffinity(0))
        several = "problems, folders of them, or programs; default: all"
        text = "a problem or a program" if how_many == 1 else several
        add("targets", metavar="TARGET", nargs=how_many, help=text)
        add("--tests", metavar="DIR", help="a folder, zip or package, in place of testdata/NAME/")
        jobs = whole_number(1, 256)
        add("--jobs", metavar="N", type=jobs, default=cores, help=f"runs at once; default: {cores}")
        add = self.add_argument_group("judging (each overrides problem.toml)").add_argument
        for key, (kind, *option) in settings.KEYS.items():
            if option and kind is settings.FLAG:
                add(option_for(key), action="store_true", default=None, help=option[1])
            elif option and (key in own_keys or key not in ("max_size", "python_version")):
                add(option_for(key), dest=key, metavar=option[0], help=option[1])


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or len(text) > 20 or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most}, not '{text}'")
        return int(text)

    return parse


def option_for(key: str) -> str:
    return "--compare" if key == "comparison" else "--" + key.replace("_", "-")


def typed(arguments: Arguments, *keys: str) -> dict[str, Any]:
    return {key: value for key in keys if (value := vars(arguments).get(key)) is not None}


def repeated(arguments: Arguments) -> list[str]:
    """The words that a rerun needs, to be judged the same way."""
    words = []
    for key, value in typed(arguments, "tests", "debug", *settings.KEYS).items():
        words += [option_for(key)] if value is True else [option_for(key), value]
    return words


def request(arguments: Arguments, home: str | None) -> find.Request:
    screen.wants_status = is_live() and not vars(arguments).get("json")
    overrides = typed(arguments, "debug")
    for key, text in typed(arguments, *settings.KEYS).items():
        kind = settings.KEYS[key][0]
        value = settings.as_number(text) if float in kind.types else text
        overrides[key] = kind.checked(value, option_for(key), os.getcwd())
    root = find.choose_root(arguments.targets, home)
    if not arguments.targets and below(os.getcwd(), os.path.realpath(root)) is None:
        note = f"this folder is no repository, so these are the solutions in {root}"
        (screen.error if vars(arguments).get("json") else screen.say)(safe(note))
    return find.Request(root, arguments.targets, arguments.tests, overrides)


def exit_status(verdicts: Collection[Verdict], omissions: Sequence[Omission] = ()) -> int:
    if Verdict.JE in verdicts or any(each.is_fault for each in omissions):
        return 2
    return int(any(verdict != Verdict.AC for verdict in verdicts))
