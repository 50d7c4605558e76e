"""The part of reports/summary.md that is worth printing when a run ends. Loads no heavy library."""

from pathlib import Path

SUMMARY = Path("reports/summary.md")


def results(root: Path) -> str:
    """Markdown: the first study's answer and table, then the headline of each other section."""
    _title, *sections = (root / SUMMARY).read_text(encoding="utf-8").split("\n## ")
    first, *others = (f"## {section}".strip().split("\n\n") for section in sections)
    blocks = [block for block in first if not block.startswith("![")]
    return "\n\n".join([*blocks, *(block for section in others for block in section[:2])]) + "\n"
