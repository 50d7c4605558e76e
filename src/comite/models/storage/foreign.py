"""Other people's objects go through skops, which builds only the types that it, or the user, trusts."""

import io
import json
import zipfile
from collections.abc import Collection, Iterable
from typing import Any

from comite.core.arrays import Array
from comite.errors import ComiteError

_SCHEMA = "schema.json"


class UntrustedError(ComiteError):
    def __init__(self, types: list[str], remedy: str | None = None) -> None:
        self.types = types
        super().__init__(
            "The model holds types that are not trusted, and loading them may run code. If you know where "
            f"it came from, {remedy or f'pass trusted={types}'}."
        )


def check_trust(types: Iterable[str], trusted: Collection[str]) -> None:
    if untrusted := sorted(set(types) - set(trusted)):
        raise UntrustedError(untrusted)


def dump(value: Any) -> tuple[str, list[bytes], list[str]]:
    """skops' schema, its files, and the types to trust. Addresses in memory become numbers in order."""
    from skops import io as skops

    try:
        content = skops.dumps(value)
    except Exception as error:  # of any kind, from the object's own code
        raise ComiteError(f"A {type(value).__name__} cannot be stored as data: {error}") from None
    archive = zipfile.ZipFile(io.BytesIO(content))
    numbers: dict[str, dict[Any, int]] = {"__id__": {}, "file": {}}

    def renumbered(node: dict[str, Any]) -> dict[str, Any]:
        if node.get("__loader__") == "JsonNode":  # whether equal strings are one object is mere chance
            del node["__id__"]
        for key, seen in numbers.items() if "__loader__" in node else ():
            if key in node:
                number = seen.setdefault(node[key], len(seen) + 1)
                node[key] = str(number) if key == "file" else number
        return node

    schema = json.dumps(json.loads(archive.read(_SCHEMA), object_hook=renumbered))
    return schema, [archive.read(name) for name in numbers["file"]], skops.get_untrusted_types(data=content)


def load(trusted: Collection[str], schema: str, files: list[Array]) -> Any:
    from skops import io as skops

    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(_SCHEMA, schema)
        for number, file in enumerate(files, 1):
            archive.writestr(str(number), file.tobytes())
    check_trust(skops.get_untrusted_types(data=content.getvalue()), trusted)
    try:
        return skops.loads(content.getvalue(), trusted=list(trusted))
    except ImportError as error:
        raise ComiteError(f"The model needs a module that cannot be imported: {error}") from None
