"""Selectors against DESlib, on one frozen pool and without ties in distance."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import comite
from comite.core.rows import Rows
from comite.selection.frienemy import frienemy_survivors
from comite.selection.selector import regions_of
from tests.library.estimators import numbers

ROOT = Path(__file__).parents[2]
PYTHON = ROOT / ".venv-deslib/bin/python"
PROBABILISTIC = ["RRC", "DESKL", "Exponential", "Logarithmic", "MinimumDifference"]
SAME = ["KNORAU", "KNORAE", "OLA", "Rank", "MLA", *PROBABILISTIC]
NAMES = [*SAME, "DESMI", "DESClustering"]
N = 300

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not PYTHON.exists(), reason="`make test-slow` makes DESlib's environment"),
]


@pytest.fixture(scope="module", params=[(2, 7), (4, 7), (5, 2)], ids=str)
def compared(request, tmp_path_factory):
    """A function that fits ours, the queries, and what DESlib found."""
    (n_classes, k), folder = request.param, tmp_path_factory.mktemp("deslib")
    X, y = numbers(1200, n_classes)
    X = (X - X[:N].min(axis=0)) / np.ptp(X[:N], axis=0)  # DESlib does not scale
    pool = comite.Bagging(10, random_state=0).fit(X[900:], y[900:])
    X, y = X[:900], y[:900]
    probabilities = pool.members_.probabilities(Rows.of_numbers(X)).swapaxes(0, 1)
    np.savez(folder / "in.npz", X=X, y=y, probabilities=probabilities, n=N, k=k, names=NAMES)
    command = [PYTHON, "-m", "tests.library.deslib_answers", folder / "in.npz", folder / "out.npz"]
    subprocess.run(command, cwd=ROOT, check=True)

    def fitted(name, **params):
        return getattr(comite, name)(pool, k, random_state=0, **params).fit(X[:N], y[:N])

    return fitted, X[N:], dict(np.load(folder / "out.npz"))


@pytest.mark.parametrize("name", NAMES)
def test_competences(compared, name):
    fitted, queries, theirs = compared
    ours, theirs = fitted(name).explain(queries).competences, theirs[f"{name} competences"]
    if name == "DESMI":
        ours, theirs = relative(ours), relative(theirs)
    assert_allclose(ours, theirs, atol=1e-6)


def relative(competences):
    """DESlib leaves DES-MI's weights unnormalised when they are tiny, which changes no ranking."""
    return competences / np.maximum(competences.max(axis=1, keepdims=True), 1e-300)


@pytest.mark.parametrize("name", SAME)
def test_answers(compared, name):
    fitted, queries, theirs = compared
    model = fitted(name)
    # Where nobody is competent, DESlib's KNORA-U answers the first class, and ours lets the pool vote.
    alike = model.explain(queries).competences.any(axis=1) | (name != "KNORAU")
    assert alike.mean() > 0.9
    assert_array_equal(model.predict(queries)[alike], theirs[name][alike])


def is_clear(values, size):
    """Whether no tie decides which are the `size` largest. DESlib leaves ties to an unstable sort."""
    falling = -np.sort(-values, axis=1)
    return falling[:, size - 1] - falling[:, size] > 1e-9


def test_des_mi(compared):
    fitted, queries, theirs = compared
    clear = is_clear(relative(theirs["DESMI competences"]), 4)
    assert clear.sum() > 30
    assert_array_equal(fitted("DESMI").predict(queries)[clear], theirs["DESMI"][clear])


def test_des_clustering(compared):
    fitted, queries, theirs = compared
    accuracies = theirs["DESClustering competences"]
    accurate = np.argsort(-accuracies, axis=1)[:, :5]
    clear = is_clear(accuracies, 5) & is_clear(-np.take_along_axis(theirs["faults"], accurate, axis=1), 4)
    assert clear.sum() > 30
    assert_array_equal(fitted("DESClustering").predict(queries)[clear], theirs["DESClustering"][clear])


@pytest.mark.parametrize("name", SAME)
def test_frienemy_pruning(compared, name):
    fitted, queries, theirs = compared
    model = fitted(name, frienemy=True)
    [region] = regions_of(model.groups_, Rows.of_numbers(queries), model.k_, model.space())
    survivors = frienemy_survivors(region)
    assert_array_equal(survivors, theirs["survivors"])
    # Where no survivor is competent, DESlib goes back to the whole pool, and ours stays with the survivors.
    least = 1 / len(model.classes_) if name in ("RRC", "Logarithmic") else 0
    alike = ((model.explain(queries).competences > least) & survivors).any(axis=1)
    assert alike.mean() > 0.6
    assert_array_equal(model.predict(queries)[alike], theirs[f"{name} frienemy"][alike])
