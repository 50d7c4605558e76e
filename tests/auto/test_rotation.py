import numpy as np
import pytest

from comite import Bagging, CompetenceCut, RotationForest
from comite.pools.rotation import Rotation
from tests.library.estimators import mixed, numbers


@pytest.mark.parametrize("n_features", [1, 2, 3, 6])
def test_a_rotation_keeps_distances(n_features):
    points = np.random.default_rng(0).normal(size=(30, n_features))
    turned = Rotation.draw(points, np.arange(30) % 3, np.random.default_rng(1))(points).values
    np.testing.assert_allclose(turned @ turned.T, points @ points.T, atol=1e-12)


def test_every_feature_is_in_some_group():
    X, y = numbers()
    assert set(Rotation.draw(X, y, np.random.default_rng(0)).groups.flat) == {0, 1, 2, 3}


def test_it_beats_bagging_on_an_oblique_boundary():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1100, 1)) * 3 + rng.normal(size=(1100, 2))
    y = X[:, 0] > X[:, 1]
    rotated, bagged = (kind(12, random_state=0).fit(X[:100], y[:100]) for kind in (RotationForest, Bagging))
    assert rotated.score(X[100:], y[100:]) > bagged.score(X[100:], y[100:]) + 0.1


def test_it_serves_as_a_selectors_pool():
    X, y = mixed(300)
    model = CompetenceCut(RotationForest(8), random_state=0).fit(X[:200], y[:200])
    assert len(model.members_) == 8
    assert model.score(X[200:], y[200:]) > 0.6
