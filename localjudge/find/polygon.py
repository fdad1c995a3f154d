"""Read a Polygon package from its problem.xml."""

import os
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from localjudge import settings
from localjudge.errors import JudgeError
from localjudge.find import layouts
from localjudge.model import (
    ACCEPTED,
    FAILURES,
    SCORING_NOTE,
    Case,
    Expectation,
    Helpers,
    Omission,
    Problem,
    Verdict,
)
from localjudge.paths import below, listing, shown

MOST_TESTS = 100_000


def only(*verdicts: Verdict) -> tuple[Expectation]:
    return (Expectation(frozenset(verdicts), frozenset({Verdict.AC, *verdicts})),)


TAGS = {
    "main": ACCEPTED,
    "accepted": ACCEPTED,
    "rejected": (Expectation(FAILURES),),
    "failed": (Expectation(FAILURES),),
    "wrong-answer": only(Verdict.WA),
    "presentation-error": only(Verdict.WA),
    "time-limit-exceeded": only(Verdict.TLE),
    "memory-limit-exceeded": only(Verdict.MLE),
    "time-limit-exceeded-or-memory-limit-exceeded": only(Verdict.TLE, Verdict.MLE),
    "time-limit-exceeded-or-accepted": (Expectation(permitted=only(Verdict.TLE)[0].permitted),),
}


class Package:
    def __init__(self, top: str) -> None:
        self.top, self.file = top, os.path.join(top, "problem.xml")
        try:
            self.root = ElementTree.parse(self.file).getroot()
        except (ElementTree.ParseError, ValueError, LookupError) as error:
            raise self.error(str(error)) from None

    def error(self, cause: str) -> JudgeError:
        return JudgeError(f"{shown(self.file)}: {cause}")

    def path(self, name: str) -> str:
        path = os.path.normpath(os.path.join(self.top, name.replace("\\", "/")))
        if not below(path, self.top):
            raise self.error(f"the path '{name}' is not inside the package")
        return path

    def sources(self, parent: Element, where: str) -> tuple[str, ...]:
        return tuple(self.path(each.get("path", "")) for each in parent.iterfind(f"{where}/source"))

    def checked(self, key: str, value: object, name: str) -> object:
        if complaint := settings.fault(key, value):
            raise self.error(f"{name} {complaint}")
        return value

    def number(self, testset: Element, tag: str) -> int:
        text = testset.findtext(tag, "").strip()
        if not text.isdecimal() or len(text) > 15:
            raise self.error(f"{tag} must be a whole number, not '{text}'")
        return int(text)

    def numbered(self, testset: Element, tag: str, number: int) -> str:
        pattern = testset.findtext(tag, "").strip()
        try:
            return self.path(pattern % number)
        except (TypeError, ValueError):
            raise self.error(f"{tag} must be like tests/%02d, not '{pattern}'") from None


def read(top: str, problem: Problem) -> Problem:
    package = Package(top)
    root = package.root
    judging, testsets = root.find("judging"), root.findall("judging/testset")
    if judging is None or not testsets:
        return problem._replace(notes=("problem.xml is not read, as it has no judging/testset",))
    if (
        judging.get("run-count", "1") != "1"
        or root.find("assets/interactor/runs/run[2]") is not None
    ):
        raise package.error("a multi-pass problem is not supported")
    if root.find("files/resources/file/assets/asset[@name='solution']") is not None:
        raise package.error("a grader that is built into each solution is not supported")
    testset = next((each for each in testsets if each.get("name") == "tests"), testsets[0])
    checkers, interactors = (
        package.sources(root, f"assets/{each}") for each in ("checker", "interactor")
    )
    if root.find("assets/checker") is not None and not checkers:
        raise package.error("its checker has no source")
    keys: dict[str, object] = {
        "time_limit": package.number(testset, "time-limit") / 1000,
        "memory_limit": package.number(testset, "memory-limit") / (1 << 20),
    }
    for side, stream in ("input", "stdin"), ("output", "stdout"):
        name = judging.get(f"{side}-file", "")
        keys[f"{side}_file"] = "" if name == stream else name
    problem = problem.having(
        **{key: package.checked(key, value, key.replace("_", "-")) for key, value in keys.items()},
        checker=next(iter(checkers), None),
        interactor=next(iter(interactors), None),
        checker_style="testlib",
        comparison="tokens",
        ignore_case=False,
        abs_tolerance=None,
        rel_tolerance=None,
    )
    validators = package.sources(root, "assets/validators/validator")
    loose = layouts.pairs(layouts.USUAL, [entry.name for entry in listing(problem.folder)])
    declared = cases_of(package, testset, problem, validators)
    known = {path for case in declared for path in (case.input, case.answer)}
    added = layouts.cases_of(problem.folder, layouts.USUAL, loose, not interactors)  # by the user
    cases = (*declared, *(case for case in added if case.input and case.input not in known))
    is_scoring = testset.find("tests/test[@points]") is not None
    return problem._replace(
        cases=cases,
        fault="" if cases else f"no cases in {shown(package.file)}: its test-count is 0",
        helpers=Helpers(validators=validators, seconds=60),
        is_package=True,
        new_case=(problem.folder, ".out"),
        expected={
            path: TAGS.get(solution.get("tag", ""), ())
            for solution in root.iterfind("assets/solutions/solution")
            for path in package.sources(solution, ".")
        },
        dialects={
            package.path(source.get("path", "")): "python2"
            for source in root.iterfind("assets//source")
            if source.get("type") in ("python.2", "python.pypy2")
        },
        omissions=tuple(
            Omission(
                package.file, f"has another set of tests, {each.get('name')}, which is not run"
            )
            for each in testsets
            if each is not testset
        ),
        notes=(SCORING_NOTE,) * is_scoring,
    )


def cases_of(
    package: Package, testset: Element, problem: Problem, validators: tuple[str, ...]
) -> list[Case]:
    tests = testset.findall("tests/test")
    count = max(package.number(testset, "test-count"), len(tests))
    if count > MOST_TESTS:
        raise package.error(f"it declares {count:,} tests; the most is {MOST_TESTS:,}")
    needs_answer = problem.settings.checker or not problem.settings.interactor
    cases = []
    for number in range(1, count + 1):
        given, answer = (
            package.numbered(testset, f"{side}-path-pattern", number)
            for side in ("input", "answer")
        )
        test = tests[number - 1].attrib if number <= len(tests) else {}
        absent = [path for path in (given, answer) if not os.path.isfile(path)]
        fault = ""
        if given in absent or (absent and needs_answer):
            fault = (
                f"problem.xml declares {count} tests, but {shown(absent[0])} is missing; "
                "a full package holds the generated tests and the answers"
            )
        flags = (
            "--testset",
            testset.get("name", "tests"),
            *(("--group", test["group"]) if "group" in test else ()),
        )
        name = below(given, problem.folder) or os.path.basename(given)
        given, answer = ("" if path in absent else path for path in (given, answer))
        cases.append(Case(name, given, answer, fault, arguments=dict.fromkeys(validators, flags)))
    return cases
