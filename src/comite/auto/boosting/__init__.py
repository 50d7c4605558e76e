"""Gradient-boosted trees on binned columns.

They are written here because LightGBM's wheels need a system library that a bare machine lacks.
"""
