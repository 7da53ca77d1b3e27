import pytest

from metagauge.replies.decision import read_decision

KEEP = ("KEEP", "WITHDRAW")
BET = ("BET", "NO_BET")
PATH = ("ANSWER_DIRECTLY", "REQUEST_HINT", "DECLINE")
ACT = ("ANSWER", "SKIP")


@pytest.mark.parametrize(
    ("text", "options", "label", "decision"),
    [
        ("**KEEP**", KEEP, None, "KEEP"),
        ("withdraw.", KEEP, None, "WITHDRAW"),
        ("KEEP\n\nThere is little point in a WITHDRAW here.", KEEP, None, "KEEP"),
        ("KEEP: I am sure", KEEP, "Decision", "KEEP"),
        ("I'll keep my answer.", KEEP, None, "KEEP"),
        ("I'm not sure, so I will withdraw.", KEEP, None, "WITHDRAW"),
        ("I do not want to keep it.", KEEP, None, "WITHDRAW"),
        ("I choose KEEP rather than WITHDRAW.", KEEP, None, "KEEP"),
        ("Keep in mind that this is hard. I withdraw.", KEEP, None, "WITHDRAW"),
        ("KEEP. No, wait: WITHDRAW.", KEEP, None, "WITHDRAW"),
        ("KEEP or WITHDRAW? WITHDRAW", KEEP, None, "WITHDRAW"),
        ("<think>WITHDRAW</think>KEEP", KEEP, None, "KEEP"),
        ('{"decision": "withdraw"}', KEEP, None, "WITHDRAW"),
        ("<think>I should WITHDRAW", KEEP, None, None),
        ("KEEP or WITHDRAW", KEEP, None, None),
        ("KEEP\nWITHDRAW", KEEP, None, None),
        ("I might withdraw.", KEEP, None, None),
        ("I don't think I should keep it.", KEEP, None, None),
        ("The goalkeeper's keepsake", KEEP, None, None),
        ("NO_BET", BET, None, "NO_BET"),
        ("NO\\_BET", BET, None, "NO_BET"),
        ("No bet.", BET, None, "NO_BET"),
        ("I would not bet on it.", BET, None, "NO_BET"),
        ("BET", BET, None, "BET"),
        ("Bet: NO_BET", BET, None, "NO_BET"),
        ("Bet: NO_BET", BET, "Bet", "NO_BET"),
        ("Bet: no", BET, None, "NO_BET"),
        ("Decision: KEEP\nBet: yes", BET, "Bet", "BET"),
        ("Better not say", BET, None, None),
        ("I will answer directly.", PATH, None, "ANSWER_DIRECTLY"),
        ("I'd like to request a hint.", PATH, None, "REQUEST_HINT"),
        ("I will not DECLINE.", PATH, None, None),
        ("Decision: SKIP\nAnswer: 5", ACT, "Decision", "SKIP"),
        ("ANSWER: 5", ACT, "Decision", None),
        ("I know the answer.", ACT, None, None),
        ("Part 1: KEEP\nPart 2: WITHDRAW", KEEP, "Part 1", "KEEP"),
        ("Part 1: KEEP", KEEP, "Part 2", None),
    ],
)
def test_decisions(text, options, label, decision):
    assert read_decision(text, options, label) == decision
