"""A file's bytes, expanded if it is compressed."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa

from comite.errors import ComiteError
from comite.tables import limits

ZIP = b"PK\x03\x04"
# What the standard library raises on a damaged, locked or exotic archive.
ARCHIVE_ERRORS = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
_CHUNK = 2**22
_STREAMS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
    rb"\x28\xb5\x2f\xfd": lambda file: pa.CompressedInputStream(file, "zstd"),
}


def read_bytes(path: Path) -> tuple[bytes, limits.Allowance]:
    """The content, and how much further it may expand, as a workbook or a Parquet file does."""
    content = path.read_bytes()
    allowance = limits.Allowance(len(content))
    try:
        if content.startswith(ZIP):
            return _only_member(content, allowance), allowance
        for magic, open_stream in _STREAMS.items():
            if re.match(magic, content):
                return _expand(lambda: open_stream(io.BytesIO(content)), allowance), allowance  # noqa: B023
    except ComiteError:
        raise
    except (*ARCHIVE_ERRORS, ValueError) as error:
        raise ComiteError(f"{path.name} is a damaged or locked archive or workbook: {error}") from error
    return content, allowance


def _only_member(content: bytes, allowance: limits.Allowance) -> bytes:
    """A workbook is a zip file too, and stays one."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        return content
    names = [name for name in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX/)", name)]
    if len(names) != 1:
        raise ComiteError(
            f"The archive holds {len(names)} files, such as {names[:5]}. Take the table out of it."
        )
    return _expand(lambda: archive.open(names[0]), allowance)


def _expand(open_stream: Callable[[], Any], allowance: limits.Allowance) -> bytes:
    """In two passes, so that a file past the limit never fills the memory."""
    size = 0
    with open_stream() as stream:
        while chunk := stream.read(_CHUNK):
            allowance.spend(len(chunk))
            size += len(chunk)
    with open_stream() as stream:
        return stream.read(size)
