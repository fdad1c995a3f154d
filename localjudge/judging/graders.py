"""The three ways in which a case reaches a solution: on its streams, in files, in a dialogue."""

import os
import tempfile

from localjudge.compare import first_mismatch
from localjudge.judging import checker
from localjudge.judging.helpers import full_disk
from localjudge.model import Job, Result, Run, Task, Verdict
from localjudge.run.runner import Runner

MESSAGES_KEPT = 40
FLUSH = "; it was mostly waiting, so if both sides wait, flush the output after each line"
ENDLESS = "the solution had written {:,} lines of the dialogue by then; it may never stop asking"
UNWRITTEN = "the interactor wrote no output file, so it alone decided, and no answer was compared"
UNCOMPARED = "what the interactor wrote was held to nothing: there is no checker, and no answer"


class Grader:
    def __init__(self, runner: Runner, task: Task, job: Job, given: str, answer: str) -> None:
        self.runner, self.task, self.job, self.given, self.answer = runner, task, job, given, answer

    def run(self, record: int = 0) -> Result:
        """AC here means only that the solution ended well."""
        raise NotImplementedError

    def judge(self, explain: bool) -> Result:
        return self.check(self.run())

    def check(self, result: Result) -> Result:
        """Hold a run that ended well to the answer."""
        runner, task, run = self.runner, self.task, result.run
        if run is None or result.verdict != Verdict.AC:
            return result
        settings = task.problem.settings
        if task.case.rules:
            settings = settings._replace(**task.case.rules)
        output = runner.as_text(run.output, settings.raw)
        if task.checkers:
            files = self.given, output, self.answer or runner.file("none")
            finding = checker.ask(runner, task, files, self.job.warm)
            return failed(task, run, *finding) if finding else result
        with open(self.answer, "rb", 0) as expected, open(output, "rb", 0) as actual:
            mismatch = first_mismatch(expected, actual, settings)
            if mismatch is None:
                return result
            from localjudge.compare.difference import describe

            difference = describe(expected, actual, mismatch, settings)
        result = failed(task, run, Verdict.WA, difference.summary())
        return result._replace(difference=difference) if result.verdict == Verdict.WA else result


class StreamGrader(Grader):
    def run(self, record: int = 0) -> Result:
        return result_of(self.task, self.runner.execute(self.job._replace(stdin=self.given)))


class FileGrader(Grader):
    """Either the input or the output may still be on its stream."""

    def run(self, record: int = 0) -> Result:
        settings = self.task.problem.settings
        job = self.job._replace(stdin=self.given, output_file=(name := settings.output_file))
        if settings.input_file:
            files = {**job.files, settings.input_file: self.given}
            job = job._replace(stdin=os.devnull, files=files)
        run = self.runner.execute(job)
        written = self.runner.collect(name) if name else run.output
        result = result_of(self.task, run._replace(output=written or run.output))
        if written or not result.passed:
            return result
        has_printed = os.path.getsize(run.stdout_file)
        hint = "; it printed to stdout, which is not judged here" if has_printed else ""
        return failed(self.task, run, Verdict.WA, f"the output file {name} is missing{hint}")


class DialogueGrader(Grader):
    """The verdict follows who failed first. The run's output is what the interactor wrote down."""

    def run(self, record: int = 0) -> Result:
        from localjudge.run.dialogue import converse

        runner, task, interactor = self.runner, self.task, self.task.interactor
        assert interactor
        style, written = task.problem.settings.checker_style, runner.free_path("written")
        arguments: tuple[str, ...] = (self.given, written, *filter(None, [self.answer]))
        with tempfile.TemporaryDirectory(dir=runner.scratch.name) as feedback:
            if style == "kattis":
                answer = self.answer or runner.file("none")
                arguments = checker.kattis_arguments(task, self.given, answer, feedback)
            job = interactor.job(task.problem.helper_limits, *arguments)
            dialogue = converse(runner, self.job, job, checker.ACCEPTS[style], record)
            ruling = checker.ruling(task, interactor, job, dialogue.interactor, feedback)
        self.is_written, self.dialogue = os.path.isfile(written), dialogue
        run = dialogue.solution._replace(output=written if self.is_written else runner.file("none"))
        result = result_of(task, run)
        if result.verdict == Verdict.TLE and run.cpu_seconds < run.seconds / 2:
            result = result._replace(message=result.message + FLUSH)
        # Once a solution has failed, the interactor's rejection or crash is only its effect.
        failed_first = dialogue.solution_ended_first and not result.passed
        if ruling and (not failed_first or dialogue.interactor.status == checker.JURY_FAULT):
            result = failed(task, run, *ruling)
        return result._replace(transcript=dialogue.transcript)

    def judge(self, explain: bool) -> Result:
        """Recording slows a dialogue, so only one that has failed is played again to be shown."""
        result = self.check(self.run())
        # An interactor that runs out of time may only have been asked without end.
        is_endless = self.dialogue.interactor.seconds > self.task.problem.helper_limits.seconds
        if result.passed or not explain or (result.verdict == Verdict.JE and not is_endless):
            return result
        note = "this does not always repeat, so the dialogue could not be recorded"
        for _ in range(1 if result.verdict == Verdict.TLE or is_endless else 5):
            if (replay := self.check(self.run(MESSAGES_KEPT))).verdict == result.verdict:
                if not is_endless:
                    return replay
                result, note = replay, ENDLESS.format(self.dialogue.solution_lines)
        return result._replace(message=f"{result.message}\n{note}")

    def check(self, result: Result) -> Result:
        """A testlib interactor may only take down the replies, for a comparison to judge."""
        has_answer = self.answer and os.path.getsize(self.answer)
        if self.task.checkers or (has_answer and self.is_written):
            return super().check(result)._replace(transcript=result.transcript)
        if result.passed and self.task.problem.settings.checker_style == "testlib":
            doubt = UNWRITTEN if has_answer else UNCOMPARED if self.is_written else ""
            return result._replace(doubt=doubt)
        return result


def result_of(task: Task, run: Run) -> Result:
    if task.problem.settings.stderr_is_output:
        run = run._replace(output_mb=run.output_mb + run.stderr_mb)
    if failure := task.program.failure(run, task.problem.limits):
        return failed(task, run, *failure)
    return Result(task, Verdict.AC, "", run)


def failed(task: Task, run: Run, verdict: Verdict, reason: str) -> Result:
    if run.disk_was_full and verdict != Verdict.OLE:
        return Result(task, Verdict.JE, full_disk(run.output), run)
    return Result(task, verdict, reason, run)
