"""The table of languages: ours, and over it the repository's languages.toml."""

import os
import re
from collections.abc import Mapping
from typing import Any

from localjudge import settings
from localjudge.errors import JudgeError, near_miss
from localjudge.model import Command, Language
from localjudge.paths import suffix
from localjudge.settings import AMOUNT, FILE_NAME, LIMIT, WORD, WORDS

PLACEHOLDER = re.compile(r"\{(\w+)\}")
LIMIT_PLACES = ("memory_mb", "stack_kb", "safe_stack_kb")  # filled in for each run
RUN_PLACES = (*LIMIT_PLACES, "assertions")
CLASS_PLACES = ("public_class", "main_class")
PLACES = ("source", "sources", "flags", "binary", "folder", "uses", "python", "root", *CLASS_PLACES)
KINDS = {"spare_memory": AMOUNT, "build_seconds": LIMIT, "copy_as": FILE_NAME}
KINDS |= {"precompile": WORD, "out_of_memory": WORD}
COMMAND = WORD._replace(convert=lambda text, _: settings.split_command(text))
EXECUTABLE = Language("executable", run=("{source}",))
# Sources that are worth a word when the table has no language for them.
OTHER_SOURCES = {
    *(".kt", ".cs", ".rb", ".hs", ".pas", ".dpr", ".php", ".scala", ".swift", ".d", ".ml", ".pl"),
    *(".lua", ".nim", ".zig", ".jl", ".ts", ".sh", ".fs", ".lisp", ".cr", ".dart", ".pyw"),
}
BUILT_IN = settings.read_toml(os.path.join(os.path.dirname(__file__), "languages.toml"))
Languages = Mapping[str, Language]


def load(root: str) -> Languages:
    table: dict[str, Language] = {}
    path = os.path.join(root, "languages.toml")
    for rows in BUILT_IN, settings.read_toml(path):
        for name, row in rows.items():
            origin = f"{path}: [{name}]"
            if not isinstance(row, dict):
                raise JudgeError(f"{path}: '{name}' must stand under a heading, such as [cpp]")
            values = {key: value_of(key, value, origin, root) for key, value in row.items()}
            if name not in BUILT_IN and not {"suffixes", "run"} <= row.keys():
                hint = near_miss(name, table)
                raise JudgeError(f"{origin} is new, and needs suffixes and run{hint}")
            table[name] = table.pop(name, Language(name))._replace(**values)  # the last row wins
            if not table[name].run:
                raise JudgeError(f"{origin} run must not be empty")
    return table


def value_of(key: str, value: Any, origin: str, root: str) -> Any:
    keys = Language._fields[1:]
    if key not in keys:
        hint = near_miss(key, keys) or f"; the keys: {', '.join(keys)}"
        raise JudgeError(f"{origin} unknown key '{key}'{hint}")
    origin = f"{origin} {key}"
    if key in KINDS:
        return KINDS[key].checked(value, origin)
    if not isinstance(value, str | list):
        raise JudgeError(f"{origin} must be text or a list of texts, not {value!r}")
    words = (COMMAND if isinstance(value, str) else WORDS).checked(value, origin)
    if key == "suffixes" and not all(suffix("a" + word) == word != "" for word in words):
        raise JudgeError(f'{origin} must each be a dot and an ending, such as ".kt"')
    known = ("root",) if key.endswith("flags") else PLACES + (RUN_PLACES if key == "run" else ())
    for name in PLACEHOLDER.findall(" ".join(words)):
        if name not in known:
            raise JudgeError(f"{origin}: unknown placeholder {{{name}}}{near_miss(name, known)}")
    return tuple(word.replace("{root}", root) for word in words)


def by_suffix(languages: Languages) -> dict[str, Language]:
    return {ending: language for language in languages.values() for ending in language.suffixes}


def literal(text: str) -> str:
    """As a word of a Program's command, in which braces have a meaning."""
    return text.replace("{", "{{").replace("}", "}}")


def filled(template: Command, places: Mapping[str, Command], later: bool = False) -> Command:
    """A word that is one placeholder becomes all of its words.

    With `later`, the result is again a template, in which only the limits are left open.
    """
    kept = literal if later else str

    def fill(match: re.Match[str]) -> str:
        if later and match[1] in LIMIT_PLACES:
            return match[0]
        return kept(" ".join(places.get(match[1], [match[0]])))

    words: list[str] = []
    for word in template:
        if PLACEHOLDER.fullmatch(word) and word[1:-1] in places:
            words += map(kept, places[word[1:-1]])
        else:
            words.append(re.sub(PLACEHOLDER.pattern + "|[{}]", fill, word))
    return tuple(words)


def with_standard(language: Language, standard: str) -> Language:
    """For a package that names its C++ standard. Flags that the user has set stay."""
    is_default = language.flags == tuple(BUILT_IN["cpp"]["flags"].split())
    return language._replace(flags=(f"-std=gnu++{standard}", "-O2")) if is_default else language
