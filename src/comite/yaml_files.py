"""Read the YAML files that users write, within limits."""

from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from comite.errors import ComiteError

MOST_BYTES, MOST_VALUES = 500_000, 200_000  # of a YAML file; the second with its aliases spelled out


def read_yaml(path: Path) -> Any:
    """Read YAML 1.2 as DVC does. PyYAML would see other values in `1e-3`, `no` and `010`."""
    try:
        if (size := path.stat().st_size) > MOST_BYTES and path.suffix != ".lock":
            raise ComiteError(f"{path.name} has {size:,} bytes, and the limit is {MOST_BYTES:,}.")
        return deepcopy(_parsed(path.read_text(encoding="utf-8"), path.name))
    except ComiteError:
        raise
    except OSError as error:
        raise ComiteError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ComiteError(f"{path.name} must be saved as UTF-8, the only encoding that DVC reads.") from None
    except (YAMLError, ValueError, RecursionError) as error:
        raise ComiteError(f"{path.name} is not valid YAML: {error}") from None


@lru_cache(maxsize=4)
def _parsed(text: str, name: str) -> Any:
    """Parsing is slow, and a command asks for the same few files several times."""
    yaml = YAML(typ="safe")
    if (tree := yaml.compose(text)) is None:
        return {}
    if _size(tree, {}) > MOST_VALUES:
        raise ComiteError(f"{name} has over {MOST_VALUES:,} values once its aliases are spelled out.")
    return yaml.constructor.construct_document(tree) or {}


def _size(node: Node, known: dict[int, int]) -> int:
    """Counted without expanding: a node that many aliases share is visited once."""
    if id(node) not in known:
        known[id(node)] = MOST_VALUES + 1  # for one that holds itself
        pairs = (
            node.value
            if isinstance(node, MappingNode)
            else [node.value]
            if isinstance(node, SequenceNode)
            else []
        )
        known[id(node)] = 1 + sum(_size(child, known) for pair in pairs for child in pair)
    return known[id(node)]
