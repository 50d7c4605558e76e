"""The report as one job, so that it has a record like every other stage."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from comite.study.graph import Stage, read_stages
from comite.study.jobs import Job, Outputs, Work
from comite.study.params import Params
from comite.study.project import VERSIONS, files_under, records


def jobs(params: Params) -> Iterator[Job]:
    stage = read_stages(Path())["report"]
    inputs = [file for dep in stage.data if dep != VERSIONS for file in files_under(dep)]
    # Records sort their keys, but the order of the studies shapes the page.
    settings = {**params.model_dump(include=set(stage.params)), "studies": params.studies()}
    yield Job(base="all", inputs=inputs, params=settings, finish=lambda _results: _write(stage))


def _write(stage: Stage) -> Outputs:
    import_module("comite.report.stage").main(Path.cwd())  # by name, since the report is the layer above
    return dict.fromkeys(file for out in stage.outs if out != records("report") for file in files_under(out))


WORK = Work([jobs])
