"""From a request to what goes over the wire, and from what comes back to a reply or a fault."""

import dataclasses
import json
import re
from collections.abc import Mapping

from metagauge.models.exchange import Reply, Request
from metagauge.models.providers.hosted import anthropic, gemini, openai, responses, streams, wire
from metagauge.models.providers.hosted.credentials import Credentials
from metagauge.models.providers.hosted.faults import Fault, classify, error_in
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.store.records import encodable

DIALECTS: dict[str, wire.Dialect] = {
    "openai": openai,
    "anthropic": anthropic,
    "gemini": gemini,
    "responses": responses,
}
LONGEST_NOTICE = 500
_NOTICE = re.compile(
    r"\berror\b|exceeded|rate.?limit|too many requests|quota|overloaded|unavailable|timed out"
    r"|try again|insufficient|unauthori[sz]ed|\bfailed\b|\bbusy\b|bad gateway",
    re.IGNORECASE,
)


class Codec:
    """Raises `ModelStoppedError` if a key is missing from the environment."""

    def __init__(self, settings: HostedSettings) -> None:
        self._settings = settings
        self._dialect = DIALECTS["responses" if settings.api == "responses" else settings.provider]
        credentials = Credentials(settings)
        self.headers = self._dialect.headers(credentials.key) | credentials.headers
        self.params = credentials.query
        self.account = credentials.account
        self.scrub = credentials.scrub
        self._counts_tokens = False

    def body(self, request: Request) -> wire.Json:
        settings = self._settings.model_copy(update=self._settings.varied_by(request))
        conversation = wire.sendable(request.conversation, settings.system_role)
        return wire.merged(self._dialect.body(settings, conversation), settings.extra_body)

    def read(
        self, status: int, headers: Mapping[str, str], text: str, request: Request | None = None
    ) -> Reply | Fault:
        """With the `request`, an error in the place of a reply is told from one more surely."""
        raw = self.scrub(text)
        body = _parsed(raw)
        if body is None and status == 200 and (events := streams.events(raw)):
            whole = json.dumps(streams.joined(events))
            if (clean := self.scrub(whole)) != whole:  # a key that came in pieces
                raw = clean
            body = json.loads(clean)
        error = error_in(body or {})
        if status != 200 or error:
            fault = classify(self._settings, status, headers, error, raw)
            billed = self._billed(body or {}, raw)
            if fault.action == "refused" or fault.action == "truncated":
                return dataclasses.replace(billed or Reply(""), outcome=fault.action, raw=raw)
            return dataclasses.replace(fault, billed=billed)
        if body is None:
            return Fault("retry", f"the body is not JSON: {raw.strip()[:100]!r}")
        try:
            reply, tokens = self._dialect.read(body), self._dialect.tokens(body)
        except wire.NoReplyError as no_reply:
            return Fault("retry", str(no_reply), billed=self._billed(body, raw))
        reply = dataclasses.replace(reply, text=encodable(reply.text), raw=raw, **tokens)
        if self._is_notice(reply, body, request):
            return Fault("retry", f"a notice came in the place of a reply: {reply.text[:200]!r}")
        return self._ended(reply, self._dialect.ending(body))

    def _ended(self, reply: Reply, ending: str) -> Reply | Fault:
        """Only an ending that is known to be good leaves a reply `ok`."""
        meaning = self._settings.endings.get(ending) or self._dialect.ENDINGS.get(ending.lower())
        if meaning == "ok":
            return reply
        if meaning in ("truncated", "refused"):
            refused = "refused" in (meaning, reply.outcome)
            return dataclasses.replace(reply, outcome="refused" if refused else "truncated")
        billed, named = dataclasses.replace(reply, outcome="failed"), ending[:100]
        if meaning == "stop":
            cause = f"The vendor has limited or disabled the account ({named}): ask its support."
            return Fault("stop", cause, billed=billed)
        cause = f"the server gave up on the reply ({named or 'it names no ending'})"
        if meaning is None and ending:
            cause = (
                f"the reply has the unknown ending {named!r}. If such replies are whole,"
                f" set `endings: {{{named}: ok}}`"
            )
        return Fault("retry", cause, billed=billed)

    def _billed(self, body: wire.Json, raw: str) -> Reply | None:
        """The tokens that a body without a reply is billed for, if it names any."""
        tokens = self._dialect.tokens(body)
        if not tokens["input_tokens"] and not tokens["output_tokens"]:
            return None
        return Reply("", "failed", raw=raw, **tokens)

    def _is_notice(self, reply: Reply, body: wire.Json, request: Request | None) -> bool:
        """Some gateways pass an error off as the model's text, which then cost no tokens.

        Other servers never count tokens, so a count of zero does not show it alone.
        """
        if reply.input_tokens or reply.output_tokens:
            self._counts_tokens = True
            return False
        labels = [line.label for line in request.expected.lines] if request else []
        label = "|".join(map(re.escape, labels or ["Answer", "Confidence"]))
        if reply.outcome != "ok" or len(reply.text) > LONGEST_NOTICE:
            return False
        if re.search(rf"\b({label})\W*:", reply.text, re.IGNORECASE):
            return False
        zeroed = bool(body.get("usage") or body.get("usageMetadata"))
        out_of_character = self._counts_tokens or not reply.model_version
        return bool(_NOTICE.search(reply.text)) or (zeroed and out_of_character)


def _parsed(text: str) -> wire.Json | None:
    try:
        parsed = json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    # Google wraps some errors in a list.
    return next(iter(wire.mappings(parsed)), wire.mapping(parsed))
