"""The user's cache of builds.

Each build gets a new folder, which nothing refers to until a record is renamed into place as
its last step. So a build that is cut short, or that races another, leaves no broken entry.
"""

import hashlib
import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from localjudge import casefile
from localjudge.errors import JudgeError
from localjudge.paths import all_files, below, entries

LIMIT_BYTES = 1 << 30
IN_USE_SECONDS = 600  # another judge may be running what was used so lately
STARTED = time.time()


class Entry(NamedTuple):
    folder: str
    uses: tuple[str, ...]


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
    except OSError:
        return None


def key_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def sizes(folder: str) -> dict[str, int]:
    return {path.removeprefix(folder): os.lstat(path).st_size for path in all_files(folder)}


def fetch(key: str, base: str) -> Entry | None:
    """`base` is the source's folder: a build is good for any copy with the same neighbours."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        record = json.loads(casefile.read(os.path.join(home(), f"{key}.json")))
        folder = os.path.join(home(), record["folder"])
        uses = {os.path.join(base, name): known for name, known in record["uses"].items()}
        if os.path.isdir(folder) and all(digest(path) == known for path, known in uses.items()):
            found = sizes(folder)
            if all(found.get(name) == size for name, size in record["sizes"].items()):
                with suppress(OSError):
                    os.utime(folder)
                return Entry(folder, tuple(path for path, known in uses.items() if known))
    return None


def new_folder(key: str) -> str:
    try:
        os.makedirs(home(), exist_ok=True)
        return tempfile.mkdtemp(prefix=f"{key}-", dir=home())
    except OSError as error:
        cause = f"{error.strerror}; XDG_CACHE_HOME moves it"
        raise JudgeError(f"cannot write to the cache in {home()}: {cause}") from None


@contextmanager
def building(key: str) -> Iterator[str]:
    """A new folder, which is removed if the build fails or is cut short."""
    folder = new_folder(key)
    try:
        yield folder
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def publish(key: str, folder: str, base: str, uses: Iterable[str]) -> None:
    names = [below(path, base) or path for path in uses]
    # A header from elsewhere would lose to one of its name that appeared beside the source.
    names += [os.path.basename(name) for name in names]
    record = {
        "folder": os.path.basename(folder),
        "uses": {name: digest(os.path.join(base, name)) for name in names},
        "sizes": sizes(folder),
    }
    draft = casefile.write(os.path.join(folder, "record"), json.dumps(record).encode())
    os.replace(draft, os.path.join(home(), f"{key}.json"))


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
    return casefile.write(os.path.join(new_folder("kept"), "input"), data)
