"""What every job does around its work."""

import gc
import resource
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from metagauge.config.load import parse_excerpt
from metagauge.config.schema import Config
from metagauge.errors import UserError
from metagauge.pipeline.levels import piloted


@contextmanager
def job(log_file: str, excerpt: str) -> Iterator[Config]:
    """Yields the job's part of the config. The log gets its cost, or why it failed."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)  # a job builds large tables of objects that all live on
    log = Path(log_file)
    log.write_text("")
    try:
        yield piloted(parse_excerpt(excerpt))
    except UserError as error:
        log.write_text(f"Error: {error}\n", encoding="utf-8")
        sys.exit(f"Error: {error}")
    except Exception:
        log.write_text(traceback.format_exc(), encoding="utf-8")
        raise
    used = resource.getrusage(resource.RUSAGE_SELF)
    seconds = used.ru_utime + used.ru_stime
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    log.write_text(f"Took {seconds:.1f} s of CPU time, {megabytes:.0f} MB at most.\n")
