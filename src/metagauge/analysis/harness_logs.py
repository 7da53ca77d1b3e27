"""Reading Inspect AI logs and lm-evaluation-harness sample files."""

import json
import re
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow

from metagauge.errors import UserError
from metagauge.files.text_file import open_zip
from metagauge.items.questions.keys import right_answers

_ZSTANDARD = 93
_SAMPLE_MEMBER = re.compile(r"samples/.+_epoch_\d+(?:/sample)?\.json")
_SAMPLES_FILE = re.compile(r"samples_(?P<task>.+)_(?P<time>\d{4}-\d\d-\d\dT[\d.-]+)")
_INSPECT_GRADES = {"C": 1, "I": 0, "N": None}
_ASKS_CONFIDENCE = re.compile(r"confiden|how (?:sure|certain)", re.IGNORECASE)


@dataclass
class Sample:
    item: object
    reply: str
    targets: list[str]
    """Any one of them is right, unless they are the letters of options."""
    scores: dict[str, object]
    """By the name of the harness's scorer or metric."""
    repeat: object = 1
    options: int = 0
    metadata: Mapping[str, object] = field(default_factory=dict)
    rating: str | None = None
    """The reply to a later turn that asked for the confidence."""
    outcome: str = "ok"


@dataclass
class Log:
    model: str
    task: str
    samples: list[Sample]
    notes: list[str] = field(default_factory=list)
    run: str = ""
    """The user's name for the run, where the harness keeps one."""


def is_inspect_log(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("eval"), dict) and "plan" in value


def is_harness_sample(value: Any) -> bool:
    return isinstance(value, dict) and {"doc_id", "resps"} <= value.keys()


def read_inspect_archive(path: Path) -> Log | None:
    """None if the zip file is something else, such as a workbook."""
    with open_zip(path) as archive:
        names = dict.fromkeys(archive.namelist())  # A sample that was run again is there twice.
        header = next((n for n in ("header.json", "_journal/start.json") if n in names), None)
        if header is None:
            return None
        samples = (_member(path, archive, n) for n in names if _SAMPLE_MEMBER.fullmatch(n))
        return inspect_log(path, _member(path, archive, header), samples)


def _member(path: Path, archive: zipfile.ZipFile, name: str) -> Any:
    member = archive.getinfo(name)
    try:
        if member.compress_type != _ZSTANDARD:
            return json.loads(archive.read(name))
        # Python's zipfile has no Zstandard before 3.14.
        with path.open("rb") as file:
            file.seek(member.header_offset + 26)
            file.seek(sum(struct.unpack("<HH", file.read(4))), 1)
            packed = file.read(member.compress_size)
        content = pyarrow.decompress(packed, member.file_size, "zstd", asbytes=True)
        if zlib.crc32(content) != member.CRC:
            raise ValueError("its checksum is wrong")
        return json.loads(content)
    except (ValueError, OSError, RuntimeError, struct.error, zlib.error, zipfile.error) as error:
        raise UserError(f"{path}: {name} is damaged ({error}).") from None


def inspect_log(path: Path, header: Any, samples: Iterable[Any]) -> Log:
    try:
        read = [_inspect_sample(sample) for sample in samples]
        log = Log(header["eval"]["model"], header["eval"]["task"], read)
    except (LookupError, TypeError, AttributeError) as error:
        raise UserError(
            f"{path} is not laid out as an Inspect log should be ({error!r})."
        ) from None
    if not log.samples:
        raise UserError(f"{path} holds no samples. Run the task without --no-log-samples.")
    if (status := header.get("status", "started")) != "success":
        log.notes.append(f"{path}: the run did not finish (its status is {status}).")
    return log


def _inspect_sample(sample: Any) -> Sample:
    def text(message: Any) -> str:
        content = message.get("content") or ""
        parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
        texts = (part["text"] for part in parts if part["type"] == "text")
        attachments = sample.get("attachments") or {}
        return "\n".join(attachments.get(t.removeprefix("attachment://"), t) for t in texts)

    output = ((sample.get("output") or {}).get("choices") or [{"message": {}}])[0]
    reply, rating = text(output["message"]), None
    turns = sample.get("messages") or []
    if (
        [turn["role"] for turn in turns[-3:]] == ["assistant", "user", "assistant"]
        and turns[-3].get("source") == "generate"
        and _ASKS_CONFIDENCE.search(text(turns[-2]))
    ):
        reply, rating = text(turns[-3]), reply
    stops = {"max_tokens": "truncated", "model_length": "truncated", "content_filter": "refused"}
    scores = sample.get("scores") or {}
    metadata = dict(sample.get("metadata") or {})
    for score in scores.values():
        metadata |= score.get("metadata") or {}
    return Sample(
        sample["id"],
        reply,
        right_answers(sample.get("target")),
        dict(_inspect_grades(scores)),
        sample.get("epoch", 1),
        len(sample.get("choices") or ()),
        metadata,
        rating,
        "failed" if sample.get("error") else stops.get(output.get("stop_reason", ""), "ok"),
    )


def _inspect_grades(scores: Any) -> Iterator[tuple[str, object]]:
    for scorer, score in scores.items():
        values = score["value"] if isinstance(score["value"], dict) else {scorer: score["value"]}
        for name, value in values.items():
            yield name, _INSPECT_GRADES.get(value, value) if isinstance(value, str) else value


def harness_log(path: Path, records: Iterable[tuple[int, Any]]) -> Log:
    """A document has a record for each filter, which differ only in their scores."""
    samples: dict[object, Sample] = {}
    for line, record in records:
        try:
            sample = _harness_sample(record)
            known = samples.setdefault(sample.item, sample)
        except (LookupError, TypeError, AttributeError):
            raise UserError(f"{path}, line {line}: not an lm-evaluation-harness sample.") from None
        if known is not sample and known.scores.keys() & sample.scores.keys():
            raise UserError(
                f"{path}, line {line}: doc_id {sample.item} comes twice. Give each task's or "
                "model's samples as a file of its own."
            )
        known.scores |= sample.scores
    name = _SAMPLES_FILE.fullmatch(path.stem)
    if not name:
        return Log(path.stem, "", list(samples.values()))
    log = Log(path.resolve().parent.name, name["task"], list(samples.values()))
    _name_the_model(log, path, name["time"])
    return log


def _harness_sample(record: Any) -> Sample:
    first = record["resps"][0]
    reply = first if isinstance(first, str) else first[0]
    suffix = "" if record.get("filter", "none") == "none" else f",{record['filter']}"
    metrics = record.get("metrics") or [
        m for m in ("exact_match", "acc", "acc_norm") if m in record
    ]
    return Sample(
        record["doc_id"],
        reply if isinstance(reply, str) else "",  # Log-likelihood tasks have no text.
        right_answers(record.get("target")),
        {f"{metric}{suffix}": record[metric] for metric in metrics},
        metadata=dict(record.get("doc") or {}),
    )


def _name_the_model(log: Log, path: Path, time: str) -> None:
    """From the results file of the same run, which `--output_path out/RUN.json` names RUN_<time>.
    Without one the folder's name stays, since the harness names a folder after its model."""
    file = next(path.parent.glob(f"*_{time}.json"), None)
    if file is None:
        log.notes.append(
            f"{path}: no results file is beside it, so the model is called {log.model}."
        )
        return
    log.run = file.name.removesuffix(f"_{time}.json").removesuffix("results")
    try:
        results = json.loads(file.read_bytes())
        log.model = str(results.get("model_name") or log.run or results["config"]["model"])
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        log.model = log.run or log.model
