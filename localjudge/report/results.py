"""The report of a judging run, as text or as JSON."""

from collections import Counter
from collections.abc import Sequence

from localjudge.find import shown, stem
from localjudge.model import Result, Task, Verdict
from localjudge.report.terminal import own_command, paint, safe, screen

FAILURES_IN_FULL = 3  # for each solution; the rest get a line each
FAILURES_LISTED = 10


def badge(verdict: str) -> str:
    return paint(verdict.ljust(3), {"AC": "green", "JE": "yellow"}.get(verdict, "red"))


class TextReport:
    """Prints each solution's lines as soon as its last case is in."""

    def __init__(self, tasks: list[Task], verbose: bool, options: Sequence[str]) -> None:
        self.verbose = verbose
        self.options = options
        self.totals = Counter(task.solution for task in tasks)
        self.width = min(30, max(len(safe(shown(path))) for path in self.totals))
        self.results: list[Result] = []
        self.unreported: list[Result] = []
        self.show_progress(tasks[0].solution)

    def add(self, result: Result) -> None:
        self.results.append(result)
        self.unreported.append(result)
        if len(self.unreported) == self.totals[result.task.solution]:
            self.report_solution()
        self.show_progress(result.task.solution)

    def show_progress(self, solution: str) -> None:
        screen.status(f"{len(self.results)}/{self.totals.total()} {stem(solution)}")

    def finish(self) -> None:
        if self.unreported:
            self.report_solution()
        verdicts = Counter(result.verdict for result in self.results)
        passed = verdicts.pop(Verdict.AC, 0)
        parts = [f"{passed} passed", *(f"{count} {name}" for name, count in verdicts.items())]
        if skipped := self.totals.total() - len(self.results):
            parts.append(f"{skipped} not run")
        screen.say(paint(", ".join(parts), "red" if verdicts else "green"))

    def report_solution(self) -> None:
        results, self.unreported = self.unreported, []
        failures = [result for result in results if result.verdict != "AC"]
        lines = self.headline(results, failures[0].verdict if failures else "AC")
        if self.verbose:
            for result in results:
                lines += self.details(result)
        else:
            for result in failures[:FAILURES_IN_FULL]:
                lines += self.details(result)
            lines += map(case_line, failures[FAILURES_IN_FULL:FAILURES_LISTED])
            if len(failures) > FAILURES_LISTED:
                lines.append(f"    and {len(failures) - FAILURES_LISTED} more; see --verbose")
        screen.say(*lines)

    def headline(self, results: list[Result], verdict: str) -> list[str]:
        solution, limits = results[0].task.solution, results[0].task.problem.settings
        seconds = max((result.run.seconds for result in results if result.run), default=0)
        memory = max((result.run.memory_mb for result in results if result.run), default=0)
        passed = f"{sum(result.verdict == 'AC' for result in results)}/{self.totals[solution]}"
        line = (
            f"{badge(verdict)} {safe(shown(solution)):{self.width}} {passed:>6}"
            f"  {seconds:.2f}/{limits.time_limit:g} s  {memory:4.1f}/{limits.memory_limit:g} MB"
        )
        if stem(solution).endswith("_golf"):
            with open(solution, "rb") as source:
                line += f"  {len(source.read())} bytes"
        shares = {"time": seconds / limits.time_limit, "memory": memory / limits.memory_limit}
        output = max((result.run.output_mb for result in results if result.run), default=0)
        shares["output"] = output / limits.output_limit
        return [line] + [
            paint(f"    warning: uses over half of the {name} limit ({share:.0%})", "yellow")
            for name, share in shares.items()
            if 0.5 < share <= 1
        ]

    def details(self, result: Result) -> list[str]:
        from localjudge.report import failure

        lines = failure.explanation(result)
        if result.verdict not in ("AC", "JE"):
            task = result.task
            case = ["--case", task.case.name]
            if task.case.name.startswith("-"):
                case = ["=".join(case)]
            lines.append(f"rerun: {own_command(shown(task.solution), *self.options, *case)}")
        return [case_line(result), *(f"      {line}" for line in lines)]


def case_line(result: Result) -> str:
    run = result.run
    usage = f" {run.seconds:.2f} s  {run.memory_mb:4.1f} MB" if run else ""
    return f"  {badge(result.verdict)} {safe(result.task.case.name):30}{usage}".rstrip()


def as_json(result: Result, root: str) -> dict[str, object]:
    task, run = result.task, result.run
    return {
        "problem": task.problem.name,
        "solution": shown(task.solution, root),
        "case": task.case.name,
        "verdict": result.verdict,
        "cpu_seconds": round(run.cpu_seconds, 4) if run else 0.0,
        "wall_seconds": round(run.wall_seconds, 4) if run else 0.0,
        "memory_mb": run.memory_mb if run else 0.0,
        "message": "\n".join(map(safe, result.message.split("\n"))),
    }
