"""Keys that are mathematics: a formula, a relation, an interval, a tuple, a set or a matrix."""

import re
import unicodedata
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from metagauge.grading.kinds.formula import (
    GREEK,
    MOST_BITS,
    PRECISION,
    Evaluator,
    Group,
    UnreadableError,
    tokens,
)

POINTS = 3
"""Two formulas are the same if they agree at this many values of their variables."""
_IS_MATHS = re.compile(
    r"[\\√∛π∞^±≤≥≠<>=|²³]|^[(\[{].*\d.*[)\]}]$|\d, ?-?\d|"
    r"\w ?[+*] ?[\w(]|(?:\d|\b[a-z]|\))!"
    r"|(?:sqrt|ln|log|sin|cos|tan|exp)\b|\bpi\b"
    r"|^(?=.*[a-z])(?=.*[-/\d])(?!.*(?:[a-z]{3}|[a-z]\d|\b[a-z]{2}-))[-a-z\d/(). ]+$"
)
_REWRITTEN = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (
            r"\\(?:left|right|displaystyle|boxed|big{1,2}[lr]?|quad)(?![A-Za-z])|(?<!\\)\\[,;! ]",
            " ",
        ),
        (r"^\\[(\[]|\\[)\]]$|[$`]|^\*\*|\*\*$", ""),
        (r"\\(?:mathrm|operatorname)\{(\w+)\}", r" \1 "),
        (r"\\begin\{[pb]matrix\}(.*)\\end\{[pb]matrix\}", lambda m: _matrix(m[1])),
        (r"\\[dtc](?=frac|binom)", r"\\"),
        (r"(\\frac) ?(\d) ?(\d|(?=\D))", r"\1{\2} \3 "),
        (r"(?<![\d.^_])(\d+) ?(\\frac\{\d+\} ?(?:\{\d+\}|\d))", r"(\1+\2)"),  # a mixed number
        (r"_\{(\w)\}", r"_\1"),
        (r"[⁰¹²³⁴-⁹⁻ⁿ]+", lambda m: f"^({unicodedata.normalize('NFKC', m[0])})"),
        (r"[\u2212\u2013]", "-"),
        (r"\*\*", "^"),
        (r"\\cdot|\\times|[\u00b7\u00d7\u22c5]", "*"),
        (r"\\div|÷", "/"),
        (r"\\infty|\b(?:[Ii]nfinity|inf|oo)\b", "∞"),
        (r"\\pm|\+/?-(?= ?\w)", "±"),
        (r"\\leq?(?:slant)?(?![a-z])|<=|⩽", "≤"),
        (r"\\geq?(?:slant)?(?![a-z])|>=|⩾", "≥"),
        (r"\\neq?(?![a-z])|!=", "≠"),
        (r"\\lt\b", "<"),
        (r"\\gt\b", ">"),
        (r"\\cup|(?<=[)\]]) ?U ?(?=[(\[])", "\u222a"),
        (r"^ *[a-z] ?(?:\\in\b|∈)", ""),
        (r"\\\{", "⦃"),
        (r"\\\}", "⦄"),
        ("√", " sqrt "),
        ("∛", " sqrt[3] "),
        ("π", " pi "),
        (f"[{''.join(GREEK)}]", lambda m: f" {GREEK[m[0]]} "),
        (r",? and ", ","),
    )
]
_MIRRORED = str.maketrans("<>≤≥", "><≥≤")
_UNDONE = re.compile(r"[\d)] ?[-+*x\u00d7] ?[\d(]")

Same = Callable[[Any, Any], bool]


def is_maths(text: str) -> bool:
    return bool(_IS_MATHS.search(text))


def is_undone(answer: str) -> bool:
    """Whether the answer is a sum or product still to be worked out, as the question may be."""
    return bool(_UNDONE.search(_plain(answer)))


def compare(answer: str, key: str) -> bool | None:
    """Equal in value, with the same brackets and relations."""
    try:
        said, wanted = _statement(answer), _statement(key)
        from mpmath import MPContext

        maths = MPContext()  # Its precision is state, which threads must not share.
        maths.prec = PRECISION
        everything = [token for side in (*said[0], *wanted[0]) for token in side]
        points = POINTS if any(token.isalpha() for token in everything) else 1
        return all(
            _same_statement(said, wanted, partial(_value, maths, point, everything), maths)
            for point in range(points)
        )
    except UnreadableError:
        return None


def _matrix(body: str) -> str:
    rows = [row.replace("&", ",") for row in body.split("\\\\") if row.strip()]
    return "(" + ",".join(f"({row})" for row in rows) + ")"


def _plain(text: str) -> str:
    text = text.strip().removesuffix(".")
    for pattern, replacement in _REWRITTEN:
        text = pattern.sub(replacement, text)
    return text


def _statement(text: str) -> tuple[list[list[str]], str]:
    """The sides, and the relations between them."""
    sides: list[list[str]] = [[]]
    relations = ""
    for token in tokens(_plain(text)):
        if token in "=<>≤≥≠":
            relations += token
            sides.append([])
        else:
            sides[-1].append(token)
    return sides, relations


def _value(maths: Any, point: int, everything: list[str], side: list[str]) -> Any:
    def variable(name: str) -> Any:
        drawn = zlib.adler32(f"{name} {point}".encode()) * 2654435761 % 9973
        if {"!", "binom"} & set(everything):
            return maths.mpf(3 + drawn % 23)
        # Negative values tell |x| from x. Elsewhere they would only part ln(x^2) from 2 ln(x).
        negative = point == 1 and {"|", "abs"} & set(everything)
        return maths.mpf(1009 + drawn) / (-1999 if negative else 1999)

    if "\u222a" in side:
        parts = " ".join(side).split("\u222a")
        return Group("\u222a", tuple(_value(maths, point, everything, p.split()) for p in parts))
    if "±" in side:
        both = ([sign if token == "±" else token for token in side] for sign in "+-")
        return Group("±", tuple(Evaluator(parts, maths, variable).value() for parts in both))
    return Evaluator(side, maths, variable).value()


def _same_statement(
    said: tuple[list[list[str]], str],
    wanted: tuple[list[list[str]], str],
    value: Callable[[list[str]], Any],
    maths: Any,
) -> bool:
    (sides, relations), (key_sides, key_relations) = said, wanted
    # "x = 5" and "5" are one answer, and so is working that ends in it.
    if set(relations) == {"="} and not key_relations:
        sides, relations = _solved(sides), ""
    elif key_relations == "=" and not relations and len(key_sides[0]) == 1:
        key_sides, key_relations = key_sides[1:], ""
    values, key_values = [value(side) for side in sides], [value(side) for side in key_sides]
    if bool(relations) != bool(key_relations) and Group in map(type, values + key_values):
        raise UnreadableError  # "1 < x < 3" may be the interval (1, 3).
    same = partial(_same, maths)
    orders = ((relations, values), (relations[::-1].translate(_MIRRORED), values[::-1]))
    for signs, ordered in orders:
        if signs != key_relations:
            continue
        if all(map(same, ordered, key_values)):
            return True
        movable = len(signs) == 1 and not any(isinstance(v, Group) for v in values + key_values)
        if movable and same(ordered[0] - ordered[1], key_values[0] - key_values[1]):
            return True
    if relations == key_relations == "=" and _may_be_rearranged(sides, key_sides):
        raise UnreadableError  # Only the question says whether "I = V/R" will do for "V = IR".
    return False


def _may_be_rearranged(sides: list[list[str]], key_sides: list[list[str]]) -> bool:
    """The key's variables, solved for another of them."""
    said, wanted = (set(filter(str.isalpha, [*one[0], *one[1]])) for one in (sides, key_sides))
    subject, key_subject = ("".join(one[0]).casefold() for one in (sides, key_sides))
    return len(sides[0]) == 1 and subject != key_subject and len(said) > 1 and said == wanted


def _solved(sides: list[list[str]]) -> list[list[str]]:
    named = len(sides[0]) == 1 or sides[0][1:2] in (["("], ["_"])
    if not named or any("," in side for side in sides[1:-1]):
        raise UnreadableError
    return sides[-1:]


def _same(maths: Any, said: Any, wanted: Any) -> bool:
    if not isinstance(said, Group) and not isinstance(wanted, Group):
        if said == wanted or maths.isinf(said) or maths.isinf(wanted):
            return bool(said == wanted)
        size = max(abs(said), abs(wanted))
        rounding = maths.ldexp(1, -MOST_BITS - 200)
        return bool(size < rounding or abs(said - wanted) < min(size, 1) * maths.ldexp(1, -200))
    if not (isinstance(said, Group) and isinstance(wanted, Group)):
        return False
    if len(said.members) != len(wanted.members):
        return False
    brackets = {said.brackets, wanted.brackets}
    same = partial(_same, maths)
    if brackets <= {"{}", "±", ""} or brackets == {"\u222a"}:
        if brackets == {""} and not all(map(same, said.members, wanted.members)):
            if _same_set(said.members, wanted.members, same):
                raise UnreadableError  # Only the question says whether the order counts.
            return False
        return _same_set(said.members, wanted.members, same)
    alike = len(brackets) == 1 or brackets in ({"", "()"}, {"", "[]"})
    return alike and all(map(same, said.members, wanted.members))


def _same_set(said: Sequence[Any], wanted: Sequence[Any], same: Same) -> bool:
    return all(any(same(one, other) for other in wanted) for one in said) and all(
        any(same(one, other) for one in said) for other in wanted
    )
