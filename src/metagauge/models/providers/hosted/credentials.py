"""The secrets that a model's settings name, which are read only where a request is sent."""

import os
import re
from urllib.parse import urlsplit

from metagauge.models.exchange import ModelStoppedError
from metagauge.models.providers.hosted.settings import VARIABLE, HostedSettings

SHORTEST_SECRET = 8
"""Servers without keys take a placeholder such as `x`, which must not be cut out of replies."""


class Credentials:
    def __init__(self, settings: HostedSettings) -> None:
        self._secrets: list[str] = []
        variable = settings.key_variable
        self.key = self._read(variable, "api_key_env") if variable else ""
        self.headers = {k.lower(): self._filled(v, "headers") for k, v in settings.headers.items()}
        self.query = {name: self._filled(value, "query") for name, value in settings.query.items()}
        self.account = f"{urlsplit(settings.root).netloc} {' '.join(self._secrets)}"
        long = sorted((s for s in self._secrets if len(s) >= SHORTEST_SECRET), key=len)
        self._echoes = [re.compile("".join(map(_spellings, secret))) for secret in reversed(long)]

    def scrub(self, text: str) -> str:
        for echo in self._echoes:
            text = echo.sub("[key]", text)
        return text

    def _filled(self, value: str, setting: str) -> str:
        return VARIABLE.sub(lambda found: self._read(found[1], setting), value)

    def _read(self, variable: str, setting: str) -> str:
        secret = os.environ.get(variable, "").strip()
        if not secret:
            raise ModelStoppedError(
                f"{variable} is not set: export the key, or correct `{setting}`."
            )
        if not re.fullmatch(r"[!-~]+" if setting == "api_key_env" else r"[ -~]+", secret):
            raise ModelStoppedError(
                f"{variable} holds a space or another character that no key has."
            )
        self._secrets.append(secret)
        if " " in secret:  # `Bearer <token>`, whose token may be echoed alone
            self._secrets.append(secret.rpartition(" ")[2])
        return secret


def _spellings(character: str) -> str:
    """As itself, or escaped for JSON, for JSON within JSON, or for a URL."""
    code = f"(?i:{ord(character):02x})"
    plain = character if character.isalnum() else r"\\{0,3}" + re.escape(character)
    plain += r"|\+" * (character == " ")  # as a query string spells it
    return rf"(?:{plain}|\\\\?u00{code}|%{code})"
