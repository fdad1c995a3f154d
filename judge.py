"""The local judge's front door. Try `python judge.py --help`."""

import os
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):
        sys.stderr.write("judge: needs Python 3.11 or later, not " + sys.version.split()[0] + "\n")
        sys.exit(2)

    from localjudge.entry import main

    sys.exit(main(home=os.path.dirname(os.path.abspath(__file__))))
