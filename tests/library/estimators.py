"""Every estimator that `comite` exports, made small, and tables to try them on."""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

import comite

EXPORTED = [getattr(comite, name) for name in comite.__all__]
BASES = [comite.Selector, comite.Pruner]
CLASSES = [
    kind
    for kind in EXPORTED
    if isinstance(kind, type) and issubclass(kind, BaseEstimator) and kind not in BASES
]
CHOOSERS = [kind for kind in CLASSES if "pool" in kind().get_params()]


def small(kind, **params):
    sizes = {"n_members": 8, "pool": comite.Bagging(12), "size": 5, "random_state": 0}
    known = kind().get_params()
    return kind(**{name: value for name, value in sizes.items() if name in known} | params)


def numbers(n=120, n_classes=2, seed=0):
    """Overlapping classes, with no two distances alike."""
    generator = np.random.default_rng(seed)
    y = generator.permutation(np.arange(n) % n_classes)
    return generator.normal(size=(n, 4)) + y[:, None] * [1.2, 0.8, 0, -0.6], y


def mixed(n=150, seed=0):
    """Nominal columns of three types, missing values, a constant, many ties, and three classes in words."""
    generator = np.random.default_rng(seed)
    X, y = numbers(n, 3, seed)
    frame = pd.DataFrame(
        {
            "weight": X[:, 0].round(1),
            "visits": (X[:, 1] * 2).astype(int),
            "colour": pd.Categorical.from_codes((y + (X[:, 2] > 0.5)) % 3, ["red", "green", "blue"]),
            "town": generator.choice(["Recife", "Olinda", "Caruaru"], n),
            "urban": X[:, 3] > 0,
            "constant": 7.0,
        }
    )
    for column in ["weight", "colour", "town"]:
        frame.loc[generator.random(n) < 0.1, column] = None
    return frame, np.array(["low", "middle", "high"])[y]


def every_kind_of_column(n_rows, n_classes, seed):
    """Full, few-valued, one-hot, rare, mostly zero on either side, constant, and with gaps."""
    generator = np.random.default_rng(seed)
    X, chance = generator.normal(size=(n_rows, 9)), generator.random((n_rows, 9))
    X[:, 1], X[:, 2], X[:, 3], X[:, 6] = X[:, 1].round(), X[:, 2] > 0.5, X[:, 3] > 2.2, 7
    X[:, 4:6] *= chance[:, 4:6] < 0.3
    X[:, 5], X[:, 8] = (2 * X[:, 5]).round(), X[:, 8] > -0.5
    signal = X @ [1, 1, 2, 6, 2, 1, 0, 1, 2] + generator.normal(size=n_rows)
    X[:, 7:][chance[:, 7:] < 0.1] = np.nan
    return X, signal.argsort().argsort() * n_classes // n_rows
