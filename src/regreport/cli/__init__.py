"""The command. It calls only the API, and loads no NumPy before the arguments are known to be good."""
