"""`comite lineage`."""

import json
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from comite.errors import ComiteError


def lineage(
    base: Annotated[str, typer.Argument(help="A base; or the path of a model, or of predictions.")],
    method: Annotated[str | None, typer.Argument(help="A method or a batch. By default, the model.")] = None,
    study: Annotated[str | None, typer.Option(help="By default, the first study with this figure.")] = None,
    rev: Annotated[str | None, typer.Option(help="A Git revision, in place of the workspace.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every check.")] = False,
) -> None:
    """Trace a reported figure, a model or predictions back to the raw files."""
    from comite.study.lineage import trace, trace_at
    from comite.study.predicting.lineage import file_meant, trace_file
    from comite.study.project import find_root, model

    root = find_root()
    if (file := file_meant(root, base, method)) or method is None:
        if rev or study:
            raise ComiteError("--rev and --study are for a reported figure: name a base and a method.")
        chain = trace_file(root, file or root / model(base))
        print(json.dumps(chain, indent=1) if as_json else "\n".join(_file_lines(chain)))
        return
    chain = trace_at(root, rev, base, method, study) if rev else trace(root, base, method, study)
    print(json.dumps(chain, indent=1) if as_json else "\n".join(_lines(chain)))


def _file_lines(chain: dict[str, Any]) -> Iterator[str]:
    yield f"{chain['file']}: {chain['method']} on {chain['base']} (study {chain['study']})"
    for step in chain["steps"]:
        yield f"\n{step['stage']}"
        yield from _labelled("wrote", _files(step["outputs"]))
        yield from _labelled("read", _files(step["inputs"]))
    yield from _labelled("params", _settings({key: chain[key] for key in ("settings", "decision", "seed")}))
    yield from _labelled("code", [", ".join(map(" ".join, chain["versions"].items()))])
    yield from _labelled("origin", _files(chain["raw"]))
    yield ""
    if chain["evaluation"]:
        yield from _lines(chain["evaluation"])
    else:
        yield "The report of today has no figure for this very model."


def _settings(params: dict[str, Any]) -> list[str]:
    return [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in params.items()]


def _lines(chain: dict[str, Any]) -> Iterator[str]:
    where = f"study {chain['study']}" + (f", at {chain['revision']}" if "revision" in chain else "")
    yield f"{chain['method']} on {chain['base']}: {chain['accuracy']:.2f}% ({where})"
    if chain["other_studies"]:
        yield f"Also in: {', '.join(chain['other_studies'])}. Choose with --study."
    for step in chain["steps"]:
        yield f"\n{step['stage']}"
        yield from _labelled("wrote", _files(step["outputs"]))
        yield from _labelled("read", _files(step["inputs"]))
        yield from _labelled("params", _settings(step["params"]))
        yield from _labelled("code", [step["code"], ", ".join(map(" ".join, step["libraries"].items()))])
    seeds, validation = chain["seeds"], chain["validation"]
    passed = sum(check["success"] for check in validation["checks"])
    yield "\norigin"
    yield from _labelled("files", _files(chain["raw"]))
    yield from _labelled(
        "checks", [f"{passed} of {len(validation['checks'])} passed, on {validation['rows']} rows"]
    )
    yield from _labelled("split", [chain["split"]])
    folds = ", ".join(map(str, seeds["folds"]))
    yield from _labelled("seeds", [f"study: {seeds['study']}", f"folds: {folds}", f"each: {seeds['rule']}"])


def _files(hashes: dict[str, str]) -> list[str]:
    return [f"{md5}  {path}" for path, md5 in hashes.items()]


def _labelled(label: str, lines: list[str]) -> Iterator[str]:
    for position, line in enumerate(lines):
        yield f"  {'' if position else label:8}{line}"
