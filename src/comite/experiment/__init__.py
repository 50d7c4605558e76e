"""A study as data: datasets, splits, methods, metrics and the answer. Pure functions, and no files."""
