"""A base's model as a scikit-learn classifier, its reasons, and its checks of new rows."""

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.metrics import get_scorer

from comite import load_model, save_model
from comite.errors import ComiteError
from comite.models.cuts import cuts_of
from comite.models.reasons import DRAWS, contributions
from comite.models.unusual import refuse_other_units, unusual_cells
from comite.tables.profile import Profile
from comite.tables.suite import Suite, draft_suite
from tests.models.visits import as_ingested, fitted, visits


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    save_model(fitted("logistic"), path := tmp_path_factory.mktemp("model") / "visits.comite")
    return load_model(path)


def test_it_takes_the_original_columns_however_pandas_read_them(model, tmp_path):
    new = visits(200, seed=1)
    expected = fitted("logistic").probabilities(as_ingested(new).drop(columns="class"))
    new.iloc[:, ::-1].rename(columns=str.upper).to_csv(tmp_path / "new.csv", index=False)
    for options in ({}, {"dtype": str}, {"parse_dates": ["SEEN"]}, {"dtype_backend": "pyarrow"}):
        read = pd.read_csv(tmp_path / "new.csv", **options)
        np.testing.assert_allclose(model.predict_proba(read), expected)
        assert model.score(read, read["DIED"]) == (model.predict(read) == new["died"]).mean() > 0.7
    assert get_scorer("roc_auc")(model, new, new["died"]) > 0.8
    assert model.predict(new[:0]).shape == (0,)
    with pytest.raises(ComiteError, match="lacks these columns of the base: 'weight'"):
        model.predict(new.drop(columns="weight"))
    with pytest.raises(ComiteError, match="heavy"):
        model.predict(new.assign(weight="heavy"))


def test_it_keeps_no_rare_value_of_a_wide_column_and_no_rare_word(model):
    assert "doctor 0" in repr(vars(model))
    assert "Zélia" not in repr(vars(model))
    assert "zelia" not in repr(vars(model))


def test_reasons_name_what_moved_a_row_whatever_its_batch(model):
    new = visits(30, seed=2)
    reasons = model.reasons(new)
    assert set(reasons.abs().mean().nlargest(2).index) == {"weight", "note"}
    pd.testing.assert_frame_equal(model.reasons(new[7:8]), reasons[7:8], atol=1e-9)


@pytest.mark.parametrize("method", ["bagging", "random-forest", "adaboost", "epr-cg"])
def test_reasons_skip_only_changes_that_the_trees_cannot_notice(method, monkeypatch):
    model, asked = fitted(method), []
    rows = model.columns(visits(40, seed=2))
    cuts = cuts_of(model.fitted)["weight"]
    rows.loc[:20, "weight"] = np.resize([np.nan, *cuts, *np.nextafter(cuts, np.inf)], 21)

    def counting(table):
        asked.append(len(table))
        return model.probabilities(table)

    labels = np.arange(40) % 2
    quick = contributions(counting, rows, labels, model.profile, cuts_of(model.fitted))
    assert sum(asked) < 0.9 * rows.size * DRAWS
    monkeypatch.setattr("comite.models.reasons.kinds", lambda column, _cuts: np.arange(len(column)))
    np.testing.assert_array_equal(quick, contributions(model.probabilities, rows, labels, model.profile))


def test_reasons_are_shapley_values():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((2000, 3)), columns=list("abc"))

    def either(rows):
        return np.maximum(rows["a"], rows["b"]).to_numpy()[:, None]

    row = pd.DataFrame({"a": [1.0], "b": [1.0], "c": [1.0]})
    [moved] = contributions(either, row, np.zeros(1, int), Profile.learn(table, None))
    # Replacing one attribute at a time would find that neither a nor b matters.
    np.testing.assert_allclose(moved, [1 / 6, 1 / 6, 0], atol=0.06)
    assert moved[2] == 0


def test_a_few_rare_values_of_a_wide_column_are_no_other_language(model):
    suite = Suite.model_validate(yaml.load(draft_suite(as_ingested(visits())), yaml.BaseLoader))
    refuse_other_units(model.columns(visits(6).assign(doctor="doctor 99")), model, suite)
    with pytest.raises(ComiteError, match="column 'smokes'"):
        refuse_other_units(model.columns(visits(6).assign(smokes="sim")), model, suite)


@pytest.mark.parametrize(
    ("change", "is_refused"),
    [
        (lambda weight: weight * 1000, True),
        (lambda weight: weight / 1000, True),
        (lambda weight: weight * 2.2046, True),
        (lambda weight: weight * np.nan, True),
        (lambda weight: weight + 15, False),
        (lambda weight: weight / 10 + 100, False),
    ],
)
def test_other_units_are_refused_and_a_world_that_moved_is_not(model, change, is_refused):
    suite = Suite.model_validate(yaml.load(draft_suite(as_ingested(visits())), yaml.BaseLoader))
    rows = model.columns(visits(60, seed=3))
    rows["weight"] = change(rows["weight"])
    assert unusual_cells(rows, model, suite)["weight"].any()
    if is_refused:
        with pytest.raises(ComiteError, match="column 'weight'"):
            refuse_other_units(rows, model, suite)
    else:
        refuse_other_units(rows, model, suite)
