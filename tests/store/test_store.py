import json
import os
import signal
import subprocess
import sys
import time
from collections import Counter

import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metagauge.errors import UserError
from metagauge.models.exchange import Reply
from metagauge.models.settings import store_key
from metagauge.models.store import journal, parquet, replies
from metagauge.models.store.replies import ReplyStore

PRELUDE = """
import os, signal, sys
from metagauge.models.exchange import Reply
from metagauge.models.settings import store_key
from metagauge.models.store import parquet, replies
store = replies.ReplyStore(sys.argv[1])
def put(i):
    store.put(store_key(str(i)), str(i), Reply(f"reply {i}", input_tokens=2, output_tokens=1))
def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)
"""


def key(i):
    return store_key(str(i))


def put(store, numbers):
    for i in numbers:
        store.put(key(i), str(i), Reply(f"reply {i}", input_tokens=2, output_tokens=1))


def fill(folder, numbers):
    with ReplyStore(folder) as store:
        put(store, numbers)


def held(folder, count, read_only=True):
    with ReplyStore(folder, read_only=read_only) as store:
        return [i for i in range(count) if (r := store.get(key(i))) and r.text == f"reply {i}"]


def writer(folder, code):
    return subprocess.Popen([sys.executable, "-c", PRELUDE + code, str(folder)])


def snapshot(folder):
    return {p.name: (p.stat().st_mtime_ns, p.read_bytes()) for p in folder.iterdir()}


def suffixes(folder):
    return sorted(p.suffix for p in folder.iterdir())


@settings(max_examples=25, derandomize=True, deadline=None)
@given(text=st.text(), raw=st.text(), tokens=st.integers(0, 2**40))
def test_a_reply_comes_back_unchanged(tmp_path_factory, text, raw, tokens):
    folder = tmp_path_factory.mktemp("store")
    odds = {"tokens": [[text, float("-inf")]]}
    reply = Reply(text, "truncated", raw, raw, "v1", tokens, 1, 2, 3, 0.25, odds)
    with ReplyStore(folder) as store:
        store.put(key(0), text, reply)
        assert store.get(key(0)) == reply
    with ReplyStore(folder) as store:
        assert store.get(key(0)) == reply
        assert store.get(key(1)) is None
        assert store.get_decision(key(0)) is None


def test_half_a_surrogate_pair_is_stored(tmp_path):
    with ReplyStore(tmp_path) as store:
        store.put(key(0), "", Reply("a\ud83db"))
    assert ReplyStore(tmp_path).get(key(0)).text == "a\ufffdb"


def test_a_failure_is_never_stored(tmp_path):
    with ReplyStore(tmp_path) as store, pytest.raises(ValueError, match="failed"):
        store.put(key(0), "", Reply("", "failed"))


def test_any_parquet_reader_opens_the_files(tmp_path):
    fill(tmp_path, range(3))
    table = pq.read_table(tmp_path)
    assert table["description"].to_pylist() == ["0", "1", "2"]
    assert table.schema.metadata[b"metagauge.store.format"] == b"1"


def test_a_run_that_adds_nothing_changes_nothing(tmp_path):
    fill(tmp_path, range(3))
    writer(tmp_path, "put(3); die()").wait()
    before = snapshot(tmp_path)
    assert held(tmp_path, 5, read_only=False) == held(tmp_path, 5) == [0, 1, 2, 3]
    assert snapshot(tmp_path) == before
    assert held(tmp_path / "absent", 1, read_only=False) == []
    assert not (tmp_path / "absent").exists()


@pytest.mark.parametrize(
    "ending", ["die()", "os.fsync = die; store.close()", "os.unlink = die; store.close()"]
)
def test_a_kill_at_any_step_loses_nothing_and_leaves_nothing_to_clear(tmp_path, ending):
    assert writer(tmp_path, f"[put(i) for i in range(6)]; {ending}").wait() == -signal.SIGKILL
    assert held(tmp_path, 10) == list(range(6))
    fill(tmp_path, range(6, 10))
    assert held(tmp_path, 10) == list(range(10))
    assert suffixes(tmp_path) == [".parquet", ".parquet"]
    assert ReplyStore(tmp_path).usage() == Counter(input_tokens=20, output_tokens=10)


def test_a_journal_torn_at_any_byte_keeps_its_whole_records(tmp_path):
    writer(tmp_path, "put(0); put(1); die()").wait()
    (path,) = tmp_path.iterdir()
    whole = path.read_bytes()
    for length in range(whole.index(b"\n"), len(whole) - 1):
        path.write_bytes(whole[:length])
        assert held(tmp_path, 2) == [0]
    fill(tmp_path, [1])
    assert held(tmp_path, 2) == [0, 1]


def test_a_damaged_journal_line_is_reported_and_kept(tmp_path, caplog):
    writer(tmp_path, "put(0); put(1); put(2); die()").wait()
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes().replace(b'"reply 1"', b"\0\0"))
    fill(tmp_path, [3])
    assert path.name in caplog.text
    assert held(tmp_path, 4) == [0, 2, 3]
    assert suffixes(tmp_path) == [".damaged", ".parquet", ".parquet"]


def test_a_truncated_parquet_file_is_named_and_set_aside(tmp_path, caplog):
    fill(tmp_path, [0])
    (path,) = tmp_path.iterdir()
    fill(tmp_path, [1])
    path.write_bytes(path.read_bytes()[:-20])
    assert held(tmp_path, 2) == [1]
    assert path.exists()
    assert path.name in caplog.text
    assert held(tmp_path, 2, read_only=False) == [1]
    assert suffixes(tmp_path) == [".damaged", ".parquet"]


def test_a_flipped_bit_costs_only_its_row_group(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(parquet, "GROUP_ROWS", 10)
    fill(tmp_path, range(30))
    (path,) = tmp_path.iterdir()
    text = pq.read_metadata(path).row_group(1).column(parquet.SCHEMA.get_field_index("text"))
    content = bytearray(path.read_bytes())
    content[text.data_page_offset + text.total_compressed_size - 3] ^= 1
    path.write_bytes(content)
    intact = [*range(10), *range(20, 30)]
    assert held(tmp_path, 30, read_only=False) == intact
    assert f"{path.name}.damaged" in caplog.text
    assert held(tmp_path, 30) == intact


def test_a_newer_format_is_refused_and_left_alone(tmp_path):
    fill(tmp_path, [0])
    (path,) = tmp_path.iterdir()
    newer = pq.read_table(path).replace_schema_metadata({parquet.FORMAT_KEY: "2"})
    pq.write_table(newer, path)
    with pytest.raises(UserError, match=r"format 2.*Upgrade"):
        ReplyStore(tmp_path)
    path.unlink()
    (tmp_path / "a.journal").write_text(json.dumps({"format": 2}) + "\n")
    with pytest.raises(UserError, match=r"a\.journal.*format 2"):
        ReplyStore(tmp_path)


def test_writers_at_once_lose_nothing(tmp_path):
    code = "replies.JOURNAL_RECORDS = 40\nfor i in range({}, 600, 3): put(i); store.refresh()\n"
    code += "store.close(); assert 'pandas' not in sys.modules"
    writers = [writer(tmp_path, code.format(start)) for start in range(3)]
    assert [each.wait() for each in writers] == [0, 0, 0]
    assert held(tmp_path, 600) == list(range(600))
    assert ReplyStore(tmp_path).usage() == Counter(input_tokens=1200, output_tokens=600)
    assert set(suffixes(tmp_path)) == {".parquet"}


def test_the_earlier_of_two_replies_wins_whoever_closes_first(tmp_path):
    first, second = ReplyStore(tmp_path), ReplyStore(tmp_path)
    first.put(key(0), "", Reply("z"))
    second.put(key(0), "", Reply("a"))
    second.close()
    assert suffixes(tmp_path) == [".journal", ".parquet"]
    assert ReplyStore(tmp_path).get(key(0)).text == "z"
    first.close()
    assert ReplyStore(tmp_path).get(key(0)).text == "z"


def test_another_machines_journal_is_read_but_left_until_it_is_old(tmp_path, monkeypatch):
    writer(tmp_path, "put(0); die()").wait()
    (path,) = tmp_path.iterdir()
    monkeypatch.setattr(journal, "_marked", lambda name: f"{name}-else")
    fill(tmp_path, [1])
    assert path.exists()
    os.utime(path, (0, time.time() - 2 * journal.ABANDONED_SECONDS))
    fill(tmp_path, [2])
    assert not path.exists()
    assert held(tmp_path, 3) == [0, 1, 2]


def test_a_long_run_compacts_as_it_goes(tmp_path, monkeypatch):
    monkeypatch.setattr(replies, "JOURNAL_RECORDS", 10)
    with ReplyStore(tmp_path) as store:
        put(store, range(25))
        assert suffixes(tmp_path) == [".journal", ".parquet", ".parquet"]
        assert all(store.get(key(i)) for i in range(25))
        assert store.usage() == Counter(input_tokens=50, output_tokens=25)


def test_a_write_that_the_system_refuses_stops_the_run_but_keeps_the_reply(tmp_path):
    code = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
with store:
    for i in range(100):
        try:
            put(i)
        except replies.StoreWriteError:
            break
sys.exit(i + 1)
"""
    arrived = writer(tmp_path, code).wait()
    assert 2 < arrived < 100
    assert held(tmp_path, 100) == list(range(arrived))


def test_a_redone_decision_supersedes_the_old_one(tmp_path):
    for value in ("hint", "", "hint", "hint"):
        with ReplyStore(tmp_path) as store:
            store.put_decision(key(0), "", value)
        assert ReplyStore(tmp_path).get_decision(key(0)) == value
    assert pq.read_table(tmp_path).num_rows == 3
