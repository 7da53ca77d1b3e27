"""`metagauge init`."""

from pathlib import Path

from metagauge.core.layout import CONFIG
from metagauge.errors import UserError


def init() -> None:
    """Write a short, commented config.yaml in this folder."""
    starter = Path(__file__).with_name("starter.yaml").read_text(encoding="utf-8")
    try:
        with CONFIG.open("x", encoding="utf-8") as file:
            file.write(starter)
    except FileExistsError:
        raise UserError(f"{CONFIG} exists already, and was left as it is.") from None
    except OSError as error:
        raise UserError(f"{CONFIG} could not be written: {error.strerror}.") from None
    print(f"Wrote {CONFIG}. Add your model to it, then use `metagauge plan` and `metagauge run`.")
