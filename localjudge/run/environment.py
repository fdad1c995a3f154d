"""The environment that programs get: the user's, less what would make them unlike on a site."""

import os

UNLIKE_A_SITE = {
    "PYTHONUNBUFFERED",  # changes a solution's speed, and hides a missing flush
    "PYTHONOPTIMIZE",  # drops every assert, and so lets a validator pass anything
    "PYTHONINTMAXSTRDIGITS",
    "PYTHONINSPECT",
    "FORCE_COLOR",  # Node would colour the numbers that it prints, and Python its tracebacks
    "PYTHON_COLORS",
}
SEARCH_PATHS = ("PYTHONPATH", "NODE_PATH", "LD_LIBRARY_PATH", "CPATH", "CPLUS_INCLUDE_PATH")


def environment() -> dict[str, str]:
    variables = {key: value for key, value in os.environ.items() if key not in UNLIKE_A_SITE}
    variables.setdefault("PYTHONUTF8", "1")  # cases are UTF-8, whatever the locale
    for key in filter(variables.get, SEARCH_PATHS):  # programs run in another folder
        variables[key] = os.pathsep.join(map(os.path.abspath, variables[key].split(os.pathsep)))
    return variables
