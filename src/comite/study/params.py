"""params.yaml, checked on load. docs/parameters.md explains each key."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    StrictBool,
    Tag,
    ValidationError,
    field_validator,
    model_validator,
)

from comite.errors import ComiteError
from comite.study.project import PARAMS, read_yaml
from comite.tables.spec import BASE_NAME, TableSpec

MEASURES = ("cg", "ic", "uwa", "com", "con")
METHODS = {
    "proposed": ("proposed",),
    "knora": ("knora-u", "knora-u-w", "knora-e", "knora-e-w"),
    "selectors": (
        *("ola", "lca", "a-priori", "a-posteriori", "mcb", "des-fa"),
        *("des-p", "des-knn", "knop", "meta-des", "oracle"),
    ),
    "ablation": ("dynamic-cut", "static-cut", "prefix-oracle"),
    "epr": (
        *(f"{search}-{measure}" for search in ("epr", "forward", "backward") for measure in MEASURES),
        *("single-best", "greedy"),
    ),
    "baselines": (
        *("bagging", "stacking", "random-forest", "adaboost", "random-subspace", "rotation-forest", "c45"),
        *("random-forest-500", "extra-trees-500", "histogram-boosting", "svm"),
    ),
    "auto": ("auto", "auto-no-selection"),
}
FAMILY_OF = {method: family for family, methods in METHODS.items() for method in methods}
POOL_OF = {
    **{
        method: "rotated"
        for family in ("proposed", "knora", "selectors", "ablation")
        for method in METHODS[family]
    },
    **dict.fromkeys((*METHODS["epr"], "bagging"), "bagged"),
}


def hint(word: str, choices: Iterable[str]) -> str:
    """What to write in place of an unknown word."""
    choices = list(choices)
    if close := get_close_matches(word, choices, n=1):
        return f"did you mean {close[0]!r}?"
    return f"choose from: {', '.join(choices)}" if choices else "there is none yet"


def _safe_name(name: str) -> str:
    if not re.fullmatch(BASE_NAME, name):
        raise ValueError(f"{name!r} cannot be a name: use up to 64 of a-z, 0-9, - and _")
    return name


def _distinct(values: tuple) -> tuple:
    if twice := [value for value in values if values.count(value) > 1]:
        raise ValueError(f"{twice[0]!r} is listed twice")
    return values


def _whole(least: int, most: int) -> Any:
    return Field(strict=True, ge=least, le=most)


Name = Annotated[str, AfterValidator(_safe_name)]
Members = Annotated[int, _whole(1, 10_000)]
Repeats = Annotated[int, _whole(1, 1_000)]
FoldCount = Annotated[int, _whole(2, 10_000)]
Count = Annotated[int, _whole(1, 10**9)]
Distinct = AfterValidator(_distinct)
MayBeEmpty = BeforeValidator(lambda value: {} if value is None else value)  # YAML reads a bare `key:` as null


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}; {hint(str(key), cls.model_fields)}")
        return {} if given is None else given


class RecipeSpec(Section):
    """A base that a recipe joins from several exports."""

    recipe: str


def _kind(given: Any) -> str:
    recipe = isinstance(given, RecipeSpec) or (isinstance(given, dict) and "recipe" in given)
    return "[recipe]" if recipe else "[table]"


BaseSpec = Annotated[
    Annotated[TableSpec, Tag("[table]")] | Annotated[RecipeSpec, Tag("[recipe]")], Discriminator(_kind)
]


class Folds(Section):
    """A study: its bases and its cross-validation."""

    enabled: StrictBool = True
    bases: Annotated[tuple[Name, ...], Distinct]
    repeats: Repeats = 10
    repeats_by_base: dict[Name, Repeats] = {}
    folds: FoldCount = 10
    seed: Annotated[int, _whole(0, 2**63 - 1)] = 2013

    def repeats_of(self, base: str) -> int:
        return self.repeats_by_base.get(base, self.repeats)


class Rotated(Section):
    n_members: Members = 36
    n_folds: FoldCount = 2
    train_on: Literal["rest", "one"] = "rest"

    @model_validator(mode="after")
    def _a_member_for_each_group(self) -> Self:
        if self.n_members < self.n_folds:
            raise ValueError(f"{self.n_members} members cannot fill {self.n_folds} groups")
        return self


class Bagged(Section):
    n_members: Members = 36


class Tree(Section):
    confidence: Annotated[float, Field(strict=True, gt=0, le=0.5)] = 0.25
    min_leaf: Count = 2


class Pools(Section):
    rotated: Annotated[Rotated | None, MayBeEmpty] = None
    bagged: Annotated[Bagged | None, MayBeEmpty] = None
    tree: Tree = Field(default_factory=Tree)


class Tune(Section):
    k: Annotated[tuple[Count, ...], Distinct, Field(min_length=1)] = (5, 10, 15)
    tuning: Literal["leave-one-out", "cross-validation"] = "leave-one-out"
    max_queries: Count = 5000

    @field_validator("k", mode="before")
    @classmethod
    def _one_or_several(cls, given: Any) -> Any:
        return [given] if isinstance(given, int) else given


class Evaluation(Section):
    """The methods of one family that a study runs."""

    methods: Annotated[tuple[str, ...], Distinct]


class Selection(Evaluation):
    fusion: Literal["vote", "mean", "product", "max", "median"] = "vote"
    metric: Literal["euclidean", "manhattan", "outputs"] = "euclidean"


class Pruning(Evaluation):
    size: Members = 31
    rows: Literal["training", "out-of-bag", "hold-out"] = "training"


class Baselines(Evaluation):
    n_members: Members = 36


class Evaluate(Section):
    # Every key is required, even if empty: DVC fails on a key that dvc.yaml names and params.yaml lacks.
    proposed: Annotated[dict[Name, Selection], MayBeEmpty]
    knora: Annotated[dict[Name, Selection], MayBeEmpty]
    selectors: Annotated[dict[Name, Selection], MayBeEmpty]
    ablation: Annotated[dict[Name, Evaluation], MayBeEmpty]
    epr: Annotated[dict[Name, Pruning], MayBeEmpty]
    baselines: Annotated[dict[Name, Baselines], MayBeEmpty]
    auto: Annotated[dict[Name, Evaluation], MayBeEmpty]

    def __getitem__(self, family: str) -> dict[str, Any]:
        return getattr(self, family)


class Report(Section):
    alpha: Annotated[float, Field(strict=True, gt=0, lt=1)] = 0.05


class Params(Section):
    ingest: Annotated[dict[Name, BaseSpec], MayBeEmpty]
    folds: Annotated[dict[Name, Folds], MayBeEmpty]
    pools: Annotated[dict[Name, Pools], MayBeEmpty]
    tune: Annotated[dict[Name, Tune], MayBeEmpty]
    evaluate: Evaluate
    report: Report

    def studies(self) -> list[str]:
        return [study for study, folds in self.folds.items() if folds.enabled]

    def methods(self, study: str) -> list[str]:
        """A study's methods, family by family."""
        settings = (self.evaluate[family].get(study) for family in METHODS)
        return [method for chosen in settings if chosen for method in chosen.methods]

    def model_post_init(self, _context: Any) -> None:
        for study in self.folds:
            self.pools.setdefault(study, Pools())
            self.tune.setdefault(study, Tune())


def load_params(root: Path) -> Params:
    try:
        params = Params.model_validate(read_yaml(root / PARAMS))
        faults = [*_unknown_names(params), *_unmet_needs(params)]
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


def _unknown_names(params: Params) -> Iterator[str]:
    for study in params.studies():
        folds = params.folds[study]
        for base in folds.bases:
            if base not in params.ingest:
                yield f"folds.{study}.bases: {base!r} is not under `ingest`; {hint(base, params.ingest)}"
        for base in folds.repeats_by_base:
            if base not in folds.bases:
                yield f"folds.{study}.repeats_by_base: {base!r} is not among the study's bases"
    sections: dict[str, dict] = {"pools": params.pools, "tune": params.tune}
    sections |= {f"evaluate.{family}": params.evaluate[family] for family in METHODS}
    for key, section in sections.items():
        for study in section:
            if study not in params.folds:
                yield f"{key}: the study {study!r} is not under `folds`; {hint(study, params.folds)}"


def _unmet_needs(params: Params) -> Iterator[str]:
    for family, known in METHODS.items():
        for study, chosen in params.evaluate[family].items():
            key, pools = f"evaluate.{family}.{study}", params.pools.get(study, Pools())
            for method in chosen.methods:
                if method not in FAMILY_OF:
                    yield f"{key}.methods: unknown method {method!r}; {hint(method, known)}"
                elif method not in known:
                    yield f"{key}.methods: {method!r} belongs under evaluate.{FAMILY_OF[method]}"
                elif (pool := POOL_OF.get(method)) and getattr(pools, pool) is None:
                    yield f"{key}.methods: {method!r} needs a pool; add `{pool}: {{}}` under pools.{study}"
            if family == "epr" and chosen.methods and pools.bagged and chosen.size > pools.bagged.n_members:
                yield f"{key}.size: {chosen.size} is more than the pool's {pools.bagged.n_members} members"
    for study in params.studies():
        if params.folds[study].bases and not params.methods(study):
            yield f"folds.{study}: the study has no method; name one under `evaluate`, or set enabled: false"
