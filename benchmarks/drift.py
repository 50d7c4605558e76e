"""How often a batch that comes from the training distribution is flagged for drift, or refused."""

import os
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from comite.errors import ComiteError
from comite.experiment.catalogue import CATALOGUE
from comite.experiment.dataset import Dataset
from comite.experiment.fitting import held_out_probabilities
from comite.experiment.goals import default_goal
from comite.experiment.importance import already
from comite.models.model import fit_model
from comite.models.unusual import refuse_other_units
from comite.tables.drift import find_drift
from comite.tables.load import load_base
from comite.tables.spec import LABEL, TableSpec
from comite.tables.suite import Suite, draft_suite

SIZES = (10, 30, 100, 300, 1000) * 4


def main() -> None:
    """The model learns from half of a table, up to 2,000 rows. Batches are drawn from its other rows."""
    outcomes = []
    for path in sorted(Path(os.environ.get("COMITE_SHARED_DATA", "."), "arena").glob("*.parquet")):
        own = _outcomes(load_base(TableSpec(file=path.name, target=LABEL, drop=("fold",)), path.parent))
        _show(path.stem, own)
        outcomes += own
    _show("In all", outcomes)


def _show(name: str, outcomes: list[str]) -> None:
    flagged, refused = outcomes.count("flagged"), outcomes.count("refused")
    print(f"{name:45}{flagged:3} flagged and {refused} refused of {len(outcomes)}")


def _outcomes(table: pd.DataFrame) -> list[str]:
    rng = np.random.default_rng(0)
    taught, others = np.split(rng.permutation(len(table)), [min(len(table) // 2, 2000)])
    base, method = table.take(taught), CATALOGUE["random-forest"]
    data, goal = (
        Dataset.of(base, pd.DataFrame()),
        default_goal(base[LABEL].value_counts(sort=False).to_dict()),
    )
    held_out = already(*held_out_probabilities(method, data, 0))
    model = fit_model(method, data, goal, 0, held_out, {}, {"base": "base"})
    suite, outcomes = Suite.model_validate(yaml.load(draft_suite(base), yaml.BaseLoader)), []
    for size in SIZES:
        rows, outcome = table.take(rng.permutation(others)[:size]).drop(columns=LABEL), "refused"
        with suppress(ComiteError):
            refuse_other_units(rows, model, suite)
            drift = find_drift(model.profile, rows, model.label_shares, model.rule(model.probabilities(rows)))
            outcome = "flagged" if drift.is_found else "passed"
        outcomes.append(outcome)
    return outcomes
