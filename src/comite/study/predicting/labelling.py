"""`comite predict`: label a file with a base's stored model or, for want of one, with a fresh fit."""

from collections.abc import Callable
from contextlib import chdir, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from comite.errors import ComiteError
from comite.experiment.goals import Goal
from comite.experiment.metrics import METRICS
from comite.models.model import Model
from comite.models.storage.foreign import UntrustedError
from comite.study import project, versions
from comite.study.artifacts import replacing, write_json
from comite.study.hashes import file_hash
from comite.study.lineage import trace
from comite.study.params import Params, load_params
from comite.study.predicting.cards import draw_card, read_card
from comite.study.predicting.choice import choose_base, choose_study, wish
from comite.study.predicting.explanation import explain_row
from comite.study.predicting.lineage import lineage_path
from comite.study.predicting.output import check_output
from comite.study.predicting.plans import Plan
from comite.study.predicting.scoring import Scoring, score_file
from comite.study.predicting.stored import check_current, open_model
from comite.study.predicting.verdicts import expected_of, figure, judged
from comite.study.records import as_json, read_records
from comite.tables.cells import signature
from comite.tables.spec import GOAL_KEYS
from comite.tables.suite import load_suite

Say = Callable[[str], None]


@dataclass(frozen=True)
class Request:
    file: Path
    output: Path
    base: str | None = None
    method: str | None = None
    study: str | None = None
    explain: int | None = None
    reasons: bool = False
    options: dict[str, Any] = field(default_factory=dict)  # of the reader


def label_file(root: Path, asked: Request, say: Say) -> None:
    """Write the predictions and their lineage, or nothing."""
    signature(asked.file)
    check_output(asked.output, asked.file)
    with chdir(root):
        params = load_params(Path())
        base = choose_base(params, asked.base, asked.study)
        model, card, origin = _stored(params, base, asked, say) or _fresh(params, base, asked, say)
        origin |= {"expectations": file_hash(project.expectations(base)), **_evaluation(model)}
        suite = load_suite(project.expectations(base))
    with replacing(asked.output) as partial:
        with partial.open("wb") as file:
            scoring = score_file(
                lambda: Scoring(model, suite, asked.reasons, asked.explain),
                asked.file,
                asked.options,
                file,
                say,
            )
        if asked.explain and scoring.kept is None:
            raise ComiteError(
                f"There is no row {asked.explain} to explain: {asked.file.name} has {scoring.n_rows:,}."
            )
        verdict = judged(scoring.findings(Goal(**card["goal"]) if card else Goal(model.classes)), card)
        read = {
            "file": asked.file.name,
            "md5": file_hash(asked.file),
            "options": asked.options,
            "notes": scoring.notes,
        }
        written = {"file": asked.output.name, "md5": file_hash(partial), "rows": scoring.n_rows}
        write_json(
            lineage_path(asked.output),
            {"output": written, "input": read, **model.lineage, **origin, "result": verdict},
        )
    for line in [
        *verdict["said"],
        *scoring.notes,
        *_about_unusual(scoring),
        _about_model(model, card, origin),
    ]:
        say(line)
    say(f"Wrote the labels to {asked.output}, and their lineage to {lineage_path(asked.output).name}.")
    if scoring.kept is not None:
        say(f"\n{explain_row(model, scoring.kept, suite, root / project.ingested(base))}")


Found = tuple[Model, dict[str, Any] | None, dict[str, Any]]  # with its card, and where it comes from


def _stored(params: Params, base: str, asked: Request, say: Say) -> Found | None:
    card = read_card(base)
    if not project.model(base).exists() or (card and not _is_asked(card, asked)):
        return None
    try:
        model = open_model(params, base)
    except UntrustedError as error:
        say(f"{error} Until then, it is fitted again.")
        return None
    if not _is_asked(model.lineage, asked):
        return None
    md5, record, fit = (
        file_hash(project.model(base)),
        read_records(Path(), "fit").get(base),
        wish(params, base),
    )
    if record and record["outputs"].get(project.model(base).as_posix()) != md5:
        raise ComiteError(f"{project.model(base)} is not as the last run wrote it. Run `comite run`.")
    repinned = not _is_asked(model.lineage, fit) or (card and card["pinned"] and not fit.method)
    if repinned and not asked.method:
        raise ComiteError(f"fit.{base} in params.yaml has changed since the last run. Run `comite run`.")
    check_current(params, model.lineage)
    return model, card, {"model": {"file": project.model(base).as_posix(), "md5": md5}}


def _is_asked(found: dict[str, Any], asked: Any) -> bool:
    return asked.method in (None, found["method"]) and asked.study in (None, found["study"])


def _fresh(params: Params, base: str, asked: Request, say: Say) -> Found:
    method = asked.method or (None if asked.study else wish(params, base).method)
    _check_ingested(params, base)
    study = choose_study(Path(), params, base, method, asked.study)
    plan = Plan(params, base, draw_card(params, study, base, method))
    if plan.is_evaluated:
        _check_evaluated(plan)
    return plan.fit(), plan.card, {"model": None, "versions": versions.installed()}


def _check_ingested(params: Params, base: str) -> None:
    path = project.ingested(base).as_posix()
    ingest, validation = (read_records(Path(), stage).get(base) for stage in ("ingest", "validate"))
    if not (
        ingest
        and validation
        and file_hash(Path(path)) == ingest["outputs"][path] == validation["inputs"][path]
    ):
        raise ComiteError(f"There is no validated {path}. `comite run` or `dvc pull` brings it.")
    edited = any(file_hash(Path(name)) not in (md5, None) for name, md5 in ingest["inputs"].items())
    options = as_json(params.ingest[base].model_dump(exclude_defaults=True, exclude=GOAL_KEYS))
    if edited or {key: own for key, own in ingest["params"].items() if key != "infer"} != options:
        raise ComiteError(f"{base} has changed since the last run. Run `comite run`.")


def _check_evaluated(plan: Plan) -> None:
    """The score to expect must be that of this very method, on this very base."""
    from comite.study.methods import settings_of

    steps = trace(Path(), plan.base, plan.method.name, plan.study)["steps"]
    settings = {
        "seed": plan.params.folds[plan.study].seed,
        **settings_of(plan.params, plan.method.family, plan.study),
    }
    ingest = next(step for step in steps if step["stage"] == "ingest")
    if (
        not as_json(settings).items() <= steps[0]["params"].items()
        or ingest["outputs"] != plan.lineage["ingest"]["outputs"]
    ):
        raise ComiteError(f"{plan.base} or its settings have changed since the last run. Run `comite run`.")


def _evaluation(model: Model) -> dict[str, Any]:
    """The chain behind the method's figure, if the report has one and its records are here."""
    with suppress(ComiteError):
        chain = trace(Path(), *(model.lineage[key] for key in ("base", "method", "study")))
        return {"accuracy": chain["accuracy"], "evaluation": chain}
    return {"accuracy": None, "evaluation": None}


def _about_unusual(scoring: Scoring) -> list[str]:
    worst = scoring.unusual[scoring.unusual > 0].nlargest(5)
    return [
        f"Unexpected values are in {scoring.n_unusual:,} of {scoring.n_rows:,} rows, "
        f"most in {', '.join(f'{name!r} ({count:,})' for name, count in worst.items())}. "
        "The column `unusual` marks them."
    ] * bool(scoring.n_unusual)


def _about_model(model: Model, card: dict[str, Any] | None, origin: dict[str, Any]) -> str:
    lineage, answer = model.lineage, expected_of(card)
    score = answer and f"{METRICS[answer.metric].title} {figure(answer.metric, answer.score)}"
    method = lineage["method"] + f" ({score or 'not evaluated'} in the study {lineage['study']})" * bool(card)
    rows = f"all {model.profile.n_rows:,} rows of {lineage['base']}"
    used = (
        f"{origin['model']['file']} is {method}, fitted on {rows}."
        if origin["model"]
        else f"Fitted {method} on {rows}."
    )
    return used + " It was no better than a guess that ignores the attributes." * bool(
        answer and not answer.beats_floor
    )
