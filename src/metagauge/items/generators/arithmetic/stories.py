"""Arithmetic about things: stocks, bills and units."""

from metagauge.items.generators.cast import listed
from metagauge.items.generators.quantities import PEOPLE, calculation_problem, with_digits
from metagauge.items.problem import Problem, number_problem
from metagauge.items.rng import Rng

GOODS = ("pen", "cup", "book", "hat", "lamp", "ball", "plate", "candle", "towel", "kite", "rug")
INVENTED_UNITS = ("zib", "dak", "mip", "florp", "quen", "trell", "snerk", "vorn", "plink", "grell")
METRIC_UNITS = (
    ("metres", "centimetres", 100),
    ("kilometres", "metres", 1000),
    ("centimetres", "millimetres", 10),
    ("kilograms", "grams", 1000),
    ("litres", "millilitres", 1000),
    ("dollars", "cents", 100),
    ("grams", "milligrams", 1000),
)
INCHES_IN = {"miles": 63360, "furlongs": 7920, "yards": 36, "feet": 12, "inches": 1}


def word_problems(rng: Rng, level: int) -> Problem:
    return rng.pick((_stock, _bill))(rng, level)


def unit_conversion(rng: Rng, level: int) -> Problem:
    if level == 1:
        return _metric(rng, level)
    return rng.pick((_metric if level == 2 else _imperial, _invented_units))(rng, level)


def _stock(rng: Rng, level: int) -> Problem:
    name, good = rng.pick(PEOPLE), rng.pick(GOODS)
    if level == 1:
        change, gains = rng.integer(1, 5), rng.chance()
        start = rng.integer(2, 9) if gains else change + rng.integer(3, 7)
        event = f"gets {change} more" if gains else f"loses {change}"
        question = f"{name} has {start} {good}s and {event}. How many {good}s does {name} have now?"
        return number_problem(rng, "stock", question, start + (change if gains else -change))
    count, digits = {2: (2, 1), 3: (3, 2), 4: (7, 2), 5: (14, 3)}[level]
    start = stock = with_digits(rng, {2: 2, 3: 3, 4: 4, 5: 6}[level])
    events = []
    for _ in range(count):
        amount = with_digits(rng, digits)
        event = str(amount)
        if level > 2 and rng.chance(0.7):
            packs = with_digits(rng, 1 if level == 3 else 2)
            event, amount = f"{packs} boxes of {amount}", packs * amount
        sells = stock - amount >= 3 and rng.chance()
        stock += -amount if sells else amount
        events.append(f"{'sells' if sells else 'buys'} {event}")
    question = (
        f"{name} has {start} {good}s, {', then '.join(events)}. "
        f"How many {good}s does {name} have now?"
    )
    return calculation_problem(rng, "stock", question, stock)


def _bill(rng: Rng, level: int) -> Problem:
    count, quantity_digits, price_digits = {
        1: (2, 1, 1), 2: (2, 1, 1), 3: (3, 1, 2), 4: (5, 2, 2), 5: (10, 3, 3),
    }[level]  # fmt: skip
    goods = rng.sample(GOODS, count)
    prices = [with_digits(rng, price_digits) for _ in goods]
    if level == 1:
        question = (
            f"A {goods[0]} costs {prices[0]} dollars and a {goods[1]} costs {prices[1]} dollars. "
            "How many dollars do they cost together?"
        )
        return number_problem(rng, "bill", question, sum(prices))
    lines = [
        (with_digits(rng, quantity_digits), good, price)
        for good, price in zip(goods, prices, strict=True)
    ]
    bought = listed(f"{number} {good}s at {price} dollars each" for number, good, price in lines)
    question = f"{rng.pick(PEOPLE)} buys {bought}. How many dollars is that in all?"
    total = sum(number * price for number, _, price in lines)
    return calculation_problem(rng, "bill", question, total)


def _metric(rng: Rng, level: int) -> Problem:
    large, small, factor = rng.pick(METRIC_UNITS)
    count = rng.integer(4, 35)
    if level == 1:
        question = f"How many {small} are in {count} {large}?"
        return number_problem(rng, "metric", question, count * factor, step=factor)
    extra = rng.integer(2, factor - 1)
    question = f"How many {small} are in {count} {large} and {extra} {small}?"
    return number_problem(rng, "metric", question, count * factor + extra, step=factor)


def _imperial(rng: Rng, level: int) -> Problem:
    amounts = {}
    if level > 3:
        amounts["miles"] = with_digits(rng, 2 if level == 4 else 7)
    if level == 5:
        amounts["furlongs"] = rng.integer(2, 7)
    amounts |= {"yards": rng.integer(12, 219), "feet": 2, "inches": rng.integer(2, 11)}
    if rng.chance():
        del amounts["feet"]
    length = listed(f"{count} {unit}" for unit, count in amounts.items())
    inches = sum(count * INCHES_IN[unit] for unit, count in amounts.items())
    return calculation_problem(rng, "imperial", f"How many inches are in {length}?", inches)


def _invented_units(rng: Rng, level: int) -> Problem:
    count, digits = {2: (2, 1), 3: (3, 1), 4: (4, 2), 5: (7, 2)}[level]
    units = rng.sample(INVENTED_UNITS, count)
    total = with_digits(rng, digits)
    rates, amounts = [], [f"{total} {units[0]}s"]
    for index in range(1, count):
        rate = rng.integer(3, 9) if digits == 1 else rng.integer(12, 39)
        extra = rng.integer(2, rate - 1)
        total = total * rate + extra
        rates.append(f"One {units[index - 1]} equals {rate} {units[index]}s.")
        amounts.append(f"{extra} {units[index]}s")
    question = f"{' '.join(rng.shuffled(rates))} How many {units[-1]}s are in {listed(amounts)}?"
    return calculation_problem(rng, "invented_units", question, total)
