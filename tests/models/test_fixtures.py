"""Files in format 1, which every later release must open. Add to tests/models/data, and never replace one."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from comite import load_model

DATA = Path(__file__).parent / "data"
STORED = json.loads((DATA / "probabilities.json").read_bytes())


@pytest.mark.parametrize("name", STORED)
def test_a_stored_model_gives_the_probabilities_that_it_gave(name):
    rows = pd.read_csv(DATA / STORED[name]["rows"])
    found = load_model(DATA / f"{name}.comite").predict_proba(rows)
    np.testing.assert_allclose(found, STORED[name]["probabilities"], atol=1e-5)
