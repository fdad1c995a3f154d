"""The built-in languages. A repository's languages.toml has the same keys, and overrides these."""

SANITIZERS = "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
BUILT_IN: dict[str, dict[str, object]] = {
    "python": {"suffixes": [".py", ".py3"], "run": "{python} {source}"},
    # Only where a package says that a .py file is this.
    "python2": {"run": "python2 {source}", "version": "python2 --version"},
    "c": {
        "suffixes": [".c"],
        "flags": "-std=gnu17 -O2",
        "debug_flags": f"-O0 -g -Wall -Wextra {SANITIZERS}",
        "build": "gcc -DONLINE_JUDGE {flags} -MD -MF {uses} -o {binary} {sources} -lm",
        "run": "{binary}",
    },
    "cpp": {
        "suffixes": [".cpp", ".cc", ".cxx", ".c++", ".C"],
        "flags": "-std=gnu++20 -O2",
        "debug_flags": f"-O0 -g -Wall -Wextra {SANITIZERS} -D_GLIBCXX_DEBUG",
        "build": "g++ -DONLINE_JUDGE {flags} -MD -MF {uses} -o {binary} {sources}",
        "run": "{binary}",
        "precompile": "bits/stdc++.h",
    },
    "rust": {
        "suffixes": [".rs"],
        "flags": "--edition=2021 -C opt-level=3",
        "debug_flags": "-C overflow-checks=on -C debug-assertions=on",
        "build": "rustc --cfg ONLINE_JUDGE {flags} --crate-name main"
        " --emit=link,dep-info --out-dir {folder} {source}",  # this writes {binary} and {uses}
        "run": "{binary}",
        "version": "rustc --version",  # rustup changes the compiler without touching this file
    },
    "java": {
        "suffixes": [".java"],
        "copy_as": "{public_class}.java",
        "build": "javac -encoding UTF-8 -J-XX:TieredStopAtLevel=1 {flags} -d {folder} {sources}",
        "run": "java -DONLINE_JUDGE=true {assertions} -Xmx{memory_mb}m -Xss{stack_kb}k"
        " -XX:+UseSerialGC -XX:NewRatio=15"  # a large array has to fit the old generation
        " -XX:-UsePerfData -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Duser.language=en"
        " -Duser.country=US -cp {folder} {main_class}",
        "out_of_memory": "java.lang.OutOfMemoryError",
        "spare_memory": 96,
    },
    "go": {
        "suffixes": [".go"],
        "copy_as": "main.go",  # go gives meanings to names such as a_test.go
        "build": "go build -buildmode=exe -tags ONLINE_JUDGE {flags} -o {binary} {sources}",
        "run": "{binary}",
        "version": "go version",
    },
    "javascript": {
        "suffixes": [".js", ".mjs", ".cjs"],
        "build": "node --check {source}",
        "run": "node --stack-size={safe_stack_kb} --max-old-space-size={memory_mb}"
        " {flags} {source}",
        "out_of_memory": "JavaScript heap out of memory",
    },
}
