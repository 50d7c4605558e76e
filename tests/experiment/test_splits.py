import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from comite.errors import ComiteError
from comite.experiment.catalogue import Method
from comite.experiment.splits import splits_of
from tests.experiment.studies import plan, run

KINDS = [{}, {"folds": 3, "repeats": 2}, {"split": "hold-out", "test_size": 0.3}]


@settings(max_examples=150)
@given(
    st.integers(4, 120),
    st.sets(st.sampled_from(["group", "time", "fold"])),
    st.sampled_from(KINDS),
    st.integers(0, 999),
)
def test_no_group_is_on_both_sides_and_no_training_row_is_later(n, kinds, asked, seed):
    rng = np.random.default_rng(seed)
    roles = {kind: rng.integers(0, 4 if kind == "fold" else rng.integers(1, n), n) for kind in sorted(kinds)}
    try:
        protocol, table = plan(rng.integers(0, 3, n), roles, seed=seed, **asked)
    except ComiteError as refusal:
        assert (roles or n < 10) and "in fact unrelated" in str(refusal)
        return
    splits = list(splits_of(table))
    assert len(splits) == protocol.n_splits
    for split in splits:
        assert len(split.training) and len(split.test) and not set(split.training) & set(split.test)
        if "group" in roles:
            assert not set(roles["group"][split.training]) & set(roles["group"][split.test])
        if "time" in roles:
            assert roles["time"][split.training].max() < roles["time"][split.test].min()
    for repeat in range(protocol.repeats):
        tested = [row for split in splits if split.repeat == repeat for row in split.test]
        assert len(set(tested)) == len(tested)
        assert len(tested) == n or "time" in roles or protocol.kind == "hold-out"


def test_groups_that_recur_in_every_period_still_leave_rows_to_learn_from():
    roles = {"group": np.tile(np.arange(30), 20), "time": np.arange(20).repeat(30)}
    protocol, table = plan(np.arange(600) % 2, roles)
    assert protocol.n_splits == 5
    assert all(len(split.training) >= 200 for split in splits_of(table))


def test_ready_made_folds_are_kept_as_they_are():
    given = np.array([7, 7, 2, -1, 2, 9, 9, -1])
    splits = list(splits_of(plan(np.arange(8) % 2, {"fold": given})[1]))
    assert [split.test.tolist() for split in splits] == [[2, 4], [0, 1], [5, 6]]
    assert splits[0].training.tolist() == [0, 1, 3, 5, 6, 7]


@pytest.mark.parametrize(
    ("counts", "asked", "design"),
    [
        ((150, 150), {}, "2 repeats of 10-fold cross-validation"),
        ((500, 500), {}, "2 repeats of 5-fold cross-validation"),
        ((10_000, 10_000), {}, "3-fold cross-validation"),
        ((50_000, 50_000), {}, "a hold-out of 25%"),
        ((99_900, 100), {}, "5-fold cross-validation"),
        ((3, 3), {}, "2 repeats of 6-fold cross-validation"),
        ((50_000, 50_000), {"folds": 4, "repeats": 2}, "2 repeats of 4-fold cross-validation"),
    ],
)
def test_the_tables_size_chooses_the_folds_unless_the_user_does(counts, asked, design):
    assert plan(np.repeat([0, 1], counts), **asked)[0].describe() == design


def test_a_base_whose_test_rows_lack_the_rare_class_is_refused():
    with pytest.raises(ComiteError, match="No test row is of the class '1'"):
        plan((np.arange(100) < 10).astype(int), {"time": np.arange(100)})


class Spy:
    seen = []  # noqa: RUF012

    def fit(self, X, y):
        self.taught = X["0"].to_numpy(int)

    def predict_proba(self, X):
        Spy.seen.append((self.taught, X["0"].to_numpy(int)))
        return np.full((len(X), 2), 0.5)


@pytest.mark.parametrize("role", ["group", "time"])
def test_a_decision_rule_is_fitted_on_training_rows_that_respect_the_same_ties(role):
    rng = np.random.default_rng(0)
    ties, labels, Spy.seen = rng.integers(0, 50, 300), (rng.random(300) < 0.2).astype(int), []
    spy = Method("spy", "", "", "custom", f"{__name__}.Spy")
    run(np.arange(300.0)[:, None], labels, [spy], {role: ties}, {"recall": 0.8}, folds=3, repeats=1)
    assert len(Spy.seen) == 6
    for (training, _), (taught, asked) in zip(Spy.seen[::2], Spy.seen[1::2], strict=True):
        assert {*taught, *asked} <= set(training)
        assert not set(ties[taught]) & set(ties[asked])
        assert role == "group" or ties[taught].max() < ties[asked].min()
