"""The formats other than delimited text."""
