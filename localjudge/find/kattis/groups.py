"""A package's cases, each with the flags of its group."""

import os
import re
from typing import Any

from localjudge.find import layouts
from localjudge.find.kattis.files import Document
from localjudge.model import Case, Command, Problem
from localjudge.paths import all_files, ancestors, below, shown, stem
from localjudge.settings import AMOUNT, as_number

NOT_JUDGED = re.compile(
    r"\.files/|^/?(data/(bad|testing_tool_test)|attachments|generators|submissions|solution"
    r"|\w*(statement|validators?|visualizer))/"
)
LEGAL_NAME = re.compile(r"\w[\w.-]*", re.ASCII)  # the format treats any other file as absent
INPUT_FLAGS = ("input_validator_args", "input_validator_flags")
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
            value = AMOUNT.checked(as_number(next(words, "")), f"{shown(origin.path)}: {flag}")
            rules.update(dict.fromkeys(TOLERANCES[flag], value))
        else:
            raise origin.error(f"the default validator has no flag '{flag}'")
    return rules


class Groups:
    """Gives each case the settings of the folders above it, key by key."""

    def __init__(self, top: str, config: Document, problem: Problem, validators: Command) -> None:
        self.top, self.config, self.problem, self.validators = top, config, problem, validators
        self.documents: dict[str, Document] = {}

    def cases(self) -> tuple[tuple[Case, ...], Case]:
        """The cases, and the default one, which has the flags of the last secret case's group."""
        folder = self.problem.folder
        start = below(folder, self.top)
        files = [f for f in layouts.files_under(folder) if not NOT_JUDGED.search(f"{start}/{f}")]
        found = layouts.pairs(layouts.USUAL, files)
        has_ans = any(each.lower().endswith(".ans") for each in files)
        groups = {}  # for each case in data/, its folder
        for name, (inputs, answers) in list(found.items()):
            if is_data := f"{start}/{name}".lstrip("/").startswith("data/"):
                groups[name] = os.path.dirname(os.path.join(folder, *name.split("/")))
            if has_ans and is_data:  # there an .out is only for show
                answers[:] = [each for each in answers if each.lower().endswith(".ans")]
            is_absent = is_data and not all(map(LEGAL_NAME.fullmatch, name.split("/")))
            if is_absent or not (inputs or answers) or not (is_data or inputs):
                del found[name]
        last = [os.path.join(self.top, "data", "secret"), *groups.values()][-1]
        cases = layouts.cases_of(folder, layouts.USUAL, found, not self.problem.settings.interactor)
        configured = (self.configured(case, groups.get(case.name, last)) for case in cases)
        return tuple(configured), self.configured(Case("", "", ""), last)

    def configured(self, case: Case, group: str) -> Case:
        base = os.path.splitext(case.input)[0] or os.path.join(group, "")
        folders = [each for each in ancestors(group) if below(each, self.top)]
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
            arguments[path] = flags_for(path, *nearest(*INPUT_FLAGS)) + arguments["solution"]
        is_custom = self.problem.settings.checker or self.problem.settings.interactor
        files = {os.path.relpath(p, f"{base}.files"): p for p in all_files(f"{base}.files")}
        rules = {} if is_custom else comparison(flags, origin)
        return case._replace(rules=rules, files=files, arguments=arguments)


def flags_for(validator: str, document: Document, key: str) -> Command:
    if not isinstance(document.values.get(key), dict):
        return document.words(key)
    by_name, names = document.section(key), (os.path.basename(validator), stem(validator))
    if by_name.values.get("name") in names:  # the legacy spelling
        return by_name.words("flags")
    return by_name.words(names[0]) or by_name.words(names[1])
