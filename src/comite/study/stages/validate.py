"""Check each base against its suite of expectations. A failure stops the run."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from comite.errors import ComiteError
from comite.study import project
from comite.study.artifacts import read_parquet
from comite.study.jobs import Job, Outputs, Work
from comite.study.params import Params


def jobs(_params: Params) -> Iterator[Job]:
    for table in sorted(project.INGESTED.glob("*.parquet")):
        base, suite = table.stem, Path("expectations", f"{table.stem}.yaml")
        yield Job(base=base, inputs=[table, suite], params={}, finish=partial(_validate, base, suite))


def _validate(base: str, suite: Path, _results: list) -> Outputs:
    from comite.tables.expectations import failure_message, validate

    result = validate(read_parquet(project.ingested(base)), suite, base)
    if not result["success"]:
        raise ComiteError(failure_message(result))
    return {project.validated(base): result}


WORK = Work([jobs], apart=True)
