"""Dynamic selection: a committee for each query."""
