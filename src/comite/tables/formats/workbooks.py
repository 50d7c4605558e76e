"""The cells of an xlsx, xls or ods file."""

import datetime
import io
from collections.abc import Iterator

from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

from comite.errors import ComiteError
from comite.tables import limits
from comite.tables.cells import Cell, Sheets
from comite.tables.formats.compression import ZIP
from comite.tables.formats.surveys import Survey, survey_xls, survey_zip
from comite.tables.spelling import fold, name_rows

_XLS = b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, _XLS))


def read_workbook(
    content: bytes, sheet: str | None, allowance: limits.Allowance
) -> tuple[Sheets, dict[str, Survey]]:
    """The visible sheets. If `sheet` names one, the others are left empty."""

    def wanted(names: list[str]) -> list[str]:
        return [name for name in names if sheet is not None and fold(name) == fold(sheet)] or names

    try:
        surveys = (
            survey_zip(content, wanted, allowance)
            if content.startswith(ZIP)
            else survey_xls(content, allowance)
        )
        for name, survey in surveys.items():
            survey.check(name, allowance)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        visible = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
        sheets: Sheets = {name: [] for name in visible}
        for name in set(wanted(visible)) & set(surveys):
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True
            )
            sheets[name] = [[_cell(value) for value in row] for row in rows]
    except (ComiteError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # neither parser has one type of error, and Rust's panic is no Exception
        raise ComiteError(
            f"The workbook is damaged or locked, or holds an impossible date ({error!r:.200})."
        ) from error
    return sheets, surveys


def _cell(value: object) -> Cell:
    if isinstance(value, bool | str | datetime.date | datetime.time | datetime.timedelta):
        return str(value).strip()
    return value.value if isinstance(value, CellError) else float(value)  # type: ignore[arg-type]


def choose_sheet(sheets: Sheets, wanted: str | None) -> str:
    """The named sheet, or the only one that holds a table: covers and notes have one column or few rows."""
    if wanted is None:
        wide = {name: sum(len(row) - row.count("") > 1 for row in rows) for name, rows in sheets.items()}
        found = [name for name in sheets if wide[name] > 3] or [name for name in sheets if sheets[name]]
    else:
        found = [name for name in sheets if fold(name) == fold(wanted)]
    if not found and wanted is None:
        raise ComiteError("The workbook is empty.")
    if len(found) != 1:
        names = ", ".join(map(repr, found or sheets))
        raise ComiteError(f"The workbook has the sheets {names}. Choose one with the option sheet.")
    return found[0]


def unseen_in(survey: Survey) -> Iterator[str]:
    """Notes on where the cells differ from what the user sees on the screen."""

    def rows(numbers: list[int]) -> str:
        return name_rows(sorted(set(numbers)))

    if survey.merged:
        yield f"There are merged cells in {rows(survey.merged)}: only the first cell of each has the value."
    if hidden := [row for row in survey.hidden_rows if row <= survey.rows]:
        yield f"Hidden rows are read like any other: {rows(hidden)}."
    if survey.hidden_columns:
        yield "The sheet has hidden columns, which are read like any other."
    if survey.uncomputed:
        yield (
            f"There are formulas with no stored value in {rows(survey.uncomputed)}, which count as missing. "
            "Open the workbook in a spreadsheet and save it, to compute them."
        )
    if survey.results == {True}:
        yield (
            "Every formula has the stored value 0, which some programs write without computing. "
            "Open the workbook in a spreadsheet and save it, to be sure."
        )
