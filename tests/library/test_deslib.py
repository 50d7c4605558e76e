"""KNORA-U, KNORA-E and OLA against DESlib, on one frozen pool and without ties in distance."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import comite
from tests.library.estimators import numbers

ROOT = Path(__file__).parents[2]
PYTHON = ROOT / ".venv-deslib/bin/python"


@pytest.mark.slow
@pytest.mark.skipif(not PYTHON.exists(), reason="`make test-slow` makes DESlib's environment")
@pytest.mark.parametrize(("n_classes", "k"), [(2, 7), (4, 7), (5, 2)])
def test_agrees_with_deslib(tmp_path, n_classes, k):
    X, y = numbers(1200, n_classes)
    X = (X - X[:300].min(axis=0)) / np.ptp(X[:300], axis=0)  # DESlib does not scale
    pool = comite.Bagging(10, random_state=0).fit(X[900:], y[900:])
    X, y = X[:900], y[:900]
    np.savez(tmp_path / "in.npz", X=X, y=y, votes=pool.votes(X), n_validation=300, k=k)
    command = [PYTHON, "-m", "tests.library.deslib_answers", tmp_path / "in.npz", tmp_path / "out.npz"]
    subprocess.run(command, cwd=ROOT, check=True)

    for name, theirs in np.load(tmp_path / "out.npz").items():
        model = getattr(comite, name)(pool, k).fit(X[:300], y[:300])
        # Where nobody is competent, DESlib's KNORA-U answers the first class, and ours lets the pool vote.
        alike = model.explain(X[300:]).competences.any(axis=1) | (name != "KNORAU")
        assert alike.mean() > 0.9
        assert_array_equal(model.predict(X[300:])[alike], theirs[alike])
