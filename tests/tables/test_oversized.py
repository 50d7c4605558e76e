"""Small files that would expand to gigabytes are refused, under a cap on memory and CPU time."""

import bz2
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.tables.writers import ods_of, ods_row

DATA = Path(__file__).parent / "data"
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9, 2 * 10**9))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from comite import read_table
for path in sys.argv[1:]:
    try:
        print(path, read_table(path).shape)
    except ValueError as error:
        print(path, error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_each_is_refused_for_its_size(tmp_path):
    for name in ("shared.xlsx", "stray.xlsx", "dict.parquet"):
        shutil.copy(DATA / name, tmp_path)
    made = {
        "streams.csv.bz2": bz2.compress(b"1" * 5_000_000) * 1000,
        "repeated.ods": ods_of(ods_row(["a", 1], 'table:number-rows-repeated="900000000"')),
        "one-wide-row.csv": b"a,b\n" + b"1,2\n" * 20_000 + b"," * 4900 + b"x\n",
        "sparse.arff": b"@relation r\n" + b"@attribute a real\n" * 4000 + b"@data\n" + b"{}\n" * 30_000,
    }
    for name, content in made.items():
        (tmp_path / name).write_bytes(content)
    long_text = pd.DataFrame({"s": ["x" * 40_000] * 3000})
    long_text.to_stata(tmp_path / "shared.dta", version=117, convert_strl=["s"], write_index=False)
    constant = pa.repeat(1, 1_000_000)
    pq.write_table(pa.table({f"c{n}": constant for n in range(15)}), tmp_path / "constant.parquet")
    files = sorted(map(str, tmp_path.iterdir()))
    lines = subprocess.run(
        [sys.executable, "-c", CAPPED, *files], capture_output=True, text=True, check=True
    ).stdout
    assert [line.split()[0] for line in lines.splitlines() if " the limit" in line] == files, lines
