import errno
import os
import subprocess
import sys

from comite.core import kernels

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


def test_a_damaged_or_full_cache_only_means_compiling(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(kernels, "_cache_folder", kernels._cache_folder.__wrapped__)

    def value_and_cache_hits():
        compiled = kernels.kernel(_seven)
        return compiled(), sum(compiled.stats.cache_hits.values())

    assert value_and_cache_hits() == (7, 0)
    for pattern, kept in [("*/*.nbi", 0), ("*/*.nbi", 60), ("*/*.nbc", 0), ("*/*.nbc", 500)]:
        [file] = tmp_path.glob(pattern)
        file.write_bytes(file.read_bytes()[:kept])
        assert [value_and_cache_hits(), value_and_cache_hits()] == [(7, 0), (7, 1)]

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    file.write_bytes(b"")
    monkeypatch.setattr(os, "replace", full)
    assert value_and_cache_hits() == (7, 0)


def _seven():
    return 7
