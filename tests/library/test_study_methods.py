"""The pipeline shares pools, votes and neighbours among methods, and must answer as the estimators do."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from comite.experiment.seeds import derive_seed
from comite.study import project
from comite.study.artifacts import read_parquet
from comite.study.methods import TUNED, make_estimator
from comite.study.params import METHODS, load_params
from tests.pipeline.projects import make_project

SLOW = {"random-forest-500", "extra-trees-500"}
CHOSEN = {family: [method for method in methods if method not in SLOW] for family, methods in METHODS.items()}


@pytest.mark.parametrize(
    ("selection", "tuning", "rows"),
    [
        ({}, "leave-one-out", "training"),
        ({"fusion": "mean", "metric": "manhattan"}, "cross-validation", "out-of-bag"),
        ({"fusion": "max", "metric": "outputs"}, "leave-one-out", "hold-out"),
    ],
)
def test_stored_predictions_are_those_of_the_estimators(tmp_path, selection, tuning, rows):
    study = make_project(tmp_path, bases=("one",))
    study.set("folds.tiny.repeats", 1)
    study.set("tune.tiny.tuning", tuning)
    options = dict.fromkeys(TUNED, selection) | {"epr": {"size": 3, "rows": rows}}
    families = options if selection else CHOSEN
    for family in families:
        study.set(f"evaluate.{family}.tiny", {"methods": CHOSEN[family], **options.get(family, {})})
    study.stages()

    params, base = load_params(study.root), read_parquet(study / project.normalised("one"))
    X, y = base.iloc[:, :-1], base["class"].cat.codes
    test = read_parquet(study / project.folds("tiny", "one"))["0"].to_numpy() == 1
    for family in families.keys() - {"ablation"}:
        stored = read_parquet(study / project.predictions(family, "tiny", "one"))
        for method in set(CHOSEN[family]) - {"oracle"}:
            model = make_estimator(params, "tiny", method, derive_seed(7, "one", 0, 1, "models"))
            own = stored[(stored.method == method) & (stored.fold == 1)]
            assert_array_equal(own.row, np.flatnonzero(test))
            assert_array_equal(own.predicted, model.fit(X[~test], y[~test]).predict(X[test]), method)
            assert_allclose(own[["p0", "p1"]], model.predict_proba(X[test]), atol=1e-6, err_msg=method)
