import dataclasses
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from comite.tables.features import Features
from tests.tables.made_up import days

RNG = np.random.default_rng(0)
ROWS = 900
Y = RNG.integers(0, 2, ROWS)
WORDS = [f"w{n}" for n in range(200)]
TABLE = pd.DataFrame(
    {
        "x": RNG.normal(size=ROWS),
        "when": days(ROWS) + pd.to_timedelta(RNG.integers(0, 12, ROWS) + 12 * Y, "h"),
        "born": days(ROWS, "1950-01-01", 9000, seed=1),
        "note": [" ".join([*RNG.choice(WORDS, 6), ("Ótimo", "bad")[y]]) for y in Y],
        "shop": pd.Categorical([f"s{n}" for n in 2 * RNG.integers(0, 30, ROWS) + Y]),
        "colour": pd.Categorical(RNG.choice(["red", "blue"], ROWS)),
    }
)
TABLE.loc[[5, 700], ["when", "note", "shop"]] = None


@pytest.mark.parametrize("column", ["when", "note", "shop"])
def test_the_signal_reaches_an_ordinary_learner(column):
    features, training = Features.learn(TABLE[[column]].head(600), Y[:600])
    model = DecisionTreeClassifier(max_depth=2).fit(training, Y[:600])
    assert model.score(features(TABLE[[column]].tail(300)), Y[600:]) > 0.95
    assert features.origins == dict.fromkeys(training, column)


@pytest.mark.parametrize("column", ["note", "shop"])
def test_training_rows_do_not_see_their_own_labels_or_their_groups(column):
    groups = np.arange(ROWS) // 3
    labels, table = RNG.integers(0, 2, ROWS)[groups], TABLE[[column]].iloc[groups]
    training = Features.learn(table, labels, groups=groups)[1]
    fitted = LogisticRegression().fit(training, labels).decision_function(training)
    assert roc_auc_score(labels, fitted) < 0.66


def test_a_row_is_encoded_alike_alone_in_a_batch_and_from_text():
    features, training = Features.learn(TABLE.head(600), Y[:600])
    batch = features(TABLE.tail(300))
    assert batch.dtypes.equals(training.dtypes) and {kind.name for kind in batch.dtypes} == {
        "float64",
        "category",
    }
    assert "born (days since when)" in batch and features(TABLE.head(0)).shape == (0, batch.shape[1])
    for row in (650, 700):
        pd.testing.assert_frame_equal(features(TABLE.loc[[row]]), batch.loc[[row]])
    typed = TABLE.tail(300).astype({"shop": object, "note": object})
    typed = typed.assign(when=typed.when.dt.strftime("%d/%m/%Y %H:%M"), born=typed.born.dt.date)
    pd.testing.assert_frame_equal(features(typed.iloc[:, ::-1]), batch)
    pd.testing.assert_frame_equal(Features.learn(TABLE.head(600), Y[:600])[1], training)


def test_it_is_plain_data_with_no_rare_word():
    table = TABLE.assign(note=TABLE.note.mask(TABLE.index < 10, "call Zuleica"))
    features = Features.learn(table, Y, groups=np.arange(ROWS) // 10)[0]
    for encoder in dataclasses.asdict(features)["encoders"]:
        assert {type(value) for value in encoder.values()} <= {str, bool, tuple, np.ndarray}
        assert "zul" not in "".join(encoder.get("terms", ()))


def test_columns_with_nothing_to_learn_are_harmless():
    table = pd.DataFrame({"note": ["a b", None, "c"], "when": pd.NaT})
    features, training = Features.learn(table, ["a", "b", "c"])
    pd.testing.assert_frame_equal(features(table), training)


def test_with_nothing_to_do_it_is_the_identity_and_loads_no_learner():
    table = TABLE[["x", "shop", "colour"]]
    features, training = Features.learn(table, Y, wide=True)
    assert training is table and features(table) is table
    code = "import sys, comite.tables.features; sys.exit(bool({'sklearn', 'numba'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)
