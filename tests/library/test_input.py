"""Tables and labels as pandas users really hold them, and fits that go wrong."""

import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

from comite import EPR, KNORAU, Bagging, C45Classifier, RotationForest
from comite.core.rows import Schema
from tests.library.estimators import mixed, numbers

Y = np.arange(20) % 2


def column(values, dtype=None):
    return pd.DataFrame({"a": pd.Series(values, dtype=dtype)})


@pytest.mark.parametrize("dtype", [int, float, "Int64", "boolean", "category", object])
def test_booleans_match_zero_and_one(dtype):
    assert_array_equal(C45Classifier().fit(column(Y == 1), Y).predict(column(Y, dtype)), Y)


def test_categories_that_turn_from_numbers_to_text_are_refused():
    with pytest.raises(ValueError, match="Column 'a' held values like"):
        C45Classifier().fit(column(Y, "category"), Y).predict(column(Y.astype(str)))


@pytest.mark.parametrize("dtype", [object, pd.ArrowDtype(pa.decimal128(8, 2))])
def test_decimals_are_numbers(dtype):
    model = C45Classifier().fit(column([Decimal(i) for i in range(20)], dtype), np.arange(20) >= 10)
    assert list(model.predict(column([2.5, 17.5]))) == [False, True]


@pytest.mark.parametrize(
    "form", [lambda days: days, lambda days: days.date, lambda days: days.to_period("D")]
)
def test_dates_are_refused(form):
    dates = column(form(pd.date_range("2020-01-01", periods=20)))
    with pytest.raises(ValueError, match="Column 'a' holds"):
        C45Classifier().fit(dates, Y)
    with pytest.raises(ValueError, match="Column 'a' holds"):
        C45Classifier().fit(column(Y), Y).predict(dates)


def test_a_text_column_may_be_empty_in_fit():
    table = column(["x"] + [None] * 19, object).assign(b=Y)
    assert_array_equal(C45Classifier().fit(table[1:], Y[1:]).predict(table), Y)


def test_a_missing_label_in_a_list_is_no_class():
    with pytest.raises(ValueError, match="row 2 has no label"):
        C45Classifier().fit([[0], [1], [2]], ["a", "b", np.nan])


def test_a_failed_fit_leaves_nothing_behind():
    model = Bagging(3).fit(*numbers(90, 30))
    with pytest.raises(ValueError, match="n_members"):
        model.set_params(n_members=0).fit(*numbers())
    with pytest.raises(NotFittedError):
        model.predict(numbers()[0])


def test_extreme_weights():
    X, y = np.arange(4.0)[:, None], [0, 0, 1, 1]
    assert C45Classifier(None, 1e-7).fit(X, y, [1e-300] * 4).tree_.nodes["weight"][0] == pytest.approx(4)
    with pytest.raises(ValueError, match="at most 1e12"):
        C45Classifier().fit(X, y, [1e18] * 4)


def test_a_split_that_would_copy_missing_rows_without_end_is_passed_over():
    codes = np.arange(8000) % 800
    full = column(codes, "category")
    assert len(C45Classifier().fit(full, codes % 2).tree_.nodes) == 801
    assert (
        len(C45Classifier().fit(full.mask(full.index.to_frame().to_numpy() < 2400), codes % 2).tree_.nodes)
        == 1
    )


def test_a_forests_trees_do_not_pass_for_models_of_its_labels():
    X, y = numbers()
    with pytest.raises(ValueError, match="was fitted on the classes"):
        KNORAU(RandomForestClassifier(3).fit(X, y + 1).estimators_).fit(X, y + 1)


def test_a_nullable_frame_reaches_a_forests_trees():
    X, y = numbers()
    table = pd.DataFrame(X, columns=list("abcd")).mask(X > 2).convert_dtypes()
    assert KNORAU(RandomForestClassifier(5, random_state=0).fit(table, y)).fit(table, y).score(table, y) > 0.9


def test_pipelines_inside_an_ensemble_get_the_dataframe():
    X, y = mixed()
    member = make_pipeline(make_column_transformer(("passthrough", ["visits"])), GaussianNB())
    model = KNORAU(VotingClassifier([("a", member), ("b", member)]), random_state=0).fit(X, y)
    assert_array_equal(model.predict(X.to_numpy()), model.predict(X))


@pytest.mark.filterwarnings("ignore")
def test_a_member_whose_probabilities_fail_still_votes():
    X = np.ones((20, 2))
    assert_allclose(Bagging(3, GaussianNB(), fusion="mean").fit(X, Y).predict_proba(X).sum(axis=1), 1)


def test_a_numpy_seed_is_the_same_seed():
    first, second = (EPR(Bagging(20), 5, random_state=seed).fit(*numbers()) for seed in (1, np.int64(1)))
    assert_array_equal(first.chosen_, second.chosen_)


@pytest.mark.parametrize(
    "convert",
    [pl.from_pandas, pa.Table.from_pandas, pa.RecordBatch.from_pandas],
    ids=["polars", "arrow", "batch"],
)
def test_other_libraries_frames_are_matched_by_name_with_words_as_categories(convert):
    X, y = mixed()
    X["colour"] = X.colour.cat.reorder_categories(["blue", "green", "red"])
    turned = X[X.columns[::-1]]
    model = KNORAU(random_state=0).fit(X, y)
    expected = model.predict_proba(X)
    assert_array_equal(model.predict_proba(convert(turned)), expected)
    model.fit(convert(X), pl.Series(y))
    assert list(model.feature_names_in_) == list(X.columns)
    assert_array_equal(model.predict_proba(turned), expected)
    with pytest.raises(ValueError, match="town"):
        model.predict(convert(X.drop(columns="town")))


def test_hits_refuses_labels_that_could_never_match():
    for fitted, given in [
        (Y, Y.astype(str)),
        (Y.astype(str), Y),
        (Y.astype(str), pd.Series(Y, dtype=object)),
    ]:
        with pytest.raises(ValueError, match="Mix of label"):
            Bagging(2).fit(column(Y), fitted).hits(column(Y), given)
    model = Bagging(2, random_state=0).fit(column(Y), Y)
    assert model.hits(column(Y), Y * 1.0).all()
    with pytest.raises(ValueError, match="inconsistent numbers"):
        model.hits(column(Y), [1])


@pytest.mark.parametrize("dtype", ["str", object, pd.ArrowDtype(pa.string())])
@pytest.mark.parametrize("form", ["{:.3f}", " {:.2e} ", "{:.0f}"])
def test_numbers_held_as_text_are_numbers(dtype, form):
    values = np.arange(-40, 40) * 7.25
    texts = column([form.format(value) for value in values] + ["", None], dtype)
    model = C45Classifier().fit(texts, [*(values > 0), True, False])
    for queries in (column(["-33.3", "1e2"], dtype), column([-33.3, 100])):
        assert list(model.predict(queries)) == [False, True]


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ([f"{i}.5" for i in range(30)] + ["n/a"], "n/a"),
        ([*range(50), "?"], r"\?"),
        ([f"{i},25" for i in range(30)], "0,25"),
        ([f"${i}" for i in range(50)], r"\$0"),
    ],
)
def test_measurements_that_cannot_be_read_are_refused(values, named):
    with pytest.raises(ValueError, match=f"Column 'a' holds numbers as text, and '{named}'"):
        C45Classifier().fit(column(values), np.arange(len(values)) % 2)


@pytest.mark.parametrize(
    "table",
    [
        column(["1", "2", "3"]),
        column([f"{i:05}" for i in range(50)]),
        column([*map(str, range(1, 21)), ">20", "<1"]),
        column([f"2020-01-{i:02}" for i in range(1, 30)]),
        column([f"{i}.5" for i in range(50)], "category"),
    ],
)
def test_codes_and_levels_stay_categories(table):
    assert C45Classifier().fit(table, np.arange(len(table)) % 2).schema_.n_categories == [len(table)]


@pytest.mark.parametrize("kind", [RotationForest, KNORAU])
@pytest.mark.parametrize("unit", [2.0**-1000, 2.0**-664, 2.0**664, 2.0**1021])
def test_values_of_any_size_give_the_same_answers(kind, unit):
    X, y = numbers()
    expected = kind(random_state=0).fit(X[:80], y[:80]).predict(X[80:])
    assert_array_equal(kind(random_state=0).fit(X[:80] * unit, y[:80]).predict(X[80:] * unit), expected)


@pytest.mark.parametrize("pool", [None, [GaussianNB()], [make_pipeline(GaussianNB())]])
def test_a_pickle_holds_no_id(pool):
    X, y = numbers()
    ids = pd.Index([f"patient-{i}" for i in range(len(y))])
    table, groups = pd.DataFrame(X, ids, list("abcd")), pd.Series(ids, ids)
    model = KNORAU(pool, random_state=0).fit(table, pd.Series(y, ids), groups=groups)
    assert b"patient" not in pickle.dumps(model)


def test_boolean_columns_are_coded_as_any_nominal_ones():
    table = pd.DataFrame({"both": Y == 1, "x": Y * 2.5, "yes": True, "no": False})
    queries = table.assign(yes=Y == 0, no=Y == 0, x=Y == 0)
    (quick, rows), (plain, expected) = Schema.learn(table), Schema.learn(table.astype(object))
    assert_array_equal(rows.values, expected.values)
    assert_array_equal(quick.n_categories, plain.n_categories)
    assert_array_equal(quick.encode(queries).values, plain.encode(queries.astype(object)).values)
