"""What every estimator promises."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.utils.estimator_checks import check_estimator

from comite import AdaBoost, C45Classifier, ExtraTrees, RandomSubspace
from tests.library.estimators import CLASSES, mixed, numbers, small


@pytest.fixture(params=CLASSES, ids=lambda kind: kind.__name__)
def model(request):
    return small(request.param)


def unattainable(model):
    if isinstance(model, C45Classifier | RandomSubspace | ExtraTrees | AdaBoost):
        return {}
    reason = "rows are drawn or split at random, and the copies of a row would not stay together"
    return {f"check_sample_weight_equivalence_on_{form}_data": reason for form in ("dense", "sparse")}


@pytest.mark.filterwarnings("ignore")
def test_scikit_learn_checks(model):
    results = check_estimator(model, on_fail=None, expected_failed_checks=unattainable(model))
    assert len(results) > 40
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


@pytest.mark.parametrize("labels", [(-1, 1), ("no", "yes"), (0, 11), (False, True)])
def test_labels_of_any_type_give_the_same_answers(model, labels):
    X, y = numbers()
    expected = model.fit(X[:80], y[:80]).predict(X[80:])
    labels = np.array(labels)
    assert_array_equal(model.fit(X[:80], pd.Series(labels[y[:80]])).predict(X[80:]), labels[expected])


def test_a_row_gets_the_same_answer_alone_in_a_batch_and_after_pickling(model):
    X, y = mixed()
    batch = model.fit(X[:110], y[:110]).predict_proba(X[110:])
    assert_allclose(batch.sum(axis=1), 1)
    assert_array_equal(model.predict(X[110:]), model.classes_[batch.argmax(axis=1)])
    assert (model.predict(X[110:]) == y[110:]).mean() > 0.5
    alone = np.vstack([model.predict_proba(X[i : i + 1]) for i in range(110, 125)])
    assert_allclose(alone, batch[:15], atol=1e-6)
    assert_array_equal(alone.argmax(axis=1), batch[:15].argmax(axis=1))
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict_proba(X[110:]), batch)


def test_columns_are_matched_by_name_and_categories_by_value(model):
    X, y = mixed()
    expected = model.fit(X, y).predict_proba(X)
    other = X.assign(
        colour=X.colour.cat.reorder_categories(["blue", "red", "green"]), town=X.town.astype("category")
    )
    assert_array_equal(model.predict_proba(other[X.columns[::-1]]), expected)
    with pytest.raises(ValueError, match="town"):
        model.predict(X.drop(columns="town"))


def test_units_change_nothing(model):
    X, y = mixed()
    rescaled = X.assign(weight=X.weight * 3e6 + 1e7, visits=(X.visits + 11) / 37)
    expected = model.fit(X[:110], y[:110]).predict(X[110:])
    assert_array_equal(model.fit(rescaled[:110], y[:110]).predict(rescaled[110:]), expected)


def test_categories_that_fit_never_sees_change_nothing(model):
    X, y = mixed()
    expected = model.fit(X, y).predict_proba(X)
    wider = X.assign(colour=X.colour.cat.add_categories([f"shade {i}" for i in range(60)]))
    assert_array_equal(model.fit(wider, y).predict_proba(X), expected)


def test_odd_queries_get_an_answer(model):
    X, y = mixed()
    X["empty"] = np.nan
    y[0] = "rare"
    queries = X[:4].assign(town="Natal", constant=[7, 8, -1e9, 7], weight=[np.nan, 1e30, -1e12, 0])
    queries.loc[3, ["weight", "colour", "town"]] = None
    probabilities = model.fit(X, y).predict_proba(queries)
    assert probabilities.shape == (4, 4)
    assert_allclose(probabilities.sum(axis=1), 1)


def test_bad_targets_are_refused(model):
    X, y = numbers()
    with pytest.raises(ValueError, match="continuous"):
        model.fit(X, X[:, 0])
    with pytest.raises(ValueError, match="1d array"):
        model.fit(X, np.column_stack([y, y]))
    with pytest.raises(ValueError, match="row 3 has no label"):
        model.fit(X, pd.Series(y).astype(str).mask(np.arange(len(y)) == 3))


def test_threads_change_nothing(model):
    X, y = numbers()
    queries = np.tile(X, (80, 1))  # several blocks
    expected = model.fit(X, y).predict_proba(X)
    model.set_params(**{name: 2 for name in model.get_params() if name.endswith("n_jobs")})
    assert_allclose(model.fit(X, y).predict_proba(queries)[-len(X) :], expected, atol=1e-6)
