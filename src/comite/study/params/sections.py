"""The sections of params.yaml: their keys and defaults."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Discriminator,
    Field,
    StrictBool,
    Tag,
    field_validator,
    model_validator,
)

from comite.errors import hint
from comite.experiment.catalogue import FAMILIES, Input
from comite.experiment.definitions import sweep_size
from comite.experiment.protocol import TEST_SIZE, Kind
from comite.study.params.values import (
    Arguments,
    Count,
    Distinct,
    DottedPath,
    FoldCount,
    MayBeEmpty,
    Members,
    MetricName,
    Name,
    Repeats,
    Share,
    whole,
)
from comite.tables.spec import TableSpec

MOST_POINTS = 200  # of one sweep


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
    metric: MetricName | None = None
    seed: Annotated[int, whole(0, 2**63 - 1)] = 2013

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
    estimator: DottedPath
    params: Arguments = {}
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
    trusted: tuple[DottedPath, ...] = ()


class Report(Section):
    alpha: Share = 0.05
