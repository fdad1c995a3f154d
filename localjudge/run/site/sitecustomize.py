"""Any Python 3 runs this at its start, if this folder is on PYTHONPATH.

The user's library goes after the standard one, so that a math.py in it harms nothing.
"""

import os
import sys


def add_library(folders: str) -> None:
    installed = [index for index, path in enumerate(sys.path) if path.endswith("-packages")]
    place = installed[0] if installed else len(sys.path)
    sys.path[place:place] = filter(None, folders.split(os.pathsep))


add_library(os.environ.get("LOCALJUDGE_LIBRARY", ""))
