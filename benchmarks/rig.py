"""What every benchmark works with: a scratch folder, a bare Python, the judge and oj."""

import subprocess
import venv
from pathlib import Path

from timing import ENVIRONMENT, Command, run

ROOT = Path(__file__).resolve().parent.parent
ADDER = (
    '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }'
)
# The stand-in module switches off oj's update check, which would go to the network.
OJ = """import sys, types
sys.path.append(sys.argv.pop(1))
sys.modules["onlinejudge_command.update_checking"] = types.SimpleNamespace(run=lambda: True)
from onlinejudge_command.main import main
main()"""


class Rig:
    def __init__(self, scratch: Path, oj_environment: Path) -> None:
        self.scratch, self.rivals = scratch, oj_environment
        ENVIRONMENT["XDG_CACHE_HOME"] = str(scratch / "cache")
        self.oj_packages = next(oj_environment.glob("lib/*/site-packages"))
        venv.create(scratch / "python", symlinks=True)  # it has no packages, so no site hooks
        self.python = scratch / "python/bin/python"
        self.empty = Command([self.python, self.file("empty.py", "")])
        self.adder = self.compiled("adder", ADDER)
        self.cat = self.file("cat", "#!/bin/sh\nexec cat\n")
        self.cat.chmod(0o755)
        for command in (self.judge_adder(1), self.oj(1)):
            run(command)  # so that neither side is timed compiling its modules

    def file(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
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
        return self.any_oj(*test, *limits, *options)

    def any_oj(self, *arguments: str | Path) -> Command:
        return Command([self.python, "-c", OJ, self.oj_packages, *arguments])

    def compiled(self, name: str, source: str) -> Path:
        binary = self.scratch / name
        subprocess.run(
            ["cc", "-O2", "-w", "-o", binary, self.file(f"{name}.c", source)], check=True
        )
        return binary
