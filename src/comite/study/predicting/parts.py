"""Read a file of new rows. A large CSV or Parquet file comes in parts, so that memory stays bounded."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from comite.errors import ComiteError
from comite.models.columns import Columns
from comite.tables import limits
from comite.tables.cells import decode, signature
from comite.tables.encodings import WESTERN, WINDOWS, detect_encoding
from comite.tables.matching import read_like
from comite.tables.reading import Reading
from comite.tables.spelling import find_column

PART_BYTES, PART_CELLS = 2**22, 2**20


class Part(NamedTuple):
    attributes: pd.DataFrame
    others: pd.DataFrame  # the file's other columns, as written, by its row numbers
    last_column: str
    notes: list[str]
    progress: float  # the share of the file that has been read


def read_parts(path: Path, columns: Columns, reading: Reading, given: str | None = None) -> Iterator[Part]:
    """`given` is the base's option `encoding`."""
    favoured = given if given and not given.lower().startswith("utf") else _code_page(columns)
    is_parquet = signature(path) == b"PAR1"
    whole, notes = reading, list[str]()
    with TemporaryDirectory() as folder:
        piece, before, part = Path(folder, path.name), 0, None
        for n_rows, progress in (_parquet_pieces if is_parquet else _text_pieces)(path, piece):
            try:
                if part is None and not is_parquet:
                    reading = _with_encoding(path, reading, favoured, notes)
                read = _read(piece, columns, reading, favoured, progress, before)
            except ComiteError as error:
                if part is None:
                    break
                raise ComiteError(
                    f"{error} (Row numbers leave out the {before:,} rows read earlier.)"
                ) from None
            if part is None and read.others.index[0] != 2 - is_parquet:  # its first row is not its header
                break
            yield (part := read._replace(notes=notes + read.notes))
            before = max(before + n_rows, part.others.index[-1] - (not is_parquet))
    if part is None:
        yield _read(path, columns, whole, favoured, 1.0, 0)


def _code_page(columns: Columns) -> str:
    """The one in which Windows would save the base's names and categories."""
    text = "".join(chain(columns.names, *columns.categories.values()))
    letters = "".join(filter(str.isalpha, set(text)))
    fitting = (name for name in WINDOWS.split() if letters.encode(name, "ignore").decode(name) == letters)
    return next(fitting, WESTERN)


def _read(
    path: Path, columns: Columns, reading: Reading, favoured: str, progress: float, before: int
) -> Part:
    table, attributes = read_like(path, columns.empty(), reading, columns.date_order, favoured)
    names = list(table.frame)
    if any(note.startswith("There are too few cells") for note in table.notes) and _is_cut(path, table.frame):
        raise ComiteError(f"{path.name} ends in the middle of a row. Is it still being written?")
    others = table.frame.drop(columns=[find_column(name, names) for name in columns.names])
    return Part(attributes, others.set_axis(others.index + before), names[-1], table.notes, progress)


def _with_encoding(path: Path, reading: Reading, favoured: str, notes: list[str]) -> Reading:
    """One for all the pieces."""
    if reading.encoding:
        return reading
    with path.open("rb") as file:
        sample = b"".join(islice((line for line in file if not line.isascii()), 5000))
    if not sample:
        return reading
    decode(sample, None, notes, favoured)
    return reading.model_copy(update={"encoding": detect_encoding(sample, favoured)})


def _is_cut(path: Path, frame: pd.DataFrame) -> bool:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 2, 0))
        return not file.read().rstrip(b"\0").endswith((b"\r", b"\n")) and bool(pd.isna(frame.iloc[-1, -1]))


def _text_pieces(path: Path, piece: Path) -> Iterator[tuple[int, float]]:
    """Write the first row and some of the others to `piece`, again and again. Nothing, for a small file."""
    if (size := path.stat().st_size) < 2 * PART_BYTES:
        return
    with path.open("rb") as file:
        text = file.read(PART_BYTES)
        if b"\0" in text or not len(ends := _row_ends(text)):  # not text, or not in a byte a separator
            return
        header, text = text[: ends[0]], text[ends[0] :]
        while file.tell() < size - PART_BYTES:  # so the last piece is never too short to show its marks
            if len(ends := _row_ends(text)):
                piece.write_bytes(header + text[: ends[-1]])
                yield len(ends), file.tell() / size
                text = text[ends[-1] :]
            text += file.read(max(PART_BYTES, len(text)))
        piece.write_bytes(header + text + file.read())
        yield 0, 1.0


def _row_ends(text: bytes) -> np.ndarray:
    """Just after each line break that is not between quotation marks."""
    characters = np.frombuffer(text, np.uint8)
    breaks, quotes = (np.flatnonzero(characters == ord(own)) for own in '\n"')
    return breaks[quotes.searchsorted(breaks) % 2 == 0] + 1


def _parquet_pieces(path: Path, piece: Path) -> Iterator[tuple[int, float]]:
    """Nothing, for a file that is small or might expand without bound: the reader measures that first."""
    import pyarrow.parquet as pq

    try:
        with path.open("rb") as source:
            about = pq.read_metadata(source)
            limits.check_shape(about.num_rows, about.num_columns)
            if about.num_rows * about.num_columns <= 2 * PART_CELLS or not _is_plain(about, path):
                return
            fields, done = about.schema.to_arrow_schema(), 0
            texts = [own.name for own in about.schema if own.physical_type == "BYTE_ARRAY"]
            for batch in pq.ParquetFile(source, read_dictionary=texts).iter_batches(
                PART_CELLS // about.num_columns
            ):
                columns = [
                    _spelt_out(column, field) for column, field in zip(batch.columns, fields, strict=True)
                ]
                pq.write_table(
                    pa.table(columns, fields.names, metadata=fields.metadata), piece, compression="none"
                )
                done += len(batch)
                yield len(batch), done / about.num_rows
    except (pa.ArrowException, OSError) as error:
        raise ComiteError(f"{path.name} is a damaged Parquet file: {error}") from None


def _is_plain(about: Any, path: Path) -> bool:
    """Whether its flat columns state their sizes, and those are within the limit."""
    groups = map(about.row_group, range(about.num_row_groups))
    chunks = [group.column(position) for group in groups for position in range(about.num_columns)]
    is_small = (
        sum(chunk.total_uncompressed_size for chunk in chunks) <= limits.Allowance(path.stat().st_size).limit
    )
    is_flat = not any(pa.types.is_nested(field.type) for field in about.schema.to_arrow_schema())
    return is_small and is_flat and not any("DELTA_BYTE_ARRAY" in chunk.encodings for chunk in chunks)


def _spelt_out(column: pa.Array, field: pa.Field) -> pa.Array:
    """Text is read as a dictionary, which holds it once however many rows repeat it, and then measured."""
    import pyarrow.compute as pc

    if column.type == field.type:
        return column
    size = pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0
    return column if size > 4 * PART_BYTES else column.cast(field.type)
