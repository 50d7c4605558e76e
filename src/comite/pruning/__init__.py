"""Pruning: one committee for all queries."""
