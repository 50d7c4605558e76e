"""Show Markdown on a terminal."""

from collections.abc import Iterator

from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown, TableElement
from rich.table import Column, Table


class _WholeTable(TableElement):
    """On a narrow terminal, rich would cut digits and break words. A wide table goes in parts instead."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            assert isinstance(table, Table)
            for number, columns in enumerate(_parts(table.columns, options.max_width)):
                part = Table(box=table.box, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
                for column in columns:
                    part.add_column(column.header, justify=column.justify, overflow="fold")
                for row in zip(*(column.cells for column in columns), strict=True):
                    part.add_row(*row)
                if number:
                    yield ""
                yield part


def _parts(columns: list[Column], width: int) -> Iterator[list[Column]]:
    """As many columns as fit, each time after those that name the rows."""
    names = 2 if len(columns) > 1 and str(columns[1].header) == "Source" else 1
    part = columns[: names + 1]
    for column in columns[names + 1 :]:
        if sum(2 + max(len(str(cell)) for cell in (c.header, *c.cells)) for c in (*part, column)) > width:
            yield part
            part = columns[:names]
        part.append(column)
    yield part


def show(text: str) -> None:
    markdown = Markdown(text)
    markdown.elements = Markdown.elements | {"table_open": _WholeTable}  # type: ignore[misc]
    Console().print(markdown)
