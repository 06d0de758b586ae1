"""The command. Nothing here loads NumPy before the arguments are known to be good."""
