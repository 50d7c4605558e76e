"""Scenarios through the command line. Studies leave out `auto`, whose fits would hide all else."""

import hashlib
import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from ruamel.yaml import YAML

import comite
from benchmarks.clock import Steps, Work
from benchmarks.growth.made_up import plain
from benchmarks.growth.schedule import scheduling

BIN = Path(sys.executable).parent
FEW = {"baselines": {"own": {"methods": ["bagging"]}}}  # beside the two selectors and the pruner


def sh(line: str) -> None:
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(line, shell=True, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise ChildProcessError(f"{line} failed:\n{done.stdout}{done.stderr}")


def step(feature: str, line: str | None = None) -> tuple[str, Work]:
    return feature, partial(sh, line or feature.strip("`"))


def start(**sections: dict[str, Any]) -> None:
    sh("comite init . --no-papers")
    configure(evaluate={"auto": None})
    configure(**sections)


def configure(**sections: dict[str, Any]) -> None:
    """Update some sections of params.yaml."""
    params = YAML().load(Path("params.yaml"))
    for key, section in sections.items():
        params[key] = {**(params.get(key) or {}), **section}
    YAML().dump(params, Path("params.yaml"))


def addition(name: str, table: pd.DataFrame) -> str:
    """Save a table, and give the command that adds it."""
    table.to_csv(f"{name}.csv", index=False)
    return f"comite add {name}.csv --target outcome"


def predicting(new: pd.DataFrame, n_explained: int) -> Steps:
    new.to_csv("new.csv", index=False)
    new.head(n_explained).to_csv("few.csv", index=False)
    yield step("`comite predict`", "comite predict new.csv")
    yield step("`comite predict --reasons`", "comite predict few.csv --reasons")
    model = comite.load_model("models/table.comite")
    yield "a stored model's `predict`", partial(model.predict, new)
    yield "a stored model's `reasons`", partial(model.reasons, new.head(n_explained))


def results() -> Steps:
    yield step("the report alone", "COMITE_FORCE=1 comite stage report")
    yield step("`comite audit`")
    yield step("`comite lineage`", "comite lineage table")


def sharing() -> Steps:
    yield step("`comite run`, idle", "comite run")
    yield step("`dvc status`")
    sh("dvc remote add --default team $PWD/.git/store && git add --all")
    sh("git -c user.name=bench -c user.email=bench@localhost commit --message Run && git clone . .git/clone")
    yield step("`dvc push`")
    yield step("`dvc pull`", "cd .git/clone && dvc pull")
    yield step("`comite lineage --rev`", "comite lineage table bagging --rev HEAD")


def rows(n_rows: int) -> Steps:
    """It predicts five times as many rows, and explains a tenth."""
    start()
    yield step("`comite add`", addition("table", plain(n_rows)))
    configure(fit={"table": {"method": "proposed"}})
    yield step("`comite run`")
    yield from predicting(plain(5 * n_rows, seed=1), n_rows // 10)
    yield step("`comite predict --explain`", "comite predict few.csv --explain 1")
    yield from results()
    yield step("`comite audit --refit`")
    yield from sharing()


def columns(n_columns: int) -> Steps:
    start()
    yield step("`comite add`", addition("table", plain(600, n_columns)))
    configure(fit={"table": {"method": "bagging"}})
    yield step("`comite run`")
    yield from predicting(plain(1_000, n_columns, seed=1), 20)
    yield from results()


def classes(n_classes: int) -> Steps:
    start(evaluate=FEW)
    yield step("`comite add`", addition("table", plain(2_500, 20, n_classes)))
    configure(fit={"table": {"method": "bagging"}})
    yield step("`comite run`")
    yield from predicting(plain(10_000, 20, n_classes, seed=1), 200)
    yield from results()


def tables(n_tables: int) -> Steps:
    start(evaluate=FEW)
    for number in range(1, n_tables):
        sh(addition(f"other-{number}", plain(300, 10, seed=number)))
    yield step("`comite add`", addition("table", plain(300, 10)))
    yield step("`comite run`")
    sh(addition("more", plain(300, 10, seed=n_tables)))
    yield step("`comite run`, one more table", "comite run")
    yield from results()
    yield from sharing()
    yield from scheduling("table", partial(sh, addition("last", plain(300, 10, seed=n_tables + 1))))


def batches(n_batches: int) -> Steps:
    start(evaluate=FEW)
    sh(addition("table", plain(600)))
    sh("comite run")
    for feature, numbers in (("new batches", range(n_batches)), ("one more batch", [n_batches])):
        for number in numbers:
            plain(500, seed=number + 1).to_csv(f"batches/table/day {number}.csv", index=False)
        yield step(f"`comite run`, {feature}", "comite run")
    yield from results()
    yield from sharing()
    yield from scheduling("batch", partial(plain(500).to_csv, "batches/table/last.csv", index=False))


def methods(n_methods: int) -> Steps:
    """A sweep of the user's own estimator."""
    sweep = {
        "estimator": "sklearn.tree.DecisionTreeClassifier",
        "params": {"max_depth": [*range(1, n_methods + 1)]},
    }
    start(methods={"depth": sweep}, evaluate=FEW | {"custom": {"own": {"methods": ["depth"]}}})
    sh(addition("table", plain(600)))
    yield step("`comite run`")
    yield from results()


def exports(megabytes: int) -> Steps:
    """Fetching goes by checksums alone, so any bytes can stand for the exports."""

    def pinned(_old: re.Match) -> str:
        content = os.urandom(megabytes * 2**20)
        (downloads / (checksum := hashlib.sha256(content).hexdigest())).write_bytes(content)
        return checksum

    yield step("`comite init`", "comite init .")
    (downloads := Path(".git/downloads")).mkdir()
    recipe = Path("recipes/infant-mortality.yaml")
    recipe.write_text(re.sub(r"(?<=sha256: )\w{64}", pinned, recipe.read_text()))
    yield step("`comite fetch --from`", f"comite fetch infant-mortality --from {downloads}")
