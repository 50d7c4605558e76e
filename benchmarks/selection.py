"""Dynamic selection on one thread, against DESlib's KNORA-U with the faster of its two neighbour searches."""

from benchmarks import bases
from benchmarks.clock import DESLIB, heading, measure, ratio, row
from benchmarks.queries import ONE_BY_ONE

WORK = {
    "One fold: pools, fit and prediction, at k = 7": ("fold", (), 1),
    "Prediction, for each row of 5,000": ("predict", (5000,), 5000),
    "Prediction of one row": ("predict", (1,), ONE_BY_ONE),
}


def main() -> None:
    for title, (function, more, n_rows) in WORK.items():
        heading(title, "base", "DESlib", "KNORAU", "ratio", "CompetenceCut", "ratio")
        for base in [*bases.THREE, "letter"]:
            path = bases.saved(base)
            ends = ("knn", "faiss")
            peer = min(
                measure("benchmarks.peers.des", function, path, end, *more, python=DESLIB) for end in ends
            )
            cells: list[object] = [peer._replace(seconds=peer.seconds / n_rows)]
            for kind in ("KNORAU", "CompetenceCut"):
                ours = measure("benchmarks.ours", function, path, kind, *more)
                cells += [ours._replace(seconds=ours.seconds / n_rows), ratio(peer.seconds, ours.seconds)]
            row(base, *cells)
