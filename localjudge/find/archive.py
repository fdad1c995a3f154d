"""The repository's index: which solution belongs to which problem.

solutions/timus/1033_fast.py belongs to testdata/timus/1033/. A folder is listed only when a
target needs it, so one problem costs the same in a large archive as in a small one.
"""

import os
import posixpath
from collections.abc import Collection, Iterator
from typing import NamedTuple

from localjudge import commands, settings
from localjudge.errors import JudgeError, near_miss
from localjudge.model import Omission
from localjudge.paths import below, entries, is_folder, is_loop, natural_order, shown, stem, suffix
from localjudge.programs import languages
from localjudge.programs.languages import OTHER_SOURCES
from localjudge.settings import Settings

PROBLEM_FILES = ("problem.toml", "problem.yaml", "problem.xml")
MOST_HINTS = 10  # a near miss takes a search, and there may be thousands of strays


class Pick(NamedTuple):
    """A problem, with the solutions that a target chose."""

    name: str
    path: str
    solutions: list[str]


class Listing(NamedTuple):
    folders: set[str]
    files: set[str]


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

    def listing(self, top: str, name: str) -> Listing:
        path = path_of(top, name)
        if path not in self.listings:
            self.consulted.add(path)
            found = self.listings[path] = Listing(set(), set())
            for entry in entries(path):
                if not is_folder(entry):
                    found.files.add(entry.name)
                elif not is_loop(entry):
                    found.folders.add(entry.name)
        return self.listings[path]

    def defaults(self, folder: str) -> Settings:
        """Every defaults.toml from testdata/ down to this folder."""
        if below(folder, self.testdata) is None:
            return Settings()
        if folder not in self.inherited:
            path = os.path.join(folder, "defaults.toml")
            self.consulted.add(path)
            above = self.defaults(os.path.dirname(folder))
            self.inherited[folder] = settings.overlaid_by_file(above, settings.read(path))
        return self.inherited[folder]

    # ---- Who belongs to whom

    def is_source(self, file: str) -> bool:
        return suffix(file) in self.suffixes

    def owner(self, parent: str, file: str, also: str = "") -> str | None:
        """The problem of a file in solutions/<parent>: the longest name that it starts with."""
        folders, files = self.listing(self.testdata, parent)
        name = stem(file)
        while name and name not in folders and name != also and f"{name}.zip" not in files:
            name = name.rpartition("_")[0]
        return posixpath.join(parent, name) if name else None

    def starting_with(self, name: str) -> list[str]:
        """The paths of the files in solutions/ whose names start with this one."""
        parent, last = posixpath.split(name)
        files = [
            each for each in self.listing(self.solutions, parent).files if each.startswith(last)
        ]
        folder = path_of(self.solutions, parent)
        return [os.path.join(folder, file) for file in sorted(files, key=natural_order)]

    def solutions_of(self, name: str) -> list[str]:
        sources = filter(self.is_source, self.starting_with(name))
        return [path for path in sources if self.owner(posixpath.dirname(name), path) == name]

    def files_below(self, name: str, is_library: bool = False) -> Iterator[tuple[str, str, bool]]:
        """Each file in solutions/<name> or deeper: its parent, its name, and if it is a library."""
        folders, files = self.listing(self.solutions, name)
        is_library = is_library or (name != "" and "__init__.py" in files)
        for file in sorted(files, key=natural_order):
            yield name, file, is_library or file.startswith("_")
        for folder in sorted(folders, key=natural_order):
            yield from self.files_below(
                posixpath.join(name, folder), is_library or folder[0] == "_"
            )

    def nested_in(self, name: str) -> set[str]:
        """The folders inside a problem's that are problems of their own."""
        if not os.path.isdir(path_of(self.solutions, name)):
            return set()
        sources = (each for each in self.files_below(name) if self.is_source(each[1]))
        owners = (self.owner(parent, file) for parent, file, _ in sources)
        return {path_of(self.testdata, owner) for owner in owners if owner}

    def is_group(self, name: str) -> bool:
        """Whether a folder that has no solution holds problems, and is not one itself."""
        folders, files = self.listing(self.testdata, name)
        if name == "" or self.nested_in(name):
            return True
        if files.intersection(PROBLEM_FILES):
            return False
        if "defaults.toml" in files or (folders and os.path.isdir(path_of(self.solutions, name))):
            return True
        return any(
            self.listing(self.testdata, child).files.intersection(PROBLEM_FILES)
            or self.is_group(child)
            for child in (posixpath.join(name, folder) for folder in folders)
        )

    def unsolved(self, name: str, solved: Collection[str]) -> Iterator[str]:
        if name in solved:
            return
        if not self.is_group(name):
            yield name
            return
        folders, files = self.listing(self.testdata, name)
        for file in sorted(files):
            is_used = posixpath.join(name, stem(file)) in solved and suffix(file) == ".zip"
            if suffix(file) in (".in", ".zip") and not is_used:
                path = path_of(self.testdata, f"{name}/{file}")
                self.omissions.append(Omission(path, "is in no problem's folder; move it into one"))
        for folder in folders:
            yield from self.unsolved(posixpath.join(name, folder), solved)

    def problem_round(self, name: str) -> str | None:
        """The problem that a folder under testdata/ is part of."""
        steps = name.split("/")
        names = ["/".join(steps[:depth]) for depth in range(1, len(steps) + 1)]
        solved = [each for each in names if self.solutions_of(each)]
        return solved[-1] if solved else next((n for n in names if not self.is_group(n)), None)

    # ---- Targets

    def pick(self, name: str, solutions: list[str]) -> Pick:
        path = path_of(self.testdata, name)
        return Pick(name, path if os.path.isdir(path) else f"{path}.zip", solutions)

    def under(self, name: str) -> list[Pick]:
        """Every problem at or below a name. What has no place among them becomes an omission."""
        solved = {name: own} if name and (own := self.solutions_of(name)) else {}
        beside = map(os.path.basename, self.starting_with(name) if name else [])
        foreign = [
            (posixpath.dirname(name), file, False) for file in beside if not self.is_source(file)
        ]
        for parent, file, is_library in [*foreign, *self.files_below(name)]:
            owner, path = self.owner(parent, file), path_of(self.solutions, f"{parent}/{file}")
            if self.is_source(file) and owner:
                solved.setdefault(owner, []).append(path)
            elif self.is_source(file) and not is_library:
                # As released, a script at the top that has no problem makes the exit status 2.
                is_fault = not parent and suffix(file) == ".py"
                self.omissions.append(Omission(path, self.no_problem(parent, file), is_fault))
            elif suffix(file) in OTHER_SOURCES and not is_library:
                reason = f"is in no known language; languages.toml can add {suffix(file)}"
                if below(path, path_of(self.solutions, name)) or owner == name:
                    self.omissions.append(Omission(path, reason))
        if os.path.isdir(path_of(self.testdata, name)):
            solved.update({each: [] for each in self.unsolved(name, solved)})
        order = sorted(solved, key=lambda each: [*map(natural_order, each.split("/"))])
        return [self.pick(each, solved[each]) for each in order]

    def no_problem(self, parent: str, file: str) -> str:
        hint = ""
        if len(self.omissions) < MOST_HINTS:
            hint = near_miss(stem(file), self.listing(self.testdata, parent).folders)
        advice = hint or "; create it, or start the file's name with _ if it is a library"
        return f"has no problem: there is no testdata/{posixpath.join(parent, stem(file))}/{advice}"

    def has_name(self, name: str) -> bool:
        parent, last = posixpath.split(name)
        folders, files = self.listing(self.testdata, parent)
        return last in folders or f"{last}.zip" in files or bool(self.with_stem(name))

    def with_stem(self, name: str) -> list[str]:
        sources = filter(self.is_source, self.starting_with(name))
        return [path for path in sources if stem(path) == posixpath.basename(name)]

    def has_place(self, folder: str) -> bool:
        """Whether a folder means something in the repository, and so is not a program."""
        is_top = os.path.samefile(folder, self.root) or self.has_name(folder)
        return is_top or self.name_in(self.testdata, folder, self.solutions) is not None

    def name_in(self, top: str, path: str, other_top: str = "") -> str | None:
        for folder in filter(None, (top, other_top)):
            for resolve in os.path.abspath, os.path.realpath:
                if (name := below(resolve(path), resolve(folder))) is not None:
                    return name
        return None

    def named(self, target: str) -> list[Pick]:
        """A problem's or a solution's name, a folder of them, or a path."""
        name = target.replace(os.sep, "/").rstrip("/")
        if not os.path.isabs(target) and not {"", ".", ".."}.intersection(name.split("/")):
            parent, last = posixpath.split(name)
            if last in self.listing(self.testdata, parent).folders:
                return self.in_folder(name)
            if files := self.with_stem(name):
                return [self.for_file(path) for path in files]
        for start in ".", self.root, self.solutions:
            path = os.path.abspath(os.path.join(start, target))
            if os.path.isfile(path):
                return [self.for_file(path)]
            if target and os.path.isdir(path):
                if os.path.samefile(path, self.root):
                    return self.under("")
                if (inner := self.name_in(self.testdata, path, self.solutions)) is not None:
                    return self.in_folder(inner)
        raise JudgeError(f"no problem or file named '{target}'{self.nearest(name)}")

    def in_folder(self, name: str) -> list[Pick]:
        has_cases = name and os.path.isdir(path_of(self.testdata, name))
        if has_cases and not self.nested_in(name):
            name = self.problem_round(name) or name
        return self.under(name)

    def for_file(self, path: str) -> Pick:
        folder, file = os.path.split(path)
        inside = self.name_in(self.testdata, folder)
        parent = self.name_in(self.solutions, folder) or ""
        name = self.problem_round(inside) if inside else self.owner(parent, file)
        if name is None:
            raise Stray(path, f"{self.no_problem(parent, file)}; --tests DIR names other cases")
        return self.pick(name, [path])

    def nearest(self, name: str) -> str:
        sources = [(p, file) for p, file, _ in self.files_below("") if self.is_source(file)]
        known = [posixpath.join(parent, stem(file)) for parent, file in sources]
        known += self.listing(self.testdata, "").folders
        elsewhere = [each for each in known if posixpath.basename(each) == name]
        if elsewhere:
            return f"; did you mean '{elsewhere[0]}'?"
        hint = near_miss(os.path.splitext(name)[0], [*known, *commands.NAMES])
        return hint or near_miss(stem(name), known)


class Stray(JudgeError):
    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"{shown(path)} {reason}")
        self.path = path


def path_of(top: str, name: str) -> str:
    return os.path.join(top, *filter(None, name.split("/")))
