"""From what a study asks for, and what ties a base's rows together, to its protocol and its folds."""

from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from comite.errors import ComiteError
from comite.experiment.goals import LIKELIEST, default_goal
from comite.experiment.protocol import TEST_SIZE, Kind, Protocol
from comite.experiment.seeds import derive_seed
from comite.experiment.splits import fold_table, splits_of

# Up to this many informative rows: repeats and folds. Beyond the last, one hold-out.
_SIZES = ((500, 2, 10), (2_000, 2, 5), (10_000, 1, 5), (30_000, 1, 3))
_PERIODS = 5
_IF_UNRELATED = "If the rows are in fact unrelated, set `group: none` and `time: none` under ingest."
# The roles that each kind of split respects, and the one that it needs.
_RESPECTS = {"stratified": [], "group": ["group"], "given": ["fold", "group", "time"]}
_NEEDS = {"group": "group", "time": "time", "given": "fold"}


class Request(NamedTuple):
    """A study's keys under `folds`. None leaves the choice to the base."""

    seed: int
    split: Kind | None = None
    repeats: int | None = None
    folds: int | None = None
    test_size: float | None = None
    validation_size: float | None = None


def plan_base(
    base: str,
    labels: pd.Series,
    roles: pd.DataFrame,
    asked: Request,
    wish: dict[str, Any],
    as_published: bool,
) -> tuple[Protocol, pd.DataFrame]:
    """`roles` is the codes of a `Roles`, with its other fields as `attrs`. `wish` states the goal."""
    counts = {str(label): int(n) for label, n in labels.value_counts(sort=False).items()}
    about = {} if as_published and asked.split in (None, "stratified") else roles.attrs
    if as_published:
        wish = {**wish, "metric": wish.get("metric") or "accuracy"}
        goal = replace(default_goal(counts, **wish), decision=LIKELIEST)
        asked = _as_published(asked)
    else:
        goal = default_goal(counts, **wish)
    kind, repeats, n_folds, test_size = _design(asked, list(counts.values()), roles)
    roles = roles.filter(_RESPECTS.get(kind, ["group", "time"]))
    if len(labels) < n_folds:
        raise ComiteError(f"{len(labels)} rows are too few for {n_folds} folds.")

    seeds = [derive_seed(asked.seed, base, repeat, 0, "folds") for repeat in range(repeats)]
    table = fold_table(labels.cat.codes.to_numpy(), roles, seeds, n_folds, test_size)
    # The seed also seeds the models, so later stages must see it change.
    table.attrs = {"seed": asked.seed} | (
        {"left_out": sorted(about["left_out"])} if about.get("left_out") else {}
    )
    splits = [(split.repeat, len(split.training)) for split in splits_of(table)]
    if len({repeat for repeat, _ in splits}) < repeats or not all(size for _, size in splits):
        raise ComiteError(
            "A fold has no rows to learn from: there are too few groups or dates, or ready-made folds cut "
            f"through every group. {_IF_UNRELATED}"
        )
    tested = set(labels[(table.filter(regex=r"^\d+$") >= 0).any(axis=1).to_numpy()].astype(str))
    if len(tested) < 2 or goal.positive not in {None, *tested}:
        lacking = (
            goal.positive if goal.positive not in {None, *tested} else min(set(counts) - tested, default=None)
        )
        raise ComiteError(f"No test row is of the class {lacking!r}, so none can be found. {_IF_UNRELATED}")
    protocol = Protocol(
        kind,
        repeats,
        len(splits),
        goal,
        test_size,
        asked.validation_size,
        n_groups=int(roles["group"].nunique()) if "group" in roles else None,
        group=about.get("group") if "group" in roles else None,
        in_time="time" in roles,
        time=about.get("time") if "time" in roles else None,
        left_out=about.get("left_out", {}),
        notes=about.get("notes", []),
    )
    return protocol, table


def _as_published(asked: Request) -> Request:
    split = asked.split or "stratified"
    return asked._replace(
        split=split, repeats=asked.repeats or 10, folds=asked.folds or (None if split == "hold-out" else 10)
    )


def _design(
    asked: Request, class_counts: list[int], roles: pd.DataFrame
) -> tuple[Kind, int, int, float | None]:
    """The kind of split, its repeats, its folds and, for a hold-out, its size."""
    found: list[Kind] = [kind for kind in ("given", "time", "group") if _NEEDS[kind] in roles]
    kind = asked.split or (found[0] if found else "stratified")
    if kind in _NEEDS and kind not in found:
        raise ComiteError(f"`split: {kind}` needs a `{_NEEDS[kind]}` column. Name one under ingest.")
    repeats, n_folds = _enough(class_counts, roles["group"].nunique() if "group" in roles else None)
    in_time = "time" in roles and kind in ("time", "hold-out")
    if kind == "hold-out":
        return (
            kind,
            1 if in_time else asked.repeats or min(repeats * n_folds, 20),
            1,
            asked.test_size or TEST_SIZE,
        )
    if kind == "given" or in_time:  # repeating would give the same folds
        return (
            kind,
            1,
            1 if kind == "given" else asked.folds or min(max(n_folds, 2), _PERIODS, sum(class_counts)),
            None,
        )
    if n_folds == 1 and not (asked.folds or asked.split):
        return "hold-out", asked.repeats or 1, 1, TEST_SIZE
    return kind, asked.repeats or repeats, asked.folds or min(max(n_folds, 3), sum(class_counts)), None


def _enough(class_counts: list[int], n_groups: int | None) -> tuple[int, int]:
    """Repeats and folds. Past a point an interval's width comes from the rows, and more folds buy nothing.

    A table tells only as much as its groups, or its rare rows, do, so all of those must be tested.
    """
    n_rows = sum(class_counts)
    informative = min(n_groups or n_rows, 10 * (n_rows - max(class_counts)))
    for most, repeats, n_folds in _SIZES:
        if informative <= most:
            return (repeats, n_folds) if n_rows <= 10 * most else (1, 5)
    return 1, 1
