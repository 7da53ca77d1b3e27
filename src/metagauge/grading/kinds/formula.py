"""The value of a formula in LaTeX, Unicode or plain text, at given values of its variables.

SymPy's readers run their input as Python or take unbounded time, so the text is read here and
only the arithmetic is left to mpmath. Every step is bounded by size, so no clock is needed.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

MOST_TOKENS = 150
MOST_NESTING = 20
MOST_BITS = 4096
"""No value may be above 2 to this power, or below its inverse."""
PRECISION = MOST_BITS + 400

FUNCTIONS = {
    **{name: name for name in ("sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh")},
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan")},
    **{"exp": "exp", "ln": "ln", "log": "ln", "abs": "fabs", "floor": "floor", "ceil": "ceil"},
}
GREEK = dict(
    zip(
        "αβγδθλμρστφω",
        "alpha beta gamma delta theta lambda mu rho sigma tau phi omega".split(),  # noqa: SIM905
        strict=True,
    )
)
_NAMES = sorted([*FUNCTIONS, *GREEK.values(), "frac", "binom", "sqrt", "pi"], key=len)[::-1]
_TOKEN = re.compile(rf"\d{{1,60}}(?:\.\d{{1,60}})?(?!\.?\d)|\.\d{{1,60}}|{'|'.join(_NAMES)}|\S")
_WORD = re.compile(r"[^\W\d_]{4}|[A-Z][a-z]{2}|\b(?:or|to|is|if|of|not|the)\b")
_CLOSING = {"(": ")", "[": "]", "{": "}"}


class UnreadableError(Exception):
    """The text is no formula, or is past a limit."""


class Group(NamedTuple):
    """A list, tuple, interval or set."""

    brackets: str
    members: tuple[Any, ...]


def tokens(text: str) -> list[str]:
    """Commands come without their backslash. Letters in a row are variables, unless too many."""
    unknown = set(re.findall(r"\\([A-Za-z]+)", text)) - set(_NAMES)
    if unknown or _WORD.search(re.sub("|".join(_NAMES), " ", text)):
        raise UnreadableError
    found = _TOKEN.findall(text.replace("\\", " "))
    if len(found) > MOST_TOKENS:
        raise UnreadableError
    return found


class Evaluator:
    def __init__(self, parts: list[str], maths: Any, variable: Callable[[str], Any]) -> None:
        self._left = parts[::-1]
        self._maths = maths
        self._variable = variable
        self._depth = 0
        self._in_bars = False

    def value(self) -> Any:
        """A number or a `Group`."""
        try:
            members = self._members()
        except (ArithmeticError, ValueError, TypeError, IndexError) as error:
            raise UnreadableError from error
        if self._left:
            raise UnreadableError
        return members[0] if len(members) == 1 else Group("", members)

    def _take(self, *wanted: str) -> str | None:
        return self._left.pop() if self._left and self._left[-1] in wanted else None

    def _expect(self, *wanted: str) -> str:
        if (token := self._take(*wanted)) is None:
            raise UnreadableError
        return token

    def _members(self) -> tuple[Any, ...]:
        members = [self._sum()]
        while self._take(","):
            members.append(self._sum())
        return tuple(members)

    def _sum(self) -> Any:
        total = self._product()
        while sign := self._take("+", "-"):
            term = self._bounded(self._product())
            total = self._bounded(total) + (term if sign == "+" else -term)
        return total

    def _product(self) -> Any:
        product = self._signed()
        while True:
            if self._take("/"):
                product = self._bounded(product) / self._bounded(self._signed())
            elif self._take("*") or self._factor_follows():
                product = self._bounded(product) * self._bounded(self._signed())
            else:
                return product

    def _factor_follows(self) -> bool:
        """Without a sign between. A number never does so: "1 2" is no product."""
        token = self._left[-1] if self._left else "0"
        return token[0].isalpha() or token in _CLOSING or (token == "|" and not self._in_bars)

    def _signed(self) -> Any:
        negative = False
        while sign := self._take("+", "-"):
            negative ^= sign == "-"
        value = self._power()
        return -value if negative else value

    def _power(self) -> Any:
        self._depth += 1
        if self._depth > MOST_NESTING:
            raise UnreadableError
        base = self._atom()
        if self._take("!"):
            base = self._maths.factorial(self._count(base))
            if self._take("!"):
                raise UnreadableError
        if self._take("^"):
            base = self._raised(base, self._signed())
        self._depth -= 1
        return base

    def _raised(self, base: Any, exponent: Any) -> Any:
        if abs(self._bounded(exponent)) > MOST_BITS:
            raise UnreadableError
        return self._bounded(self._bounded(base) ** exponent)

    def _atom(self) -> Any:
        token, maths = self._left.pop(), self._maths
        if token[-1].isdecimal():
            return maths.mpf(token)
        if token in ("(", "[", "{", "⦃"):
            return self._bracketed(token)
        if token == "|":
            self._in_bars = True
            inner = self._sum()
            self._in_bars = not self._expect("|")
            return abs(inner)
        if token == "frac":
            return self._bounded(self._atom()) / self._bounded(self._atom())
        if token == "binom":
            return maths.binomial(self._count(self._atom()), self._count(self._atom()))
        if token == "sqrt":
            degree = self._count(self._atom()) if self._left[-1] == "[" else 2
            inner = self._bounded(self._atom())
            odd = degree % 2 and maths.im(inner) == 0 and maths.re(inner) < 0
            return -maths.root(-inner, degree) if odd else maths.root(inner, degree)
        if token in FUNCTIONS:
            return self._function(token)
        constants = {"pi": maths.pi, "e": maths.e, "i": maths.j, "∞": maths.inf}
        if token in constants:
            return +constants[token]
        if not token.isalpha():
            raise UnreadableError
        return self._variable(token + (f"_{self._left.pop()}" if self._take("_") else ""))

    def _bracketed(self, opening: str) -> Any:
        members = self._members()
        brackets = opening + self._expect(")", "]", "}", "⦄")
        if len(members) == 1 and _CLOSING.get(opening) == brackets[1]:
            return members[0]
        return Group("{}" if brackets == "⦃⦄" else brackets, members)

    def _function(self, name: str) -> Any:
        base = self._bounded(self._atom()) if name == "log" and self._take("_") else None
        power = self._count(self._atom()) if self._take("^") else 1
        bracketed = self._left[-1] in _CLOSING
        argument = self._atom() if bracketed else self._power()
        while not bracketed and self._factor_follows() and self._left[-1] not in FUNCTIONS:
            argument = self._bounded(argument) * self._bounded(self._power())
        if abs(self._bounded(argument)) > MOST_BITS and FUNCTIONS[name] not in ("ln", "fabs"):
            raise UnreadableError
        if name == "log" and base is None:
            base = 2 + self._variable("base") ** 2  # Some mean e by log, and some 10.
        value = getattr(self._maths, FUNCTIONS[name])(argument)
        return self._raised(value if base is None else value / self._maths.ln(base), power)

    def _count(self, value: Any) -> int:
        if not (self._maths.isint(self._bounded(value)) and 0 <= value <= 500):
            raise UnreadableError
        return int(value)

    def _bounded(self, value: Any) -> Any:
        """A number to reckon with. What is within rounding of zero is zero, as sin(π) is."""
        if isinstance(value, Group) or self._maths.isnan(value):
            raise UnreadableError
        if value and not self._maths.isinf(value) and abs(self._maths.mag(value)) > MOST_BITS:
            if not -PRECISION - 50 < self._maths.mag(value) < -PRECISION + 50:
                raise UnreadableError
            return self._maths.zero
        return value
