"""Put a solution, and the files of the user's that it reaches, into one readable file."""

import ast
import os
import re
from importlib.util import decode_source
from itertools import accumulate, takewhile
from urllib.parse import quote

from localjudge import casefile
from localjudge.errors import JudgeError
from localjudge.paths import TEMPLATES, shown
from localjudge.programs.imports import Imports
from localjudge.programs.includes import Directive, IncludePath, code_of, directives, text_of
from localjudge.programs.source import Source
from localjudge.programs.uses import Uses

HEADING = "{0} A solution with the parts of its library that it uses,\n{0} bundled into one file.\n"
NESTING = {"if": 1, "ifdef": 1, "ifndef": 1, "endif": -1}


class NotBundled(JudgeError):
    def __init__(self, path: str, reason: object) -> None:
        super().__init__(f"{shown(path)} cannot be bundled: {reason}")


def inlined(source: Source) -> bytes:
    uses, path = Uses(source), source.path
    if source.fault or source.files != (source.path,) or source.language.name == "executable":
        raise NotBundled(path, "it is not one source in a known language")
    if uses.imports and uses.imports.unknown:
        raise NotBundled(path, uses.imports.unknown[0])
    if beyond := uses.in_command if source.is_c or uses.imports else uses.files[1:]:
        reason = "only Python's imports and the includes of C and C++ are followed"
        raise NotBundled(path, f"it needs {shown(beyond[0])}, and {reason}")
    text = Includer(uses.search).expand(source.path, ()) if source.is_c else ""
    if not uses.files[1:]:
        return casefile.read(source.path)
    text = with_modules(source.path, uses.imports) if uses.imports else HEADING.format("//") + text
    return text.encode(errors="surrogateescape")


def with_modules(script: str, imports: Imports) -> str:
    """A docstring and __future__ imports have to stay at the top."""
    texts = {}
    try:
        for path in (*imports.files, script):
            texts[path] = decode_source(casefile.read(path))
        body = ast.parse(texts[script]).body
    except (SyntaxError, ValueError) as error:
        raise NotBundled(path, error) from None
    top = takewhile(lambda node: re.match("from __future__|['\"]", ast.unparse(node)), body)
    lines, end = texts[script].split("\n"), max([0, *(node.end_lineno or 0 for node in top)])
    parts = [HEADING.format("#"), *lines[:end], text_of(os.path.join(TEMPLATES, "bundle.txt"))]
    for name, (path, folders) in imports.modules.items():
        if path or any(other.startswith(f"{name}.") for other in imports.modules):
            file = name.replace(".", "/") + ("/__init__.py" if folders else ".py")
            value = f"{file!a}, {literal(texts.get(path, ''))}"
            parts.append(f"# ---- {quote(file)}\n_Library.modules[{name!a}] = {value}\n")
    return "\n".join([*parts, f"# ---- {quote(os.path.basename(script))}", *lines[end:]])


def literal(text: str) -> str:
    """The text as it stands, between triple quotes that it does not hold itself."""
    for quotes in "'''", '"""':
        if quotes not in text:
            return f"r{quotes}\n{text}\n{quotes}"
    return "'''\n" + text.replace("\\", "\\\\").replace("'''", r"\'\'\'") + "\n'''"


class Includer:
    """Conditions are not evaluated. A guarded header is left out only where it is sure to be in."""

    def __init__(self, search: IncludePath) -> None:
        self.search, self.open_files = search, list[str]()
        self.included: dict[str, list[tuple[object, ...]]] = {}  # under which conditions
        self.definers: dict[str, str] = {}  # for each macro, the file that alone has touched it

    def header(self, operand: str, includer: str) -> str | None:
        """None for one of the system's."""
        if (candidates := self.search.candidates(operand, includer)) is None:
            raise NotBundled(includer, f"a macro names its header {operand}")
        return next(filter(os.path.isfile, candidates), None)

    def expand(self, path: str, conditions: tuple[object, ...]) -> str:
        real, text = os.path.realpath(path), text_of(path)
        found = [*directives(code := code_of(text))]
        is_once, guard = any(d[:2] == ("pragma", "once") for d in found), guard_of(found, code)
        if real in self.open_files and not (is_once or guard):
            raise NotBundled(path, "it includes itself with no guard")
        guard = guard if guard and self.definers.get(guard.rest, real) == real else None
        is_in = any(conditions[: len(c)] == c for c in self.included.setdefault(real, []))
        if real in self.open_files or (is_in and (is_once or guard)):
            return ""
        self.included[real].append(conditions)
        self.open_files.append(real)
        parts, position, branches = [], 0, [*conditions]
        for each in found:
            if each.word.startswith(("el", "endif")):
                branches = branches[:-1]
            if each.word.startswith(("if", "el")) and each is not guard:
                branches.append(object())
            parts += [text[position : each.start], self.replaced(each, text, path, tuple(branches))]
            position = each.end
        self.open_files.pop()
        text, macro = "".join(parts) + text[position:], f"BUNDLED_{[*self.included].index(real)}"
        return f"#ifndef {macro}\n#define {macro}\n{text}\n#endif" if is_once else text

    def replaced(
        self, line: Directive, text: str, path: str, conditions: tuple[object, ...]
    ) -> str:
        def has_include(test: re.Match[str]) -> str:
            return "1" if self.header(test[1], path) else test[0]

        if line.word in ("define", "undef") and (macro := re.match(r"\w+", line.rest)):
            real = self.open_files[-1]
            is_own = line.word == "define" and self.definers.get(macro[0], real) == real
            self.definers[macro[0]] = real if is_own else ""
        if line.names_a_file and (header := self.header(line.rest, path)):
            if line.word != "include":
                raise NotBundled(path, f"it has #{line.word} {line.rest}")
            name, body = quote(line.rest[1:-1]), self.expand(header, conditions)
            return f"// ---- {name}\n{body}\n// ---- end of {name}\n" if body else ""
        original = "" if line[:2] == ("pragma", "once") else text[line.start : line.end]
        original = original.replace("__INCLUDE_LEVEL__", str(len(self.open_files) - 1))
        return re.sub(r"__has_include\s*\(([^)]*)\)", has_include, original)


def guard_of(found: list[Directive], code: str) -> Directive | None:
    """The #ifndef that encloses the whole file, and whose macro the next line defines."""
    inner = [each for each in found if each[:2] != ("pragma", "once")]
    if len(inner) < 3 or inner[0].word != "ifndef" or inner[1].word != "define":
        return None
    depths = [*accumulate(NESTING.get(each.word, 0) for each in inner)]
    is_whole = all(depth > d.word.startswith("el") for depth, d in zip(depths[:-1], inner))
    outside = code[: inner[0].start] + code[inner[-1].end :]
    is_whole &= not outside.replace("#pragma once", "").strip()
    return inner[0] if is_whole and inner[1].rest.split()[:1] == [inner[0].rest] else None
