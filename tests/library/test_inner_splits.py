"""Spies show that no row judges a member, or another row, of its own group or of a later time."""

from typing import ClassVar

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import comite
from comite import Bagging
from comite.selection.groups import Group
from tests.library.estimators import numbers

few = settings(max_examples=8)
seeds = st.integers(0, 2**31 - 1)
bindings = st.sampled_from([("groups",), ("times",), ("groups", "times")])


class Spy(ClassifierMixin, BaseEstimator):
    """Reads each row's number from the first column, and answers at random."""

    calls: ClassVar[list] = []

    def __init__(self, random_state=None):
        self.random_state = random_state

    def fit(self, X, y, groups=None, times=None):
        self.classes_, self.taught_, self.given_ = np.unique(y), X[:, 0].astype(int), (groups, times)
        return self

    def predict(self, X):
        self.calls.append((self.taught_, X[:, 0].astype(int)))
        return np.random.default_rng(self.random_state).choice(self.classes_, 1000)[X[:, 0].astype(int)]


def table(seed, binding, n=160):
    X, y = numbers(n, seed=seed)
    X[:, 0] = np.arange(n)
    generator = np.random.default_rng(seed)
    return X, y, {name: generator.integers(0, 40, n) for name in binding}


def assert_apart(judged, judges, given):
    """`judges` is of other groups, and later."""
    assert not np.isin(judges, judged).any()
    assert "groups" not in given or not np.isin(given["groups"][judges], given["groups"][judged]).any()
    assert "times" not in given or given["times"][judged].max() < given["times"][judges].min()


@pytest.mark.parametrize(
    ("kind", "params"),
    [
        (comite.KNORAU, {}),
        (comite.OLA, {"n_folds": 3, "train_on": "one"}),
        (comite.OLA, {"validation_size": 0.3}),
        (comite.KNORAE, {"tuning": "cross-validation"}),
        (comite.EPR, {"pruning_rows": "hold-out"}),
        (comite.EPR, {"pruning_rows": "hold-out", "validation_size": 0.2}),
        (comite.SingleBest, {"pruning_rows": "out-of-bag"}),
    ],
)
@few
@given(seed=seeds, binding=bindings)
def test_members_are_judged_on_other_groups_and_later_rows(kind, params, seed, binding):
    X, y, given = table(seed, binding)
    Spy.calls.clear()
    kind(Bagging(4, Spy()), random_state=seed, **params).fit(X, y, **given)
    # A selector ends by answering the first row, which judges nothing.
    calls = [(taught, asked) for taught, asked in Spy.calls if list(asked) != [0]]
    assert calls
    for taught, asked in calls:
        assert_apart(taught, asked, given)


@pytest.mark.parametrize("kind", [comite.CompetenceCut, comite.METADES, comite.DESFA, comite.KNOP])
@few
@given(seed=seeds, binding=bindings)
def test_a_validation_row_has_only_neighbours_of_other_groups_and_earlier_times(kind, seed, binding):
    X, y, given = table(seed, binding, 300)
    nearest, seen = Group.nearest, []

    def spy(group, queries, k, space, own=None):
        found, squares = nearest(group, queries, k, space, own)
        if len(queries) > 1:
            asked = queries.values[:, :1].astype(int)
            seen.extend(zip(asked, group.index[found], np.isfinite(squares), strict=True))
        return found, squares

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Group, "nearest", spy)
        kind(Bagging(8), random_state=seed).fit(X, y, **given)
    assert seen
    for query, neighbours, real in seen:
        if real.any():
            assert_apart(neighbours[real], query, given)


def test_des_fa_does_not_let_copies_vouch_for_a_noisy_row():
    X = np.repeat(np.arange(20.0), 4)[:, None]
    y, groups = (X[:, 0] >= 10) ^ (X[:, 0] == 4), np.arange(80) // 4
    pool = Bagging(3).fit(X, y)
    assert 16 in comite.DESFA(pool, 4).fit(X, y).explain([[4.0]]).neighbours
    assert 16 not in comite.DESFA(pool, 4).fit(X, y, groups=groups).explain([[4.0]]).neighbours


def test_members_get_their_rows_groups_and_times():
    X, y, given = table(0, ("groups", "times"))
    model = comite.EPR([Spy(), make_pipeline(Spy())], pruning_rows="hold-out").fit(X, y, **given)
    plain, piped = (part.model for part in model.members_.parts)
    for spy in (plain, piped[-1]):
        for own, whole in zip(spy.given_, given.values(), strict=True):
            assert_array_equal(own[:, None] == own, whole[spy.taught_, None] == whole[spy.taught_])
    search = GridSearchCV(DecisionTreeClassifier(), {"max_depth": [1, 2]}, cv=GroupKFold(2))
    assert comite.OLA([search], random_state=0).fit(X, y, groups=given["groups"]).score(X, y) > 0.55


@pytest.mark.parametrize("kind", [comite.CompetenceCut, comite.METADES, comite.DESFA, comite.DESClustering])
@pytest.mark.parametrize("tuning", ["leave-one-out", "cross-validation"])
@pytest.mark.parametrize("name", ["groups", "times"])
@pytest.mark.parametrize("n_levels", [1, 2, 3])
def test_few_groups_or_times_still_give_a_whole_pool(kind, tuning, name, n_levels):
    X, y = numbers(60)
    model = kind(Bagging(6), n_folds=3, tuning=tuning, random_state=0).fit(
        X, y, **{name: np.arange(60) % n_levels}
    )
    assert len(model.members_) == 6
    assert model.score(X, y) > 0.6


def test_validation_size_holds_out_one_set():
    X, y = numbers(200)
    [group] = comite.KNORAU(validation_size=0.25, random_state=0).fit(X, y).groups_
    assert (len(group.members), len(group.y), group.y.mean()) == (36, 50, 0.5)
    assert group.members.nodes["weight"][0] == 150
    pruner = comite.EPR(Bagging(5), pruning_rows="hold-out", validation_size=0.1).fit(X, y)
    assert pruner.members_.nodes["weight"][0] == 180
    for bad in (comite.OLA(validation_size=1), comite.EPR(validation_size=0.5)):
        with pytest.raises(ValueError, match=r"^validation_size"):
            bad.fit(X, y)
