import pytest

from comite.report.figures.canvas import Drawing


@pytest.fixture
def unrendered(monkeypatch):
    """Figures are laid out but not rendered, which is most of a report's time. test_files.py renders them."""
    monkeypatch.setattr(Drawing, "_saved", lambda *_: b'<svg viewBox="0 0 1 1"/>')
