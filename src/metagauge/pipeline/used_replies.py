"""The stored records that a run rests on, keyed for settings that hold no secret.

A reply's key covers its server's address and `extra_body`, and its record quotes the latter. So a
replay finds each record under the real settings, and files it under the ones that may be shown.
"""

import json
from collections import defaultdict
from typing import Any, TypeVar

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.models.exchange import Conversation, Reply, ReplyFormat, Request
from metagauge.models.session import Session
from metagauge.models.settings import ModelSettings, store_key
from metagauge.models.store.records import Kind, Record
from metagauge.pipeline.event_loop import run_to_end
from metagauge.pipeline.items import read_items
from metagauge.pipeline.levels import pilot_record
from metagauge.pipeline.runner import fill_store
from metagauge.report.privacy import portable_settings
from metagauge.studies.pilot import run_pilot

T = TypeVar("T")
Used = defaultdict[str, dict[str, Record]]
"""By model and key."""


def used_records(config: Config) -> Used:
    used: Used = defaultdict(dict)

    async def replay() -> None:
        for name, model in config.models.items():
            if "scores" in pilot_record(model):
                async with _CopyingSession(model, {}, used) as session:
                    await run_pilot(session, config.general.seed)
            for study in config.only([name]).studies:
                async with _CopyingSession(model, config.others(study), used) as session:
                    await fill_store(session, config, study, read_items(name, study))

    run_to_end(replay())
    return used


class _CopyingSession(Session):
    def __init__(self, model: ModelSettings, others: dict[str, ModelSettings], used: Used) -> None:
        super().__init__(model, layout.path(layout.STORES), False, others)
        self._used = used
        self._shown = type(model).model_validate(portable_settings(model))

    def decide(self, name: str, basis: Conversation | str, value: T) -> T:
        shown = self._as_shown(basis) if isinstance(basis, str) else basis
        self._copy("decision", self._decision(name, basis), self._decision(name, shown))
        return super().decide(name, basis, value)

    def _companion(self, model: ModelSettings) -> Session:
        return _CopyingSession(model, {}, self._used)

    def _count(self, request: Request, reply: Reply, description: str) -> None:
        super()._count(request, reply, description)
        self._copy("reply", description, self._shown.describe(request))

    def _copy(self, kind: Kind, real: str, shown: str) -> None:
        if record := self._store.find(store_key(real), kind):
            key = store_key(shown)
            self._used[self.model.name][key] = record._replace(key=key, description=shown)

    def _as_shown(self, basis: str) -> str:
        """A decision's basis may quote a request's description."""
        request = Request((), ReplyFormat())
        shown = self._shown.identity(request)
        for name, real in self.model.identity(request).items():
            basis = basis.replace(_quoted(name, real), _quoted(name, shown[name]))
        return basis


def _quoted(name: str, value: Any) -> str:
    return json.dumps({name: value}, sort_keys=True, separators=(",", ":"))[1:-1]
