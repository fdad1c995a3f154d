"""The run step's code for this operating system."""

import sys

if sys.platform == "win32":
    from contextlib import nullcontext as head_start

    from localjudge.run.windows import Backend, describe_status
else:
    from localjudge.run.posix import Backend, describe_status, head_start

__all__ = ["Backend", "describe_status", "head_start"]
