"""Read from a program's text which of the user's other files it may load."""

import os
import re
import sys

from localjudge.paths import all_files, ancestors, suffix

IMPORT = re.compile(
    r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]*(\([^)]*|[^;\n#]*)"
)
LITERAL = re.compile(r"""["']([^"'\n\0]{1,200})["']""")
RUST_MODULE = re.compile(r"\bmod\s+(\w+);")
LOADED_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".json", ".h", ".hpp", ".c", ".cpp", ".rs")


def files_used(source: str, root: str) -> set[str]:
    """The source and all that it may load. A file that is named but missing is listed too."""
    if os.path.isdir(source):
        return set(all_files(source))
    home = os.path.dirname(os.path.realpath(source))
    from_environment = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    search = [folder for folder in ancestors(home) if folder == home or folder.startswith(root)]
    search += map(os.path.abspath, from_environment)
    found, unread = {source}, [source]
    for path in unread:
        if suffix(path) in LOADED_SUFFIXES and os.path.isfile(path):
            fresh = named_in(path, search) - found
            found |= fresh
            unread += fresh
    return found


def named_in(path: str, search: list[str]) -> set[str]:
    with open(path, encoding="utf-8", errors="replace") as file:
        text, folder = file.read(), os.path.dirname(path)
    literals = set(LITERAL.findall(text))
    if suffix(path) != ".py":
        names = literals | {f"{name}.js" for name in literals if name.startswith(".")}
        names |= {f"{name}.rs" for name in RUST_MODULE.findall(text)}
        return {os.path.join(folder, name) for name in names if suffix(name) in LOADED_SUFFIXES}
    if "sys.path" in text:  # then any text may be a folder that it adds
        added = {os.path.normpath(os.path.join(top, name)) for top in search for name in literals}
        search += sorted(filter(os.path.isdir, added.difference(search)))
    files = set()
    for package, listed in IMPORT.findall(text):
        dots = len(package) - len(package.lstrip("."))
        tops = ancestors(folder)[dots - 1 : dots] if dots else search
        for name in re.findall(r"(?:^|[(,])\s*([\w.*]+)", listed):
            steps = [step for step in f"{package}.{name}".split(".") if step not in ("", "*")]
            if steps and (dots or steps[0] not in sys.stdlib_module_names):
                stems = [
                    os.path.join(top, *steps[:n]) for top in tops for n in range(1, len(steps) + 1)
                ]
                files |= {each + end for each in stems for end in (".py", f"{os.sep}__init__.py")}
    return files
