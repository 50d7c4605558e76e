"""The pipeline shares pools, votes and neighbours among methods, and must answer as the estimators do."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from comite.experiment.catalogue import CATALOGUE, TUNED
from comite.experiment.definitions import estimator_of
from comite.experiment.seeds import derive_seed
from comite.experiment.splits import splits_of
from comite.study import project
from comite.study.artifacts import read_parquet
from comite.study.methods import methods_of
from comite.study.params import load_params
from tests.pipeline.projects import make_project

FAMILIES = (*TUNED, "epr", "baselines")
HOLD_OUT = {"split": "hold-out", "validation_size": 0.25}


def messy_table(rows=150):
    """Four classes, one of a single row, with nominal columns and gaps in both kinds."""
    rng = np.random.default_rng(0)
    x, y, noise = rng.normal(size=(3, rows)).round(1)
    colour, size = rng.choice(["blue", "green", "red"], rows), rng.choice(["small", "large"], rows)
    table = pd.DataFrame({"x": x, "y": y, "colour": colour, "size": size}).mask(rng.random((rows, 4)) < 0.1)
    level = np.array(["low", "middle", "high"], object)[
        np.digitize(x + y + (colour == "red") + noise, [-0.7, 1])
    ]
    level[3] = "absent"
    return table.assign(ward=[f"w{n}" for n in rng.integers(0, 40, rows)], level=level)


@pytest.mark.parametrize(
    ("roles", "split", "selection", "tuning", "pruning"),
    [
        ({}, {"folds": 2}, {}, "leave-one-out", {}),
        ({"group": "ward"}, {"folds": 2}, {"fusion": "mean", "metric": "outputs"}, "leave-one-out", {}),
        ({"time": "row"}, {"folds": 2}, {"frienemy": True}, "cross-validation", {"rows": "out-of-bag"}),
        ({}, HOLD_OUT, {"fusion": "max"}, "leave-one-out", {}),
    ],
)
def test_stored_predictions_are_those_of_the_estimators(tmp_path, roles, split, selection, tuning, pruning):
    study = make_project(tmp_path, bases=())
    study.add_table("one", messy_table(), metric="accuracy", **{"group": "none", "drop": ["ward"]} | roles)
    study.set("folds.tiny", {"bases": ["one"], "repeats": 1, "seed": 7, **split})
    study.set("tune.tiny.tuning", tuning)
    options = dict.fromkeys(TUNED, selection) | {"epr": {"size": 3, **pruning}}
    for family in FAMILIES:
        names = [
            name for name, own in CATALOGUE.items() if own.family == family and own.pool and own.estimator
        ]
        study.set(f"evaluate.{family}.tiny", {"methods": names, **options.get(family, {})})
    study.stages(until="evaluate@baselines")

    base, folds = (
        read_parquet(study / project.ingested("one")),
        read_parquet(study / project.folds("tiny", "one")),
    )
    X, y, split = base.iloc[:, :-1], base["class"].cat.codes.to_numpy(), list(splits_of(folds))[-1]
    ties = {f"{name}s": folds[name].to_numpy()[split.training] for name in ("group", "time") if name in folds}
    assert len(ties) == len(roles)
    for name, method in methods_of(study.root, load_params(study.root), "tiny").items():
        stored = read_parquet(study / project.predictions(method.family, "tiny", "one"))
        own = stored[(stored.method == name) & (stored.fold == split.fold)]
        model = estimator_of(method, derive_seed(7, "one", 0, split.fold, "models"))
        model.fit(X.iloc[split.training], y[split.training], **ties)
        assert_array_equal(own.row, split.test)
        assert_array_equal(own.predicted, model.predict(X.iloc[split.test]), name)
        probabilities = own[[f"p{label}" for label in model.classes_]]
        assert_allclose(probabilities, model.predict_proba(X.iloc[split.test]), atol=1e-6, err_msg=name)
