"""What each word of the command line names: a problem, a folder of them, a file or a package."""

import os
import posixpath
from collections.abc import Mapping, Sequence
from typing import Any

from localjudge.errors import JudgeError, near_miss
from localjudge.find.archive import Archive, Target, path_of
from localjudge.find.folder import is_package, is_zip
from localjudge.model import COMMANDS, Problem
from localjudge.paths import below, shown, stem


def is_repository(folder: str) -> bool:
    return all(os.path.isdir(f"{folder}/{part}") for part in ("solutions", "testdata"))


def in_place(archive: Archive, word: str, given: Mapping[str, Any]) -> list[Problem] | None:
    """The problems that lie outside our own layout. None, if the word is to be looked up in it."""
    path, is_file = os.path.abspath(word), os.path.isfile(word)
    is_top = path == archive.root and is_repository(path)
    is_name = not is_file and os.getcwd() == archive.root and archive.has_name(word)
    if not os.path.exists(word) or is_top or is_name or is_zip(path) or is_package(path):
        return None
    if archive.name_of(path, archive.testdata, archive.solutions) is not None:
        return None
    from localjudge.find import beside

    found = [*beside.problems(path, archive, given)]
    return None if is_file and found and not found[0].cases and archive.owner("", path) else found


def named(archive: Archive, word: str) -> list[Target]:
    path, name = os.path.abspath(word), word.replace(os.sep, "/").rstrip("/")
    is_outside = below(path, archive.testdata) is None and not archive.has_name(word)
    if is_outside and (is_zip(path) or is_package(path)):
        return [Target(os.path.basename(path), path, [])]
    if not os.path.isabs(word) and not {"", ".", ".."}.intersection(name.split("/")):
        parent, last = posixpath.split(name)
        if last in archive.listing(archive.testdata, parent).folders:
            return in_folder(archive, name)
        if files := archive.with_stem(name):
            return [for_file(archive, path) for path in files]
    is_from_here = name.split("/")[0] in (".", "..")
    for start in ["."] if is_from_here else [".", archive.root, archive.solutions]:
        path = os.path.abspath(os.path.join(start, word))
        if os.path.isfile(path):
            return [for_file(archive, path)]
        if word and (inner := folder_name(archive, path)) is not None:
            return in_folder(archive, inner)
    raise JudgeError(f"no problem or file named '{word}'{nearest(archive, name)}")


def folder_name(archive: Archive, path: str) -> str | None:
    """None, unless this is a folder that means something in the repository."""
    if not os.path.isdir(path):
        return None
    is_root = os.path.samefile(path, archive.root)
    return "" if is_root else archive.name_of(path, archive.testdata, archive.solutions)


def in_folder(archive: Archive, name: str) -> list[Target]:
    has_cases = name and os.path.isdir(path_of(archive.testdata, name))
    if has_cases and not archive.nested_in(name):
        name = archive.enclosing_problem(name) or name
    return archive.targets_under(name)


def for_file(archive: Archive, path: str) -> Target:
    folder, file = os.path.split(path)
    inside = archive.name_of(folder, archive.testdata)
    parent = archive.name_of(folder, archive.solutions) or ""
    name = archive.enclosing_problem(inside) if inside else archive.owner(parent, file)
    if name is None:
        name = posixpath.join(parent, stem(file))
        fault = f"{shown(path)} {archive.no_problem(parent, file)}; --tests DIR names other cases"
        return Target(name, path_of(archive.testdata, name), [path], fault)
    return archive.target(name, [path])


def on_other_tests(archive: Archive, words: Sequence[str], tests: str) -> Target:
    if not words:
        raise JudgeError("--tests needs a program to judge: PROGRAM --tests DIR")
    path, programs = os.path.abspath(tests), []
    if not os.path.isdir(path) and not is_zip(path):
        raise JudgeError(f"--tests: {tests} is not a folder or a zip")
    for word in words:
        is_ours = folder_name(archive, word) is not None or archive.has_name(word)
        if os.path.isfile(word) or (os.path.isdir(word) and not is_ours):
            programs.append(os.path.abspath(word))
        else:
            programs += [each for target in named(archive, word) for each in target.solutions]
    return Target(os.path.basename(path), path, programs)


def nearest(archive: Archive, name: str) -> str:
    sources = [(p, file) for p, file, _ in archive.files_below("") if archive.is_source(file)]
    known = [posixpath.join(parent, stem(file)) for parent, file in sources]
    known += archive.listing(archive.testdata, "").folders
    if elsewhere := [each for each in known if posixpath.basename(each) == name]:
        return f"; did you mean '{elsewhere[0]}'?"
    return near_miss(os.path.splitext(name)[0], [*known, *COMMANDS]) or near_miss(stem(name), known)
