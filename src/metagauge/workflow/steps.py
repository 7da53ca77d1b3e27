"""Jobs that are more than one call of a stage."""

import re
from pathlib import Path

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.pipeline.sources import record_source

_ASCII_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def source(_: Config, name: str) -> None:
    record_source(name)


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


def write_captions(outputs: list[str]) -> None:
    """As `snakemake --report` wants them: Jinja templates of reStructuredText."""
    for output in map(Path, outputs):
        caption = Path(layout.FIGURES, f"{output.stem}.txt").read_text(encoding="utf-8")
        output.write_text(as_rst(caption), encoding="utf-8")


def as_rst(text: str) -> str:
    """A backslash before each mark disarms both languages, since it also parts `{{`."""
    return _ASCII_PUNCTUATION.sub(r"\\\g<0>", " ".join(text.split())) + "\n"
