"""profile on solutions that pass random inputs and fail a legal one, and on sound ones."""

import time
from collections.abc import Iterator

from planted import judge
from rig import Rig
from timing import Row

HEADER = (
    "import sys\nfrom random import *\nseed(int(sys.argv[1]))\nn = int(sys.argv[2])\nprint(n)\n"
)
GENERATORS = {
    "numbers": "print(*(randint(1, 10**9) for _ in range(n)))",
    "permutation": "a = list(range(1, n + 1)); shuffle(a); print(*a)",
    "parents": "print(*(randint(1, i) for i in range(1, n)))",
    "letters": "print(*(ord(choice('abc')) for _ in range(n)))",
}
PYTHON = "n = int(input())\na = list(map(int, input().split()))\n{}\n"
CPP = """#include <bits/stdc++.h>
int main() {{
    int n; std::cin >> n; std::vector<long long> a(n);
    for (auto &x : a) std::cin >> x;
    {}
}}"""
QUICKSORT = """def f(a):
    if len(a) < 2: return a
    return f([x for x in a[1:] if x < a[0]]) + a[:1] + f([x for x in a[1:] if x >= a[0]])
print(f(a)[0])"""
CHILDREN = "c = [[] for _ in range(n + 1)]\nfor v, p in enumerate(a, 2): c[p].append(v)\n"
WALK_UP = "s = 0\nfor v in range(2, n + 1):\n    while v > 1: v = a[v - 2]; s += 1\nprint(s)"
NEXT_SMALLER = (
    "for i in range(n):\n    j = i + 1\n    while j < n and a[j] >= a[i]: j += 1\nprint(j)"
)
PERIODS = (
    "for p in range(1, n):\n    i = 0\n    while p + i < n and a[i] == a[p + i]: i += 1\nprint(p)"
)
COUNT = "int> m; for (auto x : a) m[x]++; std::cout << m.size();"
PROGRAMS = [  # whether it is sound, its name, its generator, its size, and its body
    (False, "quicksort.py", "numbers", 50_000, QUICKSORT),
    (False, "quicksort_of_places.py", "permutation", 50_000, QUICKSORT),
    (False, "next_smaller.py", "numbers", 100_000, NEXT_SMALLER),
    (False, "counter.py", "numbers", 200_000, "import collections; print(len(collections.Counter(a)))"),
    (False, "recursion.py", "parents", 100_000, CHILDREN + "f = lambda v: 1 + sum(map(f, c[v]))\nprint(f(1))"),
    (False, "walk_up.py", "parents", 100_000, WALK_UP),
    (False, "siblings.py", "parents", 100_000, CHILDREN + "print(sum(x < y for s in c for x in s for y in s))"),
    (False, "periods.py", "letters", 200_000, PERIODS),
    (False, "hash_map.cpp", "numbers", 200_000, f"std::unordered_map<long long, {COUNT}"),
    (False, "earlier_larger.cpp", "numbers", 200_000, "long s = 0; for (int i = 0; i < n; i++) for (int j = i; j-- && a[j] > a[i];) s++; std::cout << s;"),
    (True, "sorting.py", "numbers", 200_000, "print(sorted(a)[n // 2])"),
    (True, "text_keys.py", "numbers", 200_000, "print(len(set(map(str, a))))"),
    (True, "depths.py", "parents", 100_000, "d = [0, 0]\nfor p in a: d.append(d[p] + 1)\nprint(max(d))"),
    (True, "runs.py", "letters", 200_000, "print(sum(x != y for x, y in zip(a, a[1:])))"),
    (True, "tree_map.cpp", "numbers", 200_000, f"std::map<long long, {COUNT}"),
]  # fmt: skip


def shapes(rig: Rig) -> Iterator[Row]:
    for is_sound, name, generator, size, body in PROGRAMS:
        rig.file("traps/gen.py", HEADER + GENERATORS[generator])
        rig.file("traps/1.in", "2\n1 1\n")
        source = rig.file(f"traps/{name}", (PYTHON if name.endswith(".py") else CPP).format(body))
        judge(rig, source, "profile", "--case", "1")  # so that no build is timed
        started = time.monotonic()
        found = judge(rig, source, "profile", "--max-size", str(size))
        seconds, passed = time.monotonic() - started, found["verdict"] == "AC"
        last = found["shapes"][-1]["name"] if found["shapes"] else "random inputs"
        measured = f"{found['verdict']}{'' if passed else ' on ' + last}, {seconds:.1f} s"
        is_met = bool(found["shapes"]) and passed == is_sound and seconds <= 25
        yield Row(f"shapes {name}", measured, f"{'AC' if is_sound else 'caught'} in 25 s", is_met)
