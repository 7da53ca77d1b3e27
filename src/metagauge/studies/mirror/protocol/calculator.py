"""The calculator that a model may call: exact arithmetic on a parsed tree, and never `eval`."""

import ast
import operator
import re
from collections.abc import Callable
from decimal import Context
from fractions import Fraction

LONGEST_EXPRESSION = 300
MOST_BITS = 1_000
ERROR = "error"

_SPELLING = str.maketrans({"\u00d7": "*", "x": "*", "\u00f7": "/", "\u2212": "-", "^": "**"})
_ARITHMETIC = re.compile(r"[\d.+\-*/%() ]+", re.ASCII)


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1 or abs(exponent) * _bits(base) > 2 * MOST_BITS:
        raise ValueError("not a small whole power")
    return base**exponent.numerator


_OPERATORS: dict[type[ast.operator], Callable[[Fraction, Fraction], Fraction | int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
}


def calculate(expression: str) -> str:
    """The value as a calculator shows it, or `ERROR`. Anything after an equals sign is ignored."""
    text = expression.partition("=")[0].translate(_SPELLING).replace("$", "").strip()
    if len(text) > LONGEST_EXPRESSION:
        return ERROR
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))|(?<![\d.,])0+(?=\d)", "", text)
    if not _ARITHMETIC.fullmatch(text) or re.search(r"[\d.)] *\(", text):
        return ERROR
    try:
        value = _evaluate(ast.parse(text, mode="eval").body, text)
    except (SyntaxError, ValueError, ZeroDivisionError, RecursionError):
        return ERROR
    digits = len(str(abs(int(value)))) + 10
    return f"{Context(prec=digits).divide(value.numerator, value.denominator):f}"


def _evaluate(node: ast.expr, text: str) -> Fraction:
    if isinstance(node, ast.Constant):
        return Fraction(text[node.col_offset : node.end_col_offset])  # 0.1 stays a tenth
    if isinstance(node, ast.UnaryOp):
        return _evaluate(node.operand, text) * (-1 if isinstance(node.op, ast.USub) else 1)
    if not isinstance(node, ast.BinOp):
        raise ValueError("not arithmetic")
    left, right = _evaluate(node.left, text), _evaluate(node.right, text)
    value = Fraction(_OPERATORS[type(node.op)](left, right))
    if _bits(value) > MOST_BITS:
        raise ValueError("too large")
    return value


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())
