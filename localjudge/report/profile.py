"""The report of profile, as text or as JSON."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from localjudge.model import NOTHING, Limits, Result, Run, Verdict
from localjudge.paths import shown
from localjudge.profile.growth import Growth, NoFit
from localjudge.profile.ladder import SEEDS, Rung
from localjudge.profile.lines import HotLine
from localjudge.report import failure as explain
from localjudge.report.omissions import show_notes
from localjudge.report.results import badge, name_failures, usage
from localjudge.report.terminal import safe, screen

BAR = 16
STEEPEST = 4.5
UNITS = {"years": 31_557_600, "days": 86_400, "hours": 3600, "minutes": 60}


class Profile(NamedTuple):
    result: Result  # the one that decides
    lines: list[HotLine] | None = None  # None for a language that is not sampled
    size: int = 0  # of that result; 0 for a stored case
    rungs: Mapping[int, Rung] = NOTHING
    time: Growth | NoFit | None = None
    memory: Growth | NoFit | None = None
    others: Sequence[Result] = ()  # failures on the stored cases that were faster

    @property
    def largest(self) -> int:
        return self.result.task.problem.settings.max_size or 0

    @property
    def forecast_seconds(self) -> float | None:
        """What the largest size would take, if no run got to its end."""
        is_cut_short = self.result.verdict == Verdict.TLE or self.size < self.largest
        return (
            self.time.at(self.largest) if is_cut_short and isinstance(self.time, Growth) else None
        )


def show(profile: Profile) -> None:
    result = profile.result
    problem, solution = result.task.problem, safe(shown(result.task.solution))
    if profile.rungs:
        screen.say(solution, *chart(profile, problem.limits), "")
        screen.say(f"time:   {in_words(profile.time)}", f"memory: {in_words(profile.memory)}")
        screen.say(*verdict_lines(profile))
    else:
        where = f" on {safe(result.task.case.name)}  {usage([result])}" if result.run else ""
        screen.say(f"{badge(result.verdict)} {solution}{where}")
        for line in explain.message_lines(result.message, wrap=bool(result.run)):
            screen.say(f"    {line}")
    if result.verdict == Verdict.RE:
        screen.say(
            *(f"    {line}" for line in explain.stderr_lines(result.run) or ["stderr is empty"])
        )
    if profile.lines:
        screen.say("", f"where the time goes{f' at n = {profile.size:,}' * bool(profile.size)}:")
        for path, number, share, text in profile.lines:
            screen.say(
                f"  {share:4.0%}  {safe(shown(path))}:{number}  {explain.clipped(safe(text), 70)}"
            )
    elif profile.lines is not None:
        screen.say("", "it uses too little CPU time for its lines to be sampled")
    if result.run and not profile.rungs and not problem.settings.max_size:
        show_notes(["with max_size and a generator, profile tries the largest input too"])
    show_notes(problem.notes)
    name_failures("also failed", profile.others)


def typical(rung: Rung, is_largest: bool) -> tuple[Verdict, Run]:
    """The failure if there is one; otherwise the best run, but at the largest size the worst."""
    if rung.failure and rung.failure.run:
        return rung.failure.verdict, rung.failure.run
    return Verdict.AC, (max if is_largest else min)(rung.runs, key=lambda run: run.seconds)


def chart(profile: Profile, limits: Limits) -> list[str]:
    def bar(share: float) -> str:
        return "|" + ("#" * round(min(1, share) * BAR)).ljust(BAR) + "|"

    width = max(4, len(f"{max(profile.rungs):,}"))
    titles = f"time, of {limits.seconds:g} s", f"memory, of {limits.memory_mb:g} MB"
    lines = [f"{'size':>{width}}  {titles[0]:{BAR + 12}} {titles[1]}"]
    for size, rung in profile.rungs.items():
        verdict, run = typical(rung, size == profile.largest)
        time, memory = bar(run.seconds / limits.seconds), bar(run.memory_mb / limits.memory_mb)
        mark = f"  {badge(verdict)}" * (verdict != Verdict.AC)
        row = f"{time} {run.seconds:6.3f} s  {memory} {run.memory_mb:5.1f} MB{mark}"
        lines.append(f"{size:{width},}  {row}".rstrip())
    return lines


def in_words(growth: Growth | NoFit | None) -> str:
    if not isinstance(growth, Growth):
        return growth.reason if growth else ""
    if growth.exponent > STEEPEST:
        return "grows faster than n^4, perhaps exponentially"
    whole = round(growth.exponent)
    power = whole if abs(whole - growth.exponent) <= 0.25 else round(growth.exponent, 1)
    order = "n" if power == 1 else f"n^{power:g}"
    return f"grows as about {order} (fitted: {growth.exponent:.2f}), start-up taken off"


def verdict_lines(profile: Profile) -> list[str]:
    result, largest = profile.result, profile.largest
    head = f"{badge(result.verdict)} at n = {largest:,}"
    if result.verdict == Verdict.AC:
        return [
            f"{head}, measured on {len(SEEDS)} seeds: {usage([result])}; answers are not compared"
        ]
    how = (
        "measured"
        if profile.size == largest
        else f"a forecast from the failure at n = {profile.size:,}"
    )
    lines = [f"{head}, {how}"]
    if result.verdict == Verdict.TLE and isinstance(profile.time, Growth):
        limit = result.task.problem.limits.seconds
        bound = "at least" if profile.time.exponent > STEEPEST else "about"
        crossing = min(profile.size, profile.time.size_at(limit))
        lines.append(
            f"    forecast: passes {limit:g} s near n = {rounded(crossing)}; "
            f"{bound} {duration(max(limit, profile.time.at(largest)))} at {largest:,}"
        )
    else:
        lines += [f"    {line}" for line in explain.message_lines(result.message)]
    if result.verdict == Verdict.MLE and isinstance(profile.memory, Growth):
        lines.append(f"    forecast: about {rounded(profile.memory.at(largest))} MB at {largest:,}")
    return lines


def rounded(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.{int(number < 9.95)}f}".removesuffix(".0")


def duration(seconds: float) -> str:
    if seconds > 1000 * UNITS["years"]:
        return "a thousand years or more"
    unit = next((name for name, length in UNITS.items() if seconds >= 2 * length), "s")
    return f"{rounded(seconds / UNITS.get(unit, 1))} {unit}"


def as_json(profile: Profile, root: str) -> dict[str, object]:
    result, forecast = profile.result, profile.forecast_seconds
    sizes = {size: typical(rung, size == profile.largest) for size, rung in profile.rungs.items()}
    return {
        "solution": shown(result.task.solution, root),
        "verdict": result.verdict,
        "is_forecast": 0 < profile.size < profile.largest,
        "case": None if profile.rungs or not result.run else result.task.case.name,
        "message": safe(result.message),
        "exponent": round(profile.time.exponent, 2) if isinstance(profile.time, Growth) else None,
        "forecast_seconds": forecast and round(forecast, 2),
        "sizes": [
            {
                "size": size,
                "verdict": verdict,
                "cpu_seconds": round(run.cpu_seconds, 4),
                "memory_mb": run.memory_mb,
            }
            for size, (verdict, run) in sizes.items()
        ],
        "hot_lines": [
            {"file": shown(each.path, root), "line": each.line, "share": round(each.share, 2)}
            for each in profile.lines or []
        ],
    }
