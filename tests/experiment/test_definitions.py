from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import Perceptron
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import comite
from comite.experiment.adapters import usual_input
from comite.experiment.catalogue import CATALOGUE, Method
from comite.experiment.dataset import Dataset
from comite.experiment.definitions import as_data, estimator_of, point_name, sweep, sweep_size
from comite.experiment.encoding import Numbers
from comite.experiment.fitting import fit


def method(estimator, /, **params):
    return Method("mine", "", "", "custom", estimator, params, is_users=True)


def test_every_exported_selector_and_pruner_is_in_the_catalogue():
    listed = {own.estimator for own in CATALOGUE.values()}
    exports = {name: getattr(comite, name) for name in set(comite.__all__) - {"Selector", "Pruner"}}
    choosers = {
        n
        for n, own in exports.items()
        if isinstance(own, type) and issubclass(own, comite.Selector | comite.Pruner)
    }
    assert choosers and {f"comite.{name}" for name in choosers} <= listed


def test_lists_make_a_sweep_at_any_depth_and_a_nested_list_is_one_value():
    learners = [{"estimator": "a.Tree"}, {"estimator": "a.Line", "params": {"rate": [-1, 0.5]}}]
    pool = {"estimator": "a.Bag", "params": {"estimator": learners}}
    definition = {"estimator": "a.B", "params": {"pool": pool, "k": [[5, 10]], "fusion": ["vote", "mean"]}}
    points = list(sweep(definition))
    assert len(points) == sweep_size(definition) == 6
    assert [point_name("m", point) for point, _ in points[1:3]] == ["m-tree-mean", "m-line-minus-1-vote"]
    assert points[-1][0] == {"pool.estimator": "Line", "pool.estimator.rate": 0.5, "fusion": "mean"}
    assert points[-1][1]["params"]["pool"]["params"]["estimator"]["params"] == {"rate": 0.5}
    assert all(own["params"]["k"] == [5, 10] for _, own in points)


def test_only_open_seeds_are_set():
    forest = "sklearn.ensemble.RandomForestClassifier"
    assert estimator_of(method(forest), 2**31 + 5).random_state == 5
    assert estimator_of(method(forest, random_state=1), 5).random_state == 1
    selector = estimator_of(method("comite.OLA", pool={"estimator": "comite.Bagging"}), 5)
    assert (selector.random_state, selector.pool.random_state) == (5, None)


def test_an_estimator_gets_the_form_that_it_takes():
    encoder = make_column_transformer((OneHotEncoder(), ["colour"]))
    assert usual_input(comite.Bagging()) == "features"
    assert usual_input(make_pipeline(encoder, Perceptron())) == "table"
    assert usual_input(make_pipeline(StandardScaler(), Perceptron())) == "numbers"
    assert usual_input(HistGradientBoostingClassifier()) == "numbers"


def table():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"x": rng.normal(50, 9, 90), "a:b": pd.Categorical(rng.choice(["<5", "5+"], 90)), "no": np.nan}
    )
    labels = np.digitize(frame["x"], [45, 55]) + 1  # the base's first class is in no training row
    frame.loc[:3, ["x", "a:b"]] = np.nan
    return Dataset(frame, labels, list("abcd"))


@pytest.mark.parametrize("keeps_gaps", [False, True])
def test_numbers_are_learnt_from_training_rows_alone(keeps_gaps):
    training = table().attributes
    new = pd.DataFrame({"x": [np.nan, 1e6], "a:b": pd.Categorical(["new", "5+"]), "no": np.nan})
    encoded = Numbers.learn(training, False, keeps_gaps)(new)
    assert list(encoded) == ["x", "no", "a_b=5+", "a_b=_5", "a_b="]
    gap = np.nan if keeps_gaps else training["x"].mean()
    np.testing.assert_allclose(encoded, [[gap, 0, 0, 0, 0], [1e6, 0, 1, 0, 0]])


@pytest.mark.parametrize(
    "own",
    [
        CATALOGUE["svm"],
        CATALOGUE["histogram-boosting"],
        method("sklearn.neighbors.NearestCentroid"),
        method(
            "sklearn.multiclass.OutputCodeClassifier",
            estimator={"estimator": "sklearn.tree.DecisionTreeClassifier"},
            code_size=5,
        ),
        method(
            "sklearn.pipeline.Pipeline", steps=[["n", {"estimator": "sklearn.tree.DecisionTreeClassifier"}]]
        ),
    ],
    ids=lambda own: own.estimator,
)
@pytest.mark.filterwarnings("ignore")
def test_any_classifier_answers_in_the_bases_classes(own):
    data = table()
    probabilities = fit(own, data, 0).probabilities(data.attributes)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert not probabilities[:, 0].any()
    assert np.mean(probabilities.argmax(axis=1) == data.labels) > 0.7


def test_a_search_in_a_pipeline_gets_splits_that_respect_groups_and_weights_name_classes():
    line = {
        "estimator": "sklearn.linear_model.LogisticRegression",
        "params": {"class_weight": {"c": 5}, "C": np.inf},
    }
    search = {
        "estimator": "sklearn.model_selection.GridSearchCV",
        "params": {"estimator": line, "param_grid": {"tol": [0.1]}},
    }
    scaler = {"estimator": "sklearn.preprocessing.MinMaxScaler", "params": {"feature_range": [-1, 1]}}
    data = replace(table(), groups=np.arange(90) % 15)
    fitted = fit(
        method("sklearn.pipeline.Pipeline", steps=as_data([["s", scaler], ["g", search]])), data, 0
    ).estimator[-1]
    assert len(fitted.cv) == 5 and not any(set(data.groups[a]) & set(data.groups[b]) for a, b in fitted.cv)
    assert (fitted.estimator.class_weight, fitted.estimator.C) == ({0: 1, 1: 5, 2: 1}, np.inf)
