import numpy as np
import pandas as pd
import pytest

from comite.errors import ComiteError
from comite.tables import limits
from comite.tables.review import review
from comite.tables.spec import TableSpec
from tests.tables.samples import people, write

ROWS = 200
TABLE = people(ROWS)
RNG = np.random.default_rng(1)


def look(folder, table, **options):
    path = write(folder, table.to_csv(index=False))
    return review(TableSpec(file=str(path), target="Outcome", **options), 10)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("n", RNG.permutation(ROWS), "an identifier"),
        ("n", np.cumsum(RNG.integers(1, 9, ROWS)), "an identifier"),
        ("town_code", RNG.integers(1_100_000, 5_300_000, ROWS), "an identifier"),
        ("who", [f"Person-{n}" for n in range(ROWS)], "an identifier"),
        ("coded", TABLE.outcome.map({"yes": 1, "no": 0, "maybe": 2}), "a copy of the target"),
        ("slip", TABLE.outcome.mask(TABLE.index == 0, "other"), "a copy of the target"),
        ("gaps", TABLE.outcome.mask(TABLE.index % 5 == 0), "a copy of the target"),
        ("blank", np.nan, "empty"),
    ],
)
def test_suspect_columns_are_left_out_and_named(tmp_path, name, values, reason):
    found = look(tmp_path, TABLE.assign(**{name: values}))
    assert (found.spec.id, found.spec.drop) in ((name, ()), (None, (name,)))
    assert name not in found.base
    assert f"Left out {name!r}: {reason}" in found.summary()


def test_honest_columns_stay(tmp_path):
    honest = {"price": RNG.integers(50_000, 900_000, ROWS), "region_id": RNG.integers(0, 5, ROWS), "acid": 1}
    rare = np.where(TABLE.index == 7, "yes", "no")
    assert look(tmp_path, TABLE.assign(**honest, outcome=rare, flag=TABLE.index == 9)).spec.drop == ()


def test_keep_overrules(tmp_path):
    found = look(tmp_path, TABLE.assign(n=range(ROWS)), keep=["N"], drop=["n"])
    assert found.base.n.dtype == float
    assert (found.spec.keep, found.spec.drop) == (("n",), ())


def test_a_column_that_the_label_was_cut_from_is_pointed_out(tmp_path):
    assert (
        "'income' alone gives every label"
        in look(tmp_path, TABLE.assign(outcome=TABLE.income > 9e3)).summary()
    )


def test_missing_labels_and_small_classes_are_told_by_row(tmp_path):
    table = TABLE.copy()
    table.loc[[0, 1, 2], "outcome"] = [np.nan, "?", "None"]
    summary = look(tmp_path, table).summary()
    assert "198 rows, 4 attributes" in summary
    assert "Left out rows 2, 3, where the label is missing" in summary
    assert "'None' is only in row 4" in summary


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (TABLE.drop(columns="outcome"), "no column 'Outcome'.*'city', 'age'"),
        (TABLE.assign(outcome="yes"), "only one class, 'yes'"),
        (TABLE.assign(outcome=np.nan), "no values"),
        (TABLE.assign(outcome=TABLE.income), "continuous.*row 2"),
        (TABLE.assign(outcome=TABLE.index % 60), "continuous"),
        (TABLE.head(12), "no class large enough for 10 folds"),
        (TABLE.assign(age=TABLE.age.mask(TABLE.index == 4, np.inf)), "'age' is infinite in row 6"),
        (TABLE[["outcome"]].assign(id=range(ROWS)), "No column is left"),
        (pd.concat([TABLE, TABLE.outcome], axis=1), "Two columns are called 'outcome'"),
    ],
)
def test_refusals(tmp_path, table, cause):
    with pytest.raises(ComiteError, match=cause):
        look(tmp_path, table)


def test_many_numbered_classes_are_taken_when_declared_up_to_the_limit(tmp_path, monkeypatch):
    table = people(400).assign(outcome=np.arange(400) % 40)
    assert look(tmp_path, table, nominal=["outcome"]).base["class"].nunique() == 40
    monkeypatch.setattr(limits, "CLASSES", 39)
    with pytest.raises(ComiteError, match="40 classes"):
        look(tmp_path, table, nominal=["outcome"])


def test_the_one_identifier_names_the_rows(tmp_path):
    names = [f"Person-{n}" for n in range(ROWS)]
    assert look(tmp_path, TABLE.assign(who=names)).base.index.tolist() == names
    found = look(tmp_path, TABLE.assign(who=names, Código=range(ROWS)))
    assert (found.spec.id, found.spec.drop) == ("Código", ("who",))
    assert look(tmp_path, TABLE.assign(who=names, n=range(ROWS))).spec.id is None
    assert "who" in look(tmp_path, TABLE.assign(who=names), keep=["who"], id="who").base


def test_measurements_that_seldom_repeat_are_no_identifiers(tmp_path):
    ranges = {
        "price": (1e6, 3e6),
        "noise_hz": (2e3, 9e3),
        "number_of_steps": (1e3, 2e4),
        "income": (2e4, 9e4),
    }
    table = people(80).assign(**{name: RNG.integers(*ends, 80) for name, ends in ranges.items()})
    found = look(tmp_path, table.sort_values("income"))
    assert found.base.shape[1] == 8 and found.spec.time is None
