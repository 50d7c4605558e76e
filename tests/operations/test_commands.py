import sys

import pytest

from comite.cli.markdown import show
from comite.errors import ComiteError
from comite.operations.schedule import timetable
from comite.operations.telemetry import TELEMETRY_OFF
from tests.operations.processes import sh
from tests.pipeline.projects import CHECKOUT

HELP = """
import os, sys
from comite.cli import main
sys.argv = ["comite", "--help"]
try:
    main()
finally:
    print(*sys.modules, *(f"{key}={value}" for key, value in os.environ.items()))
"""


def test_help_loads_no_heavy_library_and_turns_telemetry_off(tmp_path):
    words = set(sh(tmp_path, sys.executable, "-c", HELP, **dict.fromkeys(TELEMETRY_OFF, "")).split())
    assert {"init", "run", "schedule"} <= words
    assert not words & {"numpy", "pandas", "sklearn", "numba", "dvc", "prefect", "pydantic", "matplotlib"}
    assert {f"{key}={value}" for key, value in TELEMETRY_OFF.items()} <= words


def test_plain_prefect_commands_send_no_usage_data_from_a_study(tmp_path):
    (tmp_path / "prefect.toml").write_bytes((CHECKOUT / "prefect.toml").read_bytes())
    read = "from prefect.settings import Settings; import os; [os.environ.pop(k) for k in %r]; s = Settings()"
    show = "; print(s.server.analytics_enabled, s.cloud.enable_orchestration_telemetry)"
    assert sh(tmp_path, sys.executable, "-c", read % list(TELEMETRY_OFF) + show) == "False False\n"


def test_errors_are_plain_text(tmp_path):
    folder = tmp_path / "[bold]"
    folder.mkdir()
    assert sh(folder, "comite", "run", status=1).startswith(f"Error: There is no dvc.yaml in {folder} or")
    (tmp_path / "file").touch()
    assert sh(tmp_path, "comite", "init", "file/study", status=1).startswith("Error: [Errno 20] Not a dir")


def test_a_wide_table_breaks_no_word(monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "80")
    show("\n".join(f"|{cell * 9}" for cell in ("a|", "-|", "published|")))
    assert capsys.readouterr().out.split().count("published") == 10  # the first column comes twice


def test_a_narrow_terminal_loses_no_digit(monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "40")
    show("\n".join(f"|a|{cell * 8}" if cell != "-|" else "|-" * 9 + "|" for cell in ("a|", "-|", "77.77|")))
    assert capsys.readouterr().out.count("7") == 32


@pytest.mark.parametrize(
    ("cron", "every", "timezone", "cause"),
    [
        (None, None, "UTC", "either"),
        ("0 3 * * *", "1h", "UTC", "either"),
        ("at three", None, "UTC", "five fields"),
        ("0 0 3 * * *", None, "UTC", "five fields"),
        ("0 3 * * * * 2030", None, "UTC", "five fields"),
        ("0 0 30 2 *", None, "UTC", "never"),
        ("0 0 31 4,6,9,11 *", None, "UTC", "never"),
        (None, "15", "UTC", "a unit"),
        (None, "0s", "UTC", "a unit"),
        ("0 3 * * *", None, "Recife", "time zone"),
    ],
)
def test_a_bad_timetable_is_refused(cron, every, timezone, cause):
    with pytest.raises(ComiteError, match=cause):
        timetable(cron, every, timezone)


def test_good_timetables():
    assert timetable(None, "15m", "UTC").interval.total_seconds() == 900
    assert all(timetable(cron, None, "UTC").cron for cron in ("0 0 29 2 *", "@daily", "0 9 * * mon-fri"))
    nightly = timetable("0 3 * * *", None, "America/Recife")
    assert (nightly.cron, nightly.timezone) == ("0 3 * * *", "America/Recife")
