"""Checks that the sections of params.yaml agree: whatever one names, another has."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from comite.errors import hint
from comite.experiment.catalogue import CATALOGUE, FAMILIES
from comite.experiment.metrics import METRICS
from comite.tables.spec import TableSpec

if TYPE_CHECKING:
    from comite.study.params import Params


def unknown_names(params: Params) -> Iterator[str]:
    for base, spec in params.ingest.items():
        if isinstance(spec, TableSpec) and spec.metric and spec.metric not in METRICS:
            yield f"ingest.{base}.metric: unknown metric {spec.metric!r}; {hint(spec.metric, METRICS)}"
    for study in params.studies():
        folds = params.folds[study]
        for base in folds.bases:
            if base not in params.ingest:
                yield f"folds.{study}.bases: {base!r} is not under `ingest`; {hint(base, params.ingest)}"
        for base in folds.repeats_by_base:
            if base not in folds.bases:
                yield f"folds.{study}.repeats_by_base: {base!r} is not among the study's bases"
    for base, fit in params.fit.items():
        if base not in params.ingest:
            yield f"fit: {base!r} is not under `ingest`; {hint(base, params.ingest)}"
        elif fit.study is not None and fit.study not in params.folds:
            yield f"fit.{base}.study: {fit.study!r} is not under `folds`; {hint(fit.study, params.folds)}"
    sections: dict[str, dict] = {"pools": params.pools, "tune": params.tune}
    sections |= {f"evaluate.{family}": params.evaluate[family] for family in FAMILIES}
    for key, section in sections.items():
        for study in section:
            if study not in params.folds:
                yield f"{key}: the study {study!r} is not under `folds`; {hint(study, params.folds)}"


def unmet_needs(params: Params) -> Iterator[str]:
    yield from (
        f"methods.{name}: a built-in method has that name" for name in params.methods if name in CATALOGUE
    )
    for family in FAMILIES:
        known = [*(name for name, method in CATALOGUE.items() if method.family == family), *params.methods]
        for study, chosen in params.evaluate[family].items():
            key, pools = f"evaluate.{family}.{study}", params.pools.get(study)
            for name in chosen.methods:
                if name in params.methods:
                    if (other := params.listed(study)[name]) != family:
                        yield f"{key}.methods: {name!r} is also under evaluate.{other}"
                elif name not in CATALOGUE:
                    yield f"{key}.methods: unknown method {name!r}; {hint(name, known)}"
                elif name not in known:
                    yield f"{key}.methods: {name!r} belongs under evaluate.{CATALOGUE[name].family}"
                elif (pool := CATALOGUE[name].pool) and getattr(pools, pool, None) is None:
                    yield f"{key}.methods: {name!r} needs a pool; add `{pool}: {{}}` under pools.{study}"
            bagged = pools.bagged if pools and family == "epr" and chosen.methods else None
            if bagged and chosen.size > bagged.n_members:
                yield f"{key}.size: {chosen.size} is more than the pool's {bagged.n_members} members"
    for study in params.studies():
        if params.folds[study].bases and not params.listed(study):
            yield f"folds.{study}: the study has no method; name one under `evaluate`, or set enabled: false"
