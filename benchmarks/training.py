"""Training 36 trees on the dissertation's bases, on one thread, against scikit-learn and WEKA."""

import shutil
import subprocess
from pathlib import Path

from benchmarks import bases
from benchmarks.clock import ROOT, duration, heading, measure_each, ratio, remembered, row

WEKA = Path("/usr/share/java/weka.jar")


def weka(base: str) -> float:
    command: list[str | Path] = [
        "java",
        "-XX:+UseSerialGC",
        "-cp",
        WEKA,
        ROOT / "benchmarks/peers/Bagged.java",
        bases.arff(base),
    ]
    return float(subprocess.check_output(command))


def main() -> None:
    has_weka = WEKA.exists() and shutil.which("javac")
    heading("36 trees", "base", "Bagging", "against scikit-learn", "against WEKA", "AdaBoost")
    paths = [bases.saved(base) for base in bases.THREE]
    bagged = measure_each("benchmarks.ours", "train", [(path, "Bagging") for path in paths])
    boosted = measure_each("benchmarks.ours", "train", [(path, "AdaBoost") for path in paths])
    peers = remembered("benchmarks.peers.scikit", "train", [(path, "Bagging") for path in paths])
    for base, ours, peer, boosting in zip(bases.THREE, bagged, peers, boosted, strict=True):
        against_weka = ratio(weka(base), ours) if has_weka else "needs weka, a JDK"
        row(base, duration(ours), ratio(peer, ours), against_weka, duration(boosting))
