"""Jobs that are more than one call of a stage."""

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.errors import UserError
from metagauge.pipeline.items import read_items
from metagauge.pipeline.sources import fetch_all, record_source
from metagauge.pipeline.trials import make_trials
from metagauge.workflow.captions import write_captions


def source(_: Config, name: str) -> None:
    record_source(name)


def sources(config: Config) -> None:
    if problems := fetch_all(config):
        raise UserError("\n".join(problems))


def trials(config: Config, model: str, study: str) -> None:
    make_trials(config, model, study, read_items(model, study))


def figures(config: Config, study: str, captions: list[str]) -> None:
    from metagauge.pipeline.figures import study_figures

    study_figures(config, study)
    write_captions(captions)


def scaling(config: Config, captions: list[str]) -> None:
    from metagauge.pipeline.scaling import draw_scaling

    draw_scaling(config)
    write_captions(captions)


def simulation(config: Config, trials: str) -> None:
    from metagauge.validation.simulate import simulate

    table = simulate([int(trials)], config.general.size, config.general.seed)
    table.to_parquet(layout.output(layout.VALIDATION, trials=trials), index=False)
