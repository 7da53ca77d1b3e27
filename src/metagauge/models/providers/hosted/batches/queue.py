"""One model's batches within one job: what to buy, what to wait for, and when to stop."""

import asyncio
import contextlib
import logging
import math
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from metagauge.models.budget import Budget
from metagauge.models.exchange import ModelStoppedError, Request
from metagauge.models.providers.hosted.batches.account import Account
from metagauge.models.providers.hosted.batches.api import Status
from metagauge.models.providers.hosted.batches.client import CallError
from metagauge.models.providers.hosted.batches.collect import Collector, Outcome, is_answered
from metagauge.models.providers.hosted.batches.ledger import Entry, PendingBatch
from metagauge.models.providers.hosted.batches.spool import Packer, Spool, Spooled
from metagauge.models.providers.hosted.codec import Codec
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.sender import FAILURES_IN_A_ROW
from metagauge.models.settings import ModelSettings
from metagauge.models.store.replies import StoreWriteError
from metagauge.models.usage import KeySet, Usage

FIRST_POLL_SECONDS = 0.25
LONGEST_POLL_SECONDS = 60.0
POLL_GROWTH = 1.25
FRUITLESS_ROUNDS = 3

log = logging.getLogger(__name__)


class HostedBatches:
    def __init__(self, settings: HostedSettings, store: Path, tally: Usage) -> None:
        self._account = Account(settings, store)
        self._ledger = self._account.ledger
        self._tally = tally
        self._stopped = False
        self._rejected = KeySet()
        self._given_up: set[str] = set()
        self._witnessed: dict[str, int] = {}
        """The requests done in each batch seen running. How an older one ended stops nothing."""
        self._window = math.inf
        """The most requests that the vendor's quota seems to take at a time."""
        self._round = self._fruitless = 0
        self._warned = False
        self._encoder: tuple[ModelSettings, Codec] | None = None
        self._spool: Spool | None = None
        self._begin_round()

    @property
    def waiting(self) -> bool:
        """Whether this round has anything to order or to wait for."""
        return bool(self._awaited or self._spool)

    def defer(self, model: ModelSettings, key: str, description: str, request: Request) -> bool:
        """Whether the request goes by batch, or is in one already, and so must not be sent."""
        if self._awaits(key):
            return True
        if not model.batched:
            return False
        if not self._stopped and key not in self._rejected and self._spooled.add(key):
            with self._stopping():
                if self._encoder is None or self._encoder[0] is not model:
                    assert isinstance(model, HostedSettings)
                    self._encoder = model, Codec(model)
                entry = Entry(key, description, model.redo_unusable)
                self._spool = self._spool or Spool(self._account.store)
                self._spool.add(
                    Spooled(entry, model.output_cap or 0, self._encoder[1].body(request))
                )
        return True

    async def sweep(self) -> None:
        """Store the batches that have ended and that this round does not wait for."""
        for batch in self._others():
            if batch.label not in self._awaited:
                # Whoever needs its replies will meet the same trouble, and report it.
                with contextlib.suppress(CallError, ModelStoppedError, StoreWriteError, OSError):
                    await self._is_over(batch)

    async def submit(self) -> None:
        self._round += 1
        spool, self._spool = self._spool, None
        if spool is None:
            return
        with self._stopping(), contextlib.closing(spool):
            async with self._account.turn() as store:
                self._read_pending()  # other jobs may have ordered or stored some meanwhile
                packer = spool.packer(
                    lambda e: not is_answered(e, store) and not self._awaits(e.key)
                )
                try:
                    await self._order(packer, Budget(self._account.settings, store), spool.size)
                finally:
                    self._ledger.tidy()

    async def wait(self) -> AsyncIterator[str]:
        """Store the round's batches as they end, saying now and then how far they are.

        A batch is followed to its end even if another job collects it, to learn how it ended.
        """
        pause = FIRST_POLL_SECONDS
        errors: Counter[str] = Counter()
        while self._awaited:
            yield self._progress()
            await asyncio.sleep(pause)
            pause = min(LONGEST_POLL_SECONDS, POLL_GROWTH * pause)
            for batch in list(self._awaited.values()):
                try:
                    if await self._is_over(batch):
                        del self._awaited[batch.label]
                    del errors[batch.label]
                except CallError as error:
                    errors[batch.label] += 1
                    passing = error.trouble in ("passing", "too much") and self._account.reached
                    if not passing or errors[batch.label] > self._account.settings.retries:
                        self._give_up(batch, error)
                except (ModelStoppedError, StoreWriteError, OSError) as error:
                    self._give_up(batch, error)
        self._judge_round()
        self._begin_round()

    async def close(self) -> None:
        if self._awaited:
            log.warning(
                f"{self._account.settings.name}: the vendor goes on with the batches that are"
                " ordered. The same command picks them up."
            )
        if self._spool is not None:
            with contextlib.suppress(OSError):
                self._spool.close()
        await self._account.close()

    def _begin_round(self) -> None:
        self._spooled: KeySet = KeySet()
        self._awaited: dict[str, PendingBatch] = {}
        self._outcome = Outcome()
        self._read_pending()

    def _read_pending(self) -> None:
        self._pending: list[tuple[PendingBatch, KeySet]] = [
            (batch, self._ledger.keys(batch)) for batch in self._account.pending()
        ]

    def _awaits(self, key: str) -> bool:
        """Whether the request is in a pending batch, which this round then waits for."""
        for batch, keys in self._pending:
            if key in keys:
                if batch.label not in self._given_up:
                    self._awaited[batch.label] = batch
                return True
        return False

    async def _order(self, packer: Packer, budget: Budget, missing: int) -> None:
        def has_room(batch: PendingBatch) -> bool:
            return batch.requests < most and self._account.settings.cost(batch.worst_bill) < room

        ordered = 0
        while packer.next and not self._stopped:
            room = budget.room()
            most = self._window - sum(batch.requests for batch in self._others())
            if room <= 0 or most <= 0:
                if ordered and room <= 0:
                    self._warn_of_budget(ordered, missing)
                elif not ordered and not self._await_others():
                    self._stop(budget.reached())
                return
            batch = self._account.new_batch()
            with tempfile.TemporaryFile(dir=self._account.store) as upload:
                with self._ledger.new_requests(batch.label) as entries:
                    packer.fill(batch, self._account.api, entries, upload, has_room)
                self._awaited[batch.label], self._witnessed[batch.label] = batch, 0
                try:
                    await self._account.buy(batch, upload)
                except CallError as error:
                    self._not_bought(batch, error)
                    return
            ordered += batch.requests

    def _not_bought(self, batch: PendingBatch, error: CallError) -> None:
        if self._ledger.read(batch.label) is not None:
            self._outcome.failure = str(error)  # it is in doubt, and will be looked for
            return
        del self._awaited[batch.label]
        if error.trouble == "too much":
            self._ask_for_less(batch, str(error))
        elif error.trouble == "missing":
            self._stop(
                f"{self._account.settings.root} takes no batches for this model: check `model` and"
                f" `base_url`, or remove `batch`. The server said: {error}"
            )
        else:
            self._stop(f"A batch could not be ordered. {error}")

    async def _is_over(self, batch: PendingBatch) -> bool:
        """If it is, its replies are now in the store."""
        if batch.id is None:
            found = await self._account.trace(batch.label)
            if found is None or found.id is None:
                return found is None
            batch.id = found.id
        status = await self._account.api.status(batch.id)
        if status.state == "running":
            self._witnessed[batch.label] = status.done
            return False
        collector = Collector(self._account, batch, self._tally, self._rejected)
        await collector.collect(status)
        if batch.label in self._awaited:
            self._note(batch, status, collector.outcome)
        return True

    def _note(self, batch: PendingBatch, status: Status, outcome: Outcome) -> None:
        self._outcome.stored += outcome.stored
        if batch.label not in self._witnessed:
            return
        cause = self._account.codec.scrub(status.cause)[:500]
        if status.state == "over quota":
            self._ask_for_less(batch, cause)
            return
        self._outcome.wasted += outcome.wasted
        self._outcome.failure = outcome.failure or self._outcome.failure
        if outcome.stop:
            self._stop(outcome.stop)
        elif status.state == "failed":
            self._stop(f"The vendor did not carry out batch {batch.id}. {cause}".strip())
        elif status.state == "cancelled":
            self._stop(f"Batch {batch.id} was cancelled.")

    def _judge_round(self) -> None:
        """Requests without a reply are asked again for as long as rounds bring anything."""
        outcome = self._outcome
        if outcome.stored:
            self._fruitless = 0
        elif outcome.failure:
            self._fruitless += 1
        if self._fruitless >= FRUITLESS_ROUNDS:
            self._stop(f"Some requests failed in batch after batch. The last: {outcome.failure}")
        elif outcome.wasted >= max(FAILURES_IN_A_ROW, outcome.stored):
            self._stop(f"Most of a batch was billed without a reply. The last: {outcome.failure}")

    def _ask_for_less(self, batch: PendingBatch, cause: str) -> None:
        if self._await_others():
            return
        if batch.requests == 1:
            self._stop(f"The vendor takes no batch now, however small. It said: {cause}")
        else:
            self._window = batch.requests // 2

    def _others(self) -> list[PendingBatch]:
        return [batch for batch in self._account.pending() if batch.label not in self._given_up]

    def _await_others(self) -> bool:
        """They hold money and quota, which their end sets free."""
        others = {batch.label: batch for batch in self._others()}
        self._awaited |= others
        return bool(others)

    def _give_up(self, batch: PendingBatch, error: Exception) -> None:
        """For this run only. The batch stays in the ledger, so its requests are not bought anew."""
        del self._awaited[batch.label]
        self._given_up.add(batch.label)
        cause = str(error).rstrip(".")
        lost = isinstance(error, CallError) and error.trouble == "missing"
        if lost:
            cause = (
                "The vendor no longer has it. Results are kept for about a month"
                if self._account.has_key_of(batch)
                else "It was ordered with another key: run with that one"
            ) + f" ({error})"
        advice = self._ledger.give_up_advice(batch.label) if lost or batch.id is None else ""
        self._stop(
            f"Batch {batch.id or batch.label} of {batch.requests:,} requests could not be"
            f" collected, and stays pending. {cause}. {advice}".strip()
        )

    def _stop(self, cause: str) -> None:
        """Order nothing more. What was ordered is still waited for."""
        if not self._stopped:
            self._stopped = True
            self._tally.problem = cause

    @contextlib.contextmanager
    def _stopping(self) -> Iterator[None]:
        try:
            yield
        except ModelStoppedError as error:
            self._stop(str(error))
        except OSError as error:
            self._stop(
                f"A batch cannot be written to {self._account.store}: {error.strerror}."
                " Free some space or make the folder writable, then run again."
            )

    def _warn_of_budget(self, ordered: int, missing: int) -> None:
        if not self._warned:
            self._warned = True
            log.warning(
                f"{self._account.settings.name}: `budget` covers {ordered:,} of {missing:,}"
                " requests if each uses all of `max_tokens`, so the rest wait for later rounds."
                " For fewer rounds, raise `budget`."
            )

    def _progress(self) -> str:
        batches = self._awaited.values()
        total = sum(batch.requests for batch in batches)
        finished = sum(self._witnessed.get(batch.label, 0) for batch in batches)
        count = f"{len(batches)} batch{'es' * (len(batches) > 1)}"
        if any(batch.id is None for batch in batches):
            return f"round {self._round}, looking for an unconfirmed order among {count}"
        return f"round {self._round}, {finished:,}/{total:,} requests done in {count}"
