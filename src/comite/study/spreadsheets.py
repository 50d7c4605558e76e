"""What keeps text as text in a CSV file."""

FORMULA = r"[\t\r]|\s*[=+\-@]"
"""The start of a cell that a spreadsheet would run. An apostrophe before it stops that."""
