"""What is worth printing when a run ends. Loads no heavy library."""

from pathlib import Path

BRIEF = Path("reports/brief.md")


def brief(root: Path) -> str:
    """Markdown, with a few lines for each table. Unlike summary.md, it names classes and batches."""
    return (root / BRIEF).read_text(encoding="utf-8")
