"""Artifacts are Parquet or JSON with a format version, and appear whole or not at all.

Nothing is pickled, since an artifact may come from a shared remote. Heavy libraries load on first use.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from comite.errors import ComiteError
from comite.study.project import METRICS

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

FORMAT = 1
FORMAT_KEY = "$format"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary name, which becomes `path` once the block has written it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path, content: dict[str, Any]) -> None:
    text = json.dumps({FORMAT_KEY: FORMAT, **content}, indent=1, ensure_ascii=False, allow_nan=False)
    with replacing(path) as partial:
        partial.write_bytes(f"{text}\n".encode())


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise _damaged(path, error) from None
    _check_format(path, content.pop(FORMAT_KEY, None) if isinstance(content, dict) else None)
    return content


def read_metrics(root: Path) -> dict[str, dict[str, dict[str, float]]]:
    """The reported figures by study, base and method. Plain JSON, since `dvc metrics` shows every key."""
    try:
        return json.loads((root / METRICS).read_bytes())
    except FileNotFoundError:
        raise ComiteError(f"There is no {METRICS} yet. `comite run` makes it.") from None
    except ValueError as error:
        raise _damaged(METRICS, error) from None


def write_parquet(path: Path, content: pd.DataFrame | pa.Table | Iterator[pa.Table]) -> None:
    """Several tables become a row group each, so that neither writer nor reader needs all in memory."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    if not isinstance(content, Iterator):
        content = iter(
            [content if isinstance(content, pa.Table) else pa.Table.from_pandas(content, nthreads=1)]
        )
    first = next(content)
    schema = first.schema.with_metadata({**(first.schema.metadata or {}), FORMAT_KEY: str(FORMAT)})
    with replacing(path) as partial, pq.ParquetWriter(partial, schema, compression="zstd") as writer:
        for table in chain([first], content):
            writer.write_table(table)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        # Arrow would spell the path in UTF-8, whatever the locale.
        with path.open("rb") as source, pq.ParquetFile(source, pre_buffer=False) as file:
            _check_format(path, (file.schema_arrow.metadata or {}).get(FORMAT_KEY.encode(), b"").decode())
            yield file
    except (pa.ArrowException, OSError) as error:
        if getattr(error, "errno", None):  # the system's own; Arrow's, for a broken footer, has no number
            raise
        raise _damaged(path, error) from None


def read_arrow(path: Path, columns: list[str] | None = None) -> pa.Table:
    with _opened(path) as file:
        return file.read(columns, use_threads=False)  # no threads, since the stage may fork workers


def read_row_groups(path: Path) -> Iterator[pa.Table]:
    with _opened(path) as file:
        yield from (file.read_row_group(group, use_threads=False) for group in range(file.num_row_groups))


def merged_by_method(
    path: Path, methods: list[str], kept: Collection[str], new: Iterable[pa.Table]
) -> pa.Table:
    """The `kept` methods' rows of the file, and the new ones, in the same order as if all were new."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc

    tables = list(new)
    if kept:
        old = read_arrow(path).replace_schema_metadata()
        place = old.schema.get_field_index("method")
        old = old.set_column(place, "method", old["method"].cast(pa.string()))
        tables.append(old.filter(pc.is_in(old["method"], pa.array(list(kept)))))
    table = pa.concat_tables(tables).combine_chunks()
    table = table.take(np.argsort(pc.index_in(table["method"], pa.array(methods)).to_numpy(), kind="stable"))
    return table.set_column(
        table.schema.get_field_index("method"), "method", table["method"].dictionary_encode()
    )


def read_parquet(path: Path, columns: list[str] | None = None) -> pd.DataFrame:
    return read_arrow(path, columns).to_pandas(use_threads=False)


def _check_format(path: Path, found: object) -> None:
    if str(found) != str(FORMAT):
        raise ComiteError(f"{path} is not in format {FORMAT}, which this comite reads. Run `comite run`.")


def _damaged(path: Path, error: Exception) -> ComiteError:
    return ComiteError(f"{path} is damaged ({error}). `comite run` makes it again.")
