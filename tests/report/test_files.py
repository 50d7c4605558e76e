"""Users' text stays text in every format, no file differs between runs, and the page fits any medium."""

import csv
import io
import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from comite.report.latex import as_latex
from comite.report.stage import main
from comite.report.table import Cell, as_csv, as_markdown, header, number, text
from comite.report.table import Table as ReportTable
from tests.report.made_up import Study, Table, batch, sweep, write_model, write_project
from tests.report.reading import in_git, page_text

HTML, LATEX, FORMULA = '<img src="x"><b>bold</b>', r"\textbf{50%} & $x_1^2$ #~", "=SUM(A1:A2)"
NAMES = [HTML, LATEX, FORMULA, "-1+2", "[a](b) | *c* `d`", "São Paulo"]
AWKWARD = ReportTable("names", LATEX, header(FORMULA, "n"), [[text(name), number(-1.5)] for name in NAMES])
STICKS_OUT = """text => {
  const own = text.getBoundingClientRect(), frame = text.ownerSVGElement.getBoundingClientRect();
  return own.left < frame.left - 1 || own.right > frame.right + 1 || own.bottom > frame.bottom + 1;
}"""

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


LONG = "a_long-name_" * 5
POINTS = [{"pool.n_members": n, "kind": kind} for n in (10, 100, 1000) for kind in (LATEX, None)]


def write_awkward_project(root):
    mine = sweep("mine", r"$\broken{ a very long title for a method of mine", POINTS)
    own = {LONG: Table(classes=(HTML, LATEX, FORMULA), column=HTML, join=JOIN, spec={"metric": "log-loss"})}
    skills = {"proposed": 0.8, "bagging": 0.78, "epr-cg": 0.8, "dynamic-cut": 0.8, "oracle": 0.99}
    skills |= dict.fromkeys(("stacking", "random-forest", "adaboost", "knora-u-w"), 0.7)
    studies = {
        "dissertation": Study({"liver": Table(345, 6), "sonar": Table(208, 60)}, skills, noise=0.5),
        "own": Study(own, {"auto": 0.9} | {method.name: 0.8 for method in mine}, noise=0.5, users=mine),
    }
    write_project(root, studies)
    columns = [{"column": name, "drop": 0.1, "spread": 0.05} for name in (*NAMES, "W" * 40, "x\x01\x1b")]
    drift = [{"column": HTML, "distance": 0.4, "drifted": True}]
    batches = {
        LATEX: batch(score=0.85, drifted=[HTML], drift=drift, flagged=True),
        LONG: batch(refused=HTML * 9),
    }
    write_model(root, "own", LONG, "auto", {"importances": columns}, batches)


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    write_awkward_project(root := tmp_path_factory.mktemp("project"))
    main(root)
    return root / "reports"


def test_every_figure_is_an_svg_and_a_pdf(reports):
    stems = {file.stem for file in reports.glob("graphics/*")}
    assert {"dissertation-critical-difference", f"own-sweep-mine-{LONG}", f"own-confusion-{LONG}"} < stems
    assert len(stems) == (reports / "index.html").read_text(encoding="utf-8").count("<svg")
    for stem in stems:
        pdf = (reports / f"graphics/{stem}.pdf").read_bytes()
        assert pdf.startswith(b"%PDF") and b"Date" not in pdf and b"/Type3" not in pdf
        assert ElementTree.parse(reports / f"graphics/{stem}.svg").find(".//{*}text") is not None
    labels = [*ElementTree.parse(reports / f"graphics/own-importance-{LONG}.svg").getroot().itertext()]
    assert LATEX in labels


def test_git_keeps_no_label(reports):
    assert {file.name for file in reports.glob("figures/*")} == {"own.svg", "dissertation.svg"}
    assert "It goes wrong most on" in page_text(reports)
    assert "It goes wrong most on" not in in_git(reports)


def test_latex_files_and_labels_are_distinct(reports):
    files = list(reports.rglob("*.tex"))
    labels = [re.findall(r"\\label\{(.*?)\}", file.read_text(encoding="utf-8")) for file in files]
    assert [own[0] for own in labels] == [f"tab:{file.stem}" for file in files]
    assert len({file.name for file in files}) == len(files)
    assert (reports / f"tables/own/classes-{LONG}.tex").exists()


def test_a_wide_table_keeps_every_column_in_its_parts():
    names = [f"column-{n}" for n in range(30)]
    parts = ReportTable("wide", "", header("a", "b", *names), [header("x", "y", *names)], keys=2).parts(60)
    assert [cell.text for part in parts for cell in part.header[2:]] == names
    assert all(part.rows[0][:2] == header("x", "y") and sum(part.lengths) < 60 for part in parts)


@pytest.mark.slow
def test_another_process_with_its_own_matplotlibrc_writes_the_same_bytes(reports, tmp_path):
    write_awkward_project(tmp_path)
    (tmp_path / "matplotlibrc").write_text("font.family: serif\nsavefig.bbox: tight\ntext.usetex: True\n")
    code = "import pathlib, comite.report.stage as stage; stage.main(pathlib.Path())"
    subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, check=True, env=os.environ | {"PYTHONHASHSEED": "7"}
    )

    def contents(folder):
        return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.*")}

    assert contents(reports) == contents(tmp_path / "reports")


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
    assert as_latex(AWKWARD, "a").count(escaped) == 2
    share = ReportTable("share", "", header("a"), [[Cell(-1.5, "-1.5%")]])
    assert r"$-$1.5\%" in as_latex(share, "a")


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
def test_every_table_compiles_and_fits(reports, tmp_path):
    tables = [as_latex(AWKWARD, "a"), *(file.read_text(encoding="utf-8") for file in reports.rglob("*.tex"))]
    body = "\\clearpage\n".join(tables)
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx,longtable}"
    (tmp_path / "all.tex").write_text(f"{preamble}\\begin{{document}}\n{body}\\end{{document}}", "utf-8")
    run = subprocess.run(
        ["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, capture_output=True, input=b""
    )
    assert run.returncode == 0, run.stdout.decode(errors="replace")
    assert not re.findall(rb"Overfull .*|Float too large.*", run.stdout)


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
        assert "use Auto" in headline.inner_text()
        assert headline.bounding_box()["y"] < 300

        page.locator("td a[href='#dissertation.sonar']").first.click()
        assert page.locator("[id='dissertation.sonar']").is_visible()

        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert HTML in page.inner_text("main")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert (
            page.eval_on_selector_all("svg text", f"all => all.filter({STICKS_OUT}).map(t => t.textContent)")
            == []
        )

        page.evaluate("document.querySelectorAll('.scroll').forEach(each => each.scrollLeft = 9999)")
        names = page.eval_on_selector_all(
            ".scroll tbody th", "all => all.map(t => t.getBoundingClientRect().toJSON())"
        )
        assert all(name["left"] >= 0 and name["right"] < 0.7 * width for name in names)

        page.emulate_media(media="print")
        page.set_viewport_size({"width": 688, "height": 800})  # A4, less its margins
        assert page.evaluate("document.documentElement.scrollWidth") <= 688

        places = page.eval_on_selector_all("[id]", "all => all.map(each => '#' + each.id)")
        links = page.eval_on_selector_all("a", "all => all.map(each => each.getAttribute('href'))")
        assert len(places) == len(set(places))
        assert [link for link in links if link not in places and not (reports / link).is_file()] == []
    assert (messages, requests) == ([], [address])
