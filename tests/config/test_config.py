import pytest

from metagauge.commands.init import init
from metagauge.config.load import load_config, parse_excerpt
from metagauge.errors import UserError

MODEL = "models:\n  - {name: m, provider: simulated}\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load_text(text):
        (tmp_path / "config.yaml").write_text(text)
        return load_config()

    return load_text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("resample: 5\n" + MODEL, "resample: unknown key. Did you mean `resamples`?"),
        ("rescalling: {}\n" + MODEL, "Did you mean `rescaling`?"),
        ("rescaling: {itmes: 3}\n" + MODEL, "rescaling.itmes: unknown key. Did you mean `items`?"),
        ("figures: {widht: 3}\n" + MODEL, "figures.widht: unknown key. Did you mean `width`?"),
        ("size: papr\n" + MODEL, "size: unknown value. Did you mean `paper`?"),
        ("studies: [miror]\n" + MODEL, "Did you mean `mirror`?"),
        ("rescaling: {scales: [20-0]}\n" + MODEL, "rescaling.scales[0]: should be two whole"),
        ("rescaling: {questions: no.csv}\n" + MODEL, "the file no.csv does not exist"),
        ("figures: {models: [n]}\n" + MODEL, "figures.models: no model is `n`"),
        ("models: [{name: m, provider: openai, model: x, system: hi}]", "mean `system_prompt`?"),
        ("seed: 1\n", "models: is required"),
        ("models: {name: m}\n", "models: should be a list"),
        ("models: [{name: m, provider: opnai}]", "models[0].provider: unknown value. Did you mean"),
        ("models: [{name: m, provider: transformers}]", "models[0].model: is required"),
        ("models: [{name: ../m, provider: simulated}]", "models[0].name: is used in paths"),
        ("models: [{name: m, provider: simulated, levels: [9]}]", "models[0].levels[0]: should"),
        (MODEL + "  - {name: M, provider: simulated}\n", "is the name of an earlier model"),
        (MODEL + MODEL, "line 3: not valid YAML: the key `models` appears twice"),
        ("seed: [1\n" + MODEL, "line 2: not valid YAML"),
        ("", "should hold `key: value` lines"),
    ],
)
def test_a_mistake_is_named(load, text, message):
    with pytest.raises(UserError) as raised:
        load(text)
    assert str(raised.value).startswith("config.yaml")
    assert message in str(raised.value)


def test_all_mistakes_come_at_once(load):
    with pytest.raises(UserError) as raised:
        load("sed: 1\nmodels: [{name: m, provider: simulated, level: [1]}]")
    assert len(str(raised.value).splitlines()) == 2


@pytest.mark.parametrize("key", ["api_key", "api_key_env", "concurrency"])
def test_a_pasted_key_is_not_repeated(load, key):
    with pytest.raises(UserError) as raised:
        load(f"models: [{{name: m, provider: openai, model: x, {key}: sk-secret-123}}]")
    assert "secret" not in str(raised.value)


def test_scales_can_be_written_in_several_ways(load):
    config = load("rescaling: {scales: [0-20, [1, 7]], extra_scales: ['1:9', 0-20]}\n" + MODEL)
    assert config.studies["rescaling"].asked_scales == ((0, 20), (1, 7), (1, 9))


def test_an_excerpt_holds_one_branch_and_reads_back(load):
    text = (
        "seed: 3\nrescaling: {items: 9}\nmodels:\n  - {name: m, provider: simulated, size: paper}"
    )
    alone = load(text)
    beside = load(text + "\n  - {name: n, provider: simulated}\nfigures: {width: 4}")
    excerpt = alone.excerpt(["seed", "size"], ["m"], ["rescaling"])
    assert excerpt == beside.excerpt(["seed", "size"], ["m"], ["rescaling"])
    assert parse_excerpt(excerpt).run("m", "rescaling") == alone.run("m", "rescaling")


def test_init_writes_a_valid_config_and_never_overwrites(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    init()
    assert load_config().models
    (tmp_path / "config.yaml").write_text("mine")
    with pytest.raises(UserError, match="exists already"):
        init()
    assert (tmp_path / "config.yaml").read_text() == "mine"


def test_a_mistake_deep_in_a_list_is_the_only_one_named(load):
    with pytest.raises(UserError, match=r"\A.*wordings\[0\].scale.*\Z"):
        load("signals: {wordings: [{name: w, text: t, scale: 1:10}]}\n" + MODEL)


@pytest.mark.parametrize(
    ("top", "prompt", "notice"),
    [
        ("signals: {samples: 3}", "Be brief", "signals: this section is ignored"),
        ("studies: [signals]\nrescaling: {items: 3}", "", "rescaling: this section is ignored"),
        ("", "config.yaml", "m: `system_prompt` is the name of a file"),
        ("studies: [signals]\nsignals: {wordings: [{name: w, text: Of 10}]}", "", "no `scale`"),
        ("studies: [signals]\nsignals: {wordings: [{name: w, text: Of 100}]}", "long " * 99, None),
    ],
)
def test_a_likely_mistake_draws_a_notice(load, top, prompt, notice):
    config = load(f"{top}\nmodels: [{{name: m, provider: simulated, system_prompt: '{prompt}'}}]")
    assert [notice in each for each in config.notices()] == [True] * bool(notice)
