"""Show Markdown on a terminal."""

from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown, TableElement
from rich.table import Table


class _WholeTable(TableElement):
    """On a narrow terminal, rich would cut digits off the figures."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            if isinstance(table, Table):
                table.show_edge, table.padding = False, (0, 1, 0, 0)
                for column in table.columns:
                    column.overflow = "fold"
            yield table


def show(text: str) -> None:
    markdown = Markdown(text)
    markdown.elements = Markdown.elements | {"table_open": _WholeTable}  # type: ignore[misc]
    Console().print(markdown)
