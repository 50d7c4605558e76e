"""Bases: reading tables from files, and checking them against expectations."""
