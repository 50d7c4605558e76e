"""EPR's search from 200 members to 31, given their votes, against the time that they took to train."""

from benchmarks import bases
from benchmarks.clock import heading, measure, row


def main() -> None:
    heading("EPR-CG, 200 members to 31", "base", "training", "search", "share")
    for base in [*bases.THREE, "letter", "credit-g", "car", "iris"]:
        training = measure("benchmarks.ours", "train", bases.saved(base), "Bagging", 200)
        search = measure("benchmarks.ours", "search", bases.saved(base))
        row(base, training, search, f"{search.seconds / training.seconds:.1%}")
