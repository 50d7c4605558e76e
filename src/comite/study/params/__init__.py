"""params.yaml, checked on load. docs/parameters.md explains each key."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationError

from comite.errors import ComiteError, hint
from comite.experiment.catalogue import FAMILIES
from comite.study.params.references import unknown_names, unmet_needs
from comite.study.params.sections import (
    BaseSpec,
    Evaluate,
    Fit,
    Folds,
    Pools,
    Report,
    Section,
    Tune,
    UsersMethod,
)
from comite.study.params.values import MayBeEmpty, Name
from comite.study.project import PARAMS
from comite.tables.spec import TableSpec
from comite.yaml_files import read_yaml

BUNDLED_STUDIES = ("dissertation", "pruning", "beyond")
"""They keep the papers' protocol: 10 by 10 stratified folds of normalised bases, with nothing inferred."""


class Params(Section):
    ingest: Annotated[dict[Name, BaseSpec], MayBeEmpty]
    methods: Annotated[dict[Name, UsersMethod], MayBeEmpty] = Field(default_factory=dict)
    folds: Annotated[dict[Name, Folds], MayBeEmpty]
    pools: Annotated[dict[Name, Pools], MayBeEmpty]
    tune: Annotated[dict[Name, Tune], MayBeEmpty]
    evaluate: Evaluate
    fit: Annotated[dict[Name, Fit], MayBeEmpty] = Field(default_factory=dict)
    report: Report

    def studies(self) -> list[str]:
        return [study for study, folds in self.folds.items() if folds.enabled]

    def listed(self, study: str) -> dict[str, str]:
        """The family of each method that a study lists. A sweep is one entry."""
        sections = ((family, self.evaluate[family].get(study)) for family in FAMILIES)
        return {name: family for family, chosen in sections if chosen for name in chosen.methods}

    def model_post_init(self, _context: Any) -> None:
        for study in self.folds:
            self.pools.setdefault(study, Pools())
            self.tune.setdefault(study, Tune())


def load_params(root: Path) -> Params:
    try:
        params = Params.model_validate(read_yaml(root / PARAMS))
        faults = [*unknown_names(params), *unmet_needs(params)]
    except ValidationError as error:
        faults = [_describe(fault) for fault in error.errors()]
    if faults:
        raise ComiteError("\n".join(f"{PARAMS}: {fault}" for fault in faults))
    return params


def _describe(fault: Any) -> str:
    key = ".".join(part for part in map(str, fault["loc"]) if not part.startswith("["))
    if fault["type"] == "missing":
        return f"{key} is missing"
    if fault["type"] == "extra_forbidden":
        return f"{key} is an unknown key; {hint(str(fault['loc'][-1]), TableSpec.model_fields)}"
    if fault["type"] == "value_error":
        return f"{key}: {fault['ctx']['error']}".removeprefix(": ")
    wanted = {"tuple_type": "a list, such as [a, b]", "model_type": "keys with values"}.get(fault["type"])
    wanted = f"should be {wanted}" if wanted else fault["msg"].removeprefix("Input ")
    return f"{key or 'the file'} {wanted}, not {fault['input']!r:.60}"
