"""A model file is a zip of `model.json`, the bytes of its arrays, and a checksum of both."""

import hashlib
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

from comite.errors import ComiteError

FORMAT = 1
MOST_BYTES = {"model.json": 2**28, "arrays.bin": 2**32, "sha256": 64}  # once expanded


def write(path: Path, document: dict[str, Any], arrays: bytes | bytearray) -> None:
    """Whole or not at all. It holds no date, so the same model always gives the same bytes."""
    text = json.dumps({"format": FORMAT, **document}, separators=(",", ":"), allow_nan=False).encode()
    contents = dict(zip(MOST_BYTES, (text, arrays, _checksum(text, arrays)), strict=True))
    _check_sizes(path, {name: len(content) for name, content in contents.items()})
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with zipfile.ZipFile(partial, "w") as archive:
            for name, content in contents.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def read(path: Path) -> tuple[dict[str, Any], bytes]:
    with path.open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            sizes = {name: archive.getinfo(name).file_size for name in MOST_BYTES}
            _check_sizes(path, sizes)
            text, arrays, checksum = (archive.open(name).read(size) for name, size in sizes.items())
            if checksum != _checksum(text, arrays):
                raise ValueError("its checksum is wrong")
            document = json.loads(text)
            version = document["format"]
        except ComiteError:
            raise
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, *DAMAGE) as error:
            raise damaged(path, error) from None
    if version != FORMAT:
        raise ComiteError(
            f"{path} is in format {version!r:.20}, and this comite reads {FORMAT}. Upgrade comite."
        )
    return document, arrays


DAMAGE = (
    StopIteration,
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    ArithmeticError,
    RuntimeError,
    MemoryError,
)


def damaged(path: Path, error: Exception) -> ComiteError:
    return ComiteError(f"{path} is damaged, or is no model of comite's: {str(error).rstrip('.'):.200}.")


def _checksum(text: bytes, arrays: bytes | bytearray) -> bytes:
    digest = hashlib.sha256(text)
    digest.update(arrays)
    return digest.hexdigest().encode()


def _check_sizes(path: Path, sizes: dict[str, int]) -> None:
    for name, size in sizes.items():
        if size > MOST_BYTES[name]:
            raise ComiteError(f"{name} in {path} has {size:,} bytes, and the limit is {MOST_BYTES[name]:,}.")
