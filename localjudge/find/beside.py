"""Judge a source where it lies, on the cases that oj, atcoder-cli or cph left beside it.

A source has the cases of its own .prob, and those in test/STEM/. The rest of test/ or tests/ is for
main, or the source that is named like its folder, or the only one; and for their NAME_VARIANTs.
"""

import os
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Any

from localjudge import settings
from localjudge.errors import some_of
from localjudge.find import cph, layouts, unclaimed
from localjudge.find.archive import Archive
from localjudge.find.folder import with_contents, with_programs
from localjudge.find.unclaimed import HELPER, NOTABLE, TOOL_FOLDERS, source_advice
from localjudge.model import Omission, Problem
from localjudge.paths import ancestors, below, is_subfolder, listing, natural_order, shown, stem
from localjudge.programs.source import identify
from localjudge.programs.uses import Uses

TEST_FOLDERS = ("test", "tests")
NO_CASES = "there is no test/, tests/ or .cph/ with cases for it; --tests DIR names others"


class Folder:
    def __init__(self, path: str, consulted: set[str], given: Mapping[str, Any]) -> None:
        self.path, self.names, above = path, os.listdir(path), ancestors(path)
        root = next((each for each in above if os.path.isfile(f"{each}/languages.toml")), path)
        self.archive, keys = Archive(root), settings.Settings()
        self.archive.consulted, self.probs = consulted, cph.files_in(path)
        for each in reversed(above):
            keys = keys._replace(**settings.read(os.path.join(each, "defaults.toml")))
            consulted.update([f"{each}/defaults.toml", f"{each}/languages.toml"])
        self.bare = Problem("", path, keys, (), self.archive.languages)
        self.given = settings.read(f"{path}/problem.toml") | settings.with_implied(given)
        self.tests = [os.path.join(path, name) for name in TEST_FOLDERS if name in self.names]
        consulted.update([path, f"{path}/problem.toml", f"{path}/.cph"])
        # What a problem takes from here, or has to name.
        self.notable = [*filter(NOTABLE.match, self.names)]
        self.notable += layouts.files_under(f"{path}/wrong", prefix="wrong/")

    def files_in(self, tops: list[str], apart: Collection[str] = ()) -> list[str]:
        walks = ((top, layouts.files_under(top, apart, self.archive.consulted)) for top in tops)
        return [os.path.join(top, file) for top, files in walks for file in files]

    @cached_property
    def sources(self) -> list[str]:
        keys = self.bare.having(**self.given).settings
        plain = (n for n in self.names if n[0] not in "._" and not HELPER.fullmatch(stem(n)))
        names = filter(self.archive.is_source, {*plain, *self.probs.keys() & {*self.names}})
        found = {os.path.join(self.path, name) for name in names}
        return sorted(found - {keys.checker, keys.interactor}, key=natural_order)

    @cached_property
    def shared(self) -> list[str]:
        """The files in test/ that are under no source's name."""
        apart = {os.path.join(top, stem(path)) for top in self.tests for path in self.sources}
        return [f for f in self.files_in(self.tests, apart) if not f.endswith(layouts.CLUTTER)]

    @cached_property
    def owners(self) -> list[str]:
        """The sources that the shared cases are for; none, if that is unclear."""
        used = {file for path in self.sources for file in Uses(identify(self.bare, path)).files[1:]}
        stems = {path: f"{stem(path).lower()}_" for path in self.sources if path not in used}
        named = {"main_", f"{stem(self.path).lower()}_"}.intersection(stems.values())
        base = min(sorted(named or stems.values()), key=len, default="")
        owners = [path for path in stems if stems[path].startswith(base)]
        by_task = any(os.path.isdir(f"{top}/{stem(path)}") for top in self.tests for path in stems)
        is_nested = any(os.path.dirname(file) not in self.tests for file in self.shared)
        is_clear = named or len(owners) == len(stems)
        return owners if is_clear and not (by_task and is_nested) else []

    def unclear(self) -> str:
        names = some_of([*map(os.path.basename, self.sources)], 4) or "no source is here"
        return f"it is unclear whose the cases in {shown(self.tests[0])} are: {names}"

    def omissions(self) -> Iterator[Omission]:
        if self.shared and not self.owners:
            yield Omission(self.path, f"- {self.unclear()}", is_fault=bool(self.sources))
        for name in sorted(self.probs.keys() - {*self.names}):
            yield Omission(self.probs[name][0], f"has no source {name}")
        for name in (name for name in self.names if not self.archive.is_source(name)):
            if (self.shared or self.probs) and (why := source_advice(name, self.archive.suffixes)):
                yield Omission(os.path.join(self.path, name), why)

    def problem(self, source: str, is_named: bool) -> Problem:
        """A source that the user has named, and that has no other cases, takes the shared ones."""
        problem = self.bare._replace(name=shown(source), solutions=(source,))
        if probs := self.probs.get(os.path.basename(source)):
            self.archive.consulted.update(probs)
            problem = cph.with_prob(problem, probs, self.given)
        test = [*self.tests, os.path.join(self.path, "test")][0]
        files = self.files_in([os.path.join(top, stem(source)) for top in self.tests])
        is_owner = self.shared and source in self.owners
        takes_shared = is_owner or (is_named and not probs and not files)
        if is_named and self.shared and not is_owner:
            problem = problem.noting(self.unclear())
        files += self.shared if takes_shared else []
        top = test if takes_shared else os.path.join(test, stem(source))
        top = top if all(below(file, top) for file in files) else self.path
        within, names = problem._replace(folder=top), [below(file, top) or "" for file in files]
        found = with_contents(self.archive, within, names, self.given)
        cases = problem.cases + found.cases
        fault = found.fault if files else "" if cases else f"{shown(source)}: {NO_CASES}"
        found = found._replace(folder=self.path, cases=cases, fault=fault)
        unread = {*self.notable} - {"problem.toml", "defaults.toml", "languages.toml"}
        found = unclaimed.with_settings_named(found, (f"{self.path}/{n}" for n in sorted(unread)))
        return with_programs(self.archive, found, self.notable)


def problems(path: str, archive: Archive, given: Mapping[str, Any]) -> Iterator[Problem]:
    """A file's, or all below a folder. What is not judged is added to the archive's omissions."""
    if os.path.isfile(path):
        with archive.omitting_on_error(path):
            yield Folder(os.path.dirname(path), archive.consulted, given).problem(path, True)
    bare, apart = [], {*TEST_FOLDERS, "wrong", *TOOL_FOLDERS}
    unread = [path] if os.path.isdir(path) else []
    while unread and (top := unread.pop()):
        unread += [e.path for e in listing(top) if is_subfolder(e) and e.name not in apart][::-1]
        with archive.omitting_on_error(top):
            folder = Folder(top, archive.consulted, given)
            archive.omissions += folder.omissions()
            for source in folder.sources:
                with archive.omitting_on_error(source):
                    if (problem := folder.problem(source, False)).fault.endswith(NO_CASES):
                        bare.append(shown(source, path))
                    else:
                        yield problem
    if bare:
        count = f"{len(bare):,} sources" if bare[1:] else "1 source"
        archive.omissions.append(Omission(path, f"holds {count} with no cases: {some_of(bare, 3)}"))
