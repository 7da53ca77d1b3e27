"""`metagauge plan`."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Annotated

import typer

from metagauge.errors import UserError


def plan(
    context: typer.Context,
    sample: Annotated[
        int,
        typer.Option(
            min=0,
            metavar="N",
            help="First send N real requests for each paid model. The run reuses the replies.",
        ),
    ] = 0,
    width: Annotated[
        float,
        typer.Option(min=0.001, max=0.9, help="The width of AUROC2's 95% interval to price."),
    ] = 0.1,
) -> None:
    """Show the requests, tokens and cost still to be paid, by model and study.

    Sends nothing unless you give --sample. As with `run`, `--configfile FILE...` and
    `--config KEY=VALUE...` change the config.
    """
    show_plan(context.args, sample, width)


def show_plan(arguments: list[str], sample: int = 0, width: float = 0.1) -> None:
    from metagauge.commands.plan_text import plan_text
    from metagauge.config.overrides import overridden_config
    from metagauge.pipeline.event_loop import run_to_end
    from metagauge.pipeline.preflight import preflight
    from metagauge.pipeline.progress import warnings_shown
    from metagauge.pipeline.sampling import sample_works, send_sample

    # Each of these options takes any number of values, which typer cannot express.
    parser = ArgumentParser("metagauge plan", add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", default=[], metavar="FILE")
    parser.add_argument("--config", "-C", nargs="*", default=[], metavar="KEY=VALUE")
    given = parser.parse_args(arguments)
    config = overridden_config(list(map(Path, given.configfile)), given.config)
    for paragraph in (*preflight(config), *config.notices()):
        print(paragraph, end="\n\n")
    paid = [model for model in config.models.values() if model.billed and sample]
    problems = []
    for model, works in [(model, sample_works(config, model.name)) for model in paid]:
        with warnings_shown():
            usage = run_to_end(send_sample(model, works, sample))
        cost = f", for {usage.spent:.4f}" * (model.pricing is not None)
        print(f"{model.name}: {usage.counts['sent']} requests sent and stored{cost}.")
        problems += [f"{model.name}: {usage.problem}"] * bool(usage.counts["failed"])
    print("\n" * bool(paid) + plan_text(config, width))
    if problems:
        raise UserError("\n".join(problems))
