"""Artifacts, seeds, scores, and the arithmetic of the stages before the pools."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comite.core.splits import stratified_folds
from comite.errors import ComiteError
from comite.experiment.seeds import derive_seed
from comite.study.artifacts import read_json, read_parquet, write_json, write_parquet
from comite.study.stages.normalise import normalise


@given(st.lists(st.integers(0, 6), min_size=2, max_size=80), st.integers(2, 12), st.integers(0, 2**32 - 1))
def test_folds_are_even_in_size_and_in_each_class_however_small(labels, folds, seed):
    assigned = stratified_folds(np.array(labels), folds, seed)
    counts = np.zeros((7, folds), int)
    np.add.at(counts, (labels, assigned), 1)
    assert np.ptp(counts, axis=1).max() <= 1
    assert np.ptp(counts.sum(axis=0)) <= 1


def test_folds_follow_the_seed():
    labels = np.arange(60) % 3
    first, again, other = (stratified_folds(labels, 5, seed).tolist() for seed in (1, 1, 2))
    assert first == again != other


def test_each_part_of_a_seed_matters():
    parts = [
        (1, "a", 1, 11, "x"),
        (2, "a", 1, 11, "x"),
        (1, "b", 1, 11, "x"),
        (1, "a", 11, 1, "x"),
        (1, "a", 1, 11, "y"),
    ]
    seeds = {derive_seed(*each) for each in parts}
    assert len(seeds) == len(parts)
    assert max(seeds) < 2**32


def test_normalise_keeps_gaps_words_and_the_index():
    frame = pd.DataFrame(
        {
            "x": [2.0, np.nan, 6.0, 3.0],
            "flat": 5.0,
            "empty": np.nan,
            "huge": [-1.7e308, 0, 1.7e308, 0],
            "class": pd.Categorical(list("baba"), categories=["b", "a"]),
        },
        index=pd.Index([7, 8, 9, 10], name="id"),
    )
    expected = frame.assign(x=[0, np.nan, 1, 0.25], flat=0.0, huge=[0, 0.5, 1, 0.5])
    pd.testing.assert_frame_equal(normalise(frame), expected)
    assert frame["x"].max() == 6


def test_artifacts_come_back_as_written(tmp_path):
    frame = pd.DataFrame(
        {"c": pd.Categorical(["z", "é"], ["z", "é", "unused"])}, pd.Index(["p", "q"], name="id")
    )
    write_parquet(tmp_path / "a.parquet", frame)
    write_json(tmp_path / "a.json", {"format": "São"})
    pd.testing.assert_frame_equal(read_parquet(tmp_path / "a.parquet"), frame)
    assert read_json(tmp_path / "a.json") == {"format": "São"}


def test_a_foreign_or_damaged_artifact_is_refused(tmp_path):
    pd.DataFrame({"x": [1]}).to_parquet(tmp_path / "foreign.parquet")
    (tmp_path / "later.json").write_text('{"$format": 2}')
    (tmp_path / "cut").write_text("{")
    whole = (tmp_path / "foreign.parquet").read_bytes()
    (tmp_path / "footer").write_bytes(whole[:4].ljust(len(whole) - 8, b"\xff") + whole[-8:])
    cases = [
        (read_parquet, "footer"),
        (read_parquet, "foreign.parquet"),
        (read_json, "later.json"),
        (read_parquet, "cut"),
        (read_json, "cut"),
    ]
    for read, name in cases:
        with pytest.raises(ComiteError, match=f"{name} is (not in format 1|damaged)"):
            read(tmp_path / name)
