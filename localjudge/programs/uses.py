"""Which of the user's files does a program use? The cache, --watch, profile and verify all ask.

The answer is read from the program's text and its command, so it is there before any build, and
after one that fails. It errs towards too many files: a branch that is never taken counts too.
"""

import os
import re
from collections.abc import Iterable, Iterator

from localjudge.paths import all_files, ancestors, stem, suffix
from localjudge.programs import includes
from localjudge.programs.includes import code_of, text_of
from localjudge.programs.source import JAVA_TYPE, Source, java_code
from localjudge.run.runner import environment

JAVA_PATH = re.compile(r"(?:^|\0)(?:-cp|--?(?:source|class)-?path)[\0=]([^\0]*)")
JS_ENDINGS = ("", ".js", ".cjs", ".mjs", ".json", "/index.js", "/package.json")
JS_IMPORT = (
    r"""\b(?:require\s*\(|import\s*\(?|from)(?:[\w.]+\()?(\s*__dirname\W*?)?\s*["'`]([^"'`\n]+)"""
)
# With these a build reads files that nothing lists: libraries, plug-ins, or more options.
UNTRACEABLE = re.compile(r"@|-[LB]|-l(?!m$)|-Wl,.*/|-Wp,|--?(sysroot|extern|proc|specs|fprofile)")


class Uses:
    def __init__(self, source: Source, wrapper: Iterable[str] = ()) -> None:
        """`wrapper` is the words of a compiler that is a script."""
        self.source, self.variables, language = source, environment(), source.language
        self.words = [*language.build[1:], *language.flags, *wrapper]
        self.search = includes.include_path(self.words, self.variables, language.name)
        self.files = [*source.files]  # those that exist, the program's own first
        self.looked_at = {source.path, *self.files, *all_files(source.path)}  # missing ones too
        self.seen = {*map(os.path.realpath, self.files)}
        self.is_traceable = not any(map(UNTRACEABLE.match, self.words))
        self.add(re.sub(r"^(@|-include|--?\w+=)", "", word) for word in self.words)
        in_flags = " ".join(language.flags)
        self.in_command = [path for path in self.files[len(source.files) :] if path in in_flags]
        self.imports = None
        if language.name == "python" and source.files:
            from localjudge.programs.imports import Imports

            self.imports = Imports(self.files[0], self.folders_in("PYTHONPATH"), source.library)
            self.add([*self.imports.files, *self.imports.missing])
        readers = {"java": self.in_java, "rust": self.in_rust, "javascript": self.in_javascript}
        if reader := self.in_c if source.is_c else readers.get(language.name):
            for path in self.files:
                self.add(reader(path))

    def add(self, paths: Iterable[str]) -> None:
        for path in filter(os.path.isabs, paths):
            self.looked_at.add(path)
            if os.path.isfile(path) and (real := os.path.realpath(path)) not in self.seen:
                self.seen.add(real)
                self.files.append(path)

    def folders_in(self, variable: str) -> list[str]:
        return [*filter(None, self.variables.get(variable, "").split(os.pathsep))]

    def in_c(self, path: str) -> Iterator[str]:
        code = code_of(text_of(path))
        named = [each.rest for each in includes.directives(code) if each.names_a_file]
        named += re.findall(r"__has_(?:include|embed)\w*\s*\((?=(.{0,300}))", code)
        if path == self.files[0]:
            pairs = zip(self.words, self.words[1:])
            named += [f'"{name}"' for option, name in pairs if option in ("-include", "-imacros")]
        for operand in named:
            candidates = self.search.candidates(operand, path)
            self.is_traceable &= candidates is not None and ".incbin" not in code
            yield from candidates or ()
            system = includes.IncludePath([], ["/usr/local/include", "/usr/include"])
            self.looked_at.update(system.candidates(operand, path) or ())

    def in_rust(self, path: str) -> Iterator[str]:
        text, folder = text_of(path), os.path.dirname(path)
        for name in re.findall(r'(?:include\w*!\s*\(|#\[path\s*=)\s*"([^"\n]+)"', text):
            yield os.path.join(folder, name)
        for name in re.findall(r"\bmod\s+(\w+)\s*;", text):
            for top in folder, os.path.join(folder, stem(path)):
                yield from (os.path.join(top, f"{name}.rs"), os.path.join(top, name, "mod.rs"))

    def in_java(self, path: str) -> Iterator[str]:
        """The classes that it names and does not declare, in the packages that it names."""
        code = java_code(path) if suffix(path) == ".java" else ""
        names = set(re.findall(r"[\w$]+", code))
        names -= set(re.findall(JAVA_TYPE, code))
        given = os.pathsep.join(JAVA_PATH.findall("\0".join(self.words))).split(os.pathsep)
        for top in filter(os.path.isabs, given + self.folders_in("CLASSPATH")):
            self.is_traceable &= not top.endswith("*")
            self.looked_at.update([top], (folder for folder, _, _ in os.walk(top)))
            for file in all_files(top):
                steps = os.path.relpath(os.path.splitext(file)[0], top).split(os.sep)
                if suffix(file) in (".java", ".class") and names.issuperset(steps):
                    yield file

    def in_javascript(self, path: str) -> Iterator[str]:
        folder = os.path.dirname(path)
        installed = [os.path.join(top, "node_modules") for top in ancestors(folder)]
        for is_beside, name in re.findall(JS_IMPORT, code_of(text_of(path))):
            name = f"./{name}" if is_beside else name
            for top in [folder] if name[0] in "./" else installed + self.folders_in("NODE_PATH"):
                yield from (os.path.normpath(os.path.join(top, name + end)) for end in JS_ENDINGS)
