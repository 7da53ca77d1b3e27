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
RETRIES = Path("data/processed/retries")
"""No rule declares this folder or the stores, since Snakemake deletes what rules declare."""

TABLES = "results/tables"
FIGURES = "results/figures"
MODEL = "results/models/{model}"
REPORT = "results/report.html"
LOGS = Path("logs")
