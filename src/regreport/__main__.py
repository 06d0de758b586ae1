"""`python -m regreport`, for where the command is not on the PATH."""

from regreport.cli.main import run

run()
