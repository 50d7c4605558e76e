"""The default committee: a mixed pool, judged on held-out answers and selected for each query."""
