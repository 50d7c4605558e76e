"""Users' text stays text in every format, and the page works offline, wide and narrow."""

import csv
import io
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

from comite.report.table import Table as ReportTable
from comite.report.table import as_csv, as_latex, as_markdown, header, number, text
from tests.report.made_up import Study, Table, report
from tests.report.reading import page_text

HTML, LATEX, FORMULA = '<img src="x"><b>bold</b>', r"\textbf{50%} & $x_1^2$ #~", "=SUM(A1:A2)"
NAMES = [HTML, LATEX, FORMULA, "-1+2", "[a](b) | *c* `d`", "São Paulo"]
AWKWARD = ReportTable("names", LATEX, header(FORMULA, "n"), [[text(name), number(-1.5)] for name in NAMES])

JOIN = {
    "rows": 200,
    "dropped_without_label": [150475],
    "sources": {
        "births": {
            "file": "births.csv",
            "joined_on": "code",
            "matched": 198,
            "filtered_out": 0,
            "totals": {"births": "adds up"},
            "dropped": [{"row": 3, "place": HTML, "reason": "not in the base"}],
            "unmatched": [{"row": 9, "place": "Nowhere"}],
            "absent_as_zero": list(range(100)),
            "absent_as_missing": [],
            "missing_cells": {"births": [7]},
        }
    },
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    own = {"a_long-name_" * 5: Table(classes=(HTML, LATEX, FORMULA), column=HTML, join=JOIN)}
    skills = {"proposed": 0.8, "bagging": 0.78, "epr-cg": 0.8, "dynamic-cut": 0.8, "oracle": 0.99}
    studies = {
        "dissertation": Study({"liver": Table(345, 6), "sonar": Table(208, 60)}, skills, noise=0.5),
        "own": Study(own, {"auto": 0.9, "auto-no-selection": 0.88, "histogram-boosting": 0.8}, noise=0.5),
    }
    return report(tmp_path_factory.mktemp("project"), studies)


def test_csv_starts_no_formula_and_keeps_numbers():
    head, *rows = csv.reader(io.StringIO(as_csv(AWKWARD)))
    assert head == [f"'{FORMULA}", "n"]
    assert rows == [[f"'{name}" if name[0] in "=-" else name, "-1.5"] for name in NAMES]


def test_markdown_shows_each_name_as_it_is():
    tokens = MarkdownIt().enable("table").parse(as_markdown(AWKWARD))
    cells = [[(part.type, part.content) for part in token.children] for token in tokens if token.children]
    assert cells[2::2] == [[("text", name)] for name in NAMES]


def test_latex_escapes_each_special_character():
    escaped = r"\textbackslash{}textbf\{50\%\} \& \$x\_1\textasciicircum{}2\$ \#\textasciitilde{}"
    assert as_latex(AWKWARD).count(escaped) == 2


def test_the_page_shows_names_the_join_and_the_lineage(reports):
    shown = page_text(reports)
    for words in (
        HTML,
        LATEX,
        FORMULA,
        "Unmatched (1): Nowhere",
        "and 92 more",
        "data/raw/liver.csv",
        "2013",
    ):
        assert words in shown
    assert "<img" not in (reports / "index.html").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex on PATH")
def test_every_table_compiles(reports, tmp_path):
    tables = [as_latex(AWKWARD), *(file.read_text(encoding="utf-8") for file in reports.rglob("*.tex"))]
    body = "\\clearpage\n".join(tables)
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx,longtable}"
    (tmp_path / "all.tex").write_text(f"{preamble}\\begin{{document}}\n{body}\\end{{document}}", "utf-8")
    run = subprocess.run(
        ["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, capture_output=True, input=b""
    )
    assert run.returncode == 0, run.stdout.decode(errors="replace")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
@pytest.mark.parametrize("width", [360, 1280])
def test_the_page_in_a_browser(reports, width):
    from playwright.sync_api import sync_playwright

    quiet = ["gpu", "quic", "background-networking", "component-update", "sync"]
    address, messages, requests = (reports / "index.html").as_uri(), [], []
    with sync_playwright() as playwright:
        flags = [f"--disable-{feature}" for feature in quiet]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(viewport={"width": width, "height": 800})
        page.on("console", lambda message: messages.append(message.text))
        page.on("pageerror", lambda error: messages.append(error.message))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)

        headline = page.locator("h1")
        assert "the most accurate" in headline.inner_text()
        assert headline.bounding_box()["y"] < 300

        page.locator("td a[href='#dissertation.sonar']").first.click()
        assert page.locator("[id='dissertation.sonar']").is_visible()

        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert HTML in page.inner_text("main")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        labels = page.eval_on_selector_all(
            "svg text", "all => all.map(t => t.getBoundingClientRect().toJSON())"
        )
        assert all(label["left"] >= 0 and label["right"] <= width for label in labels)

        places = page.eval_on_selector_all("[id]", "all => all.map(each => '#' + each.id)")
        links = page.eval_on_selector_all("a", "all => all.map(each => each.getAttribute('href'))")
        assert [link for link in links if link not in places and not (reports / link).is_file()] == []
    assert (messages, requests) == ([], [address])
