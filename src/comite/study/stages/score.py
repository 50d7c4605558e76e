"""Score each file in batches/ with its base's model. One that is refused stops no other."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from comite.study import project
from comite.study.artifacts import read_json, replacing
from comite.study.hashes import file_hash
from comite.study.jobs import Job, Outputs, Work
from comite.study.params import Params
from comite.study.predicting import inbox
from comite.study.predicting.choice import wish
from comite.study.predicting.inbox import Batch


def _make_folders() -> None:
    """Each model gets a folder to put its batches in."""
    for model in project.MODELS.glob(project.model("*").name):
        (project.BATCHES / model.stem).mkdir(parents=True, exist_ok=True)
    inbox.restore()


def _growing() -> list[Path]:
    """Files that are still growing. DVC will see them change again, so they need not fail the stage."""
    return inbox.growing(project.files_under(project.BATCHES))


def jobs(params: Params) -> Iterator[Job]:
    """A batch's hash is a parameter, not an input, since a fresh clone has only its copy."""
    batches, own = inbox.list_batches(), []
    for batch in batches:
        card = project.model_card(batch.base)
        settings = {
            "batch": {"file": batch.path.as_posix(), "md5": (md5 := _hash(batch.source))},
            "goal": read_json(card)["goal"] if card.exists() else None,
            **wish(params, batch.base).model_dump(include={"reasons", "trusted"}),
        }
        own.append(
            Job(
                base=f"{batch.base}/{batch.name}",
                inputs=[project.model(batch.base), project.expectations(batch.base)],
                params=settings,
                finish=partial(_score, params, batch, md5),
            )
        )
    yield from own
    cards = {project.model_card(batch.base) for batch in batches}
    yield Job(
        base="(summary)",
        inputs=sorted(cards.union(*(job.inputs for job in own))),
        params={job.name: job.params for job in own},
        finish=partial(_summarise, batches),
    )


def _hash(path: Path) -> str | None:
    with suppress(OSError):
        return file_hash(path)
    return None


def _score(params: Params, batch: Batch, md5: str | None, _results: Sequence) -> Outputs:
    from comite.study.predicting.batches import score_batch

    def say(line: str) -> None:
        print(f"score: {batch.base}/{batch.name}, {line}", flush=True)

    return dict.fromkeys(score_batch(params, batch, md5, say))


def _summarise(batches: list[Batch], _results: Sequence) -> Outputs:
    """Batches keep their places from the last run, so they stand in the order of their arrival."""
    places: dict[tuple[str, str], int] = {}
    with suppress(OSError, ValueError, AttributeError, TypeError):
        last = json.loads(project.BATCHES_REPORT.read_bytes())
        places = {(base, name): place for base, own in last.items() for place, name in enumerate(own)}
    summary: dict[str, dict[str, Any]] = {}
    for batch in sorted(batches, key=lambda batch: (batch.base, places.get(batch[:2], len(places)))):
        summary.setdefault(batch.base, {})[batch.name] = _entry(batch)
    with replacing(project.BATCHES_REPORT) as partial:
        partial.write_bytes(f"{json.dumps(summary, indent=1, ensure_ascii=False)}\n".encode())
    return {project.BATCHES_REPORT: None}


def _entry(batch: Batch) -> dict[str, Any]:
    from comite.study.predicting.batches import earlier_results
    from comite.study.predicting.lineage import lineage_path
    from comite.study.predicting.verdicts import REFUSED, judged

    output = project.scored(batch.base, batch.name)
    found = read_json(lineage_path(output))
    verdict = (
        judged(found["result"], read_json(project.model_card(batch.base))) if "result" in found else REFUSED
    )
    earlier = [
        {
            "model": own["model"]["md5"],
            "method": own["method"],
            "score": own["result"]["score"],
            "file": file.as_posix(),
        }
        for file, own in earlier_results(output)
    ]
    return verdict | {
        "method": found.get("method"),
        "model": found["model"]["md5"],
        "md5": found["input"]["md5"],
        "refused": found.get("refused"),
        "earlier": earlier,
    }


WORK = Work([jobs], prepare=_make_folders, unsettled=_growing)
