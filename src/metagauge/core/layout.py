"""Where things are kept, relative to the folder that a run starts in."""

from pathlib import Path

CONFIG = Path("config.yaml")
STORES = Path("data/raw/responses")

ITEMS = "data/processed/items/{model}/{study}.parquet"
QUERY = "data/processed/queries/{model}/{study}.json"
TRIALS = "data/processed/trials/{model}/{study}"
USAGE = "data/processed/usage/{model}/{study}.json"
METRICS = "data/processed/metrics/{model}/{study}.parquet"
STATISTICS = "data/processed/statistics/{study}.parquet"
SOURCE = "data/processed/sources/{source}.json"
PUBLISHED = "data/processed/published/{study}"
VALIDATION = "data/processed/validation/{trials}.parquet"
CAPTION = "data/processed/captions/{figure}.rst"
RETRIES = Path("data/processed/retries")
"""No rule declares this folder or the stores, since Snakemake deletes what rules declare."""

VALIDATION_TRIALS = (24, 100, 400, 1500)

TABLES = "results/tables"
RUN_TABLES = (
    *("leaderboard", "agreement", "published_against_recomputed", "data_checks"),
    *("outcomes", "usage"),
)
FIGURES = "results/figures"
MODEL = "results/models/{model}"
REPORT = "results/report.html"
MODEL_REPORT = "results/models/{model}/report.html"
LOGS = Path("logs")
