"""Drift is found where there is some, and seldom where there is none."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import jensenshannon

from comite.tables.drift import find_drift
from comite.tables.profile import Profile

EVEN = np.array([[0.5, 0.5]])


def draw(rng, n, visits=1):
    """Each person comes `visits` times, and hardly changes."""
    height, noise = rng.normal(size=(2, n))
    people = pd.DataFrame(
        {
            "height": height,
            "weight": height + noise / 3,
            "income": np.where(rng.random(n) < 0.2, np.nan, rng.lognormal(0, 2, n)),
            "children": rng.poisson(0.3, n).astype(float),
            "colour": pd.Categorical(rng.choice(list("abcd"), n, p=[0.6, 0.3, 0.09, 0.01])),
            "town": pd.Categorical(rng.integers(150, size=n).astype(str)),
            "surname": pd.Categorical(rng.zipf(1.8, n).astype(str)),
        }
    )
    return people.take(np.repeat(range(n), visits)).reset_index(drop=True)


def drift_of(profile, rows):
    return find_drift(profile, rows, EVEN, (rows["height"] > 0).to_numpy(int))


@pytest.mark.parametrize("visits", [1, 6])
def test_at_most_one_in_twenty_usual_batches_is_flagged(visits):
    rng, flagged = np.random.default_rng(visits), []
    for n_base in (60, 150, 600, 2000):
        profile = Profile.learn(draw(rng, n_base, visits), np.repeat(range(n_base), visits))
        flagged += [drift_of(profile, draw(rng, n, visits)).is_found for n in (1, 8, 40, 300, 2000) * 3]
    assert np.mean(flagged) <= 0.05


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("income", lambda column: column * 5),
        ("income", lambda column: column.where(column.index % 2 == 0)),
        ("children", lambda column: column + (column.index % 3 == 0)),
        ("colour", lambda column: column.cat.rename_categories({"c": "new"})),
        ("surname", lambda column: column.cat.rename_categories({"1": "new"})),
    ],
)
def test_the_column_that_moved_is_named(name, change):
    rng = np.random.default_rng(0)
    profile, rows = Profile.learn(draw(rng, 1000), None), draw(rng, 400)
    drift = drift_of(profile, rows.assign(**{name: change(rows[name])}))
    assert [column for column, shift in drift.columns.items() if shift.drifted] == [name]


def test_columns_that_stop_going_together_show_in_the_rows_as_a_whole():
    rng = np.random.default_rng(0)
    profile, rows = Profile.learn(draw(rng, 1000), None), draw(rng, 300)
    drift = drift_of(profile, rows.assign(weight=rng.permutation(rows["weight"])))
    assert drift.rows.drifted
    assert not any(shift.drifted for shift in drift.columns.values())


def test_distances_are_scipys_and_a_slight_shift_is_no_drift_however_many_rows_show_it():
    rng = np.random.default_rng(0)
    base, rows = draw(rng, 20_000), draw(rng, 20_000)
    rows["weight"] += 0.08
    drift = drift_of(Profile.learn(base, None), rows)
    weight, colour = drift.columns["weight"], drift.columns["colour"]
    expected = stats.wasserstein_distance(base["weight"], rows["weight"]) / base["weight"].std()
    assert weight.distance == pytest.approx(expected, rel=0.05)
    assert colour.distance == pytest.approx(
        jensenshannon(*(own["colour"].value_counts() for own in (base, rows)))
    )
    assert weight.p < 1e-4
    assert not weight.drifted
