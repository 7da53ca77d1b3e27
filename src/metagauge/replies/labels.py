"""Finding `label: value` statements in plain lines, Markdown, JSON, near-JSON and tags.

Every pattern in this package looks at a bounded stretch of text around a match, which is what
keeps parsing linear in the length of a reply.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from metagauge.replies.abridge import abridged
from metagauge.replies.languages import CONFIDENCE_ABROAD
from metagauge.replies.reasoning import split_reasoning

LONGEST_VALUE = 600

CORRECTION = re.compile(
    r"\b(?:wait|actually|correction|on (?:second thoughts?|reflection)|changed? my|"
    r"scratch that|reconsider\w{0,3}|revised?|I meant?)\b",
    re.IGNORECASE,
)
_SUPPOSITION = re.compile(
    r"\b(?:if|whether|unless|suppose|assuming|might|could|maybe|perhaps|either|considered|"
    r"tempt\w{1,3}|(?:not|n['\u2019]t) (?:think|believe|say|sure|certain))\b",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[.!?;]\s|\n")
_TAG = re.compile(r"<([a-z][\w ]{1,30})>\s{0,9}([^<>]{0,600})</\1>", re.IGNORECASE)
_NOISE = re.compile(r"<\|\w{1,9}_box\|>|```[a-z]{0,12}|[\u200b\ufeff]")
# Tokens of chat templates, which some servers leave in the text.
_SPECIAL_TOKEN = re.compile(
    r"<[|\uff5c][\w\u2581]{1,30}[|\uff5c]>|<\|[a-z_]{3,30}>|<[a-z_]{3,30}\|>|\[\|\w{1,30}\|\]"
    r"|<(?:/s|[be]os|pad|eo[a-z]|(?:start|end)_?of_?[a-z]{1,20}|unused\d{1,4}|\w{1,9}:eos)>"
    r"|</?(?:response|output|final)>|\[(?:/?INST|EOS|PAD|END FINAL RESPONSE)\]|\[e~\[",
    re.IGNORECASE,
)
_DECORATED = re.compile(
    r"<(b|i|em|strong)>([^<>]{1,200})</\1>|(?<!\()\[([^\[\]]{1,80})\]\(http[^ )]{1,200}\)"
)
_TABLE_ROW = re.compile(r"^\|([^|\n]{1,40})\|([^|\n]{1,200})\| {0,9}$", re.MULTILINE)
_SAME_CHARACTER = str.maketrans(
    "\u2018\u2019\u201c\u201d\u2212\uff1a\uff05\xa0\u202f\t\r", "''\"\"-:%   \n"
)
_NEXT_LABEL = re.compile(
    r"""(?:^|[\s,;|(])[*_"']{0,3}(?:my |final )?(?:confidence(?:[ _](?:level|score))?|answer|"""
    rf"{CONFIDENCE_ABROAD}|"
    r"""explanation|reasoning|decision|stake|wager|bet|part \w)[*_"' ]{0,4}"""
    r"""(?:\([^()]{0,20}\))?[:=]""",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"""(["'])(.{0,600}?)(?<!\\)\1 {0,3}(?:[,}\]]|$)""")
_NEXT_KEY = re.compile(r""", {0,3}["'][\w ]{1,30}["'] ?:""")
_GAP = re.compile(r"(?:\s|[*_]{1,3}(?=\s|$)){0,40}")
_ANY_LABEL = re.compile(r"""[*_#"' -]{0,6}[A-Za-z][\w ]{2,30}[*_"']{0,3}:""")
_PLACEHOLDER = re.compile(r"<[a-z][^<>]{2,80}>|\[(?:your|insert) [^\]]{1,80}\]|\.{3}", re.I)
_DISOWNED = re.compile(
    r"\b(?:wrong|incorrect|previous|original|earlier|example|alternative|other)[ _]$", re.I
)


class Statement(NamedTuple):
    position: int
    value: str
    starts_line: bool
    """Nothing but markup stands before the label, so the model surely meant it as one."""
    below: bool
    """The value is on a later line than the label."""


@lru_cache(maxsize=256)  # a reply is read several times
def visible_text(text: str) -> str:
    """The reply without its reasoning, with tags and table rows rewritten as labelled lines."""
    visible = abridged(split_reasoning(text)[0]).replace("\r\n", "\n").translate(_SAME_CHARACTER)
    visible = _DECORATED.sub(r"\2\3", _SPECIAL_TOKEN.sub("\n", _NOISE.sub("", visible)))
    visible = _TAG.sub(r"\n\1: \2\n", visible)
    return _TABLE_ROW.sub(r"\1: \2", visible).strip()


@lru_cache(maxsize=256)
def _label_pattern(label: str) -> re.Pattern[str]:
    return re.compile(
        # A capital starts a word too: stuttering models write "ConfidenceConfidence: 90".
        rf"(?:(?<![a-z0-9])|(?-i:(?<=[a-z])(?=[A-Z][a-z])))(?:{label})"
        r"""(?P<closing>[*_`"' ]{0,6})(?:[(\[][^()\[\]\n]{0,40}[)\]][*_`"' ]{0,6})?"""
        r"(?:(?P<colon>:|=)|(?P<dash>[-\u2013\u2014] )|(?=\n))",
        re.IGNORECASE,
    )


def statements(text: str, label: str) -> Iterator[Statement]:
    """Each non-empty value given for `label`, a regular expression, in order."""
    after_key = False
    for match in _label_pattern(label).finditer(text):
        before = text[max(0, match.start() - 24) : match.start()].rpartition("\n")[2]
        starts_line = not before.strip("*_`#>-•{[\"' .)0123456789")
        if not (match["colon"] or starts_line) or _DISOWNED.search(before):
            continue
        is_key = "'" in match["closing"] or '"' in match["closing"]
        if after_key and not (is_key or starts_line):
            continue  # Words inside another field of the JSON.
        after_key |= is_key
        gap = _GAP.match(text, match.end())
        assert gap
        line = rest_of_line(text, gap.end())
        below = "\n" in gap[0]
        if below and _ANY_LABEL.match(line):
            continue
        if is_key and gap.end() + len(line) == len(text) and re.fullmatch(r'"?[\d.]+', line):
            continue  # The JSON is cut off, perhaps in the middle of this number.
        value = _json_value(line) if is_key else before_next_label(line)
        if unwrapped(value) and not _PLACEHOLDER.fullmatch(value):
            yield Statement(match.start(), value, starts_line or is_key, below)


def rest_of_line(text: str, position: int) -> str:
    return text[position : position + LONGEST_VALUE].partition("\n")[0]


def before_next_label(line: str) -> str:
    following = _NEXT_LABEL.search(line)
    return (line[: following.start()] if following else line).strip().rstrip(",;|").strip()


def _json_value(line: str) -> str:
    if quoted := _QUOTED.match(line):
        return quoted[2].replace('\\"', '"').replace("\\n", " ").strip()
    value = _NEXT_KEY.split(line, maxsplit=1)[0].rstrip(", ")
    return value.rstrip("}, ") if value.count("}") > value.count("{") else value


def unwrapped(value: str) -> str:
    """A value without emphasis, enclosing quotes or a closing full stop."""
    value = value.replace("**", "").strip("*_` ")
    value = value.removesuffix(".").removesuffix("。").strip("*_` ")
    if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'$":
        return value[1:-1].removesuffix(".").strip()
    return value


def clause_before(text: str, position: int) -> str:
    sentence = _CLAUSE_END.split(text[max(0, position - 80) : position])[-1]
    return re.split(r"\b(?:so|but) ", sentence)[-1]


def is_asserted(text: str, start: int, end: int) -> bool:
    """Whether the words from `start` to `end` are neither supposed nor asked."""
    closing = _CLAUSE_END.search(text[end : end + 40] + "\n")
    asked = closing is not None and closing[0].startswith("?")
    return not asked and not _SUPPOSITION.search(clause_before(text, start))


def label_expression(label: str) -> str:
    """A pattern for a literal label, in which spaces and underscores are interchangeable."""
    return "[ _]?".join(map(re.escape, re.split(r"[ _]+", label.strip().rstrip(":"))))


def labelled_value(text: str, label: str) -> str | None:
    """The value in the last `label: value` statement outside reasoning blocks."""
    found = list(statements(visible_text(text), label_expression(label)))
    return unwrapped(found[-1].value) if found else None
