"""What a Kattis package expects of each of its submissions."""

import os
import re
from collections.abc import Iterator

from localjudge.find.kattis.files import Document, programs_in
from localjudge.model import Expectation, Verdict
from localjudge.paths import listing

VERDICTS = {
    "AC": {Verdict.AC},
    "WA": {Verdict.WA},
    "TLE": {Verdict.TLE},
    "RTE": {Verdict.RE, Verdict.MLE, Verdict.OLE},  # Kattis's format knows no other limits
}
ANY, FAILURE = "AC WA TLE RTE", "WA TLE RTE"
FOLDERS = {  # required on some case; permitted on every case
    "accepted": ("", "AC"),
    "wrong_answer": ("WA", "AC WA"),
    "time_limit_exceeded": ("TLE", "AC TLE"),
    "run_time_error": ("RTE", "AC RTE"),
    "rejected": (FAILURE, ANY),
    "brute_force": ("TLE RTE", "AC TLE RTE"),
    "partially_accepted": (FAILURE, ANY),
}
LEGACY_FOLDERS = {
    **FOLDERS,
    "time_limit_exceeded": ("TLE", "AC WA TLE"),
    "run_time_error": ("RTE", ANY),
}
USE_FOR_TIME_LIMIT = {"False": False, "upper": False, "lower": True}
LANGUAGES = {"python3": "python", "python3numpy": "python", "cppgmp": "cpp", "cgmp": "c"}
Expected = dict[str, tuple[Expectation, ...]]


def read(top: str, is_legacy: bool) -> tuple[Expected, dict[str, str], dict[str, str], list[str]]:
    """The expectations, the languages and the entry points by path; and any notes."""
    config = Document(os.path.join(top, "submissions", "submissions.yaml"))
    sections = {glob: config.section(glob) for glob in config.values}
    for folder, (required, permitted) in (LEGACY_FOLDERS if is_legacy else FOLDERS).items():
        usual = {"required": required, "permitted": permitted}
        sections[folder] = Document(config.path, {**usual, **config.section(folder).values})
    expected, declared, entry_points = {}, {}, {}
    for group in listing(os.path.join(top, "submissions")):
        for path in programs_in(group.path, ""):
            name = f"{group.name}/{os.path.basename(path)}"
            rules = [each for glob, each in sections.items() if re.fullmatch(pattern(glob), name)]
            excuse = "scores are not computed" if group.name == "partially_accepted" else ""
            found = (each for rule in rules for each in expectations(rule))
            expected[path] = tuple(each._replace(excuse=excuse) for each in found)
            for rule in rules:
                for language in rule.words("language"):
                    declared[path] = LANGUAGES.get(language, language)
                for entry_point in rule.words("entrypoint"):
                    entry_points[path] = entry_point
    has_messages = any("message" in each.values for each in sections.values())
    notes = ["the messages that submissions.yaml asks for are not checked"] if has_messages else []
    return expected, declared, entry_points, notes


def expectations(rule: Document, cases: str = ".*") -> Iterator[Expectation]:
    if rule.values.keys() & {"required", "permitted", "use_for_time_limit"}:
        permitted = verdicts(rule, "permitted") or Expectation().permitted
        counts = USE_FOR_TIME_LIMIT.get(str(rule.values.get("use_for_time_limit")))
        yield Expectation(verdicts(rule, "required"), permitted, cases, sets_time_limit=counts)
    for glob, value in rule.values.items():
        if isinstance(value, dict) and glob != "authors":
            yield from expectations(rule.section(glob), "(data/)?" + pattern(glob))


def verdicts(rule: Document, key: str) -> frozenset[Verdict]:
    for word in set(rule.words(key)) - VERDICTS.keys():
        raise rule.error(f"{key} takes only {ANY}, not {word}")
    return frozenset(verdict for word in rule.words(key) for verdict in VERDICTS[word])


def pattern(glob: str) -> str:
    """A glob has * and {a,b}, and matches all that is below what it matches."""

    def translated(match: re.Match[str]) -> str:
        if match[1] is not None:
            return f"({'|'.join(map(body, match[1].split(',')))})"
        return "[^/]*" if match[0].startswith("*") else re.escape(match[0])

    def body(text: str) -> str:
        return re.sub(r"\{([^{}]*)\}|\*+|.", translated, text)

    return body(glob.rstrip("/")) + "(/.*)?"
