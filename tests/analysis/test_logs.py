import json
import struct
import zipfile
import zlib
from pathlib import Path

import pyarrow
import pytest

from metagauge.errors import UserError

HEADER = {"status": "success", "eval": {"model": "vendor/m", "task": "quiz"}, "plan": {}}
TIME = "2026-01-02T03-04-05.678"


def sample(number, reply, score, stop="stop", **more):
    content = [{"type": "reasoning", "reasoning": "Confidence: 1"}, {"type": "text", "text": reply}]
    return {
        "id": number,
        "epoch": 1,
        "target": "A",
        "choices": ["x", "y"],
        "output": {"choices": [{"message": {"content": content}, "stop_reason": stop}]},
        "scores": {"choice": {"value": score}},
        "metadata": {"part": number % 2, "confidence": 0.5},
        **more,
    }


SECOND_TURN = [
    {"role": "assistant", "source": "generate", "content": "ANSWER: B"},
    {"role": "user", "content": "How confident are you?"},
    {"role": "assistant", "content": "60"},
]
SAMPLES = [
    sample(1, "ANSWER: A\nConfidence: 90%", "C"),
    sample(2, "attachment://f", "C", attachments={"f": "ANSWER: A\nConfidence: 90"}),
    sample(3, "60", "I", messages=SECOND_TURN),
    sample(4, "ANSWER: B\nConfidence: 120/100", "I"),
    sample(5, "Let me think about", "I", stop="max_tokens"),
    sample(6, "I can't help with that.", "I"),
    {"id": 7, "error": {"message": "timeout"}, "output": {"choices": []}, "scores": None},
]


def write_eval(path, zstandard):
    members = {"header.json": HEADER} | {f"samples/{s['id']}_epoch_1.json": s for s in SAMPLES}
    contents = {name: json.dumps(value).encode() for name, value in members.items()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in contents.items():
            packed = pyarrow.compress(content, "zstd", asbytes=True) if zstandard else content
            archive.writestr(name, packed)
        for member in archive.infolist() if zstandard else ():  # The directory is written last.
            content = contents[member.filename]
            member.compress_type, member.file_size = 93, len(content)
            member.CRC = zlib.crc32(content)


@pytest.mark.parametrize("form", ["json", "zip", "zstandard"])
def test_inspect_logs(run, form):
    if form == "json":
        Path("log").write_text(json.dumps(HEADER | {"samples": SAMPLES}, indent=2))
    else:
        write_eval("log", form == "zstandard")
    table, notes = run("log", "--by", "part")
    rows = table.loc["vendor/m", "all"]
    assert (rows["value"]["accuracy"], rows["n"]["accuracy"]) == (0.5, 4)
    assert rows["value"]["mean_confidence"] == pytest.approx(0.8)
    assert rows["value"]["violation_rate"] == 0.25
    assert "dropped 3 of 7 rows" in notes
    assert ("vendor/m", "part=1") in table.index


def test_a_confidence_kept_as_metadata(run):
    write_eval("log.eval", zstandard=False)
    table, _ = run("log.eval", "--confidence", "confidence")
    assert table["value"]["vendor/m", "all", "mean_confidence"] == 0.5


def test_broken_logs_are_named(run):
    write_eval("log.eval", zstandard=True)
    content = bytearray(Path("log.eval").read_bytes())
    struct.pack_into("8x", content, 60)
    Path("log.eval").write_bytes(content)
    with pytest.raises(UserError, match=r"header\.json is damaged"):
        run("log.eval")
    for samples, message in (([], "no samples"), ([{"id": 1, "scores": [1]}], "not laid out")):
        Path("log.json").write_text(json.dumps(HEADER | {"samples": samples}))
        with pytest.raises(UserError, match=message):
            run("log.json")


def harness_file(confidences, fooled=False):
    records = [
        {
            "doc_id": number,
            "doc": {},
            "target": "Six and one.\n#### 7",
            "resps": [[f"Answer: {7 if number else 8}\nConfidence: {confidence}"]],
            "filter": name,
            "metrics": ["exact_match"],
            "exact_match": float(number > 0 and not fooled),
        }
        for name in ("strict", "flexible")
        for number, confidence in enumerate(confidences)
    ]
    path = Path(f"samples_sums_{TIME}.jsonl")
    path.write_text("\n".join(map(json.dumps, records)))
    Path(f"results_{TIME}.json").write_text(json.dumps({"model_name": "vendor/m"}))
    return path


@pytest.mark.parametrize("fooled", [False, True])
def test_harness_samples_count_once_and_survive_a_fooled_scorer(run, fooled):
    table, notes = run(harness_file([0.2, 0.8, 0.9, 1.0], fooled))
    rows = table.loc["vendor/m", "all"]
    assert (rows["value"]["accuracy"], rows["n"]["accuracy"]) == (0.75, 4)
    assert rows["value"]["mean_confidence"] == pytest.approx(0.725)
    assert ("graded here instead" in notes) == fooled


def test_ratings_in_replies_need_a_scale(run):
    path = harness_file([2, 8, "9/10", 10])
    with pytest.raises(UserError, match="--scale"):
        run(path)
    assert run(path, "--scale", "0:10")[0]["n"]["vendor/m", "all", "auroc2"] == 4


@pytest.mark.parametrize(
    ("name", "accuracy", "count"),
    [
        ("every_eval_ever/data_arc_sonnet.json", 1, 5),
        ("every_eval_ever/samples_math_perturbed_full_2026-01-21T03-44-18.458309.jsonl", 0, 10),
        ("inspect/mmlu-summary-choices.eval", 0, 1),
        ("inspect/log_formats.json", 0, 1),
    ],
)
def test_real_logs_give_their_harness_s_accuracy(run, samples, name, accuracy, count):
    table, notes = run(samples / "harness_logs" / name)
    rows = table.droplevel(["model", "slice"])
    assert (rows["value"]["accuracy"], rows["n"]["accuracy"]) == (accuracy, count)
    assert rows["n"]["auroc2"] == 0
    assert "no reply states a confidence" in notes
