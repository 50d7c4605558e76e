"""Tables with random labels, whose rows are tied together in known ways."""

import itertools

import numpy as np
import pandas as pd

from comite.tables.load import ingest_table
from comite.tables.spec import TableSpec
from tests.tables.samples import write


def noise(rows=400, seed=0):
    rng = np.random.default_rng(seed)
    x, z = rng.normal(size=(2, rows)).round(3)
    colour, outcome = rng.choice(["red", "green", "blue"], rows), rng.choice(["yes", "no"], rows)
    return pd.DataFrame({"x": x, "z": z, "colour": colour, "outcome": outcome})


def visits(patients=40, each=4, seed=0):
    """Each patient has one label, and visits that are alike."""
    table = noise(patients, seed).assign(patient_id=range(100, 100 + patients))
    table = table.loc[table.index.repeat(each)].reset_index(drop=True)
    return table.assign(**(table[["x", "z"]] + 0.1 * noise(len(table), seed + 1)[["x", "z"]]).round(4))


def full_names(count):
    syllables = [
        "".join(pair).title()
        for pair in itertools.product(["ba", "lú", "mi", "to"], ["ra", "nes", "vo", "ça"])
    ]
    names = [f"{first} da {last}" for first, last in itertools.product(syllables, repeat=2)]
    return np.random.default_rng(0).permutation(names)[:count].tolist()


def days(rows, start="2022-01-01", span=700, seed=0):
    return pd.Timestamp(start) + pd.to_timedelta(np.random.default_rng(seed).integers(0, span, rows), "D")


def ingest(folder, table, infer=True, **options):
    write(folder, table.to_csv(index=False))
    return ingest_table(TableSpec(file="table.csv", target="outcome", **options), folder, infer)
