"""The dissertation's section 4.3: each method's time for one fold, tuning included, on one thread."""

from functools import partial
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

import comite
from benchmarks import bases
from benchmarks.clock import cpu_seconds, duration, heading, row


def one_fold(kind: Any, base: pd.DataFrame) -> None:
    n = len(base) * 9 // 10
    kind().fit(base.iloc[:n, :-1], base.iloc[:n, -1]).predict(base.iloc[n:, :-1])


def main() -> None:
    names = bases.DISSERTATION
    exported = {name: getattr(comite, name) for name in vars(comite)["__all__"]}
    heading("One fold of each estimator, with its defaults", "estimator", *names)
    with threadpool_limits(1):
        for name, kind in exported.items():
            if hasattr(kind, "fit") and kind not in (comite.Selector, comite.Pruner):
                works = (partial(one_fold, kind, bases.frame(base)) for base in names)
                one_fold(kind, bases.frame(names[0]))  # loads the kernels
                row(name, *(duration(cpu_seconds(work)) for work in works))
