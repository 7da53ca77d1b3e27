"""The config as the workflow sees it after Snakemake's `--configfile` and `--config`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from metagauge.config.load import load_config, parse_config, read_yaml
from metagauge.config.schema import Config
from metagauge.core.layout import CONFIG
from metagauge.errors import UserError


def overridden_config(files: Sequence[Path], values: Sequence[str]) -> Config:
    if not files and not values:
        return load_config()
    # Snakemake's own functions, so that a plan is of just what the run would do.
    from snakemake.cli import parse_config as parse_values
    from snakemake.utils import update_config

    paths = [CONFIG] * (CONFIG.exists() or not files) + list(files)
    given: dict[str, Any] = {}
    for path in paths:
        update_config(given, read_yaml(path))
    try:
        update_config(given, parse_values(values))
    except ValueError:
        raise UserError("--config takes KEY=VALUE pairs, such as size=smoke.") from None
    return parse_config(given, " + ".join(dict.fromkeys(path.name for path in paths)))
