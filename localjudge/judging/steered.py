"""Run a generator, and answer its calls to `random`: steered.py PLAN TRACE GENERATOR [ARGUMENT...]

Every answer is one that chance could have given, so the input is as legal as the generator is.
A draw is a whole number between two bounds. Its site is the chain of calls that asked for it, so
that a wrapper of randint does not make all draws one. This file runs as a script, on its own.

The plan is a dictionary. With no values and no shape, real chance answers.
  values, salt   each site's draws; when they run out, chance seeded with the salt goes on
  shape, counts  a shape, and the sites to give it, each with the number of its draws
  most           the number of draws past which the generator is taken to hang
The trace lists every draw; or, if the plan has counts, only how many each site made. The
counts also tell how many draws were "planned", and whether the generator "repeats" its chance.
"""

import atexit
import marshal
import os
import random
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import islice, pairwise
from types import FrameType, ModuleType, SimpleNamespace
from typing import Any

FRACTION = 1 << 53  # random() is a draw below this, divided by it
DEEPEST_CHAIN = 8
# The sizes that GCC's unordered_map grows through.
BUCKETS = (257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061, 712697)


@cache
def dict_keys(low: int, high: int, count: int) -> list[int]:
    """Keys that fill the slots which a dict probes for one small key, and then that key."""
    key = max(low, 0)
    size = 1 << max(1, min(count * 3 // 2, high - key)).bit_length() - 1
    slot, perturb, keys = key % size, key, list[int]()
    while len(keys) <= size // 3:  # with so many keys, the table has just that size
        keys.append(key + ((slot - key) % size or size))
        perturb >>= 5
        slot = (5 * slot + perturb + 1) % size
    return keys + [key] * (count - len(keys)) if size > BUCKETS[0] else []


@cache
def map_keys(low: int, high: int, count: int) -> list[int]:
    """Numbers that share a bucket, once there are enough of them to grow the table to its size."""
    best, keys = 0, range(0)
    for smaller, buckets in pairwise(BUCKETS):
        alike = range(low + -low % buckets, high + 1, buckets)[: min(buckets, count)]
        if len(alike) > smaller and (cost := len(alike) * (count - smaller)) > best:
            best, keys = cost, alike
    return [keys[index % len(keys)] for index in range(count if keys else 0)]


def made_distinct(values: list[int], high: int) -> list[int]:
    """In the same order of size, so that a shuffle of equal values moves nothing."""
    order, values = sorted(range(len(values)), key=values.__getitem__), [*values]
    for rank, index in enumerate(order):
        least = values[order[rank - 1]] + 1 if rank else values[index]
        values[index] = min(max(values[index], least), high - (len(order) - 1 - rank))
    return values


class Steering:
    def __init__(self, plan: dict[str, Any]) -> None:
        self.plan, self.chance = plan, random.Random(plan.get("salt", 0)).getrandbits
        self.counts, self.trace = Counter[str](), list[tuple[str, int, int, int]]()
        self.sites: dict[object, str] = {}
        self.bounds: dict[str, tuple[int, int]] = {}
        self.left, self.is_drawing = plan.get("most", float("inf")), False

    def site(self) -> str:
        frames: list[FrameType] = []
        frame: FrameType | None = sys._getframe(3)
        while frame and frame.f_code is not main.__code__ and len(frames) < DEEPEST_CHAIN:
            frames.append(frame)
            frame = frame.f_back
        chain = tuple([(id(each.f_code), each.f_lasti) for each in frames])
        if chain not in self.sites:  # unlike its instruction, a call's place in the text is stable
            places = (islice(f.f_code.co_positions(), f.f_lasti // 2, None) for f in frames)
            self.sites[chain] = repr([*dict.fromkeys(map(next, places))])
        return self.sites[chain]

    def planned(self, site: str, start: int, k: int, low: int, high: int) -> list[int]:
        if "values" in self.plan:
            values = self.plan["values"].get(site, [])[start : start + k]
            while len(values) < k:
                values.append(low + self.chance((high - low).bit_length() + 16) % (high - low + 1))
            return [min(max(value, low), high) for value in values]
        shape, count = self.plan.get("shape", ""), self.plan.get("counts", {}).get(site, 0)
        if shape in ("dict", "unordered_map"):
            # Neither a fraction nor a draw whose bounds keep changing is a key.
            is_key = self.bounds.setdefault(site, (low, high)) == (low, high) != (0, FRACTION - 1)
            keys = dict_keys if shape == "dict" else map_keys
            return keys(low, high, count)[start : start + k] if is_key else []
        first = low if shape in ("lowest", "rising") else high
        last = low if shape in ("lowest", "falling") else high
        indexes = range(start, min(start + k, count))
        return [first + (last - first) * index // (count - 1) for index in indexes]

    def draw(self, items: range, k: int, real: Callable[[], Any], distinct: bool = False) -> Any:
        """k numbers of the range. `real` draws them as the generator had asked."""
        low, high = items.start, items.stop - 1
        if self.is_drawing or low > high or k < 0 or (distinct and k > high - low + 1):
            return real()  # this is part of another draw, or is about to raise
        site, self.left = self.site(), self.left - k
        if self.left < 0:
            sys.exit("it keeps drawing, and may never end")
        values = self.planned(site, self.counts[site], k, low, high)
        self.counts["planned"] += len(values)
        self.counts[site] += k
        if len(values) < k:
            self.is_drawing = True
            values += real()[len(values) :]
            self.is_drawing = False
        values = made_distinct(values, high) if distinct else values
        if "counts" not in self.plan:
            self.trace += [(site, value, low, high) for value in values]
        return values

    def take_over(self) -> None:
        """The rest of the module ends in these calls, and so does any form that they pass on."""
        real, draw, states = SimpleNamespace(), self.draw, set()

        def pick(items: Sequence[Any], k: int, choose: Callable[..., Any], distinct: bool) -> Any:
            """From a range the draws are its numbers, and from anything else their places."""
            places = items if isinstance(items, range) and items.step == 1 else range(len(items))
            drawn = draw(places, k, partial(choose, places), distinct)
            return [items[number - places.start] for number in drawn]

        def random_(rng: Any) -> Any:
            (number,) = draw(range(FRACTION), 1, lambda: [int(real.random(rng) * FRACTION)])
            return number / FRACTION

        def getrandbits(rng: Any, k: int) -> Any:
            return draw(range(1 << k), 1, lambda: [real.getrandbits(rng, k)])[0]

        def randrange(rng: Any, start: Any, stop: Any = None, step: Any = 1) -> Any:
            bounds = (start,) if stop is None else (start, stop)
            if step != 1 or not all(type(bound) is int for bound in bounds):
                return real.randrange(rng, start, stop, step)
            return draw(range(*bounds), 1, lambda: [real.randrange(rng, *bounds)])[0]

        def randint(rng: Any, a: Any, b: Any) -> Any:
            return randrange(rng, a, b + 1)

        def choice(rng: Any, seq: Any) -> Any:
            return pick(seq, 1, lambda places: [real.choice(rng, places)], False)[0]

        def choices(rng: Any, population: Any, *weights: Any, k: int = 1, **more: Any) -> Any:
            if weights or more:
                return real.choices(rng, population, *weights, k=k, **more)
            return pick(population, k, partial(real.choices, rng, k=k), False)

        def sample(rng: Any, population: Any, k: int, **more: Any) -> Any:
            choose = partial(real.sample, rng, k=k)
            return choose(population, **more) if more else pick(population, k, choose, True)

        def shuffle(rng: Any, x: Any) -> None:
            def shuffled(places: range) -> list[int]:
                real.shuffle(rng, order := [*places])
                return order

            for index, item in enumerate(pick([*x], len(x), shuffled, True)):
                x[index] = item

        def seed(rng: Any, *arguments: Any, **more: Any) -> None:
            real.seed(rng, *arguments, **more)
            self.counts["repeats"] |= rng.getstate() in states
            states.add(rng.getstate())

        def setstate(rng: Any, state: Any) -> None:
            real.setstate(rng, state)
            self.counts["repeats"] = 1

        drawing = random_, getrandbits, randrange, randint, choice, choices, sample, shuffle
        for call in *drawing, seed, setstate:
            name = call.__name__.rstrip("_")
            setattr(real, name, getattr(random.Random, name))
            setattr(random.Random, name, call)
            setattr(random, name, partial(call, getattr(random, name).__self__))


def main(plan: str, trace: str, generator: str) -> None:
    def write_trace() -> None:
        with open(trace, "wb") as file:
            file.write(marshal.dumps((steering.trace, dict(steering.counts))))

    with open(plan, "rb") as planned, open(generator, "rb") as source:
        steering = Steering(marshal.loads(planned.read()))
        code = compile(source.read(), generator, "exec")
    steering.take_over()
    atexit.register(write_trace)
    del sys.argv[:3]
    sys.path[0] = os.path.dirname(os.path.realpath(generator))
    script = sys.modules["__main__"] = ModuleType("__main__")
    script.__file__ = generator
    exec(code, vars(script))


if __name__ == "__main__":
    main(*sys.argv[1:4])
