"""After an installation, compile the kernels on the cores that the first stages leave idle."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

from platformdirs import user_cache_path

from comite.study.hashes import source_hash
from comite.study.parallel import worker_count
from comite.study.params import Params


def cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("comite"))


@contextmanager
def compiling_ahead(params: Params) -> Iterator[None]:
    cold = [package for package in _packages(params) if not _done(package).exists()]
    with ExitStack() as processes:
        if cold and not os.environ.get("COMITE_SCHEDULER") and worker_count() > 1:
            # Its input closes when this block or this process ends. If it fails, the stages compile.
            for package in cold:
                command = [sys.executable, "-P", "-m", __name__, package]
                processes.enter_context(Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL))
        yield


def _packages(params: Params) -> list[str]:
    """Those that take nearly all of the compiling."""
    families = {
        family
        for study in params.studies()
        if params.folds[study].bases
        for family in params.listed(study).values()
    }
    return ["trees", "selection", *families & {"auto"}]


def _done(package: str) -> Path:
    return cache_folder() / f"compiled-{package}-{source_hash([Path('core'), Path(package)])}"


def _use(package: str) -> None:
    import numpy as np
    from sklearn.naive_bayes import GaussianNB

    from comite import KNORAU, AutoCommittee, Bagging, CompetenceCut

    values = np.random.default_rng(0).normal(size=(60, 3))
    labels = np.arange(60) % 2
    pool = Bagging(n_members=4, estimator=GaussianNB())
    models = {
        "trees": [Bagging(n_members=4)],
        "selection": [CompetenceCut(pool), KNORAU(pool)],
        "auto": [AutoCommittee()],
    }
    for model in models[package]:
        model.fit(values, labels).predict(values)


if __name__ == "__main__":
    from comite.study.workers.compiling import taking_turns

    threading.Thread(target=lambda: (os.read(0, 1), os._exit(0)), daemon=True).start()
    _done(sys.argv[1]).parent.mkdir(parents=True, exist_ok=True)
    taking_turns(partial(_use, sys.argv[1]))
    _done(sys.argv[1]).touch()
