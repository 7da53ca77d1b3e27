"""Whether two short texts say the same words and signs.

Only what is known to carry no meaning is set aside. Any other character must match.
"""

import re
import unicodedata

from anyascii import anyascii

from metagauge.replies.markup import without_citations, without_markup

_LEAD_IN = re.compile(r"^(?:the answer is|it is|it was|it's|that is) ", re.IGNORECASE)
_ARTICLE = re.compile(r"^(?:the|an?) (?=[^\W\d]{2}|\d+[^\W\d]{2}|\d{4}s)")
_LETTERED = re.compile(
    r"(?:[Tt]he )?A (?:blood (?:group|type)"
    r"|(?:blood|positive|negative|major|minor|band|site|antigen|allele|subunit)s?\W*$)"
)
"""Here "A" names one of a lettered series, and is no article."""
_REASON = re.compile(r",? (?:because|since(?! \d)) .*|(?:(?<=^yes)|(?<=^no))[,.!;] .*", re.I)
_SHORT_ANSWER = re.compile(
    r"(?P<word>yes|true|correct|no|false|incorrect)\W+"
    r"(?:it|they|s?he|we|you|i|that|this|there|the \w+)"
    r"(?:'s|'re|'m| (?:am|is|are|was|were|do|does|did|ha[sd]|have|can?|will|wo|would|could|should))"
    r"(?P<negated>n't| ?not)?(?: (?:true|correct|so|the case|(?P<denied>false|incorrect|wrong)))?"
    r"(?:[.,;!]|$| because )"
)
ASIDE = re.compile(r"(.+?) \((.*)\)")
HEDGE = re.compile(
    r"\b(?:or|maybe|perhaps|possibly|unless|actually|wait)\b|\?|, (?:yes|no)$", re.IGNORECASE
)
_ABBREVIATION = re.compile(r"(?![IVX]+$|.$)(?:[A-Z][a-z]?\d?\.?){1,9}")
_SYMBOL = re.compile(r"(?![A-Z]{3,}$)(?=.{2,8}$)(?:[A-Z][a-z]?\d?)+")
_GENOTYPE = re.compile(r"(?:([a-z])\1){1,4}", re.IGNORECASE)
_NO_MEANING = re.compile(
    r"""
      [\s"“”„«»「」,。、¿¡®™]
    | (?<=[^\W\d]{2}); | ;(?!\ ?\w) | ;(?=\ ?[^\W\d]{2})       # but not between symbols
    | (?<=[^\W\d]{2})_(?=[^\W_]{2})                             # but not a subscript
    | (?<!\d)[.:] | [.:](?!\d)                                  # but not within 3.5 or 3:5
    | (?<=[^\W\d]{2})['!?]+(?![=(]) | '(?=[^\W\d])              # but not after n, 5 or f
    | (?<=[^\W\d]{2})\ ?[-\u2014]\ ?(?=[^\W\d]) | (?<=[^\W\d]{2})-(?=\d)
    | (?<=\w)-(?=[^\W\d]{2})                                    # a hyphen, but not a minus
    """,
    re.VERBOSE,
)
_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?|\S")
_PROSE = re.compile(r"[^+*/^=<>\\]*[^\W\d]{3}[^+*/^=<>\\]*")
_REWRITTEN = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"&", " and "),
        (r"\u00d7", "x"),
        (r"\b0(?=\d:\d\d)|(?<=\d)(?:st|nd|rd|th)\b", ""),
        (r"^(?:from|between) (\d+) (?:to|and) (?=\d)|(\d) (?:to|until|through) (?=\d)", r"\1\2-"),
        (r"(?<=\d) ?: ?(?=\d)", ":"),
        (r"(?<=\d) ?(?:bce|b\.c\.(?:e\.)?)$", " bc"),
        (r"^(?:ad|a\.d\.) ?(\d+)$|(\d) ?ce$", r"\1\2 ad"),
        (r"(?<=[a-z\d])\^(?=\d?[+-]$)", ""),  # the charge of an ion
        (r"♯|(?<=\b[a-g])[ -]sharp\b", "#"),
        (r"(?<=\b[a-g])[ -]flat\b", "♭"),
        (r"(?<=[^\W\d]) ?\. ?(?=\d)", " "),
        (r"(?<![\w.])\.(?=\d)", "0."),
    )
]


def same_wording(answer: str, key: str) -> bool:
    """Up to letter case, accents, spacing, the punctuation of prose and a leading article."""
    symbol = _SYMBOL.fullmatch(key) and re.fullmatch(r"\w*[A-Z]\w*", answer, re.ASCII)
    if symbol or (_GENOTYPE.fullmatch(key) and _GENOTYPE.fullmatch(answer)):
        return answer == key  # Co is not CO, nor is Aa aa.
    if answer.casefold() == key.casefold() and any(map(_LETTERED.match, (answer, key))):
        return True
    wanted = tokens(key)
    return tokens(answer) == wanted if wanted else answer.strip() == key.strip() != ""


def answer_forms(answer: str, common_noun: bool = False) -> list[str]:
    """The answer, also without a lead-in, citations, or an explanation that hedges nothing."""
    plain = _LEAD_IN.sub("", without_citations(answer.strip())).strip("*` ").removesuffix(".")
    forms = [answer, plain]
    if re.fullmatch(r"\([^()]+\)|\[[^\[\]]+\]", plain):
        forms.append(plain[1:-1])
    reason = _REASON.search(plain)
    if reason and not HEDGE.search(reason[0]) and not contradicts_itself(plain):
        forms.append(plain[: reason.start()])
    return list(dict.fromkeys([*forms, *names_in(plain, common_noun)]))


def contradicts_itself(answer: str) -> bool:
    """As "Yes, it is not" and "No, it does" do. "Yes, it is not prime" may agree with a claim."""
    said = _SHORT_ANSWER.match(answer.casefold().replace("\u2019", "'"))
    if not said:
        return False
    affirms = bool(said["negated"]) == bool(said["denied"])
    return affirms != (said["word"] in ("yes", "true", "correct"))


def names_in(text: str, common_noun: bool = False, of_key: bool = False) -> list[str]:
    """The parts of "heart attack (myocardial infarction)" that can stand for the whole.

    Brackets may narrow a term, as in "diabetes (insipidus)" or "iron (III)". So they go only if
    they hold an abbreviation or, where no common noun is asked for, a place or an explanation.
    In an answer, one word after another, as in "heparin (aspirin)", may be a second guess.
    """
    parts = ASIDE.fullmatch(text)
    if not parts or HEDGE.search(text) or re.match(r"(?:not|no)\b", text, re.IGNORECASE):
        return []
    head, aside = parts.groups()
    abbreviates = _ABBREVIATION.fullmatch(head) or _ABBREVIATION.fullmatch(aside)
    places = head[0].isupper() and re.fullmatch(r"[A-Z][a-z]+(?:,? [A-Z][a-z]+)*", aside)
    explains = len(aside.split()) > 2 or re.match(r"(?:not|because|since|i\.e\.) ", aside)
    in_doubt = " " not in aside and (places or not (of_key or " " in head))
    renames = abbreviates or (re.search(r"[^\W\d]{3}", aside) and not in_doubt)
    dispensable = abbreviates or (not common_noun and (places or explains))
    return [head] * bool(dispensable) + [aside] * bool(renames)


def tokens(text: str) -> list[str]:
    """Runs of letters, numbers and single signs. Spaces between letters do not count."""
    found: list[str] = []
    for token in words(text):
        if found and token.isalpha() and found[-1].isalpha():
            found[-1] += token
        else:
            found.append(token)
    return found


def words(text: str) -> list[str]:
    """Words in lower case and without accents, numbers and single signs."""
    text = re.sub(r"(?<=[A-Z])-(?=\d)", " ", without_markup(text))  # B-52
    text = re.sub(r"^([*'])(.+)\1$", r"\2", text)
    lettered = _LETTERED.match(text)
    text = text.casefold() if text.isascii() else "".join(map(_plain_letter, text)).casefold()
    text = text.removeprefix("the ") if lettered else _ARTICLE.sub("", text.strip('_" '))
    for pattern, replacement in _REWRITTEN:
        text = pattern.sub(replacement, text)
    if _PROSE.fullmatch(text) and not re.search(r"\w[(\[]", text):
        text = re.sub(r"[()\[\]]", " ", text)
    return _TOKEN.findall(_NO_MEANING.sub(" ", text))


def _plain_letter(character: str) -> str:
    """Latin and Greek letters without their accents. In other scripts, marks tell words apart."""
    script = unicodedata.name(character, "").partition(" ")[0] if character.isalpha() else ""
    if script == "LATIN":
        return anyascii(character)
    return unicodedata.normalize("NFD", character)[0] if script == "GREEK" else character
