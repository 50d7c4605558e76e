"""Once this is imported, Arrow tables go between local processes in Arrow's own format.

Pickle takes them apart array by array, which for a small fold costs a third as much as the fold's work.
"""

from collections.abc import Callable
from multiprocessing.reduction import ForkingPickler

import pyarrow as pa


def _as_stream(table: pa.Table) -> tuple[Callable[[bytes], pa.Table], tuple[bytes]]:
    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, table.schema) as writer:
        writer.write_table(table)
    return _from_stream, (stream.getvalue().to_pybytes(),)


def _from_stream(stream: bytes) -> pa.Table:
    return pa.ipc.open_stream(stream, options=pa.ipc.IpcReadOptions(use_threads=False)).read_all()


ForkingPickler.register(pa.Table, _as_stream)
