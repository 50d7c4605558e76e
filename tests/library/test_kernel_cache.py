import os
import subprocess
import sys

HEAD = "from comite.core.kernels import helper, kernel\n"


def test_a_changed_helper_in_another_file_is_compiled_again(tmp_path):
    (tmp_path / "outer.py").write_text(
        f"{HEAD}from inner import value\n@kernel\ndef run():\n    return value()\n"
    )
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    script = "from outer import run; print(run(), sum(run.stats.cache_hits.values()))"

    def value_and_cache_hits(value):
        (tmp_path / "inner.py").write_text(f"{HEAD}@helper\ndef value():\n    return {value}\n")
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment).split()

    assert [value_and_cache_hits(value) for value in (1, 1, 2)] == [[b"1", b"0"], [b"1", b"1"], [b"2", b"0"]]
