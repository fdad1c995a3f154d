"""Unpack a zip into a temporary folder, which lasts until the judge ends or the zip changes."""

import lzma
import os
import posixpath
import re
import shutil
import stat
import tempfile
import zipfile
import zlib

from localjudge import paths
from localjudge.errors import JudgeError

MOST_BYTES = 2 << 30
MOST_FILES = 100_000
ENCRYPTED = 0x1
METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, NotImplementedError)
# Names that mean something to a layout, and so are not just a wrapper.
MEANINGFUL = {"in", "out", "input", "output"}
opened: dict[str, tuple[object, tempfile.TemporaryDirectory[str]]] = {}


def unpacked(path: str) -> str:
    stamp = os.path.getmtime(path), os.path.getsize(path)
    if path in opened and opened[path][0] != stamp:
        opened.pop(path)[1].cleanup()
    if path not in opened:
        scratch = tempfile.TemporaryDirectory(prefix="judge-zip-")
        try:
            with zipfile.ZipFile(path) as archive:
                extract(archive, scratch.name)
        except (*DAMAGE, JudgeError, OSError) as error:
            scratch.cleanup()
            cause = f"it is damaged or not a zip ({error})" if isinstance(error, DAMAGE) else error
            raise JudgeError(f"cannot unpack {paths.shown(path)}: {cause}") from None
        opened[path] = stamp, scratch
        paths.unpacked_from[scratch.name] = path
    folder = opened[path][1].name
    while len(inside := paths.entries(folder)) == 1 and inside[0].is_dir():
        if inside[0].name in MEANINGFUL:
            break
        folder = inside[0].path  # the folder that was zipped
    return folder


def extract(archive: zipfile.ZipFile, folder: str) -> None:
    members = vetted(archive.infolist())
    links = {name: each for name, each in members.items() if stat.S_ISLNK(each.external_attr >> 16)}
    for name, member in members.items():
        path = os.path.join(folder, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        if name not in links:
            with archive.open(member) as packed, open(path, "xb") as file:
                shutil.copyfileobj(packed, file)
            if member.external_attr >> 16 & stat.S_IXUSR:
                os.chmod(path, 0o700)
    for name in links:
        target, steps = name, 0
        while target in links and (steps := steps + 1) < 10:
            with archive.open(links[target]) as packed:
                text = os.fsdecode(packed.read(4096))
            target = posixpath.normpath(posixpath.join(posixpath.dirname(target), text))
        if target not in members or target in links:
            raise JudgeError(f"the link {name} points outside it, or not at a file")
        os.link(os.path.join(folder, target), os.path.join(folder, name))


def vetted(listed: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    """The files by name. Reading stops at a member's declared size, so that can be trusted."""
    if len(listed) > MOST_FILES:
        raise JudgeError(f"it holds {len(listed):,} files; the most is {MOST_FILES:,}")
    if (size := sum(member.file_size for member in listed)) > MOST_BYTES:
        raise JudgeError(f"it would unpack to {size / (1 << 30):.1f} GB; the most is 2 GB")
    members = {}
    for member in listed:
        name = member.filename.replace("\\", "/")  # as older Windows tools write it
        if re.match("/|[A-Za-z]:", name) or ".." in name.split("/"):
            raise JudgeError(f"its member {member.filename} points outside it")
        if member.flag_bits & ENCRYPTED:
            raise JudgeError("it is encrypted; unpack it yourself")
        if member.compress_type not in METHODS:
            method = "Deflate64" if member.compress_type == 9 else f"method {member.compress_type}"
            raise JudgeError(f"Python cannot read its compression, {method}; unpack it yourself")
        if name.endswith("/") or "__MACOSX" in name.split("/"):
            continue
        name = posixpath.normpath(name)
        if name in members:
            raise JudgeError(f"it holds two files named {name}")
        members[name] = member
    return members
