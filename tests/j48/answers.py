"""J48's answers on the 24 bases, over ten folds. Row `i` is in fold `i % 10`.

To make them again, and print how far the tree agrees, install Debian's `weka` and a JDK, and run:

    python -m tests.j48.answers
"""

import subprocess
from pathlib import Path

import numpy as np

from comite import C45Classifier, read_table

HERE = Path(__file__).parent
BASES = sorted((HERE.parents[1] / "data/raw/twenty-four").glob("*.arff"))
STORED = HERE / "answers.txt"


def stored():
    lines = (line.split() for line in STORED.read_text().splitlines())
    return {name: np.array(answers, int) for name, *answers in lines}


def ours(path):
    table = read_table(path)
    X, y = table.iloc[:, :-1], table.iloc[:, -1].cat.codes.to_numpy()
    answers, folds = np.empty_like(y), np.arange(len(y)) % 10
    for fold in range(10):
        answers[folds == fold] = (
            C45Classifier().fit(X[folds != fold], y[folds != fold]).predict(X[folds == fold])
        )
    return answers


if __name__ == "__main__":
    command = ["java", "-cp", "/usr/share/java/weka.jar", HERE / "Answers.java", *BASES]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    STORED.write_text("".join(f"{path.stem} {line}\n" for path, line in zip(BASES, lines, strict=True)))
    for path in BASES:
        same = ours(path) == stored()[path.stem]
        print(f"{path.stem:14} {same.mean():8.2%} {np.count_nonzero(~same):3} of {len(same)} differ")
