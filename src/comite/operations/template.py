"""The files of a new study folder, taken from the checkout's own.

The build loads this file by its path to fill a wheel, so it imports nothing from the package. It names what
it takes, one file at a time, since people keep their own tables, suites and remotes in a checkout too.
"""

import io
import re
from pathlib import Path

from ruamel.yaml import YAML

SIX = """breast-cancer-wisconsin.data bupa.data ionosphere.data pima-indians-diabetes.data sonar.all-data
    transfusion.data"""
TWENTY_FOUR = """autos balance-scale breast-w car colic credit-a credit-g diabetes ecoli flags glass
    hayes-roth heart-c ionosphere iris labor segment sonar soybean tic-tac-toe vehicle vote wine zoo"""
BUNDLED = (
    *(f"data/raw/six/{name}" for name in SIX.split()),
    *(f"data/raw/twenty-four/{name}.arff" for name in TWENTY_FOUR.split()),
    "data/raw/large/letter.arff",
    "recipes/infant-mortality.yaml",
)
PIPELINE = (
    ".dvc/.gitignore",
    ".dvc/stage.sh",
    ".dvcignore",
    ".gitattributes",
    ".gitignore",
    "data/raw/README.md",
    "dvc.yaml",
    "flows/study.py",
    "prefect.toml",
    "prefect.yaml",
)


def checkout_files(checkout: Path) -> dict[str, bytes]:
    """What a source distribution holds of the checkout, beside the package."""
    params, bases = _bundled_params((checkout / "params.yaml").read_bytes())
    suites = [name for base in bases if (checkout / (name := f"expectations/{base}.yaml")).exists()]
    files = {name: (checkout / name).read_bytes() for name in (*PIPELINE, *BUNDLED, *suites)}
    return files | {"params.yaml": params, ".dvc/config": _without_remotes(checkout / ".dvc/config")}


def study_files(checkout: Path) -> dict[str, bytes]:
    """A study has no src/ to depend on. There, versions.json holds a hash of the installed source."""
    files = checkout_files(checkout)
    return files | {"dvc.yaml": re.sub(rb"(?m)^( *- |#.*`)src/.*\n", b"", files["dvc.yaml"])}


def _bundled_params(text: bytes) -> tuple[bytes, list[str]]:
    """params.yaml without the user's own bases, and the bases that remain."""
    yaml = YAML()
    params = yaml.load(text)
    ingest = params["ingest"]
    own = [base for base, spec in ingest.items() if (spec.get("file") or spec.get("recipe")) not in BUNDLED]
    if not own:
        return text, list(ingest)
    for base in own:
        del ingest[base]
        for study in params["folds"].values():
            study.get("repeats_by_base", {}).pop(base, None)
            if base in study["bases"]:
                study["bases"].remove(base)
    yaml.dump(params, stream := io.BytesIO())
    return stream.getvalue(), list(ingest)


def _without_remotes(config: Path) -> bytes:
    core = re.findall(rb"(?ms)^\[core\].*?(?=^\[|\Z)", config.read_bytes())
    return re.sub(rb"(?m)^\s*remote\s*=.*\n", b"", b"".join(core))
