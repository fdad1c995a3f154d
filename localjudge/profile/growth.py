"""Fit cost = c * size^exponent to measurements, and say so when they do not allow it."""

import math
from collections.abc import Mapping
from statistics import linear_regression
from typing import NamedTuple

FEWEST_POINTS = 3
SPAN = 15  # costs this many times below the largest say more about start-up than about growth
MOST_ERROR = 0.3  # of an exponent; the benchmark holds the fit to this
MOST_SCATTER = math.log(1.5)


class Growth(NamedTuple):
    start_up: float
    exponent: float
    size: int  # the largest that was fitted
    cost: float  # the fit there, less the start-up

    def at(self, size: int) -> float:
        logarithm = min(600, self.exponent * math.log(size / self.size))  # past that it overflows
        return self.start_up + self.cost * math.exp(logarithm)

    def range_at(self, size: int) -> tuple[float, float]:
        """An error in the exponent counts for more, the further the size is from those fitted."""
        low, high = (self._replace(exponent=self.exponent + e) for e in (-MOST_ERROR, MOST_ERROR))
        return low.at(size), high.at(size)

    def size_at(self, cost: float) -> float:
        return float(self.size * (max(0, cost - self.start_up) / self.cost) ** (1 / self.exponent))


class NoFit(NamedTuple):
    reason: str


def fit(
    costs: Mapping[int, float], resolution: float, noise_share: float = 1 / 3
) -> Growth | NoFit:
    """Differences below the resolution, or that share of the start-up, count as noise."""
    if len(costs) < FEWEST_POINTS:
        return NoFit("too little data to tell how it grows")
    start_up = min(costs.values())
    noise = max(resolution, start_up * noise_share)
    net = {size: cost - start_up for size, cost in sorted(costs.items()) if cost - start_up > noise}
    if len(net) < FEWEST_POINTS:
        return NoFit("too little above start-up to tell how it grows")
    sizes = [size for size, cost in net.items() if cost * SPAN >= max(net.values())]
    sizes = sizes if len(sizes) >= FEWEST_POINTS else [*net][-FEWEST_POINTS:]
    xs, ys = [*map(math.log, sizes)], [math.log(net[size]) for size in sizes]
    slope, intercept = linear_regression(xs, ys)
    scatter = max(abs(y - slope * x - intercept) for x, y in zip(xs, ys))
    if scatter > MOST_SCATTER or slope < 0.2 or sizes[-1] != max(costs):
        return NoFit("too noisy to tell how it grows")
    return Growth(start_up, slope, sizes[-1], math.exp(slope * xs[-1] + intercept))
