"""Measure the judge and the solutions against their speed targets. Run it with `make bench`.

Arguments: the environment that holds oj, then any groups to run alone.
"""

import subprocess
import sys
import tempfile
import venv
from collections.abc import Iterator
from pathlib import Path

from timing import Command, Row, at_most, faster, medians, run, within

ROOT = Path(__file__).resolve().parent.parent
ADDER = (
    '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }'
)
JUDGE_LOOP = 'for f in "$1"/*.in; do "$0" <"$f" | cmp - "${f%.in}.out" || exit; done'
STRESS_LOOP = """for seed in $(seq "$4"); do
    "$0" "$1/gen.py" $seed >"$3/in" && "$0" "$1/brute.py" <"$3/in" >"$3/answer" &&
    "$0" "$2" <"$3/in" | cmp - "$3/answer" || exit
done"""
# The stand-in module switches off oj's update check, which would go to the network.
OJ = """import sys, types
sys.path.append(sys.argv.pop(1))
sys.modules["onlinejudge_command.update_checking"] = types.SimpleNamespace(run=lambda: True)
from onlinejudge_command.main import main
main()"""


class Bench:
    def __init__(self, scratch: Path, oj_environment: Path) -> None:
        self.scratch = scratch
        self.oj_packages = next(oj_environment.glob("lib/*/site-packages"))
        venv.create(scratch / "python", symlinks=True)  # it has no packages, so no site hooks
        self.python = scratch / "python/bin/python"
        self.empty = Command([self.python, self.file("empty.py", "")])
        self.adder = scratch / "adder"
        source = self.file("adder.c", ADDER)
        subprocess.run(["cc", "-O2", "-w", "-o", self.adder, source], check=True)
        for command in (self.judge_adder(1), self.oj(1)):
            run(command)  # so that neither side is timed compiling its modules

    def file(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    def cases(self, count: int) -> Path:
        folder = self.scratch / f"cases{count}"
        for number in () if folder.exists() else range(count):
            self.file(f"{folder.name}/{number}.in", f"{number} 1\n")
            self.file(f"{folder.name}/{number}.out", f"{number + 1}\n")
        return folder

    def judge(self, *arguments: str | Path) -> Command:
        return Command([self.python, ROOT / "judge.py", *arguments])

    def judge_adder(self, count: int, *options: str) -> Command:
        return self.judge(self.adder, "--tests", self.cases(count), *options)

    def oj(self, count: int, *options: str) -> Command:
        test = ["test", "-c", str(self.adder), "-d", str(self.cases(count))]
        limits = ["--tle", "1", "--mle", "64"]
        return Command([self.python, "-c", OJ, self.oj_packages, *test, *limits, *options])

    def judging(self) -> Iterator[Row]:
        loop = Command(["bash", "-c", JUDGE_LOOP, self.adder, self.cases(1000)])
        ours, theirs, many = medians([self.judge_adder(1000), loop, self.judge_adder(10_000)], 5)
        yield at_most("1,000 cases / shell loop", ours, theirs, 1.0)
        yield at_most("10,000 cases / 1,000 cases", many, ours, 11)
        for jobs, oj_options in (("1", []), ("2", ["-j", "2"])):
            pair = [self.judge_adder(200, "--jobs", jobs), self.oj(200, *oj_options)]
            ours, theirs = medians(pair, 5)
            yield faster(f"200 cases, --jobs {jobs}: oj / judge", ours, theirs, 3)
        ours, empty, theirs = medians([self.judge_adder(1), self.empty, self.oj(1)], 21)
        yield at_most("one case / empty interpreter", ours, empty, 7)
        yield faster("one case: oj / judge", ours, theirs, 4)

    def comparing(self) -> Iterator[Row]:
        """The program is cat, so a case's input is its output. The time is the whole command's."""
        answer = "".join(f"{n} {n % 1000}\n" for n in range(4_300_000))[:50_000_000].rstrip()
        self.file("large/case.out", answer + "\n")
        cat = self.file("cat", "#!/bin/sh\nexec cat\n")
        cat.chmod(0o755)
        for name, ending, status in (("equal", "\n", 0), ("last token differs", "7\n", 1)):
            folder = self.file("large/case.in", answer + ending).parent
            for mode in ("lines", "tokens", "exact"):
                command = self.judge(cat, "--tests", folder, "--compare", mode)
                work = f"50 MB, {mode}, {name}"
                yield within(work, command._replace(status=status), 100, self.scratch / "report")

    def stress(self) -> Iterator[Row]:
        for name in ("timus1033", "chests", "wordsearch"):
            folder, solution = ROOT / "testdata" / name, ROOT / "solutions" / f"{name}.py"
            loop = ["bash", "-c", STRESS_LOOP, str(self.python), str(folder), str(solution)]
            pair = [self.judge("stress", solution), Command([*loop, self.scratch, "100"])]
            ours, theirs = medians(pair, 3)
            yield faster(f"stress {name}, 100 cases: loop / judge", ours / 10, theirs, 10)

    def solutions(self) -> Iterator[Row]:
        timus, chests = ([self.python, ROOT / f"solutions/{n}.py"] for n in ("timus1033", "chests"))
        largest = Command(timus, ROOT / "testdata/timus1033/largest_open.in")
        ours, empty = medians([largest, self.empty], 501)
        yield at_most("timus1033, N = 33 / empty script", ours, empty, 1.15)
        open_row = "." * 999
        snake = [open_row, "#" * 998 + ".", open_row, "." + "#" * 998] * 250
        for work, command, lines in (
            ("timus1033, N = 999, open", timus, ["999", *[open_row] * 999]),
            ("timus1033, N = 999, snake", timus, ["999", *snake[:999]]),
            ("timus1033, N = 999, upright snake", timus, ["999", *map("".join, zip(*snake[:999]))]),
            ("chests, 2,000 x 2,000", chests, ["CC.C...." * 250, "." * 2000] * 1000),
        ):
            stdin = self.file("input", "\n".join(lines) + "\n")
            yield within(work, Command(command, stdin), 64, self.scratch / "report")


def main(oj_environment: str, *groups: str) -> int:
    known = ("judging", "comparing", "stress", "solutions")
    if not set(groups) <= set(known):
        sys.exit(f"the groups are: {', '.join(known)}")
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), Path(oj_environment).resolve())
        for group in groups or known:
            for row in getattr(bench, group)():
                print(row, flush=True)
                missed |= not row.is_met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
