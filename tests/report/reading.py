"""A report, as its reader sees it."""

import csv
import re
from html import unescape
from pathlib import Path


def page_text(reports: Path) -> str:
    body = (reports / "index.html").read_text(encoding="utf-8").partition("<main>")[2]
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", body)).split())


def rows(reports: Path, name: str) -> list[dict[str, str]]:
    with (reports / "tables" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def in_git(reports: Path) -> str:
    files = [
        *(reports / name for name in ("summary.md", "metrics.json", "answers.json")),
        *reports.glob("figures/*"),
    ]
    return "".join(file.read_text(encoding="utf-8") for file in files)
