"""A project's folder: how to find it, and where each artifact lives, relative to its root."""

import os
from pathlib import Path

from comite.errors import ComiteError

PIPELINE = Path("dvc.yaml")
LOCK = Path("dvc.lock")
PARAMS = Path("params.yaml")
VERSIONS = Path("versions.json")

INGESTED = Path("data/ingested")
VALIDATED = Path("data/validated")
NORMALISED = Path("data/normalised")
FOLDS = Path("data/folds")
DEFINITIONS = Path("data/methods")
PREDICTIONS = Path("data/predictions")
RECORDS = Path("data/records")
ABSENT = INGESTED / "absent.json"
METRICS = Path("reports/metrics.json")
ANSWERS = Path("reports/answers.json")
MODELS = Path("models")
FITTED = Path("data/fitted")
ROWS = Path("reports/rows")
BATCHES = Path("batches")
KEPT_BATCHES = Path("data/batches")
SCORED = Path("data/scored")
BATCHES_REPORT = Path("reports/batches.json")


def find_root(start: Path | None = None) -> Path:
    """The nearest folder that holds dvc.yaml, from `start` or the current folder upwards."""
    start = (start or Path.cwd()).resolve()
    for folder in (start, *start.parents):
        if (folder / PIPELINE).is_file():
            return folder
    raise ComiteError(f"There is no {PIPELINE} in {start} or above it. `comite init DIR` starts a project.")


def files_under(path: Path) -> list[Path]:
    """The file itself, or a folder's files without the litter that .dvcignore names."""
    if path.is_file():
        return [path]
    found: list[Path] = []
    for folder, below, names in os.walk(path):
        below[:] = [name for name in below if name != "__pycache__"]
        found += (Path(folder, name) for name in names if not name.startswith(".") and not name.endswith("~"))
    return sorted(filter(Path.is_file, found))


def ingested(base: str) -> Path:
    return INGESTED / f"{base}.parquet"


def roles(base: str) -> Path:
    return INGESTED / "roles" / f"{base}.parquet"


def validated(base: str) -> Path:
    return VALIDATED / f"{base}.json"


def normalised(base: str) -> Path:
    return NORMALISED / f"{base}.parquet"


def folds(study: str, base: str) -> Path:
    return FOLDS / study / f"{base}.parquet"


def protocol(study: str, base: str) -> Path:
    return FOLDS / study / f"{base}.json"


def definitions(family: str) -> Path:
    return DEFINITIONS / f"{family}.json"


def pools(study: str, base: str, part: str) -> Path:
    return Path("data/pools", study, f"{base}.{part}.parquet")


def tuned(study: str, base: str) -> Path:
    return Path("data/tuned", study, f"{base}.parquet")


def predictions(family: str, study: str, base: str, part: str | None = None) -> Path:
    return PREDICTIONS / family / study / (f"{base}.{part}.parquet" if part else f"{base}.parquet")


def expectations(base: str) -> Path:
    return Path("expectations", f"{base}.yaml")


def model(base: str) -> Path:
    return MODELS / f"{base}.comite"


def model_card(base: str) -> Path:
    return FITTED / f"{base}.json"


def importance(base: str) -> Path:
    return FITTED / f"{base}.importance.json"


def rows(base: str, part: str | None = None) -> Path:
    return ROWS / (f"{base}.{part}.csv" if part else f"{base}.csv")


def scored(base: str, batch: str) -> Path:
    return SCORED / base / f"{batch}.csv"


def records(stage: str) -> Path:
    # The report reads the folder of records, so its own cannot be in there.
    if stage == "report":
        return Path("reports/record.json")
    return RECORDS / f"{stage.replace('@', '-')}.json"
