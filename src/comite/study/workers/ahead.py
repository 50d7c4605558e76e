"""After an installation, compile the kernels on the cores that the first stages leave idle."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

from platformdirs import user_cache_path

from comite.experiment.catalogue import CATALOGUE
from comite.study.hashes import source_hash
from comite.study.parallel import local_cores, run_tasks
from comite.study.params import Params

_PACKAGES = ("core", "trees", "selection", "auto")  # they take nearly all of the compiling


def cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("comite"))


@contextmanager
def compiling_ahead(params: Params) -> Iterator[None]:
    cold = [use for use in uses(params) if not is_compiled(use)]
    if not cold or local_cores() < 2:
        yield
        return
    command = [sys.executable, "-P", "-m", __name__, *cold]
    # Its input closes when this block or this process ends. If it fails, the stages compile.
    with Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True):
        yield


def uses(params: Params) -> list[str]:
    """The sets of kernels that the studies' built-in methods call, in the order of the stages."""
    names = {name for study in params.studies() if params.folds[study].bases for name in params.listed(study)}
    methods = [CATALOGUE[name] for name in names if name in CATALOGUE]
    families = {method.family for method in methods}
    needed = {
        "trees": any(method.pool or "tree" in method.takes for method in methods),
        "proposed": "proposed" in families,
        "knora": "knora" in families,
        "forests": "random-forest" in names or "auto" in families,
        "auto": "auto" in families,
    }
    return [use for use, is_needed in needed.items() if is_needed]


def is_compiled(use: str) -> bool:
    return _mark(use).exists()


def call_kernels(use: str) -> None:
    """Fit a made-up table, which compiles them or reads them from the cache."""
    import numpy as np
    from sklearn.naive_bayes import GaussianNB

    import comite

    pool = comite.Bagging(n_members=4, estimator=GaussianNB())  # which need not wait for the trees
    model = {
        "trees": lambda: comite.Bagging(n_members=4),
        "proposed": lambda: comite.CompetenceCut(pool),
        "knora": lambda: comite.KNORAU(pool),
        "forests": lambda: comite.RandomForest(n_members=4),
        "auto": lambda: comite.AutoCommittee(),
    }[use]()
    # Enough rows, and few enough values, for Auto to derive columns of every kind.
    values = np.random.default_rng(0).normal(size=(400, 3)).round(1)
    model.fit(values, np.arange(400) % 2).predict(values)


def _compile(use: str) -> None:
    call_kernels(use)
    cache_folder().mkdir(parents=True, exist_ok=True)
    _mark(use).touch()


def _mark(use: str) -> Path:
    return cache_folder() / f"compiled-{use}-{_version()}"


@cache
def _version() -> str:
    return source_hash(map(Path, _PACKAGES))


if __name__ == "__main__":
    threading.Thread(target=lambda: (os.read(0, 1), os._exit(0)), daemon=True).start()
    import_module("comite.pools.bagging")  # once, for all the forks
    list(run_tasks(_compile, ((use,) for use in sys.argv[1:])))
