"""The error whose message is written for the user."""


class UserError(ValueError):
    """Bad input or set-up. The message names the file, place and cause, and is shown alone."""
