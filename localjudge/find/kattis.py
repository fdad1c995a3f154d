"""Read a Kattis package, in the legacy format or the current one."""

import os
import re
from collections.abc import Iterator
from typing import Any

from localjudge import settings
from localjudge.casefile import read_clean
from localjudge.errors import JudgeError
from localjudge.find import layouts
from localjudge.model import Case, Command, Helpers, Problem
from localjudge.paths import ancestors, below, listing, shown, stem, suffix

LEGACY = ("legacy", "legacy-icpc")
CURRENT = ("2025-09", "2025-09-draft", "2023-07", "2023-07-draft")
TYPES = {"pass-fail", "scoring", "interactive", "default", "custom", "score"}
NOT_PROGRAMS = (".h", ".hpp", ".md", ".txt", ".yaml", ".ans")
NOT_JUDGED = re.compile(r"(^|/)[^/]*\.files/|^(data/)?(bad|testing_tool_test)/")
TOLERANCES = {
    "float_tolerance": ("abs_tolerance", "rel_tolerance"),
    "float_absolute_tolerance": ("abs_tolerance",),
    "float_relative_tolerance": ("rel_tolerance",),
}
NO_YAML = (
    "the package's settings were not read, so its cases are judged as a plain folder's; "
    "to have them read: pip install pyyaml"
)


class Document:
    """A YAML mapping that names its file when something in it is amiss."""

    def __init__(self, path: str, values: Any = None) -> None:
        import yaml

        self.path = path
        if values is None and os.path.isfile(path):
            try:
                values = yaml.safe_load(read_clean(path))
            except (yaml.YAMLError, ValueError, RecursionError) as error:
                raise self.error(" ".join(str(error).split())) from None
        if not isinstance(values, dict | None):
            raise self.error(f"expected keys with values, not {values!r}")
        self.values: dict[str, Any] = {
            str(k): v for k, v in (values or {}).items() if v is not None
        }

    def error(self, cause: str) -> JudgeError:
        return JudgeError(f"{shown(self.path)}: {cause}")

    def section(self, key: str) -> "Document":
        return Document(self.path, self.values.get(key, {}))

    def words(self, key: str) -> Command:
        value = self.values.get(key, [])
        if isinstance(value, dict):
            raise self.error(f"{key} must be text or a list; other forms are not supported")
        return tuple(map(str, value if isinstance(value, list) else str(value).split()))

    def number(self, key: str, default: float) -> float:
        value = self.values.get(key, default)
        if complaint := settings.fault("_limit", value):
            raise self.error(f"{key} {complaint}")
        return float(value)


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
    seconds = time_limit(top, limits)
    problem = problem.having(
        time_limit=seconds or limits.number("time_resolution", 1),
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
    multiplier = limits.section("time_multipliers").number(
        "ac_to_time_limit", limits.number("time_multiplier", 5 if is_legacy else 2)
    )
    from localjudge.find import submissions

    expected, dialects, entry_points, notes = submissions.read(top, is_legacy)
    if kinds & {"scoring", "score"}:
        notes.append("this is a scoring problem, and is judged pass or fail: no score is computed")
    if config.words("languages") not in ((), ("all",)):
        notes.append(f"the site takes only these languages: {' '.join(config.words('languages'))}")
    programs = [*problem.solutions, *expected, *judges, *validators]
    data = max(problem.folder, os.path.join(top, "data"), key=len)
    cases = tuple(Groups(top, config, problem, validators).cases(data))
    return problem._replace(
        cases=cases,
        fault="" if cases else f"no cases in {shown(data)}: expected NAME.in with NAME.ans",
        helpers=Helpers("", "", validators, 42, judges[1:], limits.number("validation_time", 60)),
        is_package=True,
        expected=expected,
        dialects={**{path: "python2" for path in programs if is_python2(path)}, **dialects},
        entry_points=entry_points,
        timing=None if seconds else (multiplier, limits.number("time_resolution", 1)),
        notes=tuple(notes),
        new_case=(data, ".ans") if data == problem.folder else None,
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
        if suffix(path) and not os.access(path, os.X_OK) and os.path.getsize(path) > most_bytes:
            yield f"{shown(path)}, which is over the limit on code size,"
    if constants := config.section("constants").values:
        used = re.compile(rf"\{{\{{({'|'.join(map(re.escape, constants))})[.}}]".encode())
        for file in layouts.files_under(top):
            is_filled = re.match(r"(in|out)put_validator|submissions/|data/.*\.yaml", file)
            if is_filled and used.search(read_clean(os.path.join(top, file))):
                yield f"filling in constants, as {file} needs,"


def programs_in(top: str, *folders: str) -> tuple[str, ...]:
    found = (entry for folder in folders for entry in listing(os.path.join(top, folder)))
    return tuple(entry.path for entry in found if not entry.name.endswith(NOT_PROGRAMS))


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
    for name, pattern in (
        (".timelimit", r"(\S+)"),
        ("domjudge-problem.ini", r"timelimit\s*=\W*([\d.]+)"),
    ):
        path = os.path.join(top, name)
        if os.path.isfile(path) and (match := re.search(pattern.encode(), read_clean(path))):
            return Document(path, {"it": as_number(match[1].decode("latin-1"))}).number("it", 1)
    return None


def as_number(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text


def is_python2(path: str) -> bool:
    if suffix(path) != ".py" or not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return bool(re.match(rb"#!.*python2", file.readline(200)))


def comparison(flags: Command, origin: Document) -> dict[str, Any]:
    """The default validator's flags, as our settings."""
    rules: dict[str, Any] = dict.fromkeys(TOLERANCES["float_tolerance"])
    rules.update(comparison="tokens", ignore_case=True, only_ascii_has_case=True)
    words = iter(flags)
    for flag in words:
        if flag == "case_sensitive":
            rules["ignore_case"] = False
        elif flag == "space_change_sensitive":
            rules["comparison"] = "exact"
        elif flag in TOLERANCES:
            value = as_number(next(words, ""))
            if complaint := settings.fault("_tolerance", value):
                raise origin.error(f"{flag} {complaint}")
            rules.update(dict.fromkeys(TOLERANCES[flag], value))
        else:
            raise origin.error(f"the default validator has no flag '{flag}'")
    return rules


class Groups:
    """Gives each case the settings of the folders above it, key by key."""

    def __init__(self, top: str, config: Document, problem: Problem, validators: Command) -> None:
        self.top, self.config, self.problem, self.validators = top, config, problem, validators
        self.documents: dict[str, Document] = {}

    def cases(self, data: str) -> Iterator[Case]:
        folder = self.problem.folder
        prefix = "" if data == folder else "data/"
        files = [
            each for each in layouts.files_under(data, prefix=prefix) if not NOT_JUDGED.search(each)
        ]
        # Beside .ans files, an .out is only for show.
        suffixes = (".in", ".ans" if any(each.endswith(".ans") for each in files) else ".out")
        found = layouts.pairs(layouts.USUAL, [each for each in files if each.endswith(suffixes)])
        needs_answers = not self.problem.settings.interactor
        for case in layouts.cases_of(folder, layouts.USUAL, found, needs_answers):
            yield self.configured(case) if case.input else case

    def configured(self, case: Case) -> Case:
        base = os.path.splitext(case.input)[0]
        folders = [each for each in ancestors(os.path.dirname(base)) if below(each, self.top)]
        paths = [f"{each}/{name}.yaml" for each in folders for name in ("test_group", "testdata")]
        for path in paths:
            if path not in self.documents:
                self.documents[path] = Document(path)
        chain = [Document(f"{base}.yaml"), *(self.documents[path] for path in paths)]

        def nearest(*keys: str) -> tuple[Document, str]:
            having = ((each, key) for each in chain for key in keys if key in each.values)
            return next(having, (self.config, ""))

        origin, key = nearest("output_validator_args", "output_validator_flags")
        flags = (*self.config.words("validator_flags"), *origin.words(key))
        arguments = {"checker": flags, "solution": Document.words(*nearest("args"))}
        for path in self.validators:
            arguments[path] = flags_for(
                path, *nearest("input_validator_args", "input_validator_flags")
            )
        is_custom = self.problem.settings.checker or self.problem.settings.interactor
        files = {name: f"{base}.files/{name}" for name in all_files(f"{base}.files")}
        rules = {} if is_custom else comparison(flags, origin)
        return case._replace(rules=rules, files=files, arguments=arguments)


def all_files(folder: str) -> list[str]:
    paths = (os.path.join(top, name) for top, _, names in os.walk(folder) for name in names)
    return [os.path.relpath(path, folder) for path in paths]


def flags_for(validator: str, document: Document, key: str) -> Command:
    if not isinstance(document.values.get(key), dict):
        return document.words(key)
    by_name, names = document.section(key), (os.path.basename(validator), stem(validator))
    if by_name.values.get("name") in names:  # the legacy spelling
        return by_name.words("flags")
    return by_name.words(names[0]) or by_name.words(names[1])
