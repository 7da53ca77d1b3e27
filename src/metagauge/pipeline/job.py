"""What every script does around its work."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from metagauge.config.load import parse_excerpt
from metagauge.config.schema import Config
from metagauge.errors import UserError


@contextmanager
def job(snakemake: Any) -> Iterator[Config]:
    """Yields the job's part of the config. A failure goes to the log, for the run's last lines."""
    log = Path(snakemake.log[0])
    log.write_text("")
    try:
        yield parse_excerpt(snakemake.params.config)
    except UserError as error:
        log.write_text(f"Error: {error}\n", encoding="utf-8")
        sys.exit(f"Error: {error}")
    except Exception:
        log.write_text(traceback.format_exc(), encoding="utf-8")
        raise
