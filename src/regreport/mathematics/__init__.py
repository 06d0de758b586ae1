"""A subset of LaTeX mathematics, parsed into one tree that every format draws."""
