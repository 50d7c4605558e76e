"""Prediction on one thread, against DESlib's KNORA-U with the faster of its two neighbour searches."""

from benchmarks import bases
from benchmarks.clock import DESLIB, duration, heading, measure_each, ratio, remembered, row
from benchmarks.queries import ONE_BY_ONE

WORK = {"Prediction, for each row of 5,000": (5000, 5000), "Prediction of one row": (1, ONE_BY_ONE)}


def main() -> None:
    paths = {base: bases.saved(base) for base in [*bases.THREE, "letter"]}

    def cases(choice: str, size: int) -> list[tuple[object, ...]]:
        return [(path, choice, size) for path in paths.values()]

    for title, (size, n_rows) in WORK.items():
        heading(title, "base", "DESlib", "KNORAU", "CompetenceCut")
        ends = [
            remembered("benchmarks.peers.des", "predict", cases(end, size), DESLIB)
            for end in ("knn", "faiss")
        ]
        ours = [
            measure_each("benchmarks.ours", "predict", cases(kind, size))
            for kind in ("KNORAU", "CompetenceCut")
        ]
        for base, peer, *own in zip(paths, map(min, *ends), *ours, strict=True):
            row(
                base,
                duration(peer / n_rows),
                *(f"{duration(time / n_rows)}, {ratio(peer, time)}" for time in own),
            )
