"""Shrink a failing input by changing the random draws that its generator made.

A count is a draw that decides how many others there are, or their bounds. Each pass proposes
traces of draws. The first whose input is simpler, and fails in the same way, is taken.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import NamedTuple

from localjudge.judging.steered import FRACTION
from localjudge.stress.shrink import exhaust

REDRAWS = 400
MOST_COUNTS = 12
MOST_PLACES = 64  # of a long list, only so many are tried one by one


class Draw(NamedTuple):
    site: str
    value: int
    low: int
    high: int

    @property
    def simplest(self) -> int:
        return min(max(0, self.low), self.high)

    def toward_simplest(self) -> list[int]:
        """The whole way, then half of it, and so on; at last a single step."""
        gap, sign = abs(self.value - self.simplest), 1 if self.value > 0 else -1
        return [self.value - sign * (gap >> shift) for shift in range(gap.bit_length())]

    def redrawn(self, chance: Random, spread: int) -> int:
        """With a spread, one of a few values near 0; with one below 0, near the highest."""
        if spread < 0:
            return chance.randint(self.high + spread + 1, self.high)
        if spread and self.high != FRACTION - 1:
            return chance.randint(max(self.low, self.simplest - spread), self.simplest + spread)
        return chance.randint(self.low, self.high)


Trace = list[Draw]
Proposals = Iterator[Trace]
Oracle = Callable[[Proposals], tuple[int, Trace] | None]  # as in shrink.py


def changed(trace: Trace, values: dict[int, int], dropped: Iterable[int] = ()) -> Trace:
    gone = set(dropped)
    kept = ((index, draw) for index, draw in enumerate(trace) if index not in gone)
    return [draw._replace(value=values[i]) if i in values else draw for i, draw in kept]


def by_site(trace: Trace, start: int = 0) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for index, draw in enumerate(trace, start):
        places.setdefault(draw.site, []).append(index)
    return places


class DrawShrinker:
    def __init__(self, trace: Trace, replay: Callable[[Trace], Trace], oracle: Oracle) -> None:
        """`replay` gives the draws that the generator really makes from a proposal."""
        self.trace, self.replay, self.first_failing = trace, replay, oracle
        self.count_sites: set[str] = set()

    def shrink(self) -> None:
        """Fewer tokens come first, as lower values leave a failure less room to survive a cut."""
        cuts = self.lower_counts, self.drop_repetitions, flatten
        self.repeat(*cuts)
        while self.exhaust(self.redraw):
            self.repeat(*cuts)
        self.repeat(lower_draws, *cuts)

    def repeat(self, *moves: Callable[[Trace], Proposals]) -> None:
        self.find_counts(self.trace)
        while sum(map(self.exhaust, moves)):
            self.find_counts(self.trace)

    def exhaust(self, move: Callable[[Trace], Proposals]) -> bool:
        before, self.trace = self.trace, exhaust(move, self.trace, self.first_failing)
        return self.trace is not before

    def find_counts(self, trace: Trace) -> None:
        for site, places in by_site(trace).items():
            index = max(places, key=lambda i: abs(trace[i].value - trace[i].simplest))
            probe = self.replay(changed(trace, {index: trace[index].simplest}))
            if [draw[2:] for draw in probe] != [draw[2:] for draw in trace]:
                self.count_sites.add(site)

    def counts(self, trace: Trace) -> list[int]:
        lists = [places for site, places in by_site(trace).items() if site in self.count_sites]
        indexes = (index for places in sorted(lists, key=len) for index in places)
        return [i for i in indexes if trace[i].value != trace[i].simplest][:MOST_COUNTS]

    def lower_counts(self, trace: Trace) -> Proposals:
        """n = 9 becomes 4, and each list loses its end."""
        for index in self.counts(trace):
            yield from (changed(trace, {index: value}) for value in trace[index].toward_simplest())

    def drop_repetitions(self, trace: Trace) -> Proposals:
        """n = 9 becomes 8, and the third number goes; or the third test, row, column or vertex."""
        for index in self.counts(trace):
            for value in trace[index].toward_simplest()[1:] or [trace[index].simplest]:
                yield from drop(trace, index, value, self.replay(changed(trace, {index: value})))

    def redraw(self, trace: Trace) -> Proposals:
        """A count is lowered and the rest is drawn anew, for a failure that needs other values."""
        counts, chance = self.counts(trace), Random(0)
        for _ in range(REDRAWS if counts else 0):
            share, spread = chance.choice([0.3, 1, 1]), chance.choice([0, 0, 0, 1, 2, 4, -1, -3])
            chosen = (index for index in range(len(trace)) if chance.random() < share)
            values = {index: trace[index].redrawn(chance, spread) for index in chosen}
            values |= {i: trace[i].value + chance.choice([-1, 0, 0, 0, 1]) for i in counts}
            lowered = chance.choice(counts)
            values[lowered] = chance.choice(trace[lowered].toward_simplest()[-2:])
            yield changed(trace, values)


def drop(trace: Trace, index: int, value: int, probe: Trace) -> Proposals:
    """The probe, with just that count lowered, shows what it counts and what it bounds."""
    count, step = trace[index], trace[index].value - value
    end = next((i for i in range(index + 1, len(trace)) if trace[i].site == count.site), len(trace))
    scope, highs = by_site(trace[index + 1 : end], index + 1), {d.site: d.high for d in probe}
    lost = Counter(draw.site for draw in trace) - Counter(draw.site for draw in probe)
    lists = [(places[::-1], lost[site]) for site, places in scope.items() if lost[site]]
    bounded = (own for site, own in scope.items() if highs.get(site) != trace[own[-1]].high)
    labels = [i for places in bounded for i in places]  # such as vertices, or positions
    for turn in range(min(MOST_PLACES, (count.value + 1) // max(1, step) + 1)):
        ways = [[i for places, n in lists for i in places[turn * n : (turn + 1) * n]]]
        ways += [places[turn :: len(places) // n] for places, n in lists if 1 < n < len(places)]
        if len(lists) > 1 and turn < len(starts := lists[0][0]):  # a test, whatever its own size
            ways.append([*range(starts[turn], [end, *starts][turn])])
        for dropped in ways:
            yield changed(trace, {index: value}, dropped)
            for gone in (value - turn * step, value - turn * step + 1) if labels else ():
                above = (i for i in labels if trace[i].value > gone)
                moved = {i: max(gone, trace[i].value - step) for i in above}
                yield changed(trace, {**moved, index: value}, dropped)


def flatten(trace: Trace) -> Proposals:
    """A stretch of a site's draws becomes 0, or else its highest; or all that are 7 become 3."""
    for places in by_site(trace).values():
        sizes = sorted({-(-len(places) // parts) for parts in (1, 2, 4, 8, 16)}, reverse=True)
        for part in (places[i : i + size] for size in sizes for i in range(0, len(places), size)):
            yield changed(trace, {index: trace[index].simplest for index in part})
            yield changed(trace, {index: trace[index].high for index in part})
    for draw in {draw.value: draw for draw in trace[:MOST_PLACES]}.values():
        equal = [index for index, other in enumerate(trace) if other.value == draw.value]
        if len(equal) > 1 and draw.high != FRACTION - 1:
            yield from (changed(trace, dict.fromkeys(equal, n)) for n in draw.toward_simplest())


def lower_draws(trace: Trace) -> Proposals:
    """73 becomes 0, or 37, or 72. A fraction that picks a letter may be simplest at its top."""
    for index, draw in enumerate(trace[: 2 * MOST_PLACES]):
        for value in [0, draw.high] if draw.high == FRACTION - 1 else draw.toward_simplest():
            yield changed(trace, {index: value})
