"""Read a Polygon package from its problem.xml."""

import os
import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from localjudge import casefile, model
from localjudge.errors import JudgeError
from localjudge.find import layouts
from localjudge.model import ACCEPTED, FAILURES, Case, Expectation, HelperPaths, Problem, Verdict
from localjudge.paths import below, listing, shown
from localjudge.programs.languages import with_standard
from localjudge.settings import KEYS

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
        return problem.noting("problem.xml is not read, as it has no judging/testset")
    if judging.get("run-count", "1") != "1" or root.findall("assets/interactor/runs/run[2]"):
        raise package.error("a multi-pass problem is not supported")
    if root.findall("files/resources/file/assets/asset[@name='solution']"):
        raise package.error("a grader that is built into each solution is not supported")
    testset = next((each for each in testsets if each.get("name") == "tests"), testsets[0])
    problem = problem.having(**settings_of(package, judging, testset))
    for name in (each.get("name") for each in testsets if each is not testset):
        reason = f"has another set of tests, {name}, which is not run"
        problem = problem.omitting([package.file], reason)
    if testset.findall("tests/test[@points]"):
        problem = problem.noting(model.SCORING_NOTE)
    validators = package.sources(root, "assets/validators/validator")
    header = package.path("files/testlib.h")
    # A checker that is built on an older testlib refuses the flags that tell it the group.
    is_old = os.path.isfile(header) and b"class Checker" not in casefile.read(header)
    told = validators if is_old else (*validators, "testlib")
    declared = cases_of(package, testset, problem, told)
    default = Case("", "", "", arguments=declared[-1].arguments if declared else {})
    known = {path for case in declared for path in (case.input, case.answer)}
    loose = layouts.pairs(layouts.USUAL, [entry.name for entry in listing(problem.folder)])
    added = layouts.cases_of(problem.folder, layouts.USUAL, loose, not problem.settings.interactor)
    own = [case for case in added if case.input and case.input not in known]
    cases = (*declared, *(case._replace(arguments=default.arguments) for case in own))
    return with_declared_languages(package, problem)._replace(
        cases=cases,
        default_case=default,
        fault="" if cases else f"no cases in {shown(package.file)}: its test-count is 0",
        helpers=HelperPaths(validators=validators, seconds=60),
        is_package=True,
        new_case=(problem.folder, ".out"),
        expected={
            path: TAGS.get(solution.get("tag", ""), ())
            for solution in root.iterfind("assets/solutions/solution")
            for path in package.sources(solution, ".")
        },
    )


def with_declared_languages(package: Package, problem: Problem) -> Problem:
    """A source's type, such as cpp.g++17, gets a row in the table if its suffix says too little."""
    table, declared = dict(problem.languages), {}
    submissions = package.root.findall("assets/solutions/solution/source")
    for source in package.root.iterfind("assets//source"):
        kind = source.get("type", "")
        if standard := re.search(r"^cpp\..*g\+\+(\d\d)$", kind):
            table[kind] = with_standard(table["cpp"], standard[1])._replace(suffixes=())
        elif kind in ("python.2", "python.pypy2"):
            table[kind] = table["python2"]
        elif kind.startswith("python.pypy3") and source in submissions:
            table[kind] = table["python"]._replace(run=("pypy3", "{source}"), suffixes=())
        if kind in table:
            declared[package.path(source.get("path", ""))] = kind
    return problem._replace(languages=table, declared_languages=declared)


def settings_of(package: Package, judging: Element, testset: Element) -> dict[str, object]:
    keys: dict[str, object] = {
        "time_limit": package.number(testset, "time-limit") / 1000,
        "memory_limit": package.number(testset, "memory-limit") / (1 << 20),
    }
    for side, stream in ("input", "stdin"), ("output", "stdout"):
        name = judging.get(f"{side}-file", "")
        keys[f"{side}_file"] = "" if name == stream else name
    for key, value in keys.items():
        KEYS[key][0].checked(value, f"{shown(package.file)}: {key.replace('_', '-')}")
    for role in "checker", "interactor":
        keys[role] = next(iter(package.sources(package.root, f"assets/{role}")), None)
    if package.root.findall("assets/checker") and not keys["checker"]:
        raise package.error("its checker has no source")
    keys.update(checker_style="testlib", comparison="tokens", ignore_case=False)
    return {**keys, "abs_tolerance": None, "rel_tolerance": None}


def cases_of(
    package: Package, testset: Element, problem: Problem, told: tuple[str, ...]
) -> list[Case]:
    """`told` is the programs that are told each test's group."""
    tests = testset.findall("tests/test")
    count = max(package.number(testset, "test-count"), len(tests))
    if count > MOST_TESTS:
        raise package.error(f"it declares {count:,} tests; the most is {MOST_TESTS:,}")
    needs_answer = problem.settings.checker or not problem.settings.interactor
    cases = []
    for number in range(1, count + 1):
        given = package.numbered(testset, "input-path-pattern", number)
        answer = package.numbered(testset, "answer-path-pattern", number)
        absent, fault = [path for path in (given, answer) if not os.path.isfile(path)], ""
        if given in absent or (absent and needs_answer):
            fault = f"problem.xml declares {count} tests, but {shown(absent[0])} is missing"
            fault += "; a full package holds the generated tests and the answers"
        flags: tuple[str, ...] = ("--testset", testset.get("name", "tests"))
        if number <= len(tests) and (group := tests[number - 1].get("group")):
            flags += ("--group", group)
        name = below(given, problem.folder) or os.path.basename(given)
        given, answer = ("" if path in absent else path for path in (given, answer))
        cases.append(Case(name, given, answer, fault, arguments=dict.fromkeys(told, flags)))
    return cases
