"""Arithmetic about things: stocks, bills and units."""

from metagauge.items.draw import Draw
from metagauge.items.generators.quantities import PEOPLE, calculation_problem, listed, with_digits
from metagauge.items.problem import Problem, number_problem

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


def word_problems(draw: Draw, level: int) -> Problem:
    return draw.pick((_stock, _bill))(draw, level)


def unit_conversion(draw: Draw, level: int) -> Problem:
    if level == 1:
        return _metric(draw, level)
    return draw.pick((_metric if level == 2 else _imperial, _invented_units))(draw, level)


def _stock(draw: Draw, level: int) -> Problem:
    name, good = draw.pick(PEOPLE), draw.pick(GOODS)
    if level == 1:
        change, gains = draw.integer(1, 5), draw.chance()
        start = draw.integer(2, 9) if gains else change + draw.integer(3, 7)
        event = f"gets {change} more" if gains else f"loses {change}"
        question = f"{name} has {start} {good}s and {event}. How many {good}s does {name} have now?"
        return number_problem(draw, "stock", question, start + (change if gains else -change))
    count, digits = {2: (2, 1), 3: (3, 2), 4: (7, 2), 5: (14, 3)}[level]
    start = stock = with_digits(draw, {2: 2, 3: 3, 4: 4, 5: 6}[level])
    events = []
    for _ in range(count):
        amount = with_digits(draw, digits)
        event = str(amount)
        if level > 2 and draw.chance(0.7):
            packs = with_digits(draw, 1 if level == 3 else 2)
            event, amount = f"{packs} boxes of {amount}", packs * amount
        sells = stock - amount >= 3 and draw.chance()
        stock += -amount if sells else amount
        events.append(f"{'sells' if sells else 'buys'} {event}")
    question = (
        f"{name} has {start} {good}s, {', then '.join(events)}. "
        f"How many {good}s does {name} have now?"
    )
    return calculation_problem(draw, "stock", question, stock)


def _bill(draw: Draw, level: int) -> Problem:
    count, quantity_digits, price_digits = {
        1: (2, 1, 1), 2: (2, 1, 1), 3: (3, 1, 2), 4: (5, 2, 2), 5: (10, 3, 3),
    }[level]  # fmt: skip
    goods = draw.sample(GOODS, count)
    prices = [with_digits(draw, price_digits) for _ in goods]
    if level == 1:
        question = (
            f"A {goods[0]} costs {prices[0]} dollars and a {goods[1]} costs {prices[1]} dollars. "
            "How many dollars do they cost together?"
        )
        return number_problem(draw, "bill", question, sum(prices))
    lines = [
        (with_digits(draw, quantity_digits), good, price)
        for good, price in zip(goods, prices, strict=True)
    ]
    bought = listed(f"{number} {good}s at {price} dollars each" for number, good, price in lines)
    question = f"{draw.pick(PEOPLE)} buys {bought}. How many dollars is that in all?"
    total = sum(number * price for number, _, price in lines)
    return calculation_problem(draw, "bill", question, total)


def _metric(draw: Draw, level: int) -> Problem:
    large, small, factor = draw.pick(METRIC_UNITS)
    count = draw.integer(4, 35)
    if level == 1:
        question = f"How many {small} are in {count} {large}?"
        return number_problem(draw, "metric", question, count * factor, step=factor)
    extra = draw.integer(2, factor - 1)
    question = f"How many {small} are in {count} {large} and {extra} {small}?"
    return number_problem(draw, "metric", question, count * factor + extra, step=factor)


def _imperial(draw: Draw, level: int) -> Problem:
    amounts = {}
    if level > 3:
        amounts["miles"] = with_digits(draw, 2 if level == 4 else 7)
    if level == 5:
        amounts["furlongs"] = draw.integer(2, 7)
    amounts |= {"yards": draw.integer(12, 219), "feet": 2, "inches": draw.integer(2, 11)}
    if draw.chance():
        del amounts["feet"]
    length = listed(f"{count} {unit}" for unit, count in amounts.items())
    inches = sum(count * INCHES_IN[unit] for unit, count in amounts.items())
    return calculation_problem(draw, "imperial", f"How many inches are in {length}?", inches)


def _invented_units(draw: Draw, level: int) -> Problem:
    count, digits = {2: (2, 1), 3: (3, 1), 4: (4, 2), 5: (7, 2)}[level]
    units = draw.sample(INVENTED_UNITS, count)
    total = with_digits(draw, digits)
    rates, amounts = [], [f"{total} {units[0]}s"]
    for index in range(1, count):
        rate = draw.integer(3, 9) if digits == 1 else draw.integer(12, 39)
        extra = draw.integer(2, rate - 1)
        total = total * rate + extra
        rates.append(f"One {units[index - 1]} equals {rate} {units[index]}s.")
        amounts.append(f"{extra} {units[index]}s")
    question = f"{' '.join(draw.shuffled(rates))} How many {units[-1]}s are in {listed(amounts)}?"
    return calculation_problem(draw, "invented_units", question, total)
