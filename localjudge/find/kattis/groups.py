"""A package's cases, each with the flags of its group."""

import os
import re
from collections.abc import Iterator
from typing import Any

from localjudge import settings
from localjudge.find import layouts
from localjudge.find.kattis.files import Document, as_number
from localjudge.model import Case, Command, Problem
from localjudge.paths import all_files, ancestors, below, stem

NOT_JUDGED = re.compile(
    r"\.files/|^/?(data/(bad|testing_tool_test)|attachments|generators|submissions|solution"
    r"|\w*(statement|validators?|visualizer))/"
)
TOLERANCES = {
    "float_tolerance": ("abs_tolerance", "rel_tolerance"),
    "float_absolute_tolerance": ("abs_tolerance",),
    "float_relative_tolerance": ("rel_tolerance",),
}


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

    def cases(self) -> Iterator[Case]:
        folder = self.problem.folder
        start = below(folder, self.top)
        files = [
            each for each in layouts.files_under(folder) if not NOT_JUDGED.search(f"{start}/{each}")
        ]
        found = layouts.pairs(layouts.USUAL, files)
        has_ans = any(each.endswith(".ans") for each in files)
        for name, (inputs, answers) in list(found.items()):
            is_data = f"{start}/{name}".lstrip("/").startswith("data/")
            if has_ans and is_data:  # there an .out is only for show
                answers[:] = [each for each in answers if each.endswith(".ans")]
            if not (inputs or answers) or not (is_data or inputs):
                del found[name]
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
        files = {
            os.path.relpath(path, f"{base}.files"): path for path in all_files(f"{base}.files")
        }
        rules = {} if is_custom else comparison(flags, origin)
        return case._replace(rules=rules, files=files, arguments=arguments)


def flags_for(validator: str, document: Document, key: str) -> Command:
    if not isinstance(document.values.get(key), dict):
        return document.words(key)
    by_name, names = document.section(key), (os.path.basename(validator), stem(validator))
    if by_name.values.get("name") in names:  # the legacy spelling
        return by_name.words("flags")
    return by_name.words(names[0]) or by_name.words(names[1])
