"""List folders in a person's order, and write paths as a person would."""

import os
import re
from functools import cache

TEMPLATES = os.path.join(os.path.dirname(__file__), "templates")
unpacked_from: dict[str, str] = {}  # each temporary folder that stands for a zip or a .prob


def entries(folder: str) -> list[os.DirEntry[str]]:
    """A folder's visible entries. A missing folder is empty."""
    if not os.path.isdir(folder):
        return []
    with os.scandir(folder) as found:
        return [entry for entry in found if not entry.name.startswith((".", "__pycache__"))]


def listing(folder: str) -> list[os.DirEntry[str]]:
    return sorted(entries(folder), key=lambda entry: natural_order(entry.name))


def all_files(folder: str) -> list[str]:
    """At any depth, hidden ones too."""
    return [os.path.join(top, name) for top, _, names in os.walk(folder) for name in names]


def natural_order(name: str) -> tuple[str, str]:
    """2 before 10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name), name


def is_folder(entry: os.DirEntry[str]) -> bool:
    """Unlike is_dir(), this does not raise on a link that points at itself."""
    return os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()


def is_subfolder(entry: os.DirEntry[str]) -> bool:
    """Not a link back to a folder that its own path passes through."""
    above = ancestors(os.path.dirname(entry)) if entry.is_symlink() else []
    return is_folder(entry) and not any(os.path.samefile(entry, folder) for folder in above)


def ancestors(folder: str) -> list[str]:
    """The folder itself first."""
    parent = os.path.dirname(folder)
    return [folder, *(ancestors(parent) if parent and parent != folder else [])]


def stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def suffix(path: str) -> str:
    return os.path.splitext(path)[1]


def below(path: str, folder: str) -> str | None:
    """The path from the folder, with forward slashes; None if it lies elsewhere."""
    prefix, path = os.path.join(folder, ""), os.path.join(path, "")
    return path[len(prefix) : -1].replace(os.sep, "/") if path.startswith(prefix) else None


def origin(path: str) -> str:
    """A file that was unpacked is named by its zip, or its .prob."""
    for folder in filter(unpacked_from.get, ancestors(path) if unpacked_from else []):
        return origin(unpacked_from[folder] + path.removeprefix(folder))
    return path


def shown(path: str, start: str = ".") -> str:
    """The path from `start` if it lies under it; otherwise in full."""
    prefix = os.path.join(os.path.abspath(start), "")
    return origin(path).removeprefix(prefix).replace(os.sep, "/")


@cache
def is_pypy(python: str) -> bool:
    return any("pypy" in os.path.basename(path) for path in (python, os.path.realpath(python)))
