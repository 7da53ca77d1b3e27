"""Whether two short texts are the same answer."""

import re
import unicodedata

from metagauge.replies.numbers import sole_number, without_markup

_LONGEST_ANSWER = 2000
_LEAD_IN = re.compile(r"^(?:the answer is|it is|it's|that is) ")
_ARTICLE = re.compile(r"^(?:the|an?) (?=[^\W\d]{2})")
_EXPLANATION = re.compile(r" \(.*\)$|,? (?:because|since) .*|(?<=^yes)[,.] .*|(?<=^no)[,.] .*")
_HEDGE = re.compile(r"\b(?:or|maybe|perhaps|possibly|unless|actually|wait)\b")
_TOKEN = re.compile(r"[^\W\d_]+|(?:(?<!\w)-)?\d+(?:\.\d+)?|[+#^<>=%/*√]|(?<=\w)-$")
_BRACKETS = re.compile(r"[()\[\]]")
_ACCENT = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")


def same_answer(answer: str, key: str) -> bool:
    """Numbers agree by exact value. Text agrees up to letter case, accents, spacing, punctuation
    and a leading article. A key that only occurs inside the answer is no match."""
    if answer.strip() == key:
        return True
    return len(answer) <= _LONGEST_ANSWER and any(_agrees(form, key) for form in _forms(answer))


def _forms(answer: str) -> list[str]:
    """The answer, also without its lead-in and without an explanation that hedges nothing."""
    plain = _LEAD_IN.sub("", without_markup(answer).casefold().removesuffix("."))
    explanation = _EXPLANATION.search(plain)
    if explanation and not _HEDGE.search(explanation[0]):
        return [answer, plain, plain[: explanation.start()]]
    return [answer, plain]


def _agrees(answer: str, key: str) -> bool:
    is_code = re.match(r"0\d|\d+ \d|\(|\[", key)  # 0011 is not 11, nor is the list "1 200" 1200.
    value = None if is_code else sole_number(key.removesuffix("%"), units=False)
    if value is not None:
        return sole_number(answer) == value
    if not _tokens(key):
        return without_markup(answer) == without_markup(key) != ""
    return _tokens(answer) == _tokens(key)


def _tokens(text: str) -> list[str]:
    """Runs of letters, numbers and the signs that carry meaning. Spaces between letters do not."""
    text = _ACCENT.sub("", unicodedata.normalize("NFD", without_markup(text))).casefold()
    text = _ARTICLE.sub("", text.strip("*_\"' ").replace("&", " and "))
    text = re.sub(r"\b0(?=\d:\d\d)|(?<=\d)(?:st|nd|rd|th)\b", "", text)
    tokens: list[str] = []
    for token in _TOKEN.findall(text):
        if tokens and token.isalpha() and tokens[-1].isalpha():
            tokens[-1] += token
        else:
            tokens.append(token)
    if any(token in "+*/^" for token in tokens):
        tokens += [f"{m[0]}{m.start()}" for m in _BRACKETS.finditer(text.replace(" ", ""))]
    # Vowel signs and other marks fall between the tokens, but tell words apart.
    return tokens + [mark for mark in text if unicodedata.category(mark).startswith("M")]
