"""`python -m benchmarks [PART ...]`"""

import os
import platform
import sys
from importlib import import_module

QUICK = ["targets", "training", "selection", "pruning", "methods"]
LONG = ["pipeline", "own_study", "growth", "answers", "scale", "auto", "arena", "tables", "stacking", "drift"]

parts = sys.argv[1:] or QUICK
if unknown := set(parts) - {*QUICK, *LONG}:
    sys.exit(f"There is no part {unknown.pop()!r}. Choose from: {', '.join(QUICK + LONG)}.")
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
for part in parts:
    import_module(f"benchmarks.{part}").main()
