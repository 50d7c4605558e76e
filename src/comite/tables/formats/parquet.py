"""Parquet files, whose columns are measured before they are expanded."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from comite.errors import ComiteError
from comite.tables import limits
from comite.tables.columns import LONG
from comite.tables.numbers import as_word, without_mark
from comite.tables.typed import Declared

# pandas would turn whole numbers with a gap among them into floats.
_EXACT = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}


def read_parquet(content: bytes, allowance: limits.Allowance) -> Declared:
    try:
        table = _read_within(content, allowance)
        for name, column in zip(table.column_names, table.columns, strict=True):
            _refuse_impossible_dates(name, column)
        described = table.schema.pandas_metadata or {}
        if len(described.get("column_indexes", ())) > 1:
            raise ComiteError("The columns have several levels of names. Join them into one, and save again.")
        frame = _with_text(table).to_pandas(types_mapper=_EXACT.get)
        if named := [name for name in frame.index.names if name is not None and name not in frame]:
            frame = frame.reset_index(named)
        # Parquet itself forgets that a column of numbers was categorical.
        coded = {c["name"] for c in described.get("columns", ()) if c["pandas_type"] == "categorical"}
        decimals = {field.name for field in table.schema if pa.types.is_decimal(field.type)}
        frame = frame.reset_index(drop=True)
        columns = [
            _number_or_word(column.astype("category") if name in coded else column, name in decimals)
            for name, column in frame.items()
        ]
    except ComiteError:
        raise
    except (pa.ArrowException, OSError, ValueError, TypeError, LookupError, OverflowError) as error:
        raise ComiteError(f"The file is a damaged Parquet file: {error}") from error
    return Declared.of([str(name) for name in frame], columns)


def _read_within(content: bytes, allowance: limits.Allowance) -> pa.Table:
    file = pq.ParquetFile(pa.BufferReader(content))
    for field in file.schema_arrow:
        kind = getattr(field.type, "storage_type", field.type)
        if pa.types.is_nested(kind) or pa.types.is_fixed_size_binary(kind):
            raise ComiteError(f"Column {field.name!r} holds {field.type}, not one number or word a row.")
    groups = [file.metadata.row_group(number) for number in range(file.num_row_groups)]
    allowance.spend_on_cells(
        max(file.metadata.num_rows, sum(group.num_rows for group in groups)), len(file.schema)
    )
    texts = []
    for position, name in enumerate(file.schema.names):
        chunks = [group.column(position) for group in groups]
        largest = max((chunk.total_uncompressed_size for chunk in chunks), default=0)
        allowance.spend(sum(chunk.total_uncompressed_size for chunk in chunks))
        if any(
            encoding.startswith("DELTA_") and "ARRAY" in encoding for c in chunks for encoding in c.encodings
        ):
            # Each text may repeat the one above it, and none is longer than its chunk.
            for batch in file.iter_batches(max(1, limits.ALWAYS_ALLOWED // max(largest, 1)), columns=[name]):
                allowance.spend(batch.nbytes)
        elif file.schema.column(position).physical_type == "BYTE_ARRAY":
            texts.append(name)
    # As a dictionary, a text is held once however many rows repeat it.
    table = pq.ParquetFile(pa.BufferReader(content), read_dictionary=texts).read()
    for column in table.columns:
        for chunk in column.chunks:
            if pa.types.is_dictionary(chunk.type) and _is_text(chunk.type.value_type):
                allowance.spend(pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0)
    columns = [
        column.cast(pa.large_binary() if _is_bytes(field.type) else pa.large_string())
        if pa.types.is_dictionary(column.type) and not pa.types.is_dictionary(field.type)
        else column
        for field, column in zip(file.schema_arrow, table.columns, strict=True)
    ]
    return pa.table(columns, table.column_names, metadata=file.schema_arrow.metadata)


def _is_bytes(kind: pa.DataType) -> bool:
    return kind in (pa.binary(), pa.large_binary(), pa.binary_view())


def _is_text(kind: pa.DataType) -> bool:
    return _is_bytes(kind) or kind in (pa.string(), pa.large_string())


def _with_text(table: pa.Table) -> pa.Table:
    """Older writers do not mark their text as such."""
    for position, field in enumerate(table.schema):
        coded = pa.types.is_dictionary(field.type)
        if _is_bytes(field.type.value_type if coded else field.type):
            try:
                table = table.set_column(position, field.name, table.column(position).cast(pa.large_string()))
            except pa.ArrowInvalid:
                raise ComiteError(f"Column {field.name!r} holds bytes that are not text in UTF-8.") from None
    return table


def _refuse_impossible_dates(name: str, column: pa.ChunkedArray) -> None:
    if pa.types.is_date(column.type) or pa.types.is_timestamp(column.type):
        try:
            pc.min_max(column).as_py()
        except (OverflowError, ValueError):
            raise ComiteError(f"Column {name!r} holds a date outside the years 1 to 9999.") from None


def _number_or_word(column: pd.Series, decimal: bool) -> pd.Series:
    """Long whole numbers stay as they are, for the caller to keep every digit."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.rename_categories(
            lambda c: as_word(without_mark(c)) if isinstance(c, float) else str(c)
        )
    if not decimal and not pd.api.types.is_any_real_numeric_dtype(column):
        return column.astype("str")
    numbers = column.astype(float)
    if not pd.api.types.is_float_dtype(column) and (numbers.abs() >= LONG).any():
        whole = column.dropna().astype(object)
        if all(number == int(number) for number in whole):
            return pd.Series([int(number) for number in whole], whole.index, object).reindex(column.index)
    return numbers
