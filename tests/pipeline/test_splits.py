"""Each kind of split, from params.yaml to the audit and the lineage."""

import json

import numpy as np
import pandas as pd
import pytest

from comite.errors import ComiteError
from comite.study import project as layout
from comite.study.audit_figures import figure_faults
from comite.study.lineage import trace
from comite.study.params import load_params
from tests.pipeline.projects import make_project

ROLES = {"plain": {}, "ward": {"group": "ward"}, "day": {"time": "day"}, "part": {"fold": "part"}}
ROLES["both"] = ROLES["ward"] | ROLES["day"]


def visits(rows=120):
    rng = np.random.default_rng(1)
    x, noise = rng.normal(size=(2, rows)).round(3)
    ties = {name: rng.integers(0, n, rows) for name, n in (("ward", 30), ("day", 40), ("part", 4))}
    return pd.DataFrame({"x": x, **ties, "level": np.where(x + noise > 0, "high", "low")})


def study_of(root, plan, bases):
    project = make_project(root, bases=())
    for base in bases:
        project.add_table(base, visits(), **{"group": "none", "time": "none"} | ROLES[base])
    project.set("folds.tiny", {"bases": list(bases), **plan})
    return project


@pytest.mark.parametrize(
    ("plan", "described"),
    [
        (
            {"repeats": 2, "folds": 3, "metric": "log-loss"},
            {
                "plain": "2 repeats of 3-fold cross-validation",
                "ward": "2 repeats of 3-fold cross-validation, by ward",
                "day": "3 periods, each tested after learning from its past",
                "both": "3 periods, each tested after learning from its past, by ward",
                "part": "4 ready-made folds",
            },
        ),
        (
            {"split": "hold-out", "repeats": 2, "validation_size": 0.25, "metric": "mcc"},
            {"ward": "2 repeats of a hold-out of 25%, by ward", "day": "a hold-out of the last 25%"},
        ),
    ],
)
@pytest.mark.usefixtures("unrendered")
def test_each_split_is_reported_audited_and_traced(tmp_path, monkeypatch, plan, described):
    project = study_of(tmp_path, plan, described)
    project.stages(but=("fit", "score"))
    monkeypatch.chdir(project.root)
    assert set(figure_faults(load_params(project.root))) == {None}
    assert {base: trace(project.root, base, "proposed")["split"] for base in described} == described
    answers = json.loads(layout.ANSWERS.read_text())["tiny"]
    assert {answer["metric"] for answer in answers.values()} == {plan["metric"]}
    assert all(own["interval"][0] < own["score"] < own["interval"][1] for own in answers.values())


def test_a_split_that_the_base_cannot_give_is_refused(tmp_path):
    with pytest.raises(ComiteError, match=r"plain, in folds\.tiny: `split: time` needs a `time` column"):
        study_of(tmp_path, {"split": "time"}, ["plain"]).stages(until="folds")
