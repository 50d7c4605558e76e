import os

import pytest
from hypothesis import settings

# No test, and no process that a test starts, may contact another host.
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    DO_NOT_TRACK="1",
    DVC_NO_ANALYTICS="1",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def unrendered(monkeypatch):
    """Figures are laid out but not rendered, which is most of a report's time. Other tests render them."""
    monkeypatch.setattr("comite.report.figures.canvas.Drawing.saved", lambda *_: b'<svg viewBox="0 0 1 1"/>')
