"""Read a Kattis package, in the legacy format or the current one."""

import os
import re
from collections.abc import Iterator

from localjudge import casefile
from localjudge.find import layouts
from localjudge.find.kattis import submissions
from localjudge.find.kattis.files import Document, programs_in
from localjudge.find.kattis.groups import Groups, comparison
from localjudge.model import SCORING_NOTE, Command, HelperPaths, Problem, Timing, must_pass
from localjudge.paths import all_files, listing, shown, suffix
from localjudge.programs.languages import by_suffix, with_standard
from localjudge.settings import as_number

LEGACY = ("legacy", "legacy-icpc")
CURRENT = ("2025-09", "2025-09-draft", "2023-07", "2023-07-draft")
TYPES = {"pass-fail", "scoring", "interactive", "default", "custom", "score"}
LIMIT_FILES = {".timelimit": rb"(\S+)", "domjudge-problem.ini": rb"timelimit\s*=\W*([\d.]+)"}
NO_YAML = (
    "the package's settings were not read, so its cases are judged as a plain folder's; "
    "to have them read: pip install pyyaml"
)


def read(top: str, problem: Problem) -> Problem:
    try:
        config = Document(os.path.join(top, "problem.yaml"))
    except ImportError:
        return problem._replace(notes=(NO_YAML,), needs_yaml=True)
    version = str(config.values.get("problem_format_version", "legacy"))
    kinds = {*config.words("type"), *config.words("validation")}
    for feature in unsupported(top, config, version, kinds, problem):
        raise config.error(f"{feature} is not supported, so no verdict could be trusted")
    is_legacy, limits = version in LEGACY, config.section("limits")
    judges = output_validators(top, config, is_legacy, kinds)
    validators = programs_in(top, "input_validators", "input_format_validators")
    seconds, step = time_limit(top, limits), limits.number("time_resolution", 1)
    problem = problem.having(
        time_limit=seconds or step,
        memory_limit=limits.number("memory", 2048),
        output_limit=limits.number("output", 8),
        stderr_is_output=not is_legacy,
        checker_style="kattis",
        checker=judges[0] if judges and "interactive" not in kinds else None,
        interactor=judges[0] if "interactive" in kinds else None,
        input_file="",
        output_file="",
        **comparison((), config),
    )
    multiplier = limits.number("time_multiplier", 5 if is_legacy else 2)
    multiplier = limits.section("time_multipliers").number("ac_to_time_limit", multiplier)
    expected, declared, entry_points, notes = submissions.read(top, is_legacy)
    if kinds & {"scoring", "score"}:
        notes.append(SCORING_NOTE)
    if config.words("languages") not in ((), ("all",)):
        notes.append(f"the site takes only these languages: {' '.join(config.words('languages'))}")
    programs = [*problem.solutions, *expected, *judges, *validators]
    accepted = tuple(path for path in expected if must_pass(expected[path]) or not is_legacy)
    cpp = with_standard(problem.languages["cpp"], "2b")  # C++23, as older compilers spell it too
    cases, default_case = Groups(top, config, problem, validators).cases()
    no_cases = f"no cases in {shown(problem.folder)}: expected NAME.in with NAME.ans"
    helper_seconds = limits.number("validation_time", 60)
    return problem._replace(
        cases=cases,
        default_case=default_case,
        fault="" if cases else no_cases,
        helpers=HelperPaths("", "", validators, 42, judges[1:], helper_seconds),
        languages={**problem.languages, "cpp": cpp},
        is_package=True,
        expected=expected,
        declared_languages=dict.fromkeys(filter(is_python2, programs), "python2") | declared,
        entry_points=entry_points,
        timing=None if seconds else Timing(accepted, multiplier, step),
        notes=tuple(notes),
        new_case=(problem.folder, ".ans"),
    )


def unsupported(
    top: str, config: Document, version: str, kinds: set[str], problem: Problem
) -> Iterator[str]:
    if version not in LEGACY + CURRENT:
        yield f"format version {version}"
    for kind in sorted(kinds - TYPES):
        yield f"a {kind} problem"
    if any(layouts.files_under(os.path.join(top, "include"))):
        yield "code that include/ adds to each submission"
    if any(os.path.isdir(f"{top}/static_validator{s}") for s in ("", "s")):
        yield "a static validator"
    most_bytes = config.section("limits").number("code", 128) * 1024
    for path in problem.solutions:
        sources = (f for f in [path, *all_files(path)] if suffix(f) in by_suffix(problem.languages))
        if sum(map(os.path.getsize, sources)) > most_bytes:
            yield f"{shown(path)}, which is over the limit on code size,"
    if constants := config.section("constants").values:
        used = re.compile(rf"\{{\{{({'|'.join(map(re.escape, constants))})[.}}]".encode())
        for file in layouts.files_under(top):
            is_filled = re.match(r"(in|out)put_validator|submissions/|data/.*\.yaml", file)
            if is_filled and used.search(casefile.read_clean(os.path.join(top, file))):
                yield f"filling in constants, as {file} needs,"


def output_validators(top: str, config: Document, is_legacy: bool, kinds: set[str]) -> Command:
    is_needed = bool(kinds & {"custom", "interactive"})
    if is_legacy and not is_needed:
        return ()
    found = programs_in(top, "output_validators")
    if inside := listing(os.path.join(top, "output_validator")):
        is_wrapped = len(inside) == 1 and inside[0].is_dir()  # as in draft packages
        found = (inside[0].path if is_wrapped else os.path.join(top, "output_validator"),)
    if is_needed and not found:
        raise config.error("it calls for an output validator, and the package holds none")
    if "interactive" in kinds and len(found) > 1:
        raise config.error("a dialogue with several output validators is not supported")
    return found


def time_limit(top: str, limits: Document) -> float | None:
    if "time_limit" in limits.values:
        return limits.number("time_limit", 1)
    for name, pattern in LIMIT_FILES.items():
        path = os.path.join(top, name)
        if os.path.isfile(path) and (match := re.search(pattern, casefile.read_clean(path))):
            return Document(path, {"it": as_number(match[1].decode("latin-1"))}).number("it", 1)
    return None


def is_python2(path: str) -> bool:
    is_script = suffix(path) == ".py" and os.path.isfile(path)
    return is_script and bool(re.match(rb"#!.*python2", casefile.read(path, 200)))
