import re

import pytest
from support import ADD


@pytest.fixture
def complete(repo):
    repo.solution(ADD)
    repo.write("testdata/add/brute.py", ADD)
    repo.write("testdata/add/validate.py", "assert len(input().split()) == 2")
    repo.write("testdata/add/wrong/constant.py", "print(0)")
    return repo


def verify(repo):
    done = repo.judge("verify")
    assert done.stderr == ""
    return done.returncode, re.split(r"  +", done.stdout.splitlines()[1])[1:], done.stdout


def test_a_sound_problem(complete):
    assert verify(complete)[:2] == (0, ["ok 1/1"] * 5)


def test_what_is_missing_is_not_checked(repo):
    repo.solution(ADD)
    unchecked = "not checked"
    assert verify(repo)[:2] == (0, [unchecked, unchecked, "ok 1/1", unchecked, "ok 1/1"])


@pytest.mark.parametrize(
    ("path", "content", "column", "phrase"),
    [
        ("testdata/add/one.in", "1 1 1", 0, "validate.py rejects"),
        ("testdata/add/brute.py", "print(4)", 1, "brute.py gets WA on one"),
        ("solutions/add.py", "print(4)", 2, "add.py gets WA on one"),
        ("testdata/add/wrong/constant.py", "print(3)", 3, "only AC"),
        ("testdata/add/wrong/constant.py", "1 / 0", 3, "only RE"),
        ("solutions/add.py", ADD + "# ж", 4, "line 2: is not ASCII"),
        ("solutions/add.py", ADD + "#" * 65536, 4, "64 KB"),
        ("solutions/add.py", ADD + "match 1:\n case 1: pass", 4, "3.8 syntax"),
        ("solutions/add.py", ADD + "def f(): import numpy.linalg", 4, "imports numpy"),
        ("solutions/add.py", ADD + "def f(): from . import x", 4, "imports ."),
        ("solutions/add.py", ADD + "import graphlib", 4, "imports graphlib"),
        ("solutions/add.py", ADD + "def f(x: list[int]): pass", 4, "__future__"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_each_fault_fails_its_own_column(complete, path, content, column, phrase):
    complete.write(path, content)
    status, cells, text = verify(complete)
    assert status == 1
    assert cells == ["FAIL 0/1" if index == column else "ok 1/1" for index in range(5)]
    assert phrase in " ".join(text.split())


def test_missing_test_data_is_the_judges_trouble(complete):
    (complete.root / "testdata/add/one.out").unlink()
    assert verify(complete)[0] == 2
    (complete.root / "testdata/add/one.in").unlink()
    status, _, text = verify(complete)
    assert status == 2
    assert "no cases" in text
