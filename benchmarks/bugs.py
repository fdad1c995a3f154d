"""stress with no validator on planted bugs, beside Hypothesis's shrinker on the same bugs.

Each bug has a generator, a right expression and a wrong one, over the input's tokens `t`. The
fewest tokens that can show it were worked out from the bug, and each row's comment gives that input.
"""

import json
import subprocess
import time
from collections.abc import Iterator
from typing import NamedTuple

from rig import Rig
from timing import ENVIRONMENT, Row

SEEDS = (1, 1001, 2001, 3001, 4001)
HEADER = "import sys\nfrom random import *\nseed(int(sys.argv[1]))\n"
READER = """t = [int(x) if x.lstrip('-').isdigit() else x for x in open(0).read().split()]
n, a = t[0], t[1:]
pairs = lambda xs: list(zip(xs[::2], xs[1::2]))
def reached(edges, start):
    found = {start: 0}
    for _ in range(len(edges)):
        for u, v in edges + [edge[::-1] for edge in edges]:
            if u in found: found.setdefault(v, found[u] + 1)
    return found
def tests(xs):
    return [xs[1 : xs[0] + 1]] + tests(xs[xs[0] + 1 :]) if xs else []
"""
# Hypothesis answers the same generator's draws, through its own stand-in for Random.
HYPOTHESIS = """import contextlib, io, random, sys
from hypothesis import HealthCheck, find, settings, strategies as st
gen, reader, right, wrong, seed = sys.argv[1:]
def text(chance):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        exec(gen, {name: getattr(chance, name) for name in random.__all__ if hasattr(chance, name)})
    return out.getvalue()
def fails(given):
    names = {"open": lambda _: io.StringIO(given)}
    exec(reader, names)
    return eval(right, names) != eval(wrong, names)
rules = settings(max_examples=1000, database=None, suppress_health_check=list(HealthCheck))
print(find(st.randoms(use_true_random=False).map(text), fails, settings=rules,
           random=random.Random(int(seed))))"""
LIST = "n = randint(1, 30); print(n); print(*(randint(-99, 99) for _ in range(n)))"
TREE = """n = randint(2, 25); label = list(range(1, n + 1)); shuffle(label); print(n)
edges = [(label[randrange(i)], label[i]) for i in range(1, n)]; shuffle(edges)
for edge in edges: print(*edge)"""
GRAPH = """n = randint(2, 12); m = randint(1, min(20, n * (n - 1) // 2)); edges = []
while len(edges) < m:
    u, v = randint(1, n), randint(1, n)
    if u != v and (u, v) not in edges and (v, u) not in edges: edges.append((u, v))
print(n, m)
for edge in edges: print(*edge)"""
QUERIES = """n, q = randint(1, 15), randint(1, 15); print(n, q)
print(*(randint(1, 99) for _ in range(n)))
for _ in range(q): left = randint(1, n); print(left, randint(left, n))"""
GRID = """h, w = randint(1, 8), randint(1, 8); print(h, w)
for _ in range(h): print(*(randint(0, 9) for _ in range(w)))"""
PERMUTATION = "n = randint(1, 20); print(n); print(*sample(range(1, n + 1), n))"
STRINGS = """n = randint(1, 12); print(n)
for _ in range(n): print(''.join(choices('abc', k=randint(1, 6))))"""
TESTS = """t = randint(1, 8); print(t)
for _ in range(t): n = randint(1, 8); print(n); print(*(randint(1, 50) for _ in range(n)))"""
RANGES = "[a[1:n + 1][i - 1 : j] for i, j in pairs(a[n + 1 :])]"
ROWS = "[a[1 + y * a[0] :][: a[0]] for y in range(n)]"


class Bug(NamedTuple):
    name: str
    generator: str
    right: str
    wrong: str
    fewest: int


BUGS = [
    # 2 / 0 0
    Bug("list, equal numbers", LIST, "len(set(a))", "n", 3),
    # 4 / 3 2 1 0
    Bug("list, a long fall", LIST, "any(w > x > y > z for w, x, y, z in zip(a, a[1:], a[2:], a[3:]))", "False", 5),
    # A path of four vertices, from vertex 1.
    Bug("tree, depth", TREE, "max(reached(pairs(a), 1).values()) > 2", "False", 7),
    # A star of five vertices.
    Bug("tree, degree", TREE, "max(map(a.count, a)) > 3", "False", 9),
    # A triangle.
    Bug("graph, a cycle", GRAPH, "n - len({min(reached(pairs(a[1:]), v)) for v in range(1, n + 1)})", "a[0]", 8),
    # Two edges that do not touch.
    Bug("graph, two parts", GRAPH, "len({min(reached(pairs(a[1:]), v)) for v in a[1:]})", "1", 6),
    # 3 1 / 1 2 1 / 1 3
    Bug("queries, inner maximum", QUERIES, f"[max(r) for r in {RANGES}]", f"[max(r[0], r[-1]) for r in {RANGES}]", 7),
    # 2 2 / 0 0 / 0 1
    Bug("grid, off the edges", GRID, "max(a[1:])", f"max(a[1 : a[0] + 1] + [r[0] for r in {ROWS}])", 6),
    # 3 1 / 0 / 1 / 0
    Bug("grid, a peak in a column", GRID, f"any(x < y > z for c in zip(*{ROWS}) for x, y, z in zip(c, c[1:], c[2:]))", "False", 5),
    # 4 / 2 3 4 1
    Bug("permutation, a long cycle", PERMUTATION, "all(i in (a[a[i - 1] - 1], a[a[a[i - 1] - 1] - 1]) for i in a)", "True", 5),
    # 2 / a / aa
    Bug("strings, a prefix", STRINGS, "any(x != y and y.startswith(x) for x in a for y in a)", "False", 3),
    # 2 / 1 / 2 / 1 / 1
    Bug("tests, state is kept", TESTS, "max(tests(a)[-1])", "max(map(max, tests(a)))", 5),
    # 1 / 3 / 1 2 1
    Bug("tests, one of many", TESTS, "any(x == z != y for c in tests(a) for x, y, z in zip(c, c[1:], c[2:]))", "False", 5),
]  # fmt: skip


def shrinking(rig: Rig) -> Iterator[Row]:
    ours, theirs, slowest = 0, 0, 0.0
    for bug in BUGS:
        tests = rig.file("bugs/gen.py", HEADER + bug.generator).parent
        rig.file("bugs/brute.py", f"{READER}print({bug.right})")
        solution = rig.file("bugs/solution.py", f"{READER}print({bug.wrong})")
        sizes, rivals = [], []
        for seed in map(str, SEEDS):
            command = rig.judge("stress", solution, "--tests", tests, "--seed", seed, "--json")
            started = time.monotonic()
            done = subprocess.run(command.words, stdout=subprocess.PIPE, env=ENVIRONMENT)
            slowest = max(slowest, time.monotonic() - started)
            sizes.append(len(json.loads(done.stdout)["failure"]["input"].split()))
            rival = [rig.rivals / "bin/python", "-c", HYPOTHESIS]
            words = [*map(str, rival), bug.generator, READER, bug.right, bug.wrong, seed]
            rivals.append(len(subprocess.run(words, capture_output=True, cwd=tests).stdout.split()))
        ours, theirs = ours + sizes.count(bug.fewest), theirs + rivals.count(bug.fewest)
        measured = f"{' '.join(map(str, sizes))}; Hypothesis {' '.join(map(str, rivals))}"
        yield Row(bug.name, measured, f"{bug.fewest} tokens", min(sizes) >= bug.fewest)
    runs = len(BUGS) * len(SEEDS)
    measured = f"{ours} of {runs}; Hypothesis {theirs}"
    yield Row("runs that end with the fewest tokens", measured, "9 in 10", ours >= 0.9 * runs)
    yield Row("the slowest of those runs", f"{slowest:.1f} s", "20 s", slowest <= 20)
