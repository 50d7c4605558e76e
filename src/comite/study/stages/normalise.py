"""Scale each validated base's numeric attributes to [0, 1], as the dissertation does.

The range comes from all rows, so only the papers' methods in the papers' studies learn from the result.
They scale again from their own training rows, which cancels it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from comite.study import project
from comite.study.artifacts import read_parquet
from comite.study.jobs import Job, Outputs, Work
from comite.study.params import Params

if TYPE_CHECKING:
    import pandas as pd


def jobs(_params: Params) -> Iterator[Job]:
    for result in sorted(project.VALIDATED.glob("*.json")):
        base = result.stem
        yield Job(base=base, inputs=[project.ingested(base), result], params={}, finish=partial(_write, base))


def _write(base: str, _results: Sequence) -> Outputs:
    return {project.normalised(base): normalise(read_parquet(project.ingested(base)))}


def normalise(frame: pd.DataFrame) -> pd.DataFrame:
    """A constant attribute becomes 0, and missing values stay missing."""
    scaled = frame.copy(deep=False)
    for name in frame.select_dtypes("number"):
        half = frame[name] / 2  # exact, and keeps the widest range finite
        scaled[name] = (half - half.min()) / (half.max() - half.min() or 1)
    return scaled


WORK = Work([jobs])
