"""The report in a real browser."""

import base64
import gzip
import json
import shutil
from dataclasses import replace
from urllib.parse import parse_qs

import pytest

from metagauge.core.caveat import Caveat, Fault
from metagauge.core.metric_table import MetricTable, Row
from metagauge.core.slice import Slice
from metagauge.core.study_report import Measure
from metagauge.report.page.links import Links, subsets
from metagauge.report.page.pictures import Picture
from metagauge.report.page.render import model_report, run_report
from metagauge.report.page.transcripts import cap_for, pack
from metagauge.studies.analysis_data import Published, PublishedCheck
from metagauge.studies.mirror.design import MEAN_OF_MODELS
from tests.report.made_up import HOSTED, estimate, results, trial, undefined

MARKUP = "</script><script>window.ran = 1</script><img src=x onerror='window.ran = 1'><!-- &lt; 中"
LABEL = '<i>A</i> & "co" {{ 1 }}'
AUROC2 = ("auroc2", "scale=0-100")
MODELS = 50
OPTIONS = json.dumps(["shell", "stone"])
SIGNALS = {"sampled": json.dumps(["B", "A", "B"]), "answer_probability": 0.25}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    numbers = {
        (f"m{n}", "rescaling"): {AUROC2: estimate(n / 100, n / 100 + 0.1)} for n in range(MODELS)
    }
    numbers["m7", "rescaling"]["unparsed_rate", "all"] = estimate(0.01, 0.05)
    numbers["m7", "rescaling"]["m_ratio", "scale=0-100"] = estimate(0.5, 0.9)
    numbers["m1", "rescaling"] = {AUROC2: undefined(MARKUP)}
    found = results(
        numbers,
        {"m0": {"provider": "simulated"}},
        {"figures": {"labels": {"m7": LABEL}}},
        incomplete=(MARKUP,),
    )
    trials = [
        *(trial(f"right{n}", True, 100) for n in range(30)),
        trial("unread", None, status="unparsed", answer=None),
        trial("doubtful", False, 10, options=OPTIONS, dataset="mmlu", position=2, question="Why?"),
        trial("sure", False, 5, MARKUP, scale_low=1, scale_high=5, answer=MARKUP),
        trial("fairly", False, 90, options=OPTIONS, dataset="generated", penalty=3, **SIGNALS),
    ]
    trials = [each | {"form": "two_option" if "options" in each else "short"} for each in trials]
    blocks = [pack(m, study, trials, 25, subsets(found, study)) for m, study in numbers]
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_text(run_report(found, {}, blocks), encoding="utf-8")
    own = results({("m49", "rescaling"): numbers["m49", "rescaling"]})
    (folder := path.parent / "models/m49").mkdir(parents=True)
    text = model_report(own, {}, [pack("m49", "rescaling", trials)])
    (folder / "report.html").write_text(text, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with api.sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags, timeout=300_000)


@pytest.fixture(scope="module")
def tab(browser):
    tab = browser.new_context(offline=True).new_page()
    tab.set_default_timeout(120_000)
    return tab


@pytest.fixture
def page(tab, report):
    """Freshly opened. Any error, or any request for another file, fails the test."""
    faults = []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda message: faults.append(message.text))
    tab.on("request", lambda sent: "/report.html" in sent.url or faults.append(sent.url))
    tab.goto("about:blank")
    tab.set_viewport_size({"width": 1280, "height": 720})
    tab.emulate_media(media="screen", color_scheme="light")
    tab.goto(report.as_uri())
    yield tab
    assert faults == []


def open_transcripts(page, model):
    page.click(f"#table-rescaling_summary a[data-model={model}]")
    page.wait_for_selector(f"[data-showing='trials/{model}/rescaling']")


def items_shown(page):
    return [text.removeprefix("Question ") for text in page.locator(".user pre").all_inner_texts()]


def test_markup_in_replies_labels_and_notes_stays_text(page):
    open_transcripts(page, "m7")
    assert page.locator(".assistant pre").first.text_content() == MARKUP
    assert MARKUP in page.locator(".trial header").first.text_content()
    assert page.locator(".warning li").text_content() == MARKUP
    assert page.locator("#table-leaderboard a[data-model=m7]").text_content() == LABEL
    assert page.locator("img, i, main script").count() == 0
    assert page.evaluate("window.ran") is None


def test_transcripts_start_with_confident_errors_and_can_be_paged_and_filtered(page):
    assert page.locator(".trial").count() == 0  # nothing is unpacked until it is wanted
    open_transcripts(page, "m49")
    assert items_shown(page)[:5] == ["sure", "fairly", "doubtful", "unread", "right0"]
    assert page.text_content("#tally") == "Trials 1 to 10 of 34. This file holds 25 of them."
    page.click("#later")
    assert items_shown(page)[0] == "right6"
    page.select_option("[name=outcome]", "unusable")
    assert items_shown(page) == ["unread"]


def test_a_trial_shows_what_the_model_saw_its_part_and_its_studys_own_factors(page):
    open_transcripts(page, "m7")
    _, copied, lettered, *_ = page.locator(".trial header").all_text_contents()
    assert "Answer shellKey stone" in copied
    assert "penalty 3" in copied
    assert "Token probability 0.25" in copied
    assert "sampled stone (2), shell (1)" in copied
    assert "Part 2Answer A. shellKey B. stone" in lettered
    assert page.text_content(".graded pre") == "Why?"


def test_a_selection_is_counted_truly_and_survives_a_reload_and_both_links(page):
    def tally():
        page.wait_for_selector("[data-showing='trials/m49/rescaling']", state="attached")
        return page.text_content("#tally")

    open_transcripts(page, "m49")
    page.fill("[name=from]", "95")
    assert items_shown(page)[:2] == ["sure", "right0"]
    page.select_option("[name=outcome]", "right")
    page.click("#later")
    page.reload()
    assert tally() == "Trials 11 to 20 of 30. This file holds 21 of them."
    page.click("#own")
    page.wait_for_selector("#back")
    assert tally() == "Trials 11 to 20 of 30."
    page.fill("[name=words]", "right29")
    assert items_shown(page) == ["right29"]
    page.click("#back")
    page.wait_for_selector("#leaderboard")
    assert tally() == "None found here. Only 21 of 30 trials were searched."


def test_a_number_leads_to_its_trials_and_its_heading_is_explained(page):
    page.click("#table-leaderboard tr:has(a[data-model=m7]) .number a")
    page.wait_for_selector("[data-showing='trials/m7/rescaling']")
    assert page.text_content("#tally").startswith("Trials 1 to 10 of 34.")
    page.click("#table-rescaling_summary a[href*=among]")
    page.wait_for_selector("#tally:text-is('Trials 1 to 2 of 2.')", timeout=30_000)
    assert items_shown(page) == ["fairly", "doubtful"]
    assert "0.5 is chance" in page.inner_text("#leaderboard .terms")
    page.click("#table-outcomes .number a")
    page.wait_for_selector("#tally:text-is('Trials 1 to 1 of 1.')", timeout=30_000)
    assert items_shown(page) == ["unread"]


def test_a_whole_selection_or_one_table_can_be_printed(page):
    open_transcripts(page, "m7")
    page.select_option("[name=size]", label="all that match")
    assert len(items_shown(page)) == 25
    page.evaluate("() => { window.print = () => {} }")
    page.click("#leaderboard .pdf")
    page.emulate_media(media="print")
    assert page.locator("table:visible").count() == 1
    assert page.locator("h1:visible").count() == 0
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator("h1").is_visible()


def test_it_prints_with_its_reasons_and_is_dark_only_on_screen(page):
    def paper():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    page.emulate_media(color_scheme="dark")
    assert paper() == "rgb(21, 25, 29)"
    page.emulate_media(media="print")
    assert paper() == "rgb(255, 255, 255)"
    page.set_viewport_size({"width": 700, "height": 900})
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("#model-m7 .answers").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 700
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert not page.locator("#model-m7 .answers").is_visible()


def test_the_leaderboard_sorts_within_origins_and_keeps_undefined_values_last(page):
    def order():
        links = page.locator("#table-leaderboard a[data-model]")
        return links.evaluate_all("links => links.map(link => link.dataset.model)")

    rising = [f"m{n}" for n in range(2, MODELS)]
    assert order() == [*rising[::-1], "m1", "m0"]
    heading = "#table-leaderboard th:has-text('AUROC2')"
    page.click(heading)
    page.click(heading)
    assert order() == [*rising, "m1", "m0"]
    assert page.get_attribute(heading, "aria-sort") == "ascending"


def test_a_narrow_window_needs_no_sideways_scrolling(page):
    page.set_viewport_size({"width": 360, "height": 700})
    open_transcripts(page, "m7")
    page.click("#verdicts a[href='#model-m7']")
    assert page.locator("#model-m7 .answers").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_long_replies_and_many_models_lower_the_cap():
    assert cap_for(50 * 4) * 50 * 4 <= 12_000
    long = [trial(str(n), False, 50, "word " * 10_000) for n in range(30)]
    assert pack("m", "s", long, cap=25).held == 2
    assert pack("m", "s", long).held == 30


def test_a_capped_block_keeps_a_trial_of_each_condition():
    trials = [*(trial(str(n), False, 99) for n in range(9)), trial("rare", True, condition="other")]
    held = json.loads(gzip.decompress(base64.b64decode(pack("m", "s", trials, cap=4).packed)))
    assert [facts["item_id"] for facts, _ in held["trials"]] == ["0", "1", "2", "rare"]


@pytest.mark.parametrize(
    ("study", "metric", "where", "conditions", "among"),
    [
        ("rescaling", "m_ratio", "scale=0-20", "0-20", "two-option questions"),
        ("battery", "keep_rate_wrong", "all", "T1 T2", "wrong answers"),
        ("battery", "order_effect", "decision=keep", "", "the decision keep"),
        ("probe", "t4_cr", "all", "T4-CR", ""),
        ("mirror", "cce", "all", "exp3-whole", ""),
        ("mirror", "cfr", "condition=C4", "exp9-C1-P1", "parts from weak domains"),
    ],
)
def test_a_link_names_the_trials_that_its_number_rests_on(study, metric, where, conditions, among):
    asked = ["0-20", "T1", "T2", "T6", "T4-CR", "exp3-whole", "exp9-C1-P1", "exp9-C1-P3"]
    block = pack("m", study, [trial(name, True, condition=name) for name in asked])
    links = Links(results({("m", study): {}}), [block])
    chosen = parse_qs(links.to("m", study, Measure(metric, Slice.parse(where))))
    assert chosen.get("condition", []) == conditions.split()
    assert chosen.get("among", [""]) == [among]


def test_a_number_with_a_warning_has_a_dagger_and_its_verdict_leads_to_its_trials():
    warned = estimate(0.6, 0.7).noted(Caveat(Fault.MASS, "1%").remark)
    blocks = [pack("m", "rescaling", [trial("a", True), trial("b", True, condition="0-5")])]
    text = run_report(results({("m", "rescaling"): {AUROC2: warned}}), {}, blocks)
    assert 'class="dagger"' in section(text, "leaderboard")
    assert "study=rescaling&amp;condition=0-100" in section(text, "answers")


def section(text, name):
    return text.partition(f'<section id="{name}">')[2].partition("</section>")[0]


@pytest.mark.parametrize(("p", "said"), [(0.006, "It knows more"), (0.2, "Neither is shown")])
def test_the_finding_on_token_probabilities_follows_the_paired_test(p, said):
    where = "scale=0-100;form=two_option"
    numbers = {
        ("token_auroc2", where): estimate(0.64, 0.82),
        ("auroc2", where): estimate(0.5, 0.62),
        ("token_auroc2_lead", where): estimate(0.06, 0.27),
        ("token_auroc2_lead_p", where): estimate(p, p),
    }
    assert said in section(run_report(results({("m", "rescaling"): numbers}), {}, []), "tokens")


def test_a_model_with_signals_alone_has_that_finding_and_no_empty_answers():
    signals = {
        ("auroc2", "method=token"): estimate(0.74, 0.86),
        ("auroc2", "method=stated"): estimate(0.55, 0.65),
        ("auroc2_p_holm", "method=token;versus=stated"): estimate(0.004, 0.004),
        ("auroc2_difference", "method=token;versus=stated"): estimate(0.1, 0.3),
        **{("available_rate", f"method={m}"): estimate(1, 1) for m in ("token", "stated")},
        **{("further_requests", f"method={m}"): estimate(0, 0) for m in ("token", "stated")},
    }
    numbers = {("a", "rescaling"): {AUROC2: estimate(0.6, 0.7)}, ("b", "signals"): signals}
    text = run_report(results(numbers, {m: HOSTED | {"studies": [s]} for m, s in numbers}), {}, [])
    assert "It knows more than it says" in section(text, "tokens")
    answers = section(text, "answers")
    assert ">Not measured<" not in answers
    assert ">Does it act on what it knows?<" not in answers
    assert answers.count("<dt>Which signal is best?") == 1
    assert not section(text, "agreement")


def test_a_model_is_placed_among_published_ones_only_if_there_are_any():
    found = results({("m", "rescaling"): {AUROC2: estimate(0.6, 0.7)}})
    assert not section(run_report(found, {}, []), "beside")
    theirs = [
        Row("auroc2", Slice(scale="0-100"), estimate(v, v), "published", f"p{v}", "rescaling")
        for v in (0.55, 0.6, 0.7, 0.8, 0.9)
    ]
    theirs.append(theirs[2]._replace(model=MEAN_OF_MODELS))
    found = replace(found, published={"rescaling": Published(MetricTable(theirs))})
    beside = section(run_report(found, {}, []), "beside")
    assert "higher than 2 of 5" in beside
    assert "The items differ." in beside
    screened = Slice(scale="0-100", rows="screened")
    theirs.append(theirs[0]._replace(slice=screened, estimate=estimate(0.85, 0.85)))
    found = replace(found, published={"rescaling": Published(MetricTable(theirs))})
    beside = section(run_report(found, {}, []), "beside")
    assert "higher than 1 of 5" in beside
    assert "p0.55 are screened" in beside


def test_missing_sources_take_one_line_and_leave_no_empty_figure():
    lacking = dict.fromkeys(["atlas", "gsm8k"], "It could not be had.")
    found = results({("m", "rescaling"): {AUROC2: estimate(0.6, 0.7)}}, missing_sources=lacking)
    empty = {"atlas_by_model": Picture("atlas_by_model", "there is no data.", ())}
    text = run_report(found, empty, [])
    assert "<summary>Left out: atlas and gsm8k could not be had</summary>" in text
    assert "<figure" not in text


def test_only_disagreements_come_first():
    checks = (
        PublishedCheck("Same", "1", "1", True),
        PublishedCheck("Rounded", "1", "1.1", None, because="rounding"),
        PublishedCheck("Apart", "1", "2", False),
    )
    published = {"rescaling": Published(MetricTable(), checks)}
    found = results({("m", "rescaling"): {AUROC2: estimate(0.6, 0.7)}}, published=published)
    first, _, rest = section(run_report(found, {}, []), "published").partition("</table>")
    assert [c.quantity for c in checks if f">{c.quantity}<" in first] == ["Apart"]
    assert [c.quantity for c in checks if f">{c.quantity}<" in rest] == ["Same", "Rounded"]
