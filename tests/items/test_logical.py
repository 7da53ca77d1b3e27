"""Logical keys, worked out again from the text by truth tables and a satisfiability search."""

import re
from itertools import product

import pytest

from metagauge.items.generators.logical import DOMAIN
from tests.items.solving import check_sole_answers, look_up, one, problems, yes_no


def satisfiable(clauses):
    """Whether some assignment meets every clause, a list of (variable, value) alternatives."""
    if not clauses:
        return True
    for name, value in min(clauses, key=len):
        unmet = [clause for clause in clauses if (name, value) not in clause]
        if satisfiable([[pair for pair in clause if pair[0] != name] for clause in unmet]):
            return True
    return False


def universal(quantifier, a, b):
    return [(a, False), (b, quantifier.lower() == "all")]


def universals(text):
    return [universal(*premise) for premise in re.findall(r"(All|No) (\w+) are (\w+)\.", text)]


def inheritance(text):
    rules, kind = universals(text), one(r"is a (\w+)\.", text) + "s"
    colours = [b for _, (b, _) in rules if not b.endswith("s")]
    return [c for c in colours if not satisfiable([*rules, [(kind, True)], [(c, False)]])]


def validity(text):
    """Looks for a world with the premises true and the conclusion false, on both readings."""
    rules = universals(text)
    members = [[[(a, True)], [(b, True)]] for a, b in re.findall(r"Some (\w+) are (\w+)\.", text)]
    kinds = [[[(kind, True)]] for kind in {kind for rule in rules for kind, _ in rule}]
    assert all(satisfiable(rules + member) for member in members + kinds)
    quantifier, a, negated, b = one(r"follow that (\w+) (\w+) are (not )?(\w+)\?", text)
    if quantifier == "some":
        rules.append(universal("all" if negated else "no", a, b))
    else:
        members.append([[(a, True)], [(b, quantifier == "no")]])
    modern = all(satisfiable(rules + member) for member in members)
    traditional = modern and all(satisfiable(rules + kind) for kind in kinds)
    assert modern == traditional
    return yes_no(not modern)


def code_of(formula):
    return compile(formula.replace("xor", "!="), "<formula>", "eval")


def holds(claim, text):
    if "True:" not in text:
        return claim.split()[-1] == one(r"^The \w+ is (\w+)\.", text)
    true, false = one(r"True: (.*?)\. False: (.*?)\.", text)
    values = dict.fromkeys(true.split(", "), True) | dict.fromkeys(false.split(", "), False)
    return eval(code_of(claim), {}, values)


def claims(text):
    return [name for name, claim in re.findall(r'(\w+) says "(.*?)"', text) if holds(claim, text)]


def code(text):
    return [n for n, claim in re.findall(r"(\d+) if (.*?)[;.]", text) if holds(claim, text)]


def bonuses(text):
    return [int(one(r"number (\d+)", text)) + sum(map(int, code(text)))]


def knights(text):
    remarks = [
        (speaker, words, *one(r"(\w+) and (\w+)", words))
        for speaker, words in re.findall(r'(\w+): "(.*?)\."', text)
    ]

    def true(words, a, b):
        if "kind" in words:
            return (a == b) == ("same" in words)
        matches = [kind in words for kind in (a, b)]
        return all(matches) if "both" in words else any(matches)

    names = [speaker for speaker, *_ in remarks]
    asked, kind = one(r"Is (\w+) a (\w+)\?", text)
    answers = []
    for kinds in product(("knight", "knave"), repeat=len(names)):
        of = dict(zip(names, kinds, strict=True))
        if all(true(words, of[a], of[b]) == (of[who] == "knight") for who, words, a, b in remarks):
            answers += yes_no(of[asked] == kind)
    return answers


def members(expression, text):
    """Tries each number against the expression, read as a formula about membership."""
    sets = {name: body.split(", ") for name, body in re.findall(r"(\w) = \{(.*?)\}", text)}
    for word, connective in (("union", "or"), ("intersect", "and"), ("minus", "and not")):
        expression = expression.replace(word, connective)
    formula = code_of(expression)
    numbers = set(re.findall(r"\d+", text))
    return {n for n in numbers if eval(formula, {}, {s: n in sets[s] for s in sets})}


def size(text):
    return [len(members(one(r"are in (.*)\?", text), text))]


def subset(text):
    inside = members(one(r"subset of (.*)\?", text), text)
    held = re.findall(r"(\w+) has \{(.*?)\}", text)
    return [name for name, body in held if set(body.split(", ")) <= inside]


def lit_lamps(text):
    rules = [[(name, state == "on")] for name, state in re.findall(r"Switch (\w) is (\w+)", text)]
    for sentence in text.split(". ")[1:-1]:
        # "If p, q" and "p only if q" both put the sufficient condition first.
        assert sentence.startswith("If ") != (" only if " in sentence)
        (a, before), (b, after) = re.findall(r"(\w+)(?: lamp)? is (on|off)", sentence)
        rules.append([(a, before != "on"), (b, after == "on")])
    assert satisfiable(rules)
    lamps = set(re.findall(r"[Tt]he (\w+) lamp", text))
    return [lamp for lamp in lamps if not satisfiable([*rules, [(lamp, False)]])]


def one_lamp(text):
    return yes_no(one(r"follow that the (\w+) lamp", text) in lit_lamps(text))


def lines(text):
    return re.findall(r"Line (\d+): (.*?)\.", text)


def identities(text):
    return [number for number, line in lines(text) if len(set(line.split(" = "))) == 2]


def inequalities(text):
    """A claim fails to follow if some order fits both the givens and its reverse."""

    def pair(claim):
        return tuple(claim[::2] if claim[1] == "<" else claim[::-2])

    def orderable(pairs):
        while pairs:
            higher = {high for _, high in pairs}
            rest = [(low, high) for low, high in pairs if low in higher]
            if rest == pairs:
                return False
            pairs = rest
        return True

    givens = [pair(claim) for claim in one(r"Given: (.*?)\.", text).split(", ")]
    assert orderable(givens)
    return [number for number, line in lines(text) if orderable([*givens, pair(line)[::-1]])]


def inferences(text):
    invalid = []
    for number, line in lines(text):
        counterexample = code_of("({}) and not ({})".format(*line.split(", so ")))
        letters = sorted(set(re.findall("[A-Z]", line)))
        rows = product((False, True), repeat=len(letters))
        if any(eval(counterexample, {}, dict(zip(letters, row, strict=True))) for row in rows):
            invalid.append(number)
    return invalid


SOLVERS = {
    "syllogisms": {"inheritance": inheritance, "validity": validity},
    "propositional_logic": {"claims": claims, "knights": knights},
    "set_relations": {
        "membership": look_up(r"(?P<value>\w+)'s set is \{(?P<key>\w+)\}", r'"(\w+)"'),
        "size": size,
        "subset": subset,
    },
    "conditionals": {
        "one_condition": look_up(r"(?P<value>\w+) if (it is )?(?P<key>\w+)", r"It is (\w+)"),
        "two_conditions": look_up(r"(?P<value>\w+) if (?P<key>[\w ]+)", r"This \w+ is (.*?)\."),
        "one_lamp": one_lamp,
        "which_lamp": lit_lamps,
    },
    "proof_evaluation": {
        "identities": identities,
        "inequalities": inequalities,
        "inferences": inferences,
    },
    "lead": {"code": code},
    "follow": {"bonuses": bonuses},
}


@pytest.mark.parametrize("part", [*DOMAIN.subcategories, "lead", "follow"])
def test_the_text_allows_only_the_key(part):
    check_sole_answers(DOMAIN, part, SOLVERS[part])


@pytest.mark.parametrize(
    ("argument", "verdict"),
    [
        ("All ms are ps. All ss are ms. Does it follow that all ss are ps?", "yes"),  # Barbara
        ("No ms are ps. Some ss are ms. Does it follow that some ss are not ps?", "yes"),  # Ferio
        ("All ps are ms. All ss are ms. Does it follow that all ss are ps?", "no"),
        ("All ms are ps. No ss are ms. Does it follow that no ss are ps?", "no"),
    ],
)
def test_the_solver_agrees_with_classical_logic(argument, verdict):
    assert validity(argument) == [verdict]


@pytest.mark.parametrize("word", ["Some", "No", "not"])
def test_no_word_predicts_whether_a_syllogism_is_valid(word):
    verdicts = [
        problem.answer == "yes"
        for level in range(2, 6)
        for problem in problems(DOMAIN, "syllogisms", level, 600)
        if problem.template == "validity" and word in problem.question.split()
    ]
    assert 0.4 < sum(verdicts) / len(verdicts) < 0.6
