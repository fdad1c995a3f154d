"""The arguments that several commands share."""

import argparse
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import NoReturn

from localjudge import find, settings
from localjudge.errors import JudgeError, near_miss
from localjudge.report.terminal import screen
from localjudge.run.runner import usable_cores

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

    def add_jobs(self) -> None:
        text, count = "runs at once; default: all usable cores", whole_number(1, 256)
        self.add_argument("--jobs", metavar="N", type=count, default=usable_cores(), help=text)

    def add_judging(self) -> None:
        add = self.add_argument
        add("target", metavar="TARGET", nargs="?", help="a problem or a program; default: all")
        add("--tests", metavar="DIR", help="use this folder in place of testdata/<problem>/")
        add("--json", action="store_true", help="print one JSON object and nothing else")
        add("--python", metavar="COMMAND", help="the interpreter for .py solutions, such as pypy3")
        self.add_jobs()
        add = self.add_argument_group("judging (each overrides problem.toml)").add_argument
        for key, metavar, text in [
            ("time_limit", "SECONDS", "for each case; default: 1"),
            ("memory_limit", "MB", "peak resident memory; default: 64"),
            ("output_limit", "MB", "size of stdout; default: 64"),
            ("comparison", "MODE", "lines (the default), tokens or exact"),
            ("abs_tolerance", "E", "accept numbers within E of the answer"),
            ("rel_tolerance", "E", "accept numbers within E times the answer"),
        ]:
            add(option_for(key), dest=key, metavar=metavar, type=setting(key), help=text)
        flag = partial(add, action="store_true", default=None)
        flag("--ignore-case", help="letter case does not count")
        flag("--raw", help="leave a case's BOM, UTF-16 and CRLF as they are")
        text = "called as PROGRAM input output answer; exit 0 accepts"
        add("--checker", metavar="PROGRAM", type=os.path.abspath, help=text)


def setting(key: str) -> Callable[[str], object]:
    def parse(text: str) -> object:
        try:
            value: object = float(text)
        except ValueError:
            value = text
        if complaint := settings.fault(key, value):
            raise argparse.ArgumentTypeError(complaint)
        return value

    return parse


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or len(text) > 20 or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most}, not '{text}'")
        return int(text)

    return parse


def option_for(key: str) -> str:
    return "--compare" if key == "comparison" else "--" + key.replace("_", "-")


def repeated(arguments: Arguments) -> list[str]:
    """The words that a rerun needs, to be judged the same way."""
    words = []
    for key in ("tests", "python", *settings.Settings._fields):
        value = vars(arguments).get(key)
        if value is True:
            words.append(option_for(key))
        elif value is not None:
            text = find.shown(value) if key == "checker" else str(value)
            words += [option_for(key), text.removesuffix(".0") if value != text else text]
    return words


def request(arguments: Arguments, home: str | None) -> find.Request:
    given = vars(arguments)
    screen.wants_status = not given.get("json")
    overrides = {key: given[key] for key in settings.Settings._fields if given.get(key) is not None}
    root = find.choose_root(arguments.target, home)
    return find.Request(root, arguments.target, given.get("tests"), overrides)
