"""The ablation's values, against a slow and plain reading of the dissertation."""

from dataclasses import replace

import numpy as np
from numpy.testing import assert_array_equal

from comite import CompetenceCut
from comite.experiment.shared_selection import groups_of
from comite.experiment.stored_pools import rotation, train
from comite.papers.ablation import ablate
from comite.selection.groups import Space
from comite.selection.region import Region
from tests.experiment.studies import folds_of, plan

K, MEMBERS = 5, 7
SETTINGS = {
    "rotated": {"n_members": 2 * MEMBERS, "n_folds": 2, "train_on": "rest"},
    "tree": {"confidence": 0.25, "min_leaf": 2},
    "tune": {"k": [K], "max_queries": 5000},
}


def prefix_answers(group, points, query, votes, rows, margin):
    """The answer of the most competent 1, 2, 3... members to one query, whose neighbours are among `rows`."""
    squares = ((points[rows] - query) ** 2).sum(axis=1)
    nearest = np.argsort(squares, kind="stable")[:K]
    near, closeness = rows[nearest], np.exp(-squares[nearest])
    hits = group.votes[near] == group.y[near, None]
    worth, competences = hits.mean(axis=1) if margin else np.ones(K), []
    for member in range(MEMBERS):
        alike = group.votes[near, member] == votes[member]
        weights = closeness * alike if alike.any() else closeness
        competences.append(round(np.average(np.where(hits[:, member], worth, -worth), weights=weights), 10))
    ranked = votes[np.argsort(-np.array(competences), kind="stable")].tolist()
    return [max(ranked[:size], key=ranked[:size].count) for size in range(1, MEMBERS + 1)]


def test_the_curves_the_cuts_and_the_ceiling():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(240, 3))
    labels = np.digitize(X[:, 0] + X[:, 1] + rng.normal(size=240), [-0.6, 0.6])
    fold = folds_of(X, labels, plan(labels, folds=3, repeats=1)[1])[0]
    fold = replace(fold, stored=train(SETTINGS, fold))
    answers, tables = ablate(fold, [], SETTINGS)
    given = {name: own.probabilities.argmax(axis=1) for name, own in answers.items()}

    group, truth = groups_of(fold, SETTINGS)[0], fold.test.labels
    points, everyone = group.scale.points(group.rows), np.arange(len(group.y))
    queries = list(zip(group.scale.points(fold.queries), group.members.votes(fold.queries), strict=True))
    prefixes = {
        margin: np.array([prefix_answers(group, points, *query, everyone, margin) for query in queries])
        for margin in (True, False)
    }
    curves = tables["curves"].to_pandas()
    for margin, own in prefixes.items():
        assert_array_equal(curves["right"][curves["margin"] == margin], (own == truth[:, None]).sum(axis=0))
    assert not np.array_equal(*prefixes.values())
    assert_array_equal(given["prefix-oracle"] == truth, (prefixes[True] == truth[:, None]).any(axis=1))

    right = np.zeros(MEMBERS)
    for rest, held in fold.encoded.part(group.index).folds(10, rotation(SETTINGS, fold.seed).tuning_seed):
        for row in held:
            right += np.equal(
                prefix_answers(group, points, points[row], group.votes[row], rest, True), group.y[row]
            )
    assert answers["static-cut"].sizes == right.argmax() + 1
    assert_array_equal(given["static-cut"], prefixes[True][:, right.argmax()])

    region = Region.around(group, fold.queries, group.members.votes(fold.queries), K, Space())
    sizes = CompetenceCut().rule().judge([region]).weights.sum(axis=1).astype(int)
    assert_array_equal(answers["dynamic-cut"].sizes, sizes)
    assert_array_equal(given["dynamic-cut"], prefixes[True][np.arange(len(truth)), sizes - 1])
