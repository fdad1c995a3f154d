"""Understand what the Competitive Companion extension sends, and name the problem."""

import json
import re
from typing import Any, NamedTuple, TypeVar
from urllib.parse import parse_qs, unquote, urlsplit

from localjudge import settings
from localjudge.errors import JudgeError
from localjudge.find.scaffold import INTERACTOR, Sample, valid
from localjudge.settings import Settings

Value = TypeVar("Value")
LONGEST_NAME = 24
# One problem has several addresses on these sites, and each gives the same name.
SITES = [
    ("codeforces.com", r"/(?:contest|gym)/(\d+)/problem/(\w+)", "cf"),
    ("codeforces.com", r"/problemset/problem/(\d+)/(\w+)", "cf"),
    ("atcoder.jp", r"/contests/[\w-]+/tasks/(\w+)", ""),
]
FILLER_WORDS = {"www", "problem", "problems", "problemset", "task", "tasks", "contest", "contests"}


class Parsed(NamedTuple):
    settings: Settings
    samples: list[Sample]
    warnings: list[str]


def parse(body: bytes) -> Parsed:
    try:
        data = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise JudgeError(f"it is not JSON: {error}") from None
    if not isinstance(data, dict):
        raise JudgeError("it is not a JSON object")
    title, group, url = (valid(field(data, key, "")) for key in ("name", "group", "url"))
    if not title and not url:
        raise JudgeError("the problem has neither a name nor a url")
    problem = Settings(
        title=title,
        source=url or f"{group}: {title}".removeprefix(": "),
        time_limit=limit(data, "timeLimit", per_unit=1000),
        memory_limit=limit(data, "memoryLimit", per_unit=1),
        checker=field(data, "customCheckerPath", ""),  # only cph adds this
    )
    tests: list[Any] = field(data, "tests", [])
    if not all(isinstance(test, dict) for test in tests):
        raise JudgeError("each of 'tests' must be an object with 'input' and 'output'")
    samples = [(field(test, "input", ""), field(test, "output", "")) for test in tests]
    if data.get("interactive"):
        return Parsed(problem._replace(interactor=INTERACTOR), samples, [])
    names: dict[str, Any] = {}
    warnings = []
    for side in "input", "output":
        end: dict[str, Any] = field(data, side, {})
        name, key = valid(field(end, "fileName", "")), f"{side}_file"
        if end.get("type") == "file" and name and settings.FILE_NAME.accepts(name):
            names[key] = name
        elif end.get("type") not in (None, "stdin", "stdout"):
            warnings.append(f"it uses files, but gives no plain name; set {key} in problem.toml")
    return Parsed(problem._replace(**names), samples, warnings)


def field(data: dict[str, Any], key: str, default: Value) -> Value:
    value = data.get(key)
    if value is None:
        return default
    if not isinstance(value, type(default)):
        raise JudgeError(f"'{key}' must be a {type(default).__name__}")
    return value


def limit(data: dict[str, Any], key: str, per_unit: int) -> float:
    value = data.get(key) or 0
    if type(value) not in (int, float) or not 0 <= value <= settings.LARGEST_NUMBER * per_unit:
        raise JudgeError(f"'{key}' must be a number, 0 or more, and of a sensible size")
    return float(value / per_unit)


def address(url: str) -> tuple[str, str, str]:
    try:
        parts = urlsplit(url)
    except ValueError:
        return "", "", ""
    return parts.hostname or "", unquote(parts.path), parts.query


def site_name(url: str, title: str = "") -> str | None:
    """The problem's own identifier, on a site whose addresses we know."""
    host, path, query = address(url)
    if f".{host}".endswith(".timus.ru"):
        values = {key: found[0] for key, found in parse_qs(query).items()}
        space = values.get("space", "1")
        if values.get("num", "").isdecimal():
            return f"timus{values['num']}" if space == "1" else f"timus{space}p{values['num']}"
    if path.rstrip("/").endswith("/problems") and (index := re.match(r"(\w{1,3})\. ", title)):
        path = path.rstrip("/").removesuffix("s") + f"/{index[1]}"  # a whole contest on one page
    for site, pattern, prefix in SITES:
        if f".{host}".endswith(f".{site}") and (match := re.fullmatch(pattern + "/?", path)):
            return prefix + "".join(match.groups()).lower()
    return None


def is_same(problem: Settings, source: str, title: str) -> bool:
    """An address that we do not know may be a whole contest's, so there the title counts too."""
    if name := site_name(problem.source, problem.title):
        return name == site_name(source, title)
    return source == problem.source and title in (problem.title, "")


def short_name(problem: Settings) -> str:
    """Letters and digits only: an underscore would make it look like another's variant."""
    host, path, query = address(problem.source)
    site = [word for word in host.split(".")[-2:-1] if word not in FILLER_WORDS]
    steps = [step for step in path.split("/") if step.lower() not in FILLER_WORDS]
    steps = [step for step in steps if step and "." not in step]
    place = [*steps, *re.findall(r"=(\d+)", query)][-2:]
    generic = site + place if host and place else [*site, problem.title]
    words = site_name(problem.source, problem.title) or "".join(generic)
    return re.sub(r"[^a-z0-9]", "", words.lower())[:LONGEST_NAME] or "problem"
