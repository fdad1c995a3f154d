"""Run a script while its stack is written to a file: sampler.py SAMPLES SCRIPT [ARGUMENT...]

A handler written in Python runs only between instructions, and so blames the wrong line for one
long call such as `x in seen`. faulthandler's is in C: it notes the running thread's line at once,
and writes it straight out, so the samples outlive a kill. This file must run on any Python 3.
"""

import faulthandler
import os
import runpy
import signal
import sys

INTERVAL_SECONDS = 0.004

if __name__ == "__main__":
    samples = os.open(sys.argv[1], os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    del sys.argv[:2]
    sys.path[0] = os.path.dirname(os.path.realpath(sys.argv[0]))
    if sys.platform == "win32":
        faulthandler.dump_traceback_later(INTERVAL_SECONDS, repeat=True, file=samples)
    else:
        faulthandler.register(signal.SIGPROF, file=samples, all_threads=False)
        signal.setitimer(signal.ITIMER_PROF, INTERVAL_SECONDS, INTERVAL_SECONDS)
    runpy.run_path(sys.argv[0], run_name="__main__")
