"""The command line: parse the arguments, run one command, and choose the exit status."""

import argparse
import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from localjudge import __version__, find, programs, settings
from localjudge.errors import JudgeError, near_miss
from localjudge.report import terminal
from localjudge.report.terminal import screen
from localjudge.run.runner import usable_cores

DEFAULT_PORT = 10043
DESCRIPTIONS = {
    "": "Judge solutions on their cases, under time, memory and output limits.",
    "stress": "Run random inputs through a solution and the brute force, and shrink the\n"
    "first failure. Needs gen.py and brute.py beside the cases, and validate.py\nto shrink.",
    "verify": "Check that inputs are valid, answers agree with the brute force, solutions\n"
    "pass and can be submitted, and every file in wrong/ is caught.",
    "new": "Create solutions/NAME.py and testdata/NAME/. Never overwrites.",
    "listen": "Create a problem for each one that the Competitive Companion browser\n"
    "extension sends.",
}
COMMANDS = [name for name in DESCRIPTIONS if name]
EPILOG = """other commands, each with its own --help:
  stress [TARGET]       find a small input on which a solution fails
  verify [PROBLEM]      check the cases, the solutions and the wrong solutions
  new NAME              add a problem
  listen                add problems from the Competitive Companion extension

exit status: 0 all accepted, 1 a solution failed, 2 could not judge, 130 Ctrl-C"""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        hint = ""
        if message.startswith("unrecognized arguments: -"):
            hint = near_miss(message.split()[2], self._option_string_actions)
        raise JudgeError(message + (hint or f"; see {self.prog} --help"))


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


def build_parser(command: str) -> Parser:
    is_script = sys.argv[0].endswith(".py")
    parser = Parser(
        prog=f"{'judge.py' if is_script else 'judge'} {command}".strip(),
        usage=None if command in ("new", "listen", "verify") else "%(prog)s [TARGET] [options]",
        description=DESCRIPTIONS[command],
        epilog=None if command else EPILOG,
        # A given width spares argparse the import of shutil.
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=80),
        allow_abbrev=False,
    )
    add = parser.add_argument
    if command == "new":
        add("name", metavar="NAME", help="letters, digits, _ and -")
    elif command == "listen":
        port_help = f"default: {DEFAULT_PORT}"
        add(
            "--port", metavar="P", type=whole_number(0, 65535), default=DEFAULT_PORT, help=port_help
        )
    elif command == "verify":
        add("target", metavar="PROBLEM", nargs="?", help="default: every problem")
    else:
        add("target", metavar="TARGET", nargs="?", help="a problem or a program; default: all")
        add("--tests", metavar="DIR", help="use this folder in place of testdata/<problem>/")
        add("--json", action="store_true", help="print one JSON object and nothing else")
        add_judging_options(parser)
    if command == "stress":
        cases, seed = whole_number(1, 10**9), whole_number(0, 10**18)
        add("--cases", metavar="N", type=cases, default=1000, help="inputs to try; default: 1000")
        add("--seed", metavar="S", type=seed, default=1, help="the first seed; default: 1")
        add("--save", action="store_true", help="add the shrunken failure to the cases")
    if command == "":
        add("--case", metavar="GLOB", help="only the cases whose names match")
        add("--fail-fast", action="store_true", help="stop at the first failure")
        add("--verbose", action="store_true", help="list every case")
        add("--watch", action="store_true", help="rejudge whenever a file is saved")
        add("--version", action="version", version=f"judge {__version__}")
    if command not in ("new", "listen"):
        add(
            "--jobs",
            metavar="N",
            type=whole_number(1, 256),
            help="runs at once; default: all usable cores",
        )
    return parser


def option_for(key: str) -> str:
    return "--compare" if key == "comparison" else "--" + key.replace("_", "-")


def add_judging_options(parser: Parser) -> None:
    group = parser.add_argument_group("judging (each overrides problem.toml)")
    for key, metavar, text in [
        ("time_limit", "SECONDS", "for each case; default: 1"),
        ("memory_limit", "MB", "peak resident memory; default: 64"),
        ("output_limit", "MB", "size of stdout; default: 64"),
        ("comparison", "MODE", "lines (the default), tokens or exact"),
        ("abs_tolerance", "E", "accept numbers within E of the answer"),
        ("rel_tolerance", "E", "accept numbers within E times the answer"),
    ]:
        group.add_argument(option_for(key), dest=key, metavar=metavar, type=setting(key), help=text)
    flag = partial(group.add_argument, action="store_true", default=None)
    flag("--ignore-case", help="letter case does not count")
    flag("--raw", help="leave a case's BOM, UTF-16 and CRLF as they are")
    checker_help = "called as PROGRAM input output answer; exit 0 accepts"
    group.add_argument("--checker", metavar="PROGRAM", type=os.path.abspath, help=checker_help)
    parser.add_argument(
        "--python", metavar="COMMAND", help="the interpreter for .py solutions, such as pypy3"
    )


def repeated_options(given: dict[str, Any]) -> list[str]:
    words = []
    for key in ("tests", "python", *settings.Settings._fields):
        value = given.get(key)
        if value is True:
            words.append(option_for(key))
        elif value is not None:
            text = find.shown(value) if key == "checker" else str(value)
            words += [option_for(key), text.removesuffix(".0") if value != text else text]
    return words


def choose_root(target: str | None, home: str | None, creating: bool) -> str:
    """The repository round the named file, or round this folder, or else judge.py's own."""
    starts = [os.path.dirname(os.path.abspath(target))] if target and os.path.exists(target) else []
    for start in [*starts, "."]:
        if root := find.repository_root(start):
            return root
    here = {entry.name for entry in find.listing(".")}
    starts_one_here = here & {"solutions", "testdata"} or (creating and not here)
    return home if home and not starts_one_here else os.getcwd()


def dispatch(words: list[str], home: str | None) -> int:
    command = words[0] if words and words[0] in COMMANDS else ""
    given = vars(build_parser(command).parse_args(words[bool(command) :]))
    root = choose_root(given.get("target"), home, creating=command in ("new", "listen"))
    if command == "new":
        from localjudge.commands import new

        return new.main(root, given["name"], COMMANDS)
    if command == "listen":
        from localjudge.commands import listen

        return listen.main(root, given["port"], COMMANDS)

    overrides = {key: given[key] for key in settings.Settings._fields if given.get(key) is not None}
    request = find.Request(root, given["target"], given.get("tests"), overrides)
    jobs = given["jobs"] or usable_cores()
    if command == "verify":
        from localjudge.commands import verify

        return verify.main(request, jobs)

    from localjudge.commands import judge

    screen.wants_status = not given["json"]
    python = programs.interpreter(given["python"])
    options = judge.Options(python, jobs, given["json"], repeated_options(given))
    if command == "stress":
        from localjudge.commands import stress

        seeds = range(given["seed"], given["seed"] + given["cases"])
        return stress.main(request, options, seeds, given["save"])
    options = options._replace(**{key: given[key] for key in ("case", "fail_fast", "verbose")})
    if not given["watch"]:
        return judge.main(request, options)
    if options.json:
        raise JudgeError("--watch cannot go with --json, which prints one object and ends")
    from localjudge.commands import watch

    return watch.main(request, options)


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
