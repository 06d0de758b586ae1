"""A few format-neutral blocks, filled from the outlines."""
