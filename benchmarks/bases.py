"""The benchmarks' bases, saved once as the first nine tenths of a shuffle and the rest."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.clock import ROOT
from comite.core.rows import Schema
from comite.core.scaling import Indicators, UnitScale
from comite.papers.brazil.build import build
from comite.papers.brazil.recipe import load_recipe, source_files
from comite.study.params import load_params
from comite.tables.load import load_base
from comite.tables.spec import TableSpec

SEVENTH = "infant-mortality"
PARAMS = load_params(ROOT)
RECIPE = load_recipe(ROOT / f"recipes/{SEVENTH}.yaml")
HAS_SEVENTH = all((ROOT / file).exists() for file in source_files(RECIPE, ROOT))
SIX = [name for name in PARAMS.folds["dissertation"].bases if name != SEVENTH]
DISSERTATION = SIX + [SEVENTH] * HAS_SEVENTH
THREE = [SEVENTH] * HAS_SEVENTH + ["pima", "sonar"]
WIDE = [*PARAMS.folds["pruning"].bases, "letter"]
_FOLDER = tempfile.TemporaryDirectory()

if not HAS_SEVENTH:
    print(f"{SEVENTH} is left out. `comite fetch {SEVENTH}` gets it.")


@cache
def frame(name: str) -> pd.DataFrame:
    spec = PARAMS.ingest.get(name) or TableSpec(file=f"data/raw/large/{name}.arff")
    base = load_base(spec, ROOT) if isinstance(spec, TableSpec) else build(RECIPE, ROOT)[0]
    return base.sample(frac=1, random_state=0)


@cache
def saved(name: str) -> Path:
    return save(name, frame(name))


def save(name: str, base: pd.DataFrame) -> Path:
    """A path without its ending. `.parquet` has the table, and `.npz` the arrays that peers take."""
    path, n = Path(_FOLDER.name, name), len(base) * 9 // 10
    base.to_parquet(f"{path}.parquet")
    _, rows = Schema.learn(base.iloc[:, :-1])
    y, scaled = base.iloc[:, -1].cat.codes.to_numpy(), UnitScale.learn(rows[:n]).points(rows)
    # Codes in place of indicator columns are the cheapest form for the peers.
    np.savez(f"{path}.npz", codes=rows.values[:n], y=y[:n], scaled=scaled[:n], test=scaled[n:])
    return path


def one_hot(base: pd.DataFrame) -> pd.DataFrame:
    """Gaps filled, and a column for each of a nominal feature's 64 commonest categories."""
    _, rows = Schema.learn(base.iloc[:, :-1])
    return pd.DataFrame(Indicators.learn(rows)(rows)).rename(columns=str).assign(label=base.iloc[:, -1].array)


def arff(name: str) -> Path:
    """The training rows of a numeric base, for WEKA."""
    arrays, path = np.load(saved(name).with_suffix(".npz")), saved(name).with_suffix(".arff")
    X, y = arrays["codes"], arrays["y"]
    lines = [f"@relation {name}", *(f"@attribute a{i} numeric" for i in range(X.shape[1]))]
    lines += [f"@attribute class {{{','.join(map(str, np.unique(y)))}}}", "@data"]
    lines += [",".join(map(str, [*row, label])).replace("nan", "?") for row, label in zip(X, y, strict=True)]
    path.write_text("\n".join(lines))
    return path
