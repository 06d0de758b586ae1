"""A table and options in, results out. Remedies, comparisons and class versions run the same steps again."""
