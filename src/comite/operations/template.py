"""The files of a new study folder, taken from the checkout's own.

The build loads this file by its path to fill a wheel, so it imports nothing from the package. It names what
it takes, one file at a time, since people keep their own tables, suites and remotes in a checkout too.
"""

import io
import re
from pathlib import Path

from ruamel.yaml import YAML

PACKAGE = Path(__file__).parents[1]
PACKED = PACKAGE / "template"  # only in a wheel: an editable install is still in its checkout
SIX = """breast-cancer-wisconsin.data bupa.data ionosphere.data pima-indians-diabetes.data sonar.all-data
    transfusion.data"""
TWENTY_FOUR = """autos balance-scale breast-w car colic credit-a credit-g diabetes ecoli flags glass
    hayes-roth heart-c ionosphere iris labor segment sonar soybean tic-tac-toe vehicle vote wine zoo"""
BUNDLED = (
    *(f"data/raw/six/{name}" for name in SIX.split()),
    *(f"data/raw/twenty-four/{name}.arff" for name in TWENTY_FOUR.split()),
    "data/raw/large/letter.arff",
    "data/raw/README.md",
    "recipes/infant-mortality.yaml",
)
FLOW = "flows/study.py"
# comite generates these, and an upgrade renews them.
PIPELINE = (
    ".dvc/.gitignore",
    ".dvc/stage.sh",
    ".dvcignore",
    ".gitattributes",
    ".gitignore",
    "batches/README.md",
    "dvc.yaml",
    FLOW,
    "methods/README.md",
    "prefect.toml",
    "prefect.yaml",
)


def installed_files() -> dict[str, bytes]:
    """Everything that this installation puts in a new study."""
    if not PACKED.is_dir():
        return study_files(PACKAGE.parents[1])
    files = sorted(PACKED.rglob("*.in"))
    return {path.relative_to(PACKED).with_suffix("").as_posix(): path.read_bytes() for path in files}


def generated_files() -> dict[str, bytes]:
    """The part of those that an upgrade renews."""
    if not PACKED.is_dir():
        return _without_source({name: (PACKAGE.parents[1] / name).read_bytes() for name in PIPELINE})
    return {name: (PACKED / f"{name}.in").read_bytes() for name in PIPELINE}


def checkout_files(checkout: Path) -> dict[str, bytes]:
    """What a source distribution holds of the checkout, beside the package."""
    params, bases = _bundled_params((checkout / "params.yaml").read_bytes())
    suites = [name for base in bases if (checkout / (name := f"expectations/{base}.yaml")).exists()]
    files = {name: (checkout / name).read_bytes() for name in (*PIPELINE, *BUNDLED, *suites)}
    return files | {"params.yaml": params, ".dvc/config": _without_remotes(checkout / ".dvc/config")}


def study_files(checkout: Path) -> dict[str, bytes]:
    return _without_source(checkout_files(checkout))


def _without_source(files: dict[str, bytes]) -> dict[str, bytes]:
    """A study has no src/ to depend on. There, versions.json holds a hash of the installed source."""
    return files | {"dvc.yaml": re.sub(rb"(?m)^( *- |#.*`)src/.*\n", b"", files["dvc.yaml"])}


def without_papers(files: dict[str, bytes]) -> dict[str, bytes]:
    """A study's files with no bundled base, and no study but `own`."""
    params = YAML().load(files["params.yaml"])
    params["ingest"] = None
    for studies in (params["folds"], params["pools"], params["tune"], *params["evaluate"].values()):
        for name in set(studies or ()) - {"own"}:
            del studies[name]
    folders = ("data/raw/", "expectations/", "recipes/")  # stages depend on them, even when empty
    kept = {name: content for name, content in files.items() if not name.startswith(folders)}
    return kept | {f"{folder}.gitkeep": b"" for folder in folders} | {"params.yaml": _dumped(params)}


def _dumped(params: object) -> bytes:
    """No list is wrapped, and one blank line parts the sections, whichever entries have gone."""
    yaml = YAML()
    yaml.width = 2**30
    yaml.dump(params, stream := io.BytesIO())
    return re.sub(rb"\n+(?=\w)", b"\n\n", stream.getvalue())


def _bundled_params(text: bytes) -> tuple[bytes, list[str]]:
    """params.yaml without the user's own bases, and the bases that remain."""
    params = YAML().load(text)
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
    return _dumped(params), list(ingest)


def _without_remotes(config: Path) -> bytes:
    core = re.findall(rb"(?ms)^\[core\].*?(?=^\[|\Z)", config.read_bytes())
    return re.sub(rb"(?m)^\s*remote\s*=.*\n", b"", b"".join(core))
