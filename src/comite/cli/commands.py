"""The subcommands that users see."""

import typer

from comite.cli.add import add
from comite.cli.audit import audit
from comite.cli.fetch import fetch
from comite.cli.init import init
from comite.cli.lineage import lineage
from comite.cli.predict import predict
from comite.cli.privacy import keeping_private
from comite.cli.run import run
from comite.cli.schedule import schedule

app = typer.Typer(
    help="Find out which committee of classifiers is best on your tables, and whether to trust the answer.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for command in (init, run, add, fetch, predict, lineage, audit, schedule):
    app.command()(keeping_private(command))
