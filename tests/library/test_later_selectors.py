"""The probabilistic selectors, DES-MI, DES-Clustering and frienemy pruning, against their definitions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import beta, entropy

import comite
from comite.selection.probabilistic import chance_of_winning
from tests.library import naive
from tests.library.estimators import CLASSES, numbers

SELECTORS = [kind for kind in CLASSES if issubclass(kind, comite.Selector)]


def winning(p, true):
    shapes = np.maximum([len(p) * p, len(p) * (1 - p)], 1e-20)
    mass = beta.cdf(np.linspace(0, 1, 20)[:, None], *shapes)
    return (
        np.diff(mass[:, true])
        @ np.delete(mass[1:] + mass[:-1], true, axis=1).prod(axis=1)
        / 2 ** (len(p) - 1)
    )


SOURCES = {
    comite.RRC: (winning, 1 / 3),
    comite.DESKL: (lambda p, true: entropy(p, base=3) + (1 if p.argmax() == true else -1), 0),
    comite.Exponential: (lambda p, true: 1 - 2 ** (1 - 2 * p[true] / (1 - p[true])), 0),
    comite.Logarithmic: (lambda p, true: 2 * p[true] ** (np.log(2) / np.log(3)) - 1, 1 / 3),
    comite.MinimumDifference: (lambda p, true: min(p[true] - np.delete(p, true)), 0),
}


def explained(kind, y=None, **params):
    """Ten random members, 40 validation rows and 8 queries."""
    X, own = numbers(48, 3)
    y = own if y is None else y
    probabilities = np.random.default_rng(0).dirichlet([0.7] * 3, (10, 48))
    model = kind([naive.Lookup(X, own) for own in probabilities], k=5, **params).fit(X[:40], y[:40])
    why = model.explain(X[40:])
    return why, probabilities, y, model.hits(X, y)[why.neighbours]


@pytest.mark.parametrize("kind", SOURCES)
def test_source_competences_are_spread_by_a_gaussian(kind):
    (source, threshold), (why, probabilities, y, _) = SOURCES[kind], explained(kind)
    sources = np.array([[source(own[row], y[row]) for own in probabilities] for row in range(40)])
    for q, (near, d) in enumerate(zip(why.neighbours, why.distances, strict=True)):
        expected = np.average(sources[near], axis=0, weights=np.exp(-(d**2)))
        assert_allclose(why.competences[q], expected, atol=1e-6)
        assert_array_equal(why.weights[q], (expected > threshold) | (expected <= threshold).all())


@given(seed=st.integers(0, 2**31 - 1), n_classes=st.sampled_from([2, 26]), spread=st.sampled_from([0.01, 1]))
def test_rrc_interpolates_to_six_decimals(seed, n_classes, spread):
    p = np.random.default_rng(seed).dirichlet([spread] * n_classes)
    for true in (p.argmax(), p.argmin()):
        assert chance_of_winning(p[None, None], np.array([true]))[0, 0] == pytest.approx(
            winning(p, true), abs=1e-6
        )


def test_rank_and_mla():
    why, _, _, hits = explained(comite.Rank)
    assert_array_equal(why.competences, hits.cumprod(axis=1).sum(axis=1))
    why, _, y, hits = explained(comite.MLA)
    for q, m in np.ndindex(why.votes.shape):
        over = np.flatnonzero(y[why.neighbours[q]] == why.votes[q, m])
        assert why.competences[q, m] == pytest.approx(naive.mean(hits[q, :, m], 1 / why.distances[q], over))
    assert_array_equal(why.weights, np.eye(10)[why.competences.argmax(axis=1)])


def test_des_mi_favours_rare_classes():
    why, _, y, hits = explained(comite.DESMI, np.arange(48) % 7 % 3, alpha=0.2, share=0.3)
    weights = 1 / (1 + np.exp(0.2 * np.bincount(y[:40])[y[why.neighbours]]))
    assert_allclose(why.competences, np.einsum("qk,qkm->qm", weights / weights.sum(axis=1)[:, None], hits))
    for competences, chosen in zip(why.competences, why.weights > 0, strict=True):
        assert chosen.sum() == 3
        assert competences[chosen].min() >= competences[~chosen].max()


@pytest.mark.filterwarnings("error")
def test_des_mi_still_ranks_in_classes_of_thousands():
    X, y = numbers(4000)
    model = comite.DESMI(comite.Bagging(5, random_state=0).fit(X[:50], y[:50]), 7).fit(X, y)
    assert model.explain(X[:100]).competences.mean() > 0.6


def test_des_clustering_gives_each_cluster_its_experts():
    generator = np.random.default_rng(0)
    side, y = np.arange(200) % 2, generator.integers(0, 2, 200)
    X = generator.normal(size=(200, 2)) + 20 * side[:, None]
    votes = np.column_stack([np.where(side == m // 3, y, 1 - y) for m in range(6)])
    model = comite.DESClustering(naive.scripted(X, votes, 2), n_clusters=2).fit(X[:150], y[:150])
    assert_array_equal(model.explain(X[150:152]).weights, [[1, 1, 0, 0, 0, 0], [0, 0, 0, 1, 1, 0]])
    assert model.score(X[150:], y[150:]) == 1


@pytest.mark.parametrize("kind", SELECTORS)
def test_frienemy_pruning_leaves_those_that_are_right_on_two_classes(kind):
    why, _, y, hits = explained(kind, frienemy=True)
    crosses = np.array(
        [
            [len(set(y[near][own])) > 1 for own in each.T]
            for near, each in zip(why.neighbours, hits, strict=True)
        ]
    )
    border = crosses.any(axis=1)
    assert border.any()
    assert why.weights.any(axis=1).all()
    assert not (why.weights * ~crosses)[border].any()
    assert_array_equal(why.weights[~border], explained(kind)[0].weights[~border])
