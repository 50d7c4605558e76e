"""EPR's search from 200 members to 31, given their votes, against the time that they took to train."""

from benchmarks import bases
from benchmarks.clock import duration, heading, measure_each, row


def main() -> None:
    heading("EPR-CG, 200 members to 31", "base", "training", "search", "share")
    paths = {base: bases.saved(base) for base in [*bases.THREE, "letter", "credit-g", "car", "iris"]}
    trainings = measure_each("benchmarks.ours", "train", [(path, "Bagging", 200) for path in paths.values()])
    searches = measure_each("benchmarks.ours", "search", [(path,) for path in paths.values()])
    for base, training, search in zip(paths, trainings, searches, strict=True):
        row(base, duration(training), duration(search), f"{search / training:.1%}")
