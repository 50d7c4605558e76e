"""Edits of params.yaml that keep its comments, order and quotation marks."""

from typing import Any

from ruamel.yaml import YAML

from comite.errors import ComiteError
from comite.tables.round_trip import editing, one_line, replace_value


def with_base(text: str, base: str, entry: dict[str, Any], study: str) -> str:
    """The text with `ingest.<base>` set, and the base listed in the study."""
    wanted = _load(text)
    wanted["ingest"] = {**(wanted["ingest"] or {}), base: entry}
    plan = wanted["folds"][study] = dict(wanted["folds"][study])
    plan["bases"] = list(dict.fromkeys([*plan["bases"], base]))
    if wanted == _load(text):
        return text
    params, dump = editing(text)
    ((name, written),) = one_line({base: entry}).items()
    if not params["ingest"]:
        params["ingest"] = {name: written}
    elif name in params["ingest"]:
        replace_value(params["ingest"], name, written)
    else:  # at the end, it would follow the comments that lead to the next section
        params["ingest"].insert(0, name, written)
    if base not in (bases := params["folds"][study]["bases"]):
        if not bases:
            bases.fa.set_flow_style()
        bases.append(name)
    if _load(edited := dump()) != wanted:
        raise ComiteError(
            f"params.yaml cannot be edited safely. Write ingest and folds.{study} without anchors."
        )
    return edited


def _load(text: str) -> Any:
    return YAML(typ="safe", pure=True).load(text)
