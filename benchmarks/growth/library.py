"""Scenarios through Python."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import comite
from benchmarks.clock import Steps
from benchmarks.growth.made_up import plain, visits
from comite.tables.expectations import validate
from comite.tables.review import review
from comite.tables.spec import TableSpec
from comite.tables.suite import draft_suite
from tests.tables.writers import WRITERS

FORMATS = (
    "commas",
    "semicolons",
    "R's table",
    "gz",
    "xlsx",
    "xls",
    "ods",
    "parquet",
    "arff",
    "spss",
    "stata",
)


def files(n_rows: int) -> Steps:
    table = plain(n_rows, 10)
    for kind in FORMATS:
        WRITERS[kind](table, Path("table"))
        yield f"`read_table`: {kind}", partial(comite.read_table, "table")


def long_table(n_rows: int) -> Steps:
    return _checks(visits(n_rows))


def wide_table(n_columns: int) -> Steps:
    return _checks(plain(1_000, n_columns))


def _checks(table: pd.DataFrame) -> Steps:
    table.to_csv("table.csv", index=False)
    found = []
    yield "reading and review", lambda: found.append(review(TableSpec(file="table.csv", target="outcome"), 5))
    suite, base = Path("suite.yaml"), found[0].base
    yield "drafting expectations", lambda: suite.write_text(draft_suite(base, found[0].owners))
    yield "validation", partial(validate, base, suite, "table")


def models(n_rows: int) -> Steps:
    y = (X := plain(n_rows)).pop("outcome")
    for model in (comite.RandomForest(), comite.KNORAU(), comite.AutoCommittee()):
        name = type(model).__name__
        yield f"`save_model`: {name}", partial(comite.save_model, model.fit(X, y), "model.comite")
        yield f"`load_model`: {name}", partial(comite.load_model, "model.comite")


def comparisons(n_bases: int) -> Steps:
    yield "`compare_methods`", partial(comite.compare_methods, np.random.default_rng(0).random((n_bases, 10)))
