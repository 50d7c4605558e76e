"""Training 36 trees on one thread, against scikit-learn and WEKA."""

import shutil
import subprocess
from pathlib import Path
from statistics import geometric_mean

from benchmarks import bases
from benchmarks.clock import ROOT, Timing, heading, measure, ratio, row

WEKA = Path("/usr/share/java/weka.jar")


def both(base: str, kind: str) -> list[Timing]:
    path = bases.saved(base)
    return [measure(module, "train", path, kind) for module in ("benchmarks.ours", "benchmarks.peers.scikit")]


def weka(base: str) -> Timing:
    command: list[str | Path] = [
        "java",
        "-XX:+UseSerialGC",
        "-cp",
        WEKA,
        ROOT / "benchmarks/peers/Bagged.java",
        bases.arff(base),
    ]
    return Timing(*map(float, subprocess.check_output(command).split()))


def main() -> None:
    has_weka = WEKA.exists() and shutil.which("javac")
    heading("36 bagged trees", "base", "comite", "scikit-learn", "ratio", "WEKA", "ratio")
    for base in bases.THREE:
        ours, scikit = both(base, "Bagging")
        java = weka(base) if has_weka else None
        against_weka = (java, ratio(java.seconds, ours.seconds)) if java else ("needs weka, a JDK", "")
        row(base, ours, scikit, ratio(scikit.seconds, ours.seconds), *against_weka)

    for title, kind, names in [
        ("A random forest of 36 trees", "RandomForest", [*bases.THREE, "letter"]),
        ("36 bagged trees on the 24 bases and letter", "Bagging", bases.WIDE),
    ]:
        heading(title, "base", "comite", "scikit-learn", "ratio")
        ratios = []
        for base in names:
            ours, scikit = both(base, kind)
            ratios.append(scikit.seconds / ours.seconds)
            row(base, ours, scikit, ratio(ratios[-1], 1))
        row("geometric mean", "", "", ratio(geometric_mean(ratios), 1))
