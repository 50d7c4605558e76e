"""The dissertation's Stacking baseline."""
