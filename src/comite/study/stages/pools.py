"""Train each fold's pools once, for all the methods that choose among their members."""

from collections.abc import Iterator, Sequence
from functools import partial
from operator import itemgetter

from comite.experiment.catalogue import Settings
from comite.study import project
from comite.study.folds import fold_tasks, read_folds, table_for
from comite.study.jobs import Job, Outputs, Tasks, Work, study_bases
from comite.study.methods import pool_settings
from comite.study.params import Params


def jobs(params: Params) -> Iterator[Job]:
    for study, base in study_bases(params):
        settings = pool_settings(params, study)
        if pools := [pool for pool in ("rotated", "bagged") if pool in settings]:
            yield Job(
                study=study,
                base=base,
                inputs=[table_for(study, base), project.folds(study, base)],
                params={"seed": params.folds[study].seed, **settings},
                split=partial(_tasks, study, base, settings),
                finish=partial(_write, study, base, pools),
            )


def _tasks(study: str, base: str, settings: Settings) -> Tasks:
    from comite.experiment.stored_pools import train

    folds = read_folds(study, base, table_for(study, base))
    return fold_tasks(study, base, (partial(train, settings, fold) for fold in folds))


def _write(study: str, base: str, pools: Sequence[str], results: Sequence) -> Outputs:
    import pyarrow as pa

    diversity = pa.concat_tables(result["diversity"] for result in results).combine_chunks()
    trees = {project.pools(study, base, pool): map(itemgetter(pool), results) for pool in pools}
    return {**trees, project.pools(study, base, "diversity"): diversity}


WORK = Work([jobs])
