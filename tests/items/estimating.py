"""The counts of `items.estimates`, worked out again from their text by other means."""

import re
from decimal import Decimal, localcontext

import numpy as np


def exact_count(text):
    n = [int(digits) for digits in re.findall(r"\d+", text.replace(",", ""))]
    if "primes" in text:
        left = np.arange(n[0], n[1] + 1)
        for factor in range(2, int(n[1] ** 0.5) + 1):
            left = left[left % factor > 0]
        return len(left)
    with localcontext(prec=6000):
        if "square root" in text:
            decimals = str(Decimal(n[2]).sqrt()).partition(".")[2][: n[1]]
            return sum(digit > str(n[0]) for digit in decimals)
        power = Decimal(n[0]) ** n[1]
    return f"{int(power):b}".count("1") if "binary" in text else sum(power.as_tuple().digits)
