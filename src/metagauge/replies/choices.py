"""Which option a piece of text names."""

import re
from collections.abc import Sequence

from metagauge.replies.labels import unwrapped
from metagauge.replies.markup import without_markup
from metagauge.replies.numbers import is_numeral, sole_number
from metagauge.replies.wording import answer_forms, same_wording

_LEAD_IN = re.compile(r"""(?:[*_"'(\[<\s]|(?:the )?(?:option|choice|letter)\b:?){0,9}""", re.I)
_CLOSING = "*_\"')]>"
_CONNECTIVE = re.compile(r" (?:is|because|since|as|with|seems|which|here|confidence)\b", re.I)
_DOUBT = re.compile(r"\?| is(?: wrong| incorrect| not\b|n't)")
_THEN_NAME = re.compile(r"(.{1,300}) \((?:[Oo]ption )?([A-Z])\)\W{0,3}")
_ALSO_WORDS = ("A", "I")


class Choices:
    """The options of one question: their names (letters, as a rule) and perhaps their texts."""

    def __init__(self, names: Sequence[str], texts: Sequence[str] = ()) -> None:
        self.names = tuple(names) or tuple("ABCDEFGHIJ")
        self._by_name = {name.casefold(): name for name in self.names}
        self._texts = dict(zip(self.names, map(_comparable, texts), strict=False))
        any_name = "|".join(map(re.escape, sorted(self.names, key=len, reverse=True)))
        self._name = re.compile(rf"(?:{any_name})(?![^\W_]|[-+#'.][^\W_]|[+#♯♭])", re.IGNORECASE)
        self._second_name = re.compile(
            rf"(?:,? \(?(?i:or|and)(?: maybe| possibly| perhaps)? | ?[,/&|] ?)(?i:option )?[(*]?"
            rf"(?:{any_name})(?!\w|'\w| (?!or\b|and\b)[a-z])"
        )

    def named_by(self, value: str) -> str | None:
        """The one option that the value starts by naming, or whose text it is."""
        value = without_markup(value)
        lead_in = _LEAD_IN.match(value)
        match = self._name.match(value, lead_in.end() if lead_in else 0)
        name = match and self._by_name.get(match[0].casefold())
        if not match or not name:
            return self.with_text(value)
        marked = value[match.end() :]
        rest = marked.lstrip(_CLOSING)
        if not rest.strip(". "):
            return name
        if whole := self._with_exact_text(value):
            return whole
        if _DOUBT.match(rest) or self._second_name.match(rest):
            return None
        if described := self._with_exact_text(rest.lstrip(".:,- ")):
            return name if described == name else None
        runs_on = re.match(r" [^\W\d]", marked) and not _CONNECTIVE.match(marked)
        if len(name) == 1 and runs_on and (name in _ALSO_WORDS or match[0] != name):
            return self.with_text(value)
        return name

    def with_text(self, value: str) -> str | None:
        """The option that has this text, or else the only one with its words or its number."""
        if not self._texts:
            return None
        if exact := self._with_exact_text(value):
            return exact
        both = _THEN_NAME.fullmatch(value)
        if both and self._with_exact_text(both[1]) == both[2]:
            return both[2]
        forms = answer_forms(value)
        found = [
            name for name, text in self._texts.items() if any(_says(form, text) for form in forms)
        ]
        if not found and (number := sole_number(value, units=False)) is not None:
            found = [name for name, text in self._texts.items() if sole_number(text) == number]
        return found[0] if len(found) == 1 else None

    def _with_exact_text(self, value: str) -> str | None:
        wanted = _comparable(value)
        found = [name for name, text in self._texts.items() if text and text == wanted]
        return found[0] if len(found) == 1 else None


def _says(value: str, text: str) -> bool:
    if is_numeral(text) and not re.match(r"\d+[ /]\d", text):  # "1 200" may be a list.
        return sole_number(value) == sole_number(text)
    return same_wording(value, text)


def _comparable(text: str) -> str:
    text = unwrapped(without_markup(text)).casefold()
    return text[1:-1] if text.startswith("(") and text.endswith(")") else text
