"""The error whose message is written for the user."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class UserError(ValueError):
    """Bad input or set-up. The message names the file, place and cause, and is shown alone."""


@contextmanager
def user_errors_shown() -> Iterator[None]:
    """End the program with the message and status 2, and no traceback."""
    try:
        yield
    except UserError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
