"""Give each row its test fold, for each repeat of stratified cross-validation."""

from collections.abc import Iterator
from functools import partial

from comite.errors import ComiteError
from comite.study import project
from comite.study.artifacts import read_parquet
from comite.study.jobs import Job, Outputs, study_bases
from comite.study.params import Params
from comite.study.seeds import derive_seed
from comite.tables.spec import LABEL


def jobs(params: Params) -> Iterator[Job]:
    for study, base in study_bases(params):
        plan = params.folds[study]
        settings = {"repeats": plan.repeats_of(base), "folds": plan.folds, "seed": plan.seed}
        finish = partial(_write, study, base, settings)
        yield Job(study=study, base=base, inputs=[project.normalised(base)], params=settings, finish=finish)


def _write(study: str, base: str, settings: dict[str, int], _results: list) -> Outputs:
    import pandas as pd

    from comite.core.splits import stratified_folds

    repeats, folds, seed = settings["repeats"], settings["folds"], settings["seed"]
    labels = read_parquet(project.normalised(base), [LABEL])[LABEL].cat.codes.to_numpy()
    if len(labels) < folds:
        raise ComiteError(f"{base} has {len(labels)} rows, too few for folds.{study}.folds = {folds}.")
    columns = {
        str(repeat): stratified_folds(labels, folds, derive_seed(seed, base, repeat, 0, "folds"))
        for repeat in range(repeats)
    }
    table = pd.DataFrame(columns)
    table.attrs["seed"] = seed  # it also seeds the models, so later stages must see it change
    return {project.folds(study, base): table}
