"""Read the directives of C and C++, and find a header as the compiler would."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from localjudge import casefile

TOKEN = re.compile(
    r'(?s)(//(?:\\\n|[^\n])*|/\*.*?\*/|(?<!\w)(?:u8|[uUL])?R"([^\s()]*)\(.*?\)\2")'
    r"""|"(?:\\.|[^"\\\n])*"|(?<![\w.])\d[\w.']*|'(?:\\.|[^'\\\n])*'|include[ \t]*<[^>\n]*>"""
)
DIRECTIVE = re.compile(r"(?m)^[ \t]*(?:#|%:)(?:\\\n|[ \t])*(\w+)((?:\\\n|.)*)")
HEADER_NAME = re.compile(r'(?:\\\n|\s)*(?:"([^"\n]+)"|<([^>\n]+)>)')
SEARCH_OPTION = re.compile(r"(?s)(-iquote|-I|-isystem|-idirafter)(.*)")


class Directive(NamedTuple):
    word: str  # such as include, or ifdef
    rest: str  # without comments
    start: int
    end: int

    @property
    def names_a_file(self) -> bool:
        return self.word.startswith(("include", "import", "embed"))


class IncludePath(NamedTuple):
    """The user's own folders."""

    quoted: list[str]  # searched only for a name in quotes
    folders: list[str]

    def candidates(self, operand: str, includer: str) -> list[str] | None:
        """Where the named header may be, in order. None if a macro gives the name."""
        if not (name := HEADER_NAME.match(operand)):
            return None
        first = [os.path.dirname(includer), *self.quoted] if name[1] else []
        return [os.path.join(folder, name[1] or name[2]) for folder in first + self.folders]


def include_path(words: Sequence[str], variables: Mapping[str, str], language: str) -> IncludePath:
    named: dict[str, list[str]] = {"-iquote": [], "-I": [], "-isystem": [], "-idirafter": []}
    for word, following in zip(words, [*words[1:], ""]):
        if option := SEARCH_OPTION.fullmatch(word):
            named[option[1]].append(option[2] or following)
    own = "C_INCLUDE_PATH" if language == "c" else "CPLUS_INCLUDE_PATH"
    named["-I"] += variables.get("CPATH", "").split(os.pathsep)
    named["-isystem"] += variables.get(own, "").split(os.pathsep)
    quoted, *rest = (
        [each for each in folders if os.path.isabs(each) and not each.startswith("/usr/include")]
        for folders in named.values()
    )
    return IncludePath(quoted, [folder for folders in rest for folder in folders])


def text_of(path: str) -> str:
    return casefile.read_clean(path).decode(errors="surrogateescape")


def code_of(text: str) -> str:
    """With blanks for comments and raw strings, so that every offset stays as it was."""
    return TOKEN.sub(lambda token: " " * len(token[0]) if token[1] else token[0], text)


def directives(code: str) -> Iterator[Directive]:
    for match in DIRECTIVE.finditer(code):
        rest = match[2].rstrip()
        start = match.start() + len(match[0]) - len(match[0].lstrip())
        yield Directive(match[1], rest.strip(), start, match.start(2) + len(rest))
