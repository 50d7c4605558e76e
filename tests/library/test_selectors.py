"""The selectors against naive versions, on whole-number tables that are full of ties."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import comite
from comite import Bagging, CompetenceCut
from comite.core.rows import Rows
from comite.core.splits import stratified_folds
from comite.pools.fold_rotation import FoldRotation
from tests.library import naive
from tests.library.estimators import numbers

seeds = st.integers(0, 2**31 - 1)


def one_member(competence):
    def answer(groups):
        group, member = naive.best_member(groups, competence)
        return group.answers[member]

    return answer


CASES = {
    "proposed": (CompetenceCut, naive.competence_cut),
    "knora-u": (comite.KNORAU, partial(naive.weighted_vote, weigh=naive.union)),
    "knora-u-w": (
        partial(comite.KNORAU, weighted=True),
        partial(naive.weighted_vote, weigh=naive.union, weighted=True),
    ),
    "knora-e": (comite.KNORAE, partial(naive.weighted_vote, weigh=naive.eliminate)),
    "knora-e-w": (
        partial(comite.KNORAE, weighted=True),
        partial(naive.weighted_vote, weigh=naive.eliminate, weighted=True),
    ),
    "ola": (comite.OLA, one_member(naive.ola)),
    "lca": (comite.LCA, one_member(naive.lca)),
    "a-priori": (comite.APriori, one_member(naive.a_priori)),
    "a-posteriori": (comite.APosteriori, one_member(naive.a_posteriori)),
    "mcb": (comite.MCB, one_member(naive.mcb)),
    "des-p": (comite.DESP, partial(naive.weighted_vote, weigh=naive.better_than_chance(3))),
    "des-knn": (comite.DESKNN, partial(naive.weighted_vote, weigh=naive.accurate_and_diverse)),
}


def table(seed, n=60):
    generator = np.random.default_rng(seed)
    X = generator.integers(0, [4, 7, 10], (n, 3)).astype(float)
    return X, np.where(generator.random(n) < 0.5, np.arange(n) % 3, X[:, 0] % 3).astype(int)


def neighbourhood(group, X, y, query, k, without=None):
    """Takes from a fitted group only its members and its choice of validation rows."""
    rows = Rows.of_numbers(X)
    near = naive.neighbours(X, [row for row in group.index if row != without], query, k)
    supports = group.members.probabilities(rows)[np.arange(len(y)), :, y]
    answers = group.members.votes(Rows.of_numbers(query[None]))[0]
    return naive.Neighbourhood(near, y, group.members.votes(rows), supports, answers)


@pytest.mark.parametrize("name", CASES)
@given(seed=seeds, k=st.integers(1, 9), n_folds=st.integers(2, 3), n_members=st.integers(3, 20))
def test_agrees_with_the_naive_version(name, seed, k, n_folds, n_members):
    (X, y), (make, answer) = table(seed), CASES[name]
    model = make(Bagging(n_members), k, n_folds, random_state=seed).fit(X[:54], y[:54])
    expected = [
        answer([neighbourhood(group, X[:54], y[:54], query, -(-k // n_folds)) for group in model.groups_])
        for query in X[52:]
    ]
    assert_array_equal(model.predict(X[52:]), expected)


@pytest.mark.parametrize("name", ["proposed", "knora-u-w"])
@pytest.mark.parametrize("seed", range(4))
def test_tuning_picks_the_smallest_k_that_leaves_most_rows_out_rightly(name, seed):
    (X, y), (make, answer) = table(seed), CASES[name]
    model = make(Bagging(10), random_state=seed).fit(X, y)
    right = {
        k: sum(
            answer([neighbourhood(group, X, y, X[row], -(-k // 2), without=row)]) == y[row]
            for group in model.groups_
            for row in group.index
        )
        for k in (5, 10, 15)
    }
    assert model.k_ == max(right, key=right.get)


@pytest.mark.parametrize("seed", range(3))
def test_tuning_by_cross_validation_fits_again_in_each_inner_fold(seed):
    X, y = table(seed, 100)
    folds = PredefinedSplit(stratified_folds(y, 10, FoldRotation.seeded(2, "rest", seed).tuning_seed))
    right = {
        k: np.sum(cross_val_predict(comite.OLA(Bagging(6), k, random_state=seed), X, y, cv=folds) == y)
        for k in (5, 10, 15)
    }
    model = comite.OLA(Bagging(6), tuning="cross-validation", random_state=seed).fit(X, y)
    assert model.k_ == max(right, key=right.get)


def test_tuning_caps_its_queries():
    asked = []

    def counting(region):
        asked.append(len(region.answers))
        return region.hits.mean(axis=1)

    CompetenceCut(k=[2, 4], competence=counting, max_queries=50, random_state=0).fit(*numbers(2000))
    assert 20 < sum(asked) <= 2 * 50 + 2


def test_the_worked_example():
    X = np.array([[0.0], [0.5], [1.0], [1e-9]])
    pool = naive.scripted(X, [[1, 1, 0, 1], [1, 0, 0, 1], [0, 1, 0, 0], [1, 0, 0, 0]], 2)
    model = CompetenceCut(pool, k=3).fit(X[:3], [1, 0, 1])
    explanation = model.explain(X[3:])
    assert_allclose(explanation.competences, [[0.2027, 0.5, -0.2108, -0.25]], atol=5e-5)
    assert_array_equal(explanation.weights, [[1, 1, 1, 0]])
    assert_array_equal(explanation.neighbours, [[0, 1, 2]])
    assert_allclose(explanation.distances, [[0, 0.5, 1]], atol=1e-6)
    assert model.predict(X[3:]) == [0]


@pytest.mark.parametrize(("train_on", "validation"), [("rest", 40), ("one", 80)])
def test_rotation_gives_each_group_its_share(train_on, validation):
    X, y = numbers(120)
    model = CompetenceCut(n_folds=3, train_on=train_on, random_state=0).fit(X, y)
    for group in model.groups_:
        assert (len(group.members), len(group.y), group.y.mean()) == (12, validation, 0.5)
        assert group.members.nodes["weight"][0] == 120 - validation


def test_des_fa_edits_and_stretches():
    X, y = numbers(80)
    model = comite.DESFA(Bagging(5, random_state=0).fit(X, y), k=4).fit(X[:70], y[:70])
    points = (X - X[:70].min(axis=0)) / np.ptp(X[:70], axis=0)
    d = np.linalg.norm(points[:, None] - points[:70], axis=2)
    kept = np.array([row for row in range(70) if (y[np.argsort(d[row])[1:4]] == y[row]).sum() >= 2])
    radii = [d[row, kept[y[kept] != y[row]]].min() for row in kept]
    assert len(kept) < 70
    assert_array_equal(model.explain(X[70:]).neighbours, kept[np.argsort(d[70:, kept] / radii)[:, :4]])


def test_knop_looks_among_the_outputs():
    X, y = numbers(80)
    pool = Bagging(5, random_state=0).fit(X[:40], y[:40])
    outputs = pool.members_.probabilities(Rows.of_numbers(X)).reshape(80, -1)
    d = np.linalg.norm(outputs[70:, None] - outputs[:70], axis=2)
    assert_allclose(
        comite.KNOP(pool, k=6).fit(X[:70], y[:70]).explain(X[70:]).distances, np.sort(d)[:, :6], atol=1e-7
    )


@pytest.mark.parametrize("kind", [comite.METADES, comite.KNORAU, comite.DESFA, CompetenceCut])
def test_selection_finds_each_half_its_own_expert(kind):
    X = np.random.default_rng(0).random((500, 2))
    y = (X[:, 1] > 0.5).astype(int)
    votes = np.column_stack([np.where((X[:, 0] > 0.5) == side, y, 1 - y) for side in (False, True)])
    model = kind(naive.scripted(X, votes, 2), k=7).fit(X[:400], y[:400])
    assert model.score(X[400:], y[400:]) > 0.9


def test_users_bring_their_own_competence_and_cut():
    X, y = numbers()
    model = CompetenceCut(
        competence=lambda region: region.hits[:, 0] * 1.0,
        cut=lambda region, ranking: np.full(len(ranking), 2),
        k=4,
        random_state=0,
    ).fit(X[:100], y[:100])
    explanation = model.explain(X[100:])
    assert_array_equal(explanation.weights.sum(axis=1), 4)
    assert_array_equal(explanation.competences[:, :18], model.hits(X, y)[explanation.neighbours[:, 0], :18])
    with pytest.raises(ValueError, match="queries by members"):
        CompetenceCut(competence=lambda region: region.margins).fit(X, y)


@pytest.mark.parametrize(
    ("fusion", "fuse"), [("mean", np.mean), ("product", np.prod), ("max", np.max), ("median", np.median)]
)
def test_fusion_takes_only_the_chosen_members(fusion, fuse):
    X, y = numbers(50, 3)
    probabilities = np.random.default_rng(0).dirichlet([1, 1, 1], (7, 50))
    model = CompetenceCut([naive.Lookup(X, own) for own in probabilities], k=5, fusion=fusion).fit(
        X[:40], y[:40]
    )
    chosen = model.explain(X[40:]).weights > 0
    expected = np.array([fuse(probabilities[chosen[q], 40 + q], axis=0) for q in range(10)])
    assert not chosen.all()
    assert_allclose(model.predict_proba(X[40:]), expected / expected.sum(axis=1, keepdims=True))


@pytest.mark.parametrize(
    "bad",
    [
        {"k": 0},
        {"k": "many"},
        {"k": []},
        {"n_folds": 1},
        {"fusion": "sum"},
        {"metric": "x"},
        {"cut": 0},
        {"pool": "x"},
    ],
)
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))}"):
        CompetenceCut(**bad).fit(*numbers())
