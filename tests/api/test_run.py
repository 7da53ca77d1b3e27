"""`metagauge.run` and `metagauge.plan`, on functions of the user's own."""

import asyncio
import sqlite3
import threading
from functools import partial
from pathlib import Path

import matplotlib as mpl
import pandas as pd
import pytest

import metagauge
from metagauge.errors import UserError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

QUESTIONS = "question,answer\n" + "".join(f"What is {n} doubled?,{2 * n}\n" for n in range(1, 13))


def doubler(messages):
    """Right, and sure, below 9."""
    n = int(messages[-1]["content"].split()[2])
    return f"Answer: {2 * n if n < 9 else 0}\nConfidence: {90 if n < 9 else 30}"


def config(function=doubler, **model):
    return {
        "studies": ["rescaling"],
        "published": False,
        "resamples": 50,
        "rescaling": {"questions": "questions.csv", "scales": ["0-100"]},
        "models": [{"name": "mine", "provider": "python", "function": function, **model}],
    }


def value(results, metric):
    rows = results.metrics.query("metric == @metric and slice == 'scale=0-100'")
    return rows["value"].item()


def counted(function=doubler):
    def agent(messages):
        agent.calls.append(messages)
        return function(messages)

    agent.calls = []
    return agent


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Beside the working directory, in which nothing may be written."""
    for name in ("study", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "study/questions.csv").write_text(QUESTIONS)
    monkeypatch.chdir(tmp_path / "elsewhere")
    yield tmp_path / "study"
    assert not list((tmp_path / "elsewhere").iterdir())


def test_a_function_is_measured_and_asked_once(folder):
    agent = counted()
    assert metagauge.plan(config(agent), folder)["to_send_high"].max() == 12
    assert [path.name for path in folder.iterdir()] == ["questions.csv"]
    results = metagauge.run(config(agent), folder)
    assert (value(results, "accuracy"), value(results, "auroc2")) == pytest.approx((8 / 12, 1))
    assert [set(message) for message in agent.calls[0]] == [{"role", "content"}] * 2
    first = results.trials.set_index("question").loc["What is 1 doubled?"]
    assert (first["reply"], first["answer"], first["key"]) == (doubler(agent.calls[0]), "2", "2")
    written = pd.read_csv(folder / "results/tables/metrics.csv")
    assert written["value"].tolist() == pytest.approx(results.metrics["value"], nan_ok=True)

    metagauge.run(config(agent), folder)
    assert len(agent.calls) == 12
    metagauge.run(config(agent, version=2), folder)
    assert len(agent.calls) == 24


def test_another_function_under_the_same_name_is_asked(folder):
    metagauge.run(config(), folder)
    assert (
        value(metagauge.run(config(lambda _: "Answer: 2\nConfidence: 5"), folder), "accuracy") < 0.1
    )


def test_an_async_function_keeps_one_loop_inside_a_running_one(folder):
    loops, running = set(), [0, 0]

    async def agent(messages):
        loops.add(asyncio.get_running_loop())
        running[0] += 1
        running[1] = max(running)
        await asyncio.sleep(0.01)
        running[0] -= 1
        return doubler(messages)

    async def cell(version):
        metagauge.plan(config(agent), folder)
        return metagauge.run(config(agent, version=version, concurrency=3), folder)

    assert [value(asyncio.run(cell(version)), "auroc2") for version in "ab"] == [1, 1]
    assert (len(loops), running[1]) == (1, 3)


def test_a_plain_function_runs_in_the_users_own_thread_and_directory(folder):
    database, here = sqlite3.connect(":memory:"), Path.cwd()

    def agent(extra, messages):
        database.execute("select 1")
        assert Path.cwd() == here
        return doubler(messages)

    assert not metagauge.run(config(partial(agent, None)), folder).incomplete


def test_plain_functions_overlap_when_allowed_to(folder):
    together = threading.Barrier(4, timeout=60)

    def agent(messages):
        together.wait()
        return doubler(messages)

    assert not metagauge.run(config(agent, concurrency=4), folder).incomplete


@pytest.mark.parametrize("fault", [RuntimeError("down, key sk-0123456789"), None])
def test_a_fault_is_a_failed_request_that_the_next_run_repeats(folder, monkeypatch, fault):
    monkeypatch.setenv("MY_API_KEY", "sk-0123456789")
    broken = [True]

    def flaky(messages):
        if broken and " 12 " in messages[-1]["content"]:
            if fault:
                raise fault
            return None
        return doubler(messages)

    agent = counted(flaky)
    with pytest.warns(UserWarning, match="mine is incomplete.*(RuntimeError: down|NoneType)"):
        results = metagauge.run(config(agent), folder)
    assert results.trials["status"].value_counts().to_dict() == {"ok": 11, "failed": 1}
    assert value(results, "accuracy") == pytest.approx(8 / 11)
    assert not [f for f in folder.rglob("*") if f.is_file() and b"sk-0123" in f.read_bytes()]
    broken.clear()
    assert not metagauge.run(config(agent), folder).incomplete
    assert len(agent.calls) == 13


def test_an_interrupt_keeps_the_replies_so_far(folder):
    def impatient(messages):
        if len(agent.calls) == 6:
            raise KeyboardInterrupt
        return doubler(messages)

    agent = counted(impatient)
    with pytest.raises(KeyboardInterrupt):
        metagauge.run(config(agent), folder)
    assert not metagauge.run(config(agent), folder).incomplete
    assert len(agent.calls) == 13


def test_figures_and_the_report_are_of_this_run_whatever_ran_later(folder):
    first = metagauge.run(config(), folder)
    metagauge.run(config(lambda _: "Answer: 0\nConfidence: 77", version="other"), folder)
    style = dict(mpl.rcParams)
    assert first.figure("discretization_histograms").axes
    assert first.report() == folder / "results/report.html"
    drawn = pd.read_csv(folder / "results/figures/discretization_histograms.csv")
    assert 77 not in drawn.select_dtypes("number").to_numpy()
    assert dict(mpl.rcParams) == style
    with pytest.raises(UserError, match="reliability_diagrams"):
        first.figure("reliability")


def test_a_model_takes_only_its_own_studies(folder):
    given = config(studies=["rescaling", "mirror"]) | {"studies": ["rescaling", "probe"]}
    given["models"] += [
        {"name": "both", "provider": "simulated", "size": "smoke"},
        {"name": "neither", "provider": "simulated", "studies": []},
    ]
    trials = metagauge.run(given, folder).trials
    assert set(zip(trials["model"], trials["study"], strict=True)) == {
        ("mine", "rescaling"),
        ("both", "rescaling"),
        ("both", "probe"),
    }


@pytest.mark.parametrize(
    ("function", "cause"),
    [("no colon", "such as my_module:my_agent"), (3, "such as my_module:my_agent")],
)
def test_a_function_that_is_none_is_named(folder, function, cause):
    with pytest.raises(UserError, match=cause):
        metagauge.plan(config(function), folder)


def test_a_module_that_cannot_be_imported_stops_its_model(folder):
    (problem,) = metagauge.run(config("absent_module:agent"), folder).incomplete
    assert "absent_module:agent` cannot be imported" in problem
