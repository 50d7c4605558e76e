"""Predict each fold's test rows with the methods of one family. Only a new or changed method is computed."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from comite.experiment.catalogue import Method, Settings
from comite.experiment.goals import Goal
from comite.study import project
from comite.study.artifacts import merged_by_method
from comite.study.folds import fold_tasks, read_folds, read_protocol, table_for
from comite.study.jobs import Job, Outputs, Part, Task, Tasks, Work, study_bases
from comite.study.methods import methods_of, settings_of
from comite.study.params import Params
from comite.study.sources import read_sources

# How a family's methods answer together from a stored pool. Any other method is simply fitted.
_FAST_PATHS = {
    "ablation": "comite.papers.ablation.ablate",
    "epr": "comite.experiment.shared_pruning.prune",
    "baselines": "comite.experiment.stored_pools.whole_pool",
}
_SELECTION = "comite.experiment.shared_selection.select"


def jobs(params: Params, family: str) -> Iterator[Job]:
    for study, base in study_bases(params):
        if methods := list(methods_of(Path(), params, study, family).values()):
            settings = {"seed": params.folds[study].seed, **settings_of(params, family, study)}
            # The audit also lists the jobs of a base that no run has planned yet.
            goal = (
                read_protocol(Path(), study, base).goal
                if project.protocol(study, base).exists()
                else Goal([])
            )
            yield _Evaluation(family, study, base, methods, settings, goal).job(kept=())


@dataclass(frozen=True)
class _Evaluation:
    family: str
    study: str
    base: str
    methods: list[Method]
    settings: Settings
    goal: Goal

    def job(self, kept: Collection[str]) -> Job:
        parts = {method.name: self._part(method) for method in self.methods}
        users = {method.name: asdict(method) for method in self.methods if method.is_users}
        # These files are about several methods, and each part's parameters say what it takes from them.
        shared = [project.protocol(self.study, self.base), *filter(None, [self._tuned(self.methods)])]
        shared += [project.definitions(self.family)] * bool(users)
        stale = [method for method in self.methods if method.name not in kept]
        return Job(
            study=self.study,
            base=self.base,
            inputs=sorted({*shared, *(path for part in parts.values() for path in part.inputs)}),
            params=self.settings | {"decision": self.goal.aim} | ({"definitions": users} if users else {}),
            split=partial(self._tasks, stale) if stale else None,
            finish=partial(self._write, kept),
            parts=parts,
            keeping=self.job,
        )

    def _part(self, method: Method) -> Part:
        inputs = [self._table(method), project.folds(self.study, self.base), *self._pools(method).values()]
        return Part(inputs, method.fingerprint | {"decision": self.goal.aim})

    def _table(self, method: Method) -> Path:
        return table_for(self.study, self.base, method.is_users)

    def _pools(self, method: Method) -> dict[str, Path]:
        return {method.pool: project.pools(self.study, self.base, method.pool)} if method.pool else {}

    def _tuned(self, methods: list[Method]) -> Path | None:
        return project.tuned(self.study, self.base) if any(method.is_tuned for method in methods) else None

    def _tasks(self, methods: list[Method]) -> Tasks:
        sharing = [method for method in methods if method.pool]
        batches = [sharing] * bool(sharing) + [[method] for method in methods if not method.pool]
        calls = (task for batch in batches for task in self._calls(batch))
        return fold_tasks(self.study, self.base, calls, len(batches))

    def _calls(self, methods: list[Method]) -> Iterator[Task]:
        from comite.experiment.evaluation import by_fitting, evaluate

        for method in self.methods:
            if method.estimator and not method.is_users:
                resolve_name(method.estimator)  # here, so that forked workers need not each import it
        answerer = resolve_name(_FAST_PATHS.get(self.family, _SELECTION)) if methods[0].pool else by_fitting
        work = partial(
            evaluate, answerer, methods, self.settings, self.goal, read_sources(Path(), self.methods)
        )
        first = methods[0]
        folds = read_folds(
            self.study, self.base, self._table(first), self._pools(first), self._tuned(methods)
        )
        return (partial(work, fold) for fold in folds)

    def _write(self, kept: Collection[str], results: Sequence) -> Outputs:
        import pyarrow as pa

        def tables(name: str) -> Iterator[pa.Table]:
            return (result[name] for result in results if name in result)

        names = [method.name for method in self.methods]
        path = partial(project.predictions, self.family, self.study, self.base)
        outputs: Outputs = {path(): merged_by_method(path(), names, kept, tables("predictions"))}
        built_in = {method.name for method in self.methods if method.pool}
        if built_in and self.family == "epr":
            outputs[path("searches")] = merged_by_method(
                path("searches"), names, built_in & {*kept}, tables("searches")
            )
        if built_in and self.family == "ablation":
            outputs[path("curves")] = (
                None if built_in <= {*kept} else pa.concat_tables(tables("curves")).combine_chunks()
            )
        return outputs


WORK = Work([jobs])
