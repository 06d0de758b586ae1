"""A first look at the columns, before any model."""
