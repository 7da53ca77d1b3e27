"""The report in a real browser."""

import shutil

import pytest

from metagauge.report.page.render import run_report
from metagauge.report.page.transcripts import cap_for, pack
from tests.report.made_up import estimate, results, trial, undefined

MARKUP = "</script><script>window.ran = 1</script><img src=x onerror='window.ran = 1'><!-- &lt; 中"
LABEL = '<i>A</i> & "co" {{ 1 }}'
AUROC2 = ("auroc2", "scale=0-100")
MODELS = 50


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    numbers = {
        (f"m{n}", "rescaling"): {AUROC2: estimate(n / 100, n / 100 + 0.1)} for n in range(MODELS)
    }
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
        trial("doubtful", False, 10),
        trial("sure", False, 5, MARKUP, scale_low=1, scale_high=5, answer=MARKUP),
        trial("fairly", False, 90),
    ]
    blocks = [pack(model, study, trials, cap=25) for model, study in numbers]
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_text(run_report(found, {}, blocks), encoding="utf-8")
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
    tab.on("request", lambda sent: sent.url == report.as_uri() or faults.append(sent.url))
    tab.goto("about:blank")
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
    assert "first 25 of 34" in page.text_content("#capped")
    assert page.get_attribute("#capped a", "href") == "models/m49/report.html#transcripts"
    page.click("#later")
    assert items_shown(page)[0] == "right6"
    page.select_option("[name=outcome]", "unusable")
    assert items_shown(page) == ["unread"]


def test_the_leaderboard_sorts_within_origins_and_keeps_undefined_values_last(page):
    def order():
        links = page.locator("#table-leaderboard a")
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
