"""Options that say how to read a file, for the commands that take one."""

from typing import Annotated, Literal

from typer import Option

Missing = Annotated[list[str] | None, Option(metavar="WORD", help="It means a missing value.")]
Decimal = Annotated[Literal[".", ","] | None, Option(metavar="MARK", help="A point or a comma.")]
Header = Annotated[int | None, Option(min=0, metavar="ROW", help="The row of names; 0 for none.")]
Sheet = Annotated[str | None, Option(help="The workbook's sheet.")]
Separator = Annotated[str | None, Option(help="The character between cells.")]
Encoding = Annotated[str | None, Option(help="If not UTF-8, UTF-16 or Windows-1252.")]
