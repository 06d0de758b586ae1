"""Documents to bytes. Each format is one module, with one row in the table in formats.py."""
