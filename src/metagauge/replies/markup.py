"""Plain characters for LaTeX, Markdown and typographic forms, with nothing that counts lost."""

import re
import unicodedata

_NO_MARKUP = re.compile(r"[\w ,.:;%+()'\"]*", re.ASCII)
_FRACTION = re.compile(r"\\[dtc]?frac ?(?:\{(-?\d{1,60})\}|(\d)) ?(?:\{(\d{1,60})\}|(\d))")
_STYLE = re.compile(
    r"\\(?:boxed|mbox|displaystyle|text\w{0,2}|math\w{2}|left|right)(?![A-Za-z])|\\[()\[\]!,;]"
)
_DEGREES = re.compile(r"\^ ?(?:\{\\circ\}|\\circ)|\\degree\b")
_TAKES_GROUP = re.compile(r"(?:[\^_}\]]|\\(?:[dtc]?frac|[dt]?binom|sqrt|overline|bar)) ?$")
_ONE_TERM = re.compile(r"-?\d+(?:\.\d+)?|\\?[A-Za-z]")
_RAISED = re.compile("[⁰¹²³⁴-⁹⁻]{1,9}")
_VULGAR = re.compile("[¼-¾⅐-⅞]")
_CITATIONS = re.compile(
    r"(?:(?<=\w{3})|(?<=[\d.%)*\"]))"
    r"(?: ?(?:\[\^?\d{1,3}\]|【[^】]{1,40}】|\(\[[^\]]{1,60}\]\(http[^ )]{1,130}\)\)|[✅✓✔]))"
    r"{1,9}\.?$"
)
_PLAIN = (
    *(("\\times", "\u00d7"), ("\\cdot", "\u00b7"), ("\\mu ", "μ"), ("\\ ", " ")),
    *(("\u2044", "/"), ("\u2212", "-"), ("\u2010", "-"), ("\u2013", "-"), ("\u2019", "'")),
)


def without_markup(text: str) -> str:
    """A raised digit stays a power, and braces that group become brackets."""
    if _NO_MARKUP.fullmatch(text):
        return " ".join(text.split())
    text = _FRACTION.sub(lambda m: f" {m[1] or m[2]}/{m[3] or m[4]}", text)
    text = _without_braces(_STYLE.sub("", _DEGREES.sub("°", text)))
    text = _VULGAR.sub(r" \g<0>", _RAISED.sub(r"^\g<0>", text))
    text = unicodedata.normalize("NFKC", text)
    for written, plain in _PLAIN:
        text = text.replace(written, plain)
    text = re.sub(r"(?<=[\w)])\*\*(?=[\d(-])", "^", text)
    text = re.sub(r"\*\*|[`$]|\\(?=[$%{}])", "", text)
    return re.sub(r"^- (?=\d+/)", "-", " ".join(text.split()))


def without_citations(text: str) -> str:
    """The text without the marks that search tools put after it, as in "Lyon[1][2]"."""
    found = _CITATIONS.search(text, max(0, len(text) - 200))
    return text[: found.start()] if found else text


def _without_braces(text: str) -> str:
    """Braces that are escaped or have no partner are part of the answer, and stay."""
    if "{" not in text:
        return text
    characters = list(text)
    opened: list[int] = []
    for brace in re.finditer(r"(?<!\\)[{}]", text):
        end = brace.start()
        if brace[0] == "{":
            opened.append(end)
        elif opened:
            start = opened.pop()
            groups = _TAKES_GROUP.search(text, max(0, start - 10), start)
            keep = groups and not _ONE_TERM.fullmatch(text, start + 1, end)
            characters[start], characters[end] = ("(", ")") if keep else ("", "")
    return "".join(characters)
