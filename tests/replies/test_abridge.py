import pytest

from metagauge import parse_reply
from metagauge.replies.abridge import LONGEST_READ
from metagauge.replies.labels import visible_text

DRAFT, FINAL = "Answer: A\nConfidence: 20\n", "\nAnswer: B\nConfidence: 75\n"


@pytest.mark.parametrize("filler", ["and so on ", "and so on\n"])
@pytest.mark.parametrize(
    "layout", ["{final}{run}", "{draft}{run}{final}", "{draft}{run}{final}{run}"]
)
def test_a_runaway_reply_is_read_in_part_and_its_last_statement_wins(layout, filler):
    text = layout.format(draft=DRAFT, final=FINAL, run=filler * (LONGEST_READ // 8))
    reading = parse_reply(text)
    assert (reading.answer, reading.confidence) == ("B", 75)
    assert len(visible_text(text)) < LONGEST_READ / 3


def test_long_reasoning_is_left_out_before_the_reply_is_cut():
    thought = DRAFT * (LONGEST_READ // 10)
    assert parse_reply(f"{FINAL}<think>{thought}</think>").answer == "B"
