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

    def add_json(self) -> None:
        self.add_argument(
            "--json", action="store_true", help="print one JSON object and nothing else"
        )

    def add_targets(self, how_many: str | int) -> None:
        """The targets, and all that says how to judge them."""
        add, jobs = self.add_argument, whole_number(1, 256)
        text = (
            "a problem or a program"
            if how_many == 1
            else "problems, folders of them, or programs; default: all"
        )
        add("targets", metavar="TARGET", nargs=how_many, help=text)
        add(
            "--tests",
            metavar="DIR",
            help="a folder, zip or package, in place of testdata/<problem>/",
        )
        add(
            "--jobs",
            metavar="N",
            type=jobs,
            default=usable_cores(),
            help="runs at once; default: all usable cores",
        )
        self.keys = self.add_argument_group("judging (each overrides problem.toml)")
        self.add_setting("time_limit", "SECONDS", "for each case; default: 1")
        self.add_setting("memory_limit", "MB", "peak resident memory; default: 64")
        self.add_setting("output_limit", "MB", "size of the output; default: 64")
        self.add_setting("stack_limit", "MB", "default: the memory limit")
        self.add_setting("comparison", "MODE", "lines (the default), tokens or exact", str)
        self.add_setting("abs_tolerance", "E", "accept numbers within E of the answer")
        self.add_setting("rel_tolerance", "E", "accept numbers within E times the answer")
        flag = partial(self.keys.add_argument, action="store_true", default=None)
        flag("--ignore-case", help="letter case does not count")
        flag("--raw", help="leave a case's BOM, UTF-16 and CRLF as they are")
        self.add_setting(
            "checker", "PROGRAM", "called with input output answer; exit 0 accepts", os.path.abspath
        )
        self.add_setting("interactor", "PROGRAM", "talks to the solution", os.path.abspath)
        self.add_setting("checker_style", "STYLE", "testlib (the default) or kattis", str)
        self.add_setting("input_file", "NAME", "the solution reads this, not stdin", str)
        self.add_setting("output_file", "NAME", "the solution writes this, not stdout", str)
        self.add_setting(
            "python", "COMMAND", "the interpreter for .py solutions, such as pypy3", str
        )

    def add_setting(
        self, key: str, metavar: str, text: str, convert: Callable[[str], object] = float
    ) -> None:
        self.keys.add_argument(
            option_for(key), dest=key, metavar=metavar, type=setting(key, convert), help=text
        )


def setting(key: str, convert: Callable[[str], object]) -> Callable[[str], object]:
    def parse(text: str) -> object:
        try:
            value = convert(text)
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
    for key in ("tests", *settings.KEYS):
        value = vars(arguments).get(key)
        if value is True:
            words.append(option_for(key))
        elif value is not None:
            text = find.shown(value) if key in settings.PATH_KEYS else str(value)
            words += [
                option_for(key),
                text.removesuffix(".0") if isinstance(value, float) else text,
            ]
    return words


def request(arguments: Arguments, home: str | None) -> find.Request:
    given = vars(arguments)
    screen.wants_status = not given.get("json")
    overrides = {key: given[key] for key in settings.KEYS if given.get(key) is not None}
    if "python" in overrides:
        overrides["python"] = settings.interpreter(arguments.python, os.getcwd(), "--python")
    return find.Request(
        find.choose_root(arguments.targets, home), arguments.targets, arguments.tests, overrides
    )
