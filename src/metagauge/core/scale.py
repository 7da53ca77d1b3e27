"""A confidence scale as users type it in the config."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator

from metagauge.core.trial import Scale


def _bounds(given: Any) -> Scale:
    text = "-".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
    found = re.fullmatch(r"(\d{1,5}) *[-:] *(\d{1,5})", text.strip())
    if not found or int(found[1]) >= int(found[2]):
        raise ValueError("should be two whole numbers from 0 up, the lower first, such as 0-20")
    return int(found[1]), int(found[2])


GivenScale = Annotated[Scale, BeforeValidator(_bounds)]
