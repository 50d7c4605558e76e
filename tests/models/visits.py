"""A made-up table with every kind of column, and its models."""

from functools import cache

import numpy as np
import pandas as pd

from comite.experiment.catalogue import CATALOGUE
from comite.experiment.dataset import Dataset
from comite.experiment.goals import Goal
from comite.models.model import fit_model


def visits(n=400, seed=0):
    """As pandas would read it from a file."""
    rng = np.random.default_rng(seed)
    weight, ill = rng.normal(70, 8, n).round(1), rng.random(n) < 0.4
    table = pd.DataFrame(
        {
            "weight": weight,
            "ward": rng.choice([1, 2, 3, np.nan], n),
            "smokes": rng.random(n) < 0.3,
            "seen": (np.datetime64("2024-01-01") + rng.integers(300, size=n)).astype(str),
            "doctor": [f"doctor {number}" for number in rng.geometric(0.04, n) - 1],
            "note": np.where(ill, "a high fever at night", "came for a routine check"),
            "died": ((weight - 70) / 8 + 2 * ill + rng.normal(size=n) > 1).astype(int),
        }
    )
    table.loc[0, ["doctor", "note"]] = "Zélia"
    return table


def as_ingested(table):
    words = {"ward": table["ward"].map("{:.0f}".format, na_action="ignore"), "doctor": table["doctor"]}
    words |= {
        "smokes": table["smokes"].map({True: "TRUE", False: "FALSE"}),
        "class": table["died"].astype(str),
    }
    nominal = {name: column.astype("category") for name, column in words.items()}
    return table.drop(columns="died").assign(**nominal, seen=table["seen"].astype("datetime64[us]"))


@cache
def fitted(method):
    data = Dataset.of(as_ingested(visits()), pd.DataFrame())
    return fit_model(CATALOGUE[method], data, Goal(data.classes), 0, None, {}, {"base": "visits"})
