"""Brings a user's table into a project. Everything is checked before anything is written."""

import filecmp
import re
import unicodedata
from dataclasses import replace as changed
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from comite.errors import ComiteError, hint
from comite.operations.editing import with_base
from comite.operations.storing import OWN, clear_up, store
from comite.study.params import Params, load_params
from comite.study.project import PARAMS
from comite.tables.spec import BASE_NAME, FEW, KEEL, KEEL_FILE, NONE, OPEN_PREAMBLE, TableSpec, keel_files

if TYPE_CHECKING:  # `tidy` precedes every run, so pandas loads only when there is a table to read
    from comite.tables.review import Review

_DEVICES = re.compile(r"con|prn|aux|nul|com[0-9]|lpt[0-9]")  # no file can be named so on Windows
# Naming a column under one of these options takes it out of its rivals.
_RIVALS = (("drop", "keep"), ("nominal", "numeric", "text", "dates"))
_USUAL_FOLDS = 5


def add_table(
    root: Path,
    file: Path,
    options: dict[str, Any],
    *,
    study: str = "own",
    name: str | None = None,
    update: bool = False,
    replace: bool = False,
) -> tuple[str, "Review"]:
    """The base's name, and what was understood. `options` are fields of `TableSpec`.

    For a base that is already there, `update` keeps its options and expectations, and `replace` drops them.
    """
    from comite.tables.cells import signature
    from comite.tables.review import review

    signature(file)
    params = load_params(root)
    clear_up(root, _files_in_use(root, params))
    if study not in params.folds:
        raise ComiteError(f"There is no study {study!r}; {hint(study, params.folds)}")
    notes: list[str] = []
    options = _with_keel_folds(file, options, notes)
    keel = KEEL_FILE.fullmatch(file.name) if options.get("fold") == KEEL else None
    base = _choose_name(keel["name"] if keel else file.stem, name, params)
    earlier = known if isinstance(known := params.ingest.get(base), TableSpec) else None
    if earlier and not replace:
        options = _merge(earlier.model_dump(exclude_defaults=True), options)
    spec = _parse(options | {"file": str(file.absolute())})
    suffix = file.suffix.lower() if re.fullmatch(r"\.(?!dvc$)[a-z0-9]{1,8}", file.suffix.lower()) else ""
    copy = OWN / (f"{base}{keel['scheme']}1tst.dat" if keel else base + suffix)
    copies = dict(zip(keel_files(copy, "tst") if keel else [copy], spec.files(Path()), strict=True))
    before = earlier.files(Path()) if earlier else list(copies)
    same = len(before) == len(copies) and all(
        (root / old).is_file() and filecmp.cmp(new, root / old, shallow=False)
        for old, new in zip(before, copies.values(), strict=True)
    )
    if (earlier or any((root / old).exists() for old in before)) and not (same or update or replace):
        raise ComiteError(
            f"There is already a base {base}, from another file. Give --update to keep its options and "
            "expectations, --replace to start it afresh, or --name to have both."
        )
    found = _with_goal(review(spec, params.folds[study].folds or _USUAL_FOLDS))
    entry = {"file": "", "target": ""} | found.spec.model_dump(mode="json", exclude_defaults=True)
    entry["file"] = copy.as_posix()
    suite = Path("expectations", f"{base}.yaml")
    texts = {
        suite: _expectations(root / suite, found, earlier, replace, update),
        PARAMS: with_base((root / PARAMS).read_text(encoding="utf-8"), base, entry, study),
    }
    store(root, copies, [path for path in before if path not in copies], texts)
    if not params.folds[study].enabled:
        notes.append(f"The study {study} is off: set folds.{study}.enabled to true in {PARAMS}.")
    found.notes.extend(notes)
    return base, found


def tidy(root: Path) -> list[str]:
    """Clears up after a killed `add`, and takes private values out of old drafts. Returns what to tell."""
    params = load_params(root)
    clear_up(root, _files_in_use(root, params))
    notes = []
    for base, spec in params.ingest.items():
        suite = root / "expectations" / f"{base}.yaml"
        text = suite.read_text(encoding="utf-8", errors="replace") if suite.is_file() else ""
        if isinstance(spec, TableSpec) and OPEN_PREAMBLE in text:
            notes += _without_private_values(root, spec, suite)
    return notes + ["Commits that you made earlier still hold them."] * bool(notes)


def _without_private_values(root: Path, spec: TableSpec, suite: Path) -> list[str]:
    from comite.study.artifacts import replacing
    from comite.tables.load import ingest_table
    from comite.tables.revising import revise_suite

    try:
        base, roles = ingest_table(spec, root, infer=True)
        text, notes = revise_suite(suite, base, roles.groups)
    except (ComiteError, OSError):  # the run will say what is wrong, or pull the table
        return []
    with replacing(suite) as partial:
        partial.write_bytes(text.encode())
    return notes


def _files_in_use(root: Path, params: Params) -> set[Path]:
    return {
        file for spec in params.ingest.values() if isinstance(spec, TableSpec) for file in spec.files(root)
    }


def _with_keel_folds(file: Path, options: dict[str, Any], notes: list[str]) -> dict[str, Any]:
    tests = keel_files(file, "tst")
    if "fold" in options or not tests:
        return options
    if absent := [test.name for test in tests if not test.is_file()]:
        notes.append(f"Read it as a whole table. For KEEL's folds, put {absent[0]} and the like beside it.")
        return options
    notes.append(
        f"The {len(tests)} files of test rows beside it are the folds. To undo: --fold none --replace"
    )
    return options | {"fold": KEEL}


def _merge(earlier: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """What is given now wins. Lists of columns grow."""
    from comite.tables.spelling import fold

    merged = earlier | given
    for rivals in _RIVALS:
        named = {fold(name) for key in rivals for name in given.get(key, ())}
        for key in rivals:
            merged[key] = [*(n for n in earlier.get(key, ()) if fold(n) not in named), *given.get(key, ())]
    if given.keys() & {"costs", "recall"}:  # each settles the labels, and may need another metric
        merged = {k: v for k, v in merged.items() if k in given or k not in ("costs", "recall", "metric")}
    if given.get("fold", NONE) != NONE:  # ready-made folds take the place of those that were worked out
        merged = {k: v for k, v in merged.items() if k in given or k not in ("group", "time")}
    return merged


def _parse(options: dict[str, Any]) -> TableSpec:
    try:
        return TableSpec.model_validate(options)
    except ValidationError as error:
        faults = (": ".join([*map(str, fault["loc"][:1]), fault["msg"]]) for fault in error.errors())
        raise ComiteError("; ".join(faults).replace("Value error, ", "")) from None


def _choose_name(stem: str, given: str | None, params: Params) -> str:
    others = {
        name
        for name, spec in params.ingest.items()
        if not (isinstance(spec, TableSpec) and Path(spec.file).parent == OWN)
    }
    if given is None:
        plain = unicodedata.normalize("NFKD", stem).encode("ascii", "ignore").decode().lower()
        name = re.sub("[^a-z0-9_]+", "-", plain).strip("-_")[:60] or "table"
        return f"own-{name}" if name in others or _DEVICES.fullmatch(name) else name
    if not re.fullmatch(BASE_NAME, given) or _DEVICES.fullmatch(given):
        raise ComiteError(f"{given!r} cannot name a base: use up to 64 of a-z, 0-9, - and _.")
    if given in others:
        raise ComiteError(f"{given} is a base that did not come from `comite add`. Choose another name.")
    return given


def _with_goal(found: "Review") -> "Review":
    """Checks the goal, and writes it down if a rare class decides it."""
    from comite.experiment.goals import default_goal
    from comite.tables.suite import class_counts

    spec, counts = found.spec, class_counts(found.base)
    goal = default_goal(counts, spec.metric, spec.positive, spec.costs, spec.recall)
    settled: dict[str, Any] = {"costs": goal.costs, "positive": spec.positive and goal.positive}
    if goal.is_rare:
        settled["metric"] = goal.metric
        if goal.positive is not None and counts[goal.positive] > FEW:
            settled["positive"] = goal.positive
        if spec.metric is None:
            rare = "Some classes are" if goal.positive is None else f"The class {goal.positive!r} is"
            found.notes.append(
                f"{rare} rare, so methods are ranked by {goal.metric}. To undo: --metric accuracy"
            )
    return changed(found, spec=spec.model_copy(update=settled))


def _expectations(path: Path, found: "Review", earlier: TableSpec | None, replace: bool, update: bool) -> str:
    """A fresh draft, or the suite that is there, if the table meets it once it follows the new options."""
    from comite.tables.expectations import check_base, failure_message
    from comite.tables.revising import changed_columns, revise_suite
    from comite.tables.suite import draft_suite, parse_suite

    if replace or not path.exists():
        return draft_suite(found.base, found.owners)
    redraft = changed_columns(earlier, found.spec) if earlier else ()
    text, notes = revise_suite(path, found.base, found.owners, redraft, grown=update)
    result = check_base(found.base, parse_suite(text, path), path.stem)
    if not result["success"]:
        raise ComiteError(f"{failure_message(result)}\nEdit that file, or give --replace to draft it afresh.")
    found.notes.extend(notes)
    return text
