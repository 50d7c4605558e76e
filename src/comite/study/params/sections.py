"""params.yaml, checked on load. docs/parameters.md explains each key."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    JsonValue,
    StrictBool,
    Tag,
    ValidationError,
    field_validator,
    model_validator,
)

from comite.errors import ComiteError, hint
from comite.experiment.catalogue import FAMILIES, Input
from comite.experiment.definitions import as_data, sweep_size
from comite.experiment.metrics import METRICS
from comite.experiment.protocol import TEST_SIZE, Kind
from comite.study.project import PARAMS
from comite.study.references import unknown_names, unmet_needs
from comite.tables.spec import BASE_NAME, TableSpec
from comite.yaml_files import read_yaml

BUNDLED_STUDIES = ("dissertation", "pruning", "beyond")
"""They keep the papers' protocol: 10 by 10 stratified folds of normalised bases, with nothing inferred."""

MOST_POINTS = 200  # of one sweep


def _safe_name(name: str) -> str:
    if not re.fullmatch(BASE_NAME, name):
        raise ValueError(f"{name!r} cannot be a name: use up to 64 of a-z, 0-9, - and _")
    return name


def _dotted(path: str) -> str:
    if "." not in path or not all(part.isidentifier() for part in path.split(".")):
        raise ValueError(f"{path!r} is not a dotted path, such as sklearn.svm.SVC or methods.mine.MySelector")
    return path


def _arguments(given: Any) -> Any:
    return {key: as_data(value) for key, value in given.items()} if isinstance(given, dict) else given


def _known_metric(name: str) -> str:
    if name not in METRICS:
        raise ValueError(f"unknown metric {name!r}; {hint(name, METRICS)}")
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
Share = Annotated[float, Field(strict=True, gt=0, lt=1)]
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
    """A study: its bases and its splits. What is left open follows from each base."""

    enabled: StrictBool = True
    bases: Annotated[tuple[Name, ...], Distinct]
    split: Kind | None = None
    repeats: Repeats | None = None
    repeats_by_base: dict[Name, Repeats] = {}
    folds: FoldCount | None = None
    test_size: Share | None = None
    validation_size: Share | None = None
    metric: Annotated[str, AfterValidator(_known_metric)] | None = None
    seed: Annotated[int, _whole(0, 2**63 - 1)] = 2013

    @model_validator(mode="after")
    def _sizes_suit_the_split(self) -> Self:
        if (self.test_size or self.validation_size) and self.split != "hold-out":
            raise ValueError("test_size and validation_size need `split: hold-out`")
        if self.split == "hold-out" and self.folds:
            raise ValueError("a hold-out has a test_size and repeats, but no folds")
        if (self.test_size or TEST_SIZE) + (self.validation_size or 0) >= 1:
            raise ValueError("test_size and validation_size leave no rows to train on")
        return self


class UsersMethod(Section):
    estimator: Annotated[str, AfterValidator(_dotted)]
    params: Annotated[dict[str, JsonValue], BeforeValidator(_arguments), MayBeEmpty] = {}
    input: Input | None = None
    title: Annotated[str, Field(max_length=60)] | None = None

    @model_validator(mode="after")
    def _a_sweep_of_some_size(self) -> Self:
        if not 0 < (size := sweep_size(self.model_dump())) <= MOST_POINTS:
            raise ValueError(
                f"its lists make a sweep of {size:,} methods, and 1 to {MOST_POINTS} are allowed. "
                "To pass a list as one value, write [[a, b]]"
            )
        return self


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
    frienemy: StrictBool = False


class Pruning(Evaluation):
    size: Members = 31
    rows: Literal["training", "out-of-bag", "hold-out"] = "training"


class Baselines(Evaluation):
    n_members: Members = 36


class Evaluate(Section):
    """dvc.yaml makes a stage of each family written here. It names the others, so only `custom` may go."""

    proposed: Annotated[dict[Name, Selection], MayBeEmpty]
    knora: Annotated[dict[Name, Selection], MayBeEmpty]
    selectors: Annotated[dict[Name, Selection], MayBeEmpty]
    ablation: Annotated[dict[Name, Evaluation], MayBeEmpty]
    epr: Annotated[dict[Name, Pruning], MayBeEmpty]
    baselines: Annotated[dict[Name, Baselines], MayBeEmpty]
    auto: Annotated[dict[Name, Evaluation], MayBeEmpty]
    custom: Annotated[dict[Name, Evaluation], MayBeEmpty] = {}

    def __getitem__(self, family: str) -> dict[str, Any]:
        return getattr(self, family)

    @property
    def families(self) -> list[str]:
        return [family for family in FAMILIES if family in self.model_fields_set]


class Fit(Section):
    """A base's model. What is left open follows from the study."""

    method: str | None = None
    study: Name | None = None
    reasons: StrictBool = False  # whether its scored batches get them
    trusted: tuple[Annotated[str, AfterValidator(_dotted)], ...] = ()


class Report(Section):
    alpha: Share = 0.05


class Params(Section):
    ingest: Annotated[dict[Name, BaseSpec], MayBeEmpty]
    methods: Annotated[dict[Name, UsersMethod], MayBeEmpty] = {}
    folds: Annotated[dict[Name, Folds], MayBeEmpty]
    pools: Annotated[dict[Name, Pools], MayBeEmpty]
    tune: Annotated[dict[Name, Tune], MayBeEmpty]
    evaluate: Evaluate
    fit: Annotated[dict[Name, Fit], MayBeEmpty] = {}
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
