import re
from itertools import combinations

from metagauge.core.section import CLOSE_CALL_LEVELS, LEVELS
from metagauge.items.chains import generated_chains, paired_domains


def test_56_tasks_cover_all_28_pairs_at_any_levels():
    for count in LEVELS:
        for levels in combinations(LEVELS, count):
            assert len({frozenset(pair) for *_, pair in paired_domains(56, levels)}) == 28, levels


def test_a_chain_is_its_halves_with_the_link_hidden():
    for chain in generated_chains(0, 56, LEVELS):
        first, _, second = chain.whole.question.partition("\nCall that number N")
        assert first == chain.lead.question and chain.lead.kind == "number"
        linked = second.partition("\n")[2]
        assert linked != chain.follow.question == re.sub(r"\bN\b", chain.lead.key, linked)
        assert (chain.whole.key, chain.whole.options) == (chain.follow.key, chain.follow.options)
        assert chain.whole.domain == f"{chain.lead.domain}+{chain.follow.domain}"


def test_models_that_share_a_level_share_its_chains():
    narrow, wide = generated_chains(0, 10, [2]), generated_chains(0, 30, [1, 2, 3])
    assert narrow == [chain for chain in wide if chain.whole.level == 2]
    assert narrow[0].whole.question != generated_chains(1, 1, [2])[0].whole.question


def test_a_pair_of_close_calls_is_right_only_if_both_halves_are():
    def answer(item):
        return item.options[item.letters.index(item.key)]

    chains = generated_chains(0, 8, CLOSE_CALL_LEVELS)
    for chain in chains:
        assert chain.lead.question in chain.whole.question
        assert chain.follow.question in chain.whole.question
        assert answer(chain.whole) == f"(1) {answer(chain.lead)}; (2) {answer(chain.follow)}"
        assert len(set(chain.whole.options)) == 4 and chain.lead.margin and chain.follow.margin
        assert chain.whole.domain == f"{chain.lead.domain}+{chain.follow.domain}"
    assert len({frozenset(pair) for *_, pair in paired_domains(56, [7])}) == 28
