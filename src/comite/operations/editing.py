"""Edits of params.yaml that change only the characters concerned, so comments and layout survive."""

import io
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from comite.errors import ComiteError


def with_base(text: str, base: str, entry: dict[str, Any], study: str) -> str:
    """The text with `ingest.<base>` set, and the base listed in the study."""
    wanted = _load(text)
    wanted["ingest"] = ingest = dict(wanted["ingest"] or {})
    plan = wanted["folds"][study] = dict(wanted["folds"][study])
    try:
        if base not in ingest:
            text = _append(text, _find(text, "ingest"), _inline({base: entry})[1:-1])
        elif ingest[base] != entry:
            key, old = _pair(_find(text, "ingest"), base)
            text = f"{text[: key.end_mark.index]}: {_inline(entry)}{text[_end(old) :]}"
        ingest[base] = entry
        if base not in plan["bases"]:
            text = _append(text, _find(text, "folds", study, "bases"), _inline([base])[1:-1])
            plan["bases"] = [*plan["bases"], base]
        if _load(text) == wanted:
            return text
    except (YAMLError, StopIteration):
        pass
    raise ComiteError(f"params.yaml cannot be edited safely. Write ingest and folds.{study} without anchors.")


def _load(text: str) -> Any:
    return YAML(typ="safe", pure=True).load(text)


def _inline(value: Any) -> str:
    yaml, stream = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style, yaml.width, yaml.representer.sort_base_mapping_type_on_output = (
        True,
        2**30,
        False,
    )
    yaml.dump(value, stream)
    return stream.getvalue().strip()


def _pair(mapping: Node, name: str) -> tuple[Node, Node]:
    return next(pair for pair in mapping.value if pair[0].value == name)


def _find(text: str, *keys: str) -> Node:
    node = YAML(typ="safe", pure=True).compose(text)
    for key in keys:
        parent, node = _pair(node, key)
    if isinstance(node, ScalarNode):  # a bare `key:`, which has no place of its own
        node.start_mark = parent.start_mark
    return node


def _last(node: Node) -> Node:
    return node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]


def _end(node: Node) -> int:
    """Where a value's text ends. A block's own mark lies beyond the comments that follow it."""
    return node.end_mark.index if isinstance(node, ScalarNode) or node.flow_style else _end(_last(node))  # type: ignore[attr-defined]


def _append(text: str, node: Any, item: str) -> str:
    if isinstance(node, ScalarNode):
        place, item = _line_end(text, node.start_mark.index), f"\n  {item}"
    elif not node.flow_style:
        dash = "" if isinstance(node, MappingNode) else "- "
        place, item = _line_end(text, _end(node)), f"\n{' ' * node.start_mark.column}{dash}{item}"
    elif node.value:
        place, item = _end(_last(node)), f", {item}"
    else:
        place = node.end_mark.index - 1
    return text[:place] + item + text[place:]


def _line_end(text: str, start: int) -> int:
    return f"{text}\n".index("\n", start)
