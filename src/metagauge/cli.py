"""The `metagauge` command."""

import typer

from metagauge.commands.analyze import analyze
from metagauge.commands.init import init
from metagauge.commands.plan import plan
from metagauge.commands.run import run
from metagauge.errors import user_errors_shown

PASSED_ON = {"allow_extra_args": True, "ignore_unknown_options": True}

app = typer.Typer(
    help="Measure whether a language model knows when it is wrong, and whether it acts on that.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they can show local variables, and so keys
    rich_markup_mode=None,
)
app.command()(init)
app.command(context_settings=PASSED_ON)(plan)
app.command(context_settings=PASSED_ON)(run)
app.command()(analyze)


def main() -> None:
    with user_errors_shown():
        app()
