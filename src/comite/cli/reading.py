"""Options that say how to read a file, for the commands that take one."""

from typing import Annotated, Literal

from typer import Option

Missing = Annotated[list[str] | None, Option(metavar="WORD", help="It means a missing value.")]
Literal_ = Annotated[list[str] | None, Option(metavar="WORD", help="It is a value, just as written.")]
Decimal = Annotated[Literal[".", ","] | None, Option(metavar="MARK", help="A point or a comma.")]
Header = Annotated[int | None, Option(min=0, metavar="ROW", help="The row of names; 0 for none.")]
AllRows = Annotated[bool | None, Option("--all-rows", help="Every row below the header is data.")]
Sheet = Annotated[str | None, Option(help="The workbook's sheet.")]
Separator = Annotated[str | None, Option(help="The character between cells.")]
Encoding = Annotated[str | None, Option(help="Such as cp1252, if the one found is wrong.")]
DateOrder = Annotated[
    Literal["dmy", "mdy", "ymd"] | None,
    Option(metavar="ORDER", help="Of dates such as 03/04/24: dmy or mdy."),
]
