"""The user's cache of builds.

Each build gets a new folder, which nothing refers to until a record is renamed into place as
its last step. So a build that is cut short, or that races another, leaves no broken entry.
"""

import atexit
import hashlib
import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from localjudge import casefile
from localjudge.errors import JudgeError
from localjudge.paths import all_files, entries

LIMIT_BYTES = 1 << 30
IN_USE_SECONDS = 600  # another judge may be running what was used so lately
MOVE = "XDG_CACHE_HOME moves the cache"
STARTED = time.time()
unpublished: set[str] = set()


class Entry(NamedTuple):
    folder: str
    uses: tuple[str, ...]
    warnings: tuple[str, ...] = ()


def home() -> str:
    base = os.environ.get("XDG_CACHE_HOME", "")
    if not os.path.isabs(base):
        local = os.environ.get("LOCALAPPDATA") if sys.platform == "win32" else None
        base = local or os.path.expanduser("~/.cache")
    return os.path.join(base, "localjudge")


def digest(path: str) -> str | None:
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):
        return None


def key_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def sizes(folder: str) -> dict[str, int]:
    return {path.removeprefix(folder): os.lstat(path).st_size for path in all_files(folder)}


def stamp(path: str) -> list[int] | None:
    """What changes when a file does, whatever its mtime is set to."""
    try:
        stat = os.stat(path)
    except (OSError, ValueError):
        return None
    return [stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size, stat.st_ino]


def fetch(key: str, variables: Mapping[str, str]) -> Entry | None:
    with suppress(OSError, ValueError, KeyError, TypeError):
        record = json.loads(casefile.read(os.path.join(home(), f"{key}.json")))
        folder = os.path.join(home(), record["folder"])
        checks = (stamp, "stamps"), (variables.get, "variables"), (sizes(folder).get, "sizes")
        if all(now(name) == then for now, part in checks for name, then in record[part].items()):
            with suppress(OSError):
                os.utime(folder)
            return Entry(folder, tuple(record["uses"]), tuple(record["warnings"]))
    return None


def new_folder(key: str) -> str:
    """It is removed when the judge ends, unless it is published or kept."""
    try:
        os.makedirs(home(), exist_ok=True)
        unpublished.add(folder := tempfile.mkdtemp(prefix=f"{key}-", dir=home()))
    except OSError as error:
        raise JudgeError(f"cannot write to {home()}: {error.strerror}; {MOVE}") from None
    return folder


@atexit.register
def remove_unpublished() -> None:
    for folder in unpublished:
        shutil.rmtree(folder, ignore_errors=True)


def publish(key: str, entry: Entry, files: Iterable[str], variables: dict[str, object]) -> None:
    """The entry is good for as long as these files and variables stay as they are."""
    folder, stamps = entry.folder, {path: stamp(path) for path in files}
    record = {"folder": os.path.basename(folder), "uses": entry.uses, "sizes": sizes(folder)}
    record |= {"stamps": stamps, "variables": variables, "warnings": entry.warnings}
    draft = casefile.write(os.path.join(folder, "record"), json.dumps(record).encode())
    os.replace(draft, os.path.join(home(), f"{key}.json"))
    unpublished.discard(folder)


def trim() -> None:
    """Remove what was used longest ago, until the cache is within its limit."""
    found = []
    for entry in entries(home()):
        with suppress(OSError):  # another judge is trimming too
            if entry.is_dir():
                found.append((entry.stat().st_mtime, entry.path, sum(sizes(entry.path).values())))
    excess = sum(size for _, _, size in found) - LIMIT_BYTES
    for used_at, folder, size in sorted(found):
        if excess <= 0 or used_at > STARTED - IN_USE_SECONDS:
            return
        shutil.rmtree(folder, ignore_errors=True)
        excess -= size
        with suppress(OSError):  # if the record is a newer build's, that is only built again
            os.unlink(folder.rpartition("-")[0] + ".json")


def keep(data: bytes) -> str:
    """Put an input that has no place among the cases where it is not lost."""
    unpublished.discard(folder := new_folder("kept"))
    return casefile.write(os.path.join(folder, "input"), data)
