"""Fill the templates: the page, and its two summaries."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from comite import prose
from comite.papers import verdicts
from comite.report import design, overall, table, units

PAGE, SUMMARY = Path("reports/index.html"), Path("reports/summary.md")


def render(name: str, **context: Any) -> str:
    tally = {own: sum(claim.verdict == own for claim in context["claims"]) for own in verdicts.VERDICTS}
    return _templates().get_template(name).render(context, tally={own: n for own, n in tally.items() if n})


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("comite.report"),
        autoescape=lambda name: not str(name).endswith(".md"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"design": design, "overall": overall, "units": units, "rules": verdicts.RULES}
    templates.filters |= {
        "counted": prose.counted,
        "capitalised": prose.capitalised,
        "quoted": prose.quoted,
        "share": prose.rounded_share,
        "markdown": table.as_markdown,
        "plain": table.markdown_text,
    }
    return templates
