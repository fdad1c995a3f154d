"""What commit e493259 stored and offered must work in every later release."""

import subprocess
import sys

import pytest
from support import ADD, ROOT

FORMAT_1 = {
    "solutions/add.py": ADD,
    "solutions/add_slack.py": "print(sum(map(int, input().split())) + 0.25)",
    "solutions/add_two.py": "print('yes')",
    "solutions/run.py": "print(input())",
    "solutions/_odd.py": "print(9)",
    "solutions/notes.txt": "",
    "solutions/old/draft.py": "not judged",
    "testdata/add/problem.toml": 'title = "Ж"\nsource = "x"\ntime_limit = 2\nmemory_limit = 99\n'
    'output_limit = 1\ncompare = "tokens"\nabs_tolerance = 0.1\nrel_tolerance = 0.01\nraw = false',
    "testdata/add/2.in": "\ufeff1 2\r\n",
    "testdata/add/2.out": "3\r\n",
    "testdata/add/10.IN": "50 50\n",
    "testdata/add/10.ans": "100\n",
    "testdata/add/big/deep/x.in": "0 0",
    "testdata/add/big/deep/x.out": "0",
    "testdata/add/invalid_input/bad.in": "",
    "testdata/add/input.txt": "a scratch pair",
    "testdata/add/output.txt": "that is no case",
    "testdata/add/gen.py": "import sys; print(sys.argv[1], 1000)",
    "testdata/add/brute.py": ADD,
    "testdata/add/validate.py": "a, b = input().split()",
    "testdata/add/wrong/zero.py": "print(0)",
    "testdata/add_two/problem.toml": 'comparison = "exact"\nignore_case = true',
    "testdata/add_two/a.in": "",
    "testdata/add_two/a.out": "YES\n",
    "testdata/run/a.in": "1\n",
    "testdata/run/a.out": "1\n",
    "testdata/_odd/problem.toml": 'checker = "check.py"',
    "testdata/_odd/check.py": "",
    "testdata/_odd/a.in": "",
    "testdata/_odd/a.out": "1",
    "testdata/unsolved/a.in": "",
    "testdata/unsolved/a.out": "",
}
AS_RELEASED = """\
_odd solutions/_odd.py a AC
add solutions/add.py 2 AC
add solutions/add.py 10 AC
add solutions/add.py big/deep/x AC
add solutions/add_slack.py 2 WA
add solutions/add_slack.py 10 AC
add solutions/add_slack.py big/deep/x WA
add_two solutions/add_two.py a AC
run solutions/run.py a AC"""
PROGRAM = """
import os, sys
from localjudge import find
from localjudge.pool import Pool
from localjudge.verdict import judge, tasks_for

(problem,) = find.problems(find.Request(sys.argv[1], "chests", None, {}))
with Pool(2) as pool:
    tasks = tasks_for(problem, problem.solutions[0], find.cases(problem.folder))
    for result in pool.map(judge, tasks):
        solution = os.path.basename(result.task.solution)
        print(result.task.case.name, result.verdict, result.run.cpu_seconds > 0, solution)
"""
IMPORTS = """
from localjudge import __version__, casefile, cli, entry
from localjudge.companion import short_name
from localjudge.compare import first_mismatch
from localjudge.difference import describe
from localjudge.report.failure import columns_taken, side_by_side
from localjudge.run.runner import Limits, Runner
from localjudge.settings import MODES, Settings
from solutions import chests, timus1033, wordsearch

print(timus1033.visible_area(timus1033.read_maze(b"3\\n...\\n...\\n...")))
print(chests.mark_places(chests.read_grid(b"CC..")))
grid, words = wordsearch.parse_puzzle("AB\\n-\\nba")
print(isinstance(grid, wordsearch.Grid), grid.search(words[0]))
print(cli.main(["timus1033", "--case", "sample", "--json"], None), callable(entry.main))
"""


@pytest.fixture
def stored(repo):
    for name in ("one.in", "one.out"):
        (repo.root / "testdata/add" / name).unlink()
    repo.tree(".", FORMAT_1)
    return repo


def test_a_stored_repository_is_judged_the_same(stored):
    before = stored.files()
    status, report = stored.report()
    rows = (
        " ".join(each[key] for key in ("problem", "solution", "case", "verdict"))
        for each in report["results"]
    )
    assert (status, "\n".join(rows)) == (1, AS_RELEASED)
    assert stored.judge("stress", "add", "--cases", "3").returncode == 0
    (stored.root / "solutions/add_slack.py").rename(stored.root / "slack")
    assert stored.judge().returncode == stored.judge("verify").returncode == 0
    (stored.root / "slack").rename(stored.root / "solutions/add_slack.py")
    assert stored.files() == before


@pytest.mark.parametrize("arguments", [[], ["--case", "a"], ["--jobs", "1", "--verbose"]])
def test_a_problem_named_like_a_new_command_is_still_judged(stored, arguments):
    done = stored.judge("run", *arguments)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "1 passed")


def python(source):
    return subprocess.check_output(
        [sys.executable, "-c", source, ROOT], cwd=ROOT, text=True
    ).splitlines()


def test_the_released_program_runs():
    names = sorted(path.stem for path in ROOT.glob("testdata/chests/*.in"))
    assert sorted(python(PROGRAM)) == [f"{name} AC True chests.py" for name in names]


def test_the_released_imports_work():
    maze, chests, words, _, status = python(IMPORTS)
    assert (maze, chests, status) == ("72", "['CC.*']", "0 True")
    assert words == "True [('W', [(1, 2), (1, 1)])]"
