"""Where `judge.py` and the installed command begin. It is here to make them start quickly."""

import gc
import sys


def main(home: str | None = None) -> int:
    """`home` is the repository to fall back on when the current folder is not in one."""
    gc.disable()  # importing makes many objects and no garbage
    try:
        from localjudge.run.system import head_start

        with head_start():
            from localjudge import cli

            gc.freeze()
            gc.enable()
            return cli.main(sys.argv[1:], home)
    except KeyboardInterrupt:  # before the command line has set its own handler
        return 130
