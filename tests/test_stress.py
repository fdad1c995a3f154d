import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

from localjudge.run.runner import Limits, Runner

GEN = """
    import random, sys
    random.seed(int(sys.argv[1]))
    count = random.randint(20, 60)
    print(count)
    print(*(random.randint(-10**6, 10**6) for _ in range(count)))
"""
VALIDATE = """
    count, numbers = open(0).read().splitlines()
    assert int(count) == len([int(token) for token in numbers.split(" ")]) > 0
"""
READ = "input(); numbers = [*map(int, input().split())]\n"
RIGHT = READ + "print(max(numbers))\n"


@pytest.fixture
def lists(repo):
    """A fourth kind of input: a count, then that many integers. The answer is the largest."""
    for script, source in (("gen", GEN), ("validate", VALIDATE), ("brute", RIGHT)):
        repo.script(f"testdata/add/{script}.py", source)
    repo.case("add/one", "1\n3\n", "3\n")
    return repo


@pytest.fixture
def short_input(lists):
    """For tests that are not about how far shrinking gets, and need not wait for it."""
    lists.write("testdata/add/gen.py", "print(4); print(1, -2, 0, 1)")


def stress(repo, *arguments):
    done = repo.judge("stress", "--json", *arguments)
    assert done.stderr == ""
    outcome = json.loads(done.stdout)
    assert done.returncode == (outcome["failure"] is not None)
    return outcome


def failure_of(repo, source, *arguments):
    repo.solution(source)
    return stress(repo, "add", *arguments)["failure"]


def wrong_when(condition):
    return f"{READ}print(max(numbers) + bool({condition}))"


@pytest.mark.parametrize("problem", ["timus1033", "chests", "wordsearch"])
def test_our_solutions_agree_with_their_brute_forces(repo, problem):
    outcome = stress(repo, ROOT / "solutions" / f"{problem}.py", "--cases", "100")
    assert outcome == {"cases": 100, "failure": None}


@pytest.mark.parametrize("seed", ["1", "2", "3"])
def test_a_33x33_maze_shrinks_to_a_tiny_one(repo, seed):
    repo.copy_problem("timus1033")
    generator = repo.root / "testdata/timus1033/gen.py"
    generator.write_text(generator.read_text().replace("density = ", "size = 33\ndensity = "))
    failure = stress(repo, "testdata/timus1033/wrong/never_walks_up.py", "--seed", seed)["failure"]
    assert int(failure["input"].split()[0]) <= 5
    assert failure["input"].count("#") <= 6
    assert failure["expected"] != failure["output"]


def test_a_bug_that_needs_size_12_comes_out_at_12(repo):
    repo.copy_problem("timus1033")
    source = (ROOT / "testdata/timus1033/brute.py").read_text()
    repo.solution(source.replace("faces * 3 * 3", "faces * 9 + (size >= 12)"), "timus1033")
    assert stress(repo, "timus1033")["failure"]["input"] == "12\n" + ("." * 12 + "\n") * 12


@pytest.mark.parametrize(
    ("condition", "smallest"),
    [
        ("min(numbers) < 0", "1\n-1\n"),
        ("max(numbers) >= 1234", "1\n1234\n"),
        ("len(numbers) >= 12", "12\n" + " ".join("0" * 12) + "\n"),
        ("numbers != sorted(numbers, key=abs)", "2\n1 0\n"),
    ],
)
def test_a_list_of_integers_shrinks(lists, condition, smallest):
    assert failure_of(lists, wrong_when(condition))["input"] == smallest


def test_a_permutation_stays_one_as_it_shrinks(lists):
    generator = "import random; print(30); print(*random.Random(1).sample(range(1, 31), 30))"
    lists.script("testdata/add/gen.py", generator)
    check = "    assert sorted(map(int, numbers.split())) == [*range(1, int(count) + 1)]"
    lists.script("testdata/add/validate.py", VALIDATE + check)
    assert failure_of(lists, wrong_when("numbers != sorted(numbers)"))["input"] == "2\n2 1\n"


def test_a_file_of_several_tests_shrinks_to_one(lists):
    each_test = "for _ in range(int(input())):\n    k, n = map(int, input().split())\n    "
    lists.write("testdata/add/gen.py", "print(3); print('7 6\\n1 2 3 4 5 3\\n' * 3, end='')")
    strictly = "assert len(input().split()) == n\nassert not sys.stdin.read()"
    lists.write("testdata/add/validate.py", f"import sys\n{each_test}{strictly}")
    lists.write("testdata/add/brute.py", each_test + "print(len(input().split()))")
    failure = failure_of(lists, each_test + "print(len(set(input().split())))")
    assert failure["input"] == "1\n0 2\n0 0\n"


def test_shrinking_keeps_the_verdict(lists):
    failure = failure_of(lists, READ + "assert len(numbers) < 5; print('wrong')")
    assert (failure["verdict"], failure["input"]) == ("RE", "5\n0 0 0 0 0\n")


@pytest.mark.parametrize(
    ("source", "verdict"),
    [("held = b'x' * (99 << 20)", "MLE"), ("while True: print('x' * 999)", "OLE")],
)
@pytest.mark.usefixtures("short_input")
def test_a_broken_limit_is_a_failure(lists, source, verdict):
    assert failure_of(lists, source, "--output-limit", "1")["verdict"] == verdict


def test_shrinking_is_bounded(lists):
    lists.solution(READ + "while sum(map(abs, numbers)) > 54321: pass\nprint(max(numbers))")
    done = lists.judge("stress", "add", "--time-limit", "0.2")
    assert done.stdout.startswith("TLE")
    assert "stopped early" in done.stdout


def test_the_job_count_changes_nothing(lists):
    lists.solution(wrong_when("sum(numbers) % 5 == 3"))
    alone, together = (stress(lists, "add", "--seed", "7", "--jobs", jobs) for jobs in "15")
    assert alone == together
    assert alone["cases"] == alone["failure"]["seed"] - 6 > 1


def test_the_problems_comparison_applies(lists):
    lists.write("testdata/add/problem.toml", "abs_tolerance = 1")
    assert failure_of(lists, wrong_when("True"), "--cases", "5") is None


@pytest.mark.usefixtures("short_input")
def test_save_adds_a_case_once_and_overwrites_nothing(lists):
    lists.case("add/stress_1", "1\n5\n", "5\n")
    lists.solution(wrong_when("min(numbers) < 0"))
    before = lists.files()
    report = lists.judge("stress", "add").stdout
    assert "seed 1\n" in report
    assert "input:\n      1\n      -1\n    expected:\n      -1\n    output:\n      0\n" in report
    assert lists.files() == before
    for _ in range(2):
        lists.judge(*shlex.split(report.splitlines()[-1].partition("judge.py")[2]))
    saved = lists.root / "testdata/add/stress_1_2.in"
    assert lists.files() == {**before, saved: b"1\n-1\n", saved.with_suffix(".out"): b"-1\n"}


@pytest.mark.parametrize("script", ["gen.py", "brute.py", "validate.py"])
def test_a_failing_helper_is_named(lists, script):
    lists.solution(RIGHT)
    lists.write(f"testdata/add/{script}", "raise SystemExit('out of order')")
    message = lists.error("stress", "add")
    for phrase in (f"\ntestdata/add/{script} ", "seed 1", "out of order"):
        assert phrase in message


def test_missing_helpers_are_described(repo):
    repo.solution(RIGHT)
    message = repo.error("stress", "add")
    for script in ("gen.py", "brute.py", "validate.py"):
        assert f"write testdata/add/{script}: a " in message


def test_without_a_validator_the_input_is_left_as_generated(lists):
    (lists.root / "testdata/add/validate.py").unlink()
    assert int(failure_of(lists, wrong_when("True"))["input"].split()[0]) in range(20, 23)
    assert "write testdata/add/validate.py" in lists.judge("stress", "add", "--cases", "1").stdout


IS_FORK = "'localjudge' in __import__('sys').modules"


def test_a_failure_that_only_a_fork_shows_is_not_reported(lists):
    assert failure_of(lists, wrong_when(IS_FORK), "--cases", "5") is None


def test_a_failure_is_kept_when_the_generator_does_not_repeat_itself(lists):
    calls = lists.write("calls", "")
    log = f"log = open({str(calls)!r}, 'a')\n"
    lists.write("testdata/add/gen.py", log + "print(1); print(log.tell()); log.write('.')")
    failure = failure_of(lists, wrong_when("numbers == [0]"), "--cases", "1")
    assert (failure["verdict"], failure["input"]) == ("WA", "1\n0\n")


@pytest.mark.usefixtures("short_input")
def test_a_fork_that_misleads_the_shrinker_is_overruled(lists):
    failure = failure_of(lists, wrong_when(f"{IS_FORK} or len(numbers) > 2"))
    assert failure["input"] == "3\n0 0 0\n"


@pytest.mark.usefixtures("short_input")
def test_a_named_interpreter_and_an_executable_take_the_ordinary_path(lists):
    source = wrong_when(f"not {IS_FORK}")
    assert failure_of(lists, source, "--python", sys.executable)["input"] == "1\n0\n"
    lists.write("add_native", "#!/bin/sh\necho 0\n").chmod(0o755)
    assert stress(lists, "add_native")["failure"]["input"] == "1\n1\n"


@pytest.mark.parametrize(
    "source",
    [
        "print(open(0).read())",
        "import sys; sys.stdout.buffer.write(sys.stdin.buffer.readline())",
        "import os; os.write(1, os.read(0, os.fstat(0).st_size))",
        "out = open(1, 'w'); out.write(input())",
        "import atexit; atexit.register(print, input())",
        "import threading; threading.Timer(0.01, print, [input()]).start()",
        "import sys; sys.stderr.reconfigure(encoding='utf-8'); print(__name__, sys.argv); exit(3)",
        "import math, sys; print(hasattr(math, 'seen'), sys.getrecursionlimit()); math.seen = 1",
        "import neighbour; print(neighbour.VALUE)",
        "print(1); raise ValueError",
        "not python at all",
    ],
)
def test_a_fork_behaves_like_a_fresh_process_every_time(repo, source):
    script, stdin = str(repo.solution(source)), str(repo.write("in", "a b\nc\n"))
    repo.solution("VALUE = 4", "neighbour")
    with open(stdin) as file:
        fresh = subprocess.run([sys.executable, script], stdin=file, capture_output=True)
    runner = Runner()
    try:
        for _ in range(2):
            fork = runner.run((sys.executable, script), stdin, Limits(9, 99, 9), warm=True)
            assert (fork.status, Path(fork.output).read_bytes()) == (fresh.returncode, fresh.stdout)
    finally:
        runner.close()


def test_scripts_really_are_forked(lists):
    log = lists.write("log", "")
    for script in ("testdata/add/gen.py", "testdata/add/validate.py", "testdata/add/brute.py"):
        with open(lists.root / script, "a") as file:
            file.write(f"\nprint({IS_FORK}, file=open({os.fspath(log)!r}, 'a'))")
    assert (
        failure_of(lists, (lists.root / "testdata/add/brute.py").read_text(), "--cases", "3")
        is None
    )
    assert log.read_text() == "True\n" * 12
