"""The report of a judging run, as text or as JSON."""

import os
from collections import Counter
from collections.abc import Sequence

from localjudge.model import UNLIMITED_MB, Limits, Result, Task, Verdict
from localjudge.paths import shown, stem
from localjudge.report import omissions
from localjudge.report.terminal import indented, own_command, paint, safe, screen

FAILURES_IN_FULL = 3  # for each solution; the rest get a line each
FAILURES_LISTED = 10
LONG_REPORT = 20  # lines, past which a failure may have scrolled away


def badge(verdict: Verdict) -> str:
    return paint(verdict.ljust(3), {Verdict.AC: "green", Verdict.JE: "yellow"}.get(verdict, "red"))


class TextReport:
    """Prints each solution's lines as soon as its last case is in."""

    def __init__(self, tasks: list[Task], verbose: bool, options: Sequence[str]) -> None:
        self.verbose, self.options, self.total = verbose, options, len(tasks)
        self.totals = Counter(task.solution for task in tasks)
        self.width = min(30, max(len(safe(shown(path))) for path in self.totals))
        self.results: list[Result] = []
        self.unreported: list[Result] = []
        self.lines_printed = 0
        screen.status(f"0/{self.total} {stem(tasks[0].solution)}")

    def add(self, result: Result) -> None:
        self.results.append(result)
        self.unreported.append(result)
        if len(self.unreported) == self.totals[result.task.solution]:
            self.report_solution()
        if screen.wants_status:
            screen.status(f"{len(self.results)}/{self.total} {stem(result.task.solution)}")

    def finish(self, notes: Sequence[str]) -> None:
        if self.unreported:
            self.report_solution()
        omissions.show([], notes)
        verdicts = Counter(result.verdict for result in self.results)
        passed = verdicts.pop(Verdict.AC, 0)
        parts = [f"{passed} passed", *(f"{count} {name}" for name, count in verdicts.items())]
        if skipped := self.total - len(self.results):
            parts.append(f"{skipped} not run")
        screen.say(paint(", ".join(parts), "red" if verdicts else "green"))
        if self.lines_printed > LONG_REPORT:
            name_failures("failed", self.results)

    def report_solution(self) -> None:
        results, self.unreported = self.unreported, []
        failures = [result for result in results if not result.passed]
        lines = self.headline(results, failures[0].verdict if failures else Verdict.AC)
        if any(program.fault for program in results[0].task.programs):  # alike on every case
            from localjudge.report.failure import message_lines

            lines += indented(message_lines(results[0].message))
        elif self.verbose:
            for result in results:
                lines += self.details(result)
        else:
            for result in failures[:FAILURES_IN_FULL]:
                lines += self.details(result)
            lines += map(case_line, failures[FAILURES_IN_FULL:FAILURES_LISTED])
            if len(failures) > FAILURES_LISTED:
                lines.append(f"    and {len(failures) - FAILURES_LISTED} more; see --verbose")
        self.lines_printed += len(lines)
        screen.say(*lines)

    def headline(self, results: list[Result], verdict: Verdict) -> list[str]:
        solution = results[0].task.solution
        passed = f"{sum(result.passed for result in results)}/{self.totals[solution]}"
        name = safe(shown(solution)).ljust(self.width)
        line = f"{badge(verdict)} {name} {passed:>6}  {usage(results)}"
        if stem(solution).endswith("_golf") and os.path.isfile(solution):
            line += f"  {os.path.getsize(solution)} bytes"
        return [line, *(paint(f"    warning: {text}", "yellow") for text in warnings(results))]

    def details(self, result: Result) -> list[str]:
        from localjudge.report import failure

        task, lines = result.task, failure.explanation(result, self.verbose)
        name = task.case.name
        case = [f"--case={name}"] if name.startswith("-") else ["--case", name]
        words = shown(task.solution), *self.options, *case
        if result.verdict == Verdict.TLE:
            lines.append(f"to see where the time goes: {own_command('profile', *words)}")
        if result.verdict not in (Verdict.AC, Verdict.JE):
            lines.append(f"rerun: {own_command(*words)}")
        elif task.case.lacks_answer:
            lines.append(f"to run it with no answer: {own_command('run', *words)}")
        return [case_line(result), *indented(lines, 6)]


def peaks(results: Sequence[Result]) -> tuple[float, ...]:
    """Time, memory and output."""
    runs = [result.run for result in results if result.run]
    used = [(run.seconds, run.memory_mb, run.output_mb) for run in runs]
    return tuple(map(max, zip(*used))) or (0, 0, 0)


def limits_of(results: Sequence[Result]) -> Limits:
    """The highest, as a package's time limit may be derived midway."""
    return max({result.task.problem.limits for result in results})


def usage(results: Sequence[Result]) -> str:
    (seconds, memory, _), limits = peaks(results), limits_of(results)
    spare = results[0].task.program.language.spare_memory
    allowed = f"{limits.memory_mb:g}+{spare:g}" if spare else f"{limits.memory_mb:g}"
    allowed = "any" if limits.memory_mb == UNLIMITED_MB else allowed
    return f"{seconds:.2f}/{limits.seconds:g} s  {memory:4.1f}/{allowed} MB"


def warnings(results: Sequence[Result]) -> list[str]:
    seconds, memory, output, _ = limits_of(results)
    memory += results[0].task.program.language.spare_memory
    shares = [used / limit for used, limit in zip(peaks(results), (seconds, memory, output))]
    found = [
        f"uses over half of the {name} limit ({share:.0%})"
        for name, share in zip(("time", "memory", "output"), shares)
        if 0.5 < share <= 1
    ]
    if (floor := max((each.run.ceiling_mb for each in results if each.run), default=0)) > memory:
        found.append(f"memory cannot be measured below {floor:.1f} MB, so that is the limit here")
    return found


def name_failures(title: str, results: Sequence[Result]) -> None:
    failures: dict[str, list[Result]] = {}
    for result in results:
        if not result.passed:
            failures.setdefault(result.task.solution, []).append(result)
    for solution, own in failures.items():
        line = f"{title}: {shown(solution)}, {own[0].verdict} on {own[0].task.case.name}"
        screen.say(paint(safe(f"{line} and {len(own) - 1} more" if own[1:] else line), "red"))


def case_line(result: Result) -> str:
    run = result.run
    used = f" {run.seconds:.2f} s  {run.memory_mb:4.1f} MB" if run else ""
    return f"  {badge(result.verdict)} {safe(result.task.case.name):30}{used}".rstrip()


def as_json(result: Result, root: str) -> dict[str, object]:
    task, run, place = result.task, result.run, result.location
    return {
        "problem": task.problem.name,
        "solution": shown(task.solution, root),
        "case": task.case.name,
        "verdict": result.verdict,
        "cpu_seconds": round(run.cpu_seconds, 4) if run else 0.0,
        "wall_seconds": round(run.wall_seconds, 4) if run else 0.0,
        "memory_mb": run.memory_mb if run else 0.0,
        "message": "\n".join(map(safe, result.message.split("\n"))),
        "stderr": run.stderr.decode(errors="backslashreplace") if run else "",
        "location": place and {"file": shown(place.file, root), "line": place.line},
    }
