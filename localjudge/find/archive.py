"""The repository's index: which solution belongs to which problem.

The rule of ownership:
- solutions/P/FILE belongs to the longest name in testdata/P/, of a folder or a zip, that FILE's
  stem equals or continues with an underscore: timus/1033_fast.py belongs to timus/1033.
- A folder under testdata/ that owns a solution is a problem. Any other is a group if it holds
  problems, and otherwise part of the enclosing problem, or a problem that is not solved yet.

Each method calls only itself and those above it. A folder is listed only when a target needs it,
so one problem costs the same in a large archive as in a small one.
"""

import os
import posixpath
from bisect import bisect_left
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import product
from typing import NamedTuple

from localjudge import paths, settings
from localjudge.errors import JudgeError, near_miss
from localjudge.find.unclaimed import SETTINGS, TOOL_FOLDERS, as_meant, source_advice
from localjudge.model import Omission
from localjudge.paths import ancestors, below, is_folder, is_subfolder, natural_order, stem, suffix
from localjudge.programs import languages
from localjudge.settings import Settings

PROBLEM_FILES = ("problem.toml", "problem.yaml", "problem.xml")
MOST_HINTS = 10  # a near miss takes a search, and there may be thousands of strays


class Target(NamedTuple):
    """A problem that is not loaded yet, with those of its solutions that were asked for."""

    name: str
    path: str
    solutions: list[str]
    fault: str = ""  # set if there is no such problem, but only a solution


class Listing(NamedTuple):
    folders: set[str]
    files: list[str]  # sorted, so that those with one prefix are found at once

    def starting_with(self, prefix: str) -> list[str]:
        start, end = (bisect_left(self.files, prefix + last) for last in ("", "\U0010ffff"))
        return self.files[start:end]

    def has_problem(self, name: str) -> bool:
        return name in self.folders or self.starting_with(zipped := f"{name}.zip")[:1] == [zipped]


class Archive:
    """A name is a path under testdata/ or solutions/, with forward slashes."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.testdata = os.path.join(root, "testdata")
        self.solutions = os.path.join(root, "solutions")
        self.languages = languages.load(root)
        self.suffixes = languages.by_suffix(self.languages).keys()
        self.omissions: list[Omission] = []
        self.consulted = {os.path.join(root, "languages.toml")}
        self.listings: dict[str, Listing] = {}
        self.inherited: dict[str, Settings] = {}
        self.settings_read = {os.path.join(root, "languages.toml")}
        self.settings_files: dict[str, list[str]] = {}

    def listing(self, top: str, name: str) -> Listing:
        path = path_of(top, name)
        if path not in self.listings:
            self.consulted.add(path)
            found = paths.entries(path)
            folders = {entry.name for entry in found if is_subfolder(entry)}
            files = sorted(entry.name for entry in found if not is_folder(entry))
            self.listings[path] = Listing(folders, files)
        return self.listings[path]

    def defaults(self, folder: str) -> Settings:
        """Every defaults.toml from testdata/ down to this folder."""
        if below(folder, self.testdata) is None:
            return Settings()
        if folder not in self.inherited:
            self.consulted.add(path := os.path.join(folder, "defaults.toml"))
            self.settings_read.add(path)
            above = self.defaults(os.path.dirname(folder))
            self.inherited[folder] = above._replace(**settings.read(path))
        return self.inherited[folder]

    @contextmanager
    def omitting_on_error(self, path: str) -> Iterator[None]:
        """One problem's trouble stops no other."""
        try:
            yield
        except (JudgeError, OSError) as error:
            self.omissions.append(Omission(path, f"- {error}", is_fault=True))

    def name_of(self, path: str, *tops: str) -> str | None:
        """A path's name under the first of these folders that holds it."""
        resolvers = os.path.abspath, os.path.realpath
        names = (below(resolve(path), resolve(top)) for top in tops for resolve in resolvers)
        return next((name for name in names if name is not None), None)

    def is_source(self, file: str) -> bool:
        return suffix(file) in self.suffixes

    def owner(self, parent: str, file: str, also: str = "") -> str | None:
        """The problem of a file in solutions/<parent>, as it would be if `also` were there too."""
        listing, name = self.listing(self.testdata, parent), stem(file)
        while name and name != also and not listing.has_problem(name):
            name = name.rpartition("_")[0]
        return posixpath.join(parent, name) if name else None

    def files_of(self, name: str) -> list[str]:
        """The paths in solutions/ whose stems are this name, or continue it with an underscore."""
        parent, last = posixpath.split(name)
        listing, folder = self.listing(self.solutions, parent), path_of(self.solutions, parent)
        files = listing.starting_with(f"{last}.") + listing.starting_with(f"{last}_")
        return [os.path.join(folder, file) for file in sorted(files, key=natural_order)]

    def solutions_of(self, name: str) -> list[str]:
        sources = filter(self.is_source, self.files_of(name))
        return [path for path in sources if self.owner(posixpath.dirname(name), path) == name]

    def with_stem(self, name: str) -> list[str]:
        sources = filter(self.is_source, self.files_of(name))
        return [path for path in sources if stem(path) == posixpath.basename(name)]

    def has_name(self, name: str) -> bool:
        parent, last = posixpath.split(name)
        return self.listing(self.testdata, parent).has_problem(last) or bool(self.with_stem(name))

    def files_below(self, name: str, is_library: bool = False) -> Iterator[tuple[str, str, bool]]:
        """Each file in solutions/<name> or deeper: its parent, its name, and if it is a library."""
        folders, files = self.listing(self.solutions, name)
        is_library = is_library or (name != "" and "__init__.py" in files)
        for file in sorted(files, key=natural_order):
            yield name, file, is_library or file.startswith("_")
        for child in sorted(folders, key=natural_order):
            is_apart = is_library or child[0] == "_" or child in TOOL_FOLDERS
            yield from self.files_below(posixpath.join(name, child), is_apart)

    def nested_in(self, name: str) -> set[str]:
        """The folders inside a problem's that are problems of their own."""
        if not os.path.isdir(path_of(self.solutions, name)):
            return set()
        sources = (each for each in self.files_below(name) if self.is_source(each[1]))
        owners = (self.owner(parent, file) for parent, file, _ in sources)
        return {path_of(self.testdata, owner) for owner in owners if owner}

    def unread_above(self, path: str) -> Iterator[str]:
        """The settings that a user may have meant for this problem, and that it does not get."""
        if not (name := below(path, self.testdata)):
            return
        for parent in dict.fromkeys(["", *ancestors(posixpath.dirname(name))]):
            for top in self.testdata, self.solutions, self.root:
                if (folder := path_of(top, parent)) not in self.settings_files:
                    is_shared = not (parent and self.solutions_of(parent))  # not another problem's
                    files = self.listing(top, parent).files if is_shared else []
                    self.settings_files[folder] = [*filter(SETTINGS.fullmatch, files)]
                found = (os.path.join(folder, file) for file in self.settings_files[folder])
                yield from (each for each in found if each not in self.settings_read)

    def is_described(self, name: str) -> bool:
        return any(file in PROBLEM_FILES for file in self.listing(self.testdata, name).files)

    def is_group(self, name: str) -> bool:
        """Whether a folder that has no solution holds problems, and is not one itself."""
        folders, files = self.listing(self.testdata, name)
        if name == "" or self.nested_in(name):
            return True
        if self.is_described(name):
            return False
        if "defaults.toml" in files or (folders and os.path.isdir(path_of(self.solutions, name))):
            return True
        children = (posixpath.join(name, folder) for folder in folders)
        return any(self.is_described(child) or self.is_group(child) for child in children)

    def enclosing_problem(self, name: str) -> str | None:
        """The problem that a folder under testdata/ is, or is part of."""
        steps = name.split("/")
        names = ["/".join(steps[:depth]) for depth in range(1, len(steps) + 1)]
        solved = [each for each in names if self.solutions_of(each)]
        return solved[-1] if solved else next((n for n in names if not self.is_group(n)), None)

    def unsolved(self, name: str, solved: Collection[str]) -> Iterator[str]:
        if name in solved:
            return
        if not self.is_group(name):
            yield name
            return
        folders, files = self.listing(self.testdata, name)
        for file in files:
            is_used = posixpath.join(name, stem(file)) in solved and suffix(file) == ".zip"
            if suffix(as_meant(file)) in (".in", ".zip", ".kpp") and not is_used:
                path = path_of(self.testdata, f"{name}/{file}")
                self.omissions.append(Omission(path, "is in no problem's folder; move it into one"))
        for folder in folders:
            yield from self.unsolved(posixpath.join(name, folder), solved)

    def no_problem(self, parent: str, file: str) -> str:
        folders = self.listing(self.testdata, parent).folders
        hint = near_miss(stem(file), folders) if len(self.omissions) < MOST_HINTS else ""
        advice = hint or "; create it, or start the file's name with _ if it is a library"
        return f"has no problem: there is no testdata/{posixpath.join(parent, stem(file))}/{advice}"

    def target(self, name: str, solutions: list[str]) -> Target:
        path = path_of(self.testdata, name)
        return Target(name, path if os.path.isdir(path) else f"{path}.zip", solutions)

    def targets_under(self, name: str) -> list[Target]:
        """Every problem at or below a name. What has no place among them becomes an omission."""
        solved: dict[str, list[str]] = {}
        (parent, last), beside = posixpath.split(name), set()
        for spelling, mark in product({last, last.lower(), last.upper()} - {""}, "._-"):
            files = self.listing(self.solutions, parent).starting_with(spelling + mark)
            beside |= {file for file in files if self.owner(parent, file) in (name, None)}
        own = [(parent, file, False) for file in sorted(beside, key=natural_order)]
        for parent, file, is_library in [*own, *self.files_below(name)]:
            owner, path = self.owner(parent, file), path_of(self.solutions, f"{parent}/{file}")
            if self.is_source(file) and owner:
                solved.setdefault(owner, []).append(path)
            elif self.is_source(file) and not is_library:
                # As released, a script at the top that has no problem makes the exit status 2.
                is_fault = not parent and not name and suffix(file) == ".py"
                self.omissions.append(Omission(path, self.no_problem(parent, file), is_fault))
            elif not is_library and (reason := source_advice(file, self.suffixes)):
                self.omissions.append(Omission(path, reason))
            elif not is_library and suffix(as_meant(file)) == ".in":
                self.omissions.append(Omission(path, "looks like a case; those go in testdata/"))
        if os.path.isdir(path_of(self.testdata, name)):
            solved.update({each: [] for each in self.unsolved(name, solved)})
        order = sorted(solved, key=lambda each: [*map(natural_order, each.split("/"))])
        return [self.target(each, solved[each]) for each in order]


def path_of(top: str, name: str) -> str:
    return os.path.join(top, *filter(None, name.split("/")))
