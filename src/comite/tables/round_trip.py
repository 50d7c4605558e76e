"""Edit YAML that people also edit, through ruamel's round trip."""

import io
import math
import re
from collections.abc import Callable, Iterator
from typing import Any

import yaml
from ruamel.yaml import YAML, CommentToken
from ruamel.yaml.comments import CommentedBase
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.resolver import VersionedResolver


class _Verbatim(VersionedResolver):
    """Takes every scalar for a string, so that `True`, `010` and `null` are written back as they were."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        if kind is ScalarNode and value not in ("", "<<"):
            return self.DEFAULT_SCALAR_TAG
        return super().resolve(kind, value, implicit)


def editing(text: str) -> tuple[Any, Callable[[], str]]:
    """A document whose scalars are all strings, and a function that gives its text once it is edited."""
    editor = YAML()
    editor.Resolver, editor.preserve_quotes, editor.width = _Verbatim, True, 2**30
    if nested := re.search(r"^\w.*:.*\n(?:\s*#.*\n|\n)*( +)\w", text, re.MULTILINE):
        editor.indent(mapping=len(nested[1]))
    if listed := re.search(r"^( *)\w.*:.*\n\1( +)- ", text, re.MULTILINE):
        editor.indent(sequence=len(listed[2]) + 2, offset=len(listed[2]))
    document = editor.load(text)

    def dump() -> str:
        editor.dump(document, stream := io.StringIO())
        return stream.getvalue()

    return document, dump


def one_line(value: Any) -> Any:
    """A value to put in such a document. Strings are quoted if YAML 1.1 or 1.2 would misread them."""
    text = yaml.dump(value, Dumper=Dumper, default_flow_style=True, **STYLE)
    return editing(text)[0]


def replace_value(mapping: Any, key: str, value: Any) -> None:
    """Keeps the comments within and below the old value, which ruamel holds as part of it."""
    if comments := list(_comments(mapping[key])):
        comments[0].value += "".join(" " * comment.column + comment.value for comment in comments[1:])
        mapping.ca.items[key] = [None, None, comments[0], None]
    mapping[key] = value


def _comments(node: Any) -> Iterator[CommentToken]:
    if isinstance(node, CommentedBase):
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):  # type: ignore[arg-type]
            yield from (token for token in node.ca.items.get(key, ()) if isinstance(token, CommentToken))
            yield from _comments(child)


class Dumper(yaml.SafeDumper):
    """PyYAML, which knows YAML 1.1, taught the further numbers of 1.2, such as 1e3 and 089."""


Dumper.add_implicit_resolver(
    "tag:yaml.org,2002:float",
    re.compile(r"[-+]?(\.?[0-9][0-9_.]*([eE][-+]?[0-9]+)?|0o[0-7]+)$"),
    "-+.0123456789",
)
STYLE: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": math.inf}
