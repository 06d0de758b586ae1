"""`python -m regreport`, for where the command is not on the PATH."""

import os
import sys

# Python has put the current folder first on the import path, where a student's random.py would replace the real one.
if not sys.flags.safe_path and not __file__.startswith(f"{sys.path[0]}{os.sep}regreport{os.sep}"):
    del sys.path[0]

from regreport.cli.main import run

run()
