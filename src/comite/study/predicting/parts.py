"""Read a file of new rows. A large CSV or Parquet file comes in parts, so that memory stays bounded."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd

from comite.errors import ComiteError
from comite.models.columns import Columns
from comite.tables import limits
from comite.tables.cells import signature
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


def read_parts(path: Path, columns: Columns, reading: Reading) -> Iterator[Part]:
    is_parquet = signature(path) == b"PAR1"
    with TemporaryDirectory() as folder:
        piece, before, part = Path(folder, path.name), 0, None
        for n_rows, progress in (_parquet_pieces if is_parquet else _text_pieces)(path, piece):
            try:
                read = _read(piece, columns, reading, progress, before)
            except ComiteError as error:
                if part is None:
                    break
                raise ComiteError(
                    f"{error} (Row numbers leave out the {before:,} rows read earlier.)"
                ) from None
            if part is None and read.others.index[0] != 2 - is_parquet:  # its first row is not its header
                break
            yield (part := read)
            before = max(before + n_rows, part.others.index[-1] - (not is_parquet))
    if part is None:
        yield _read(path, columns, reading, 1.0, 0)


def _read(path: Path, columns: Columns, reading: Reading, progress: float, before: int) -> Part:
    table, attributes = read_like(path, columns.empty(), reading, columns.date_order)
    names = list(table.frame)
    if any(note.startswith("There are too few cells") for note in table.notes) and _is_cut(path, table.frame):
        raise ComiteError(f"{path.name} ends in the middle of a row. Is it still being written?")
    others = table.frame.drop(columns=[find_column(name, names) for name in columns.names])
    return Part(attributes, others.set_axis(others.index + before), names[-1], table.notes, progress)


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
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with path.open("rb") as source, pq.ParquetFile(source) as file:
            n_rows, n_columns, done = file.metadata.num_rows, max(len(file.schema), 1), 0
            limits.check_shape(n_rows, n_columns)
            for batch in (
                file.iter_batches(PART_CELLS // n_columns) if n_rows * n_columns > 2 * PART_CELLS else ()
            ):
                pq.write_table(pa.Table.from_batches([batch]), piece, compression="none")
                done += len(batch)
                yield len(batch), done / n_rows
    except (pa.ArrowException, OSError) as error:
        raise ComiteError(f"{path.name} is a damaged Parquet file: {error}") from None
