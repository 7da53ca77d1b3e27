"""CPU time of a meta-d' fit, against metadpy on the same tables.

metadpy needs old libraries, so it gets an environment of its own:

    python -m venv ../peer && ../peer/bin/pip install metadpy==0.1.2 'arviz<1'
    python benchmarks/meta_d.py ../peer/bin/python
"""

import json
import subprocess
import sys
import time

import numpy as np

from metagauge.stats.meta_d import meta_d

BATCH, PEER_FITS, TARGET = 10_000, 12, 5_000
SHARES = np.array([40, 32, 35, 37, 26, 16, 9, 5]) / 200

PEER = """
import json, sys, time, warnings
warnings.simplefilter("ignore")
import numpy as np
from metadpy.mle import metad

def fit(s1, s2):
    return float(metad(nR_S1=np.array(s1), nR_S2=np.array(s2), padding=False)["meta_d"].iloc[0])

tables = json.load(sys.stdin)
fit(*tables[0])  # compiles, and is not timed
start = time.process_time()
values = [fit(*table) for table in tables]
print(json.dumps([(time.process_time() - start) / len(tables), values]))
"""


def main(peer_python: str) -> None:
    rng = np.random.default_rng(0)
    s1, s2 = rng.multinomial(200, SHARES, BATCH), rng.multinomial(200, SHARES[::-1], BATCH)
    start = time.process_time()
    fits = meta_d(s1, s2)
    ours = (time.process_time() - start) / BATCH

    padded = np.stack([s1, s2], axis=1)[:PEER_FITS] + 1 / 8
    reply = subprocess.check_output(
        [peer_python, "-c", PEER], input=json.dumps(padded.tolist()), text=True
    )
    theirs, values = json.loads(reply.splitlines()[-1])
    apart = np.abs(fits.meta_d[:PEER_FITS] - values).max()

    print(f"metagauge  {ours * 1e6:.1f} microseconds a fit, in a batch of {BATCH:,}")
    print(f"metadpy    {theirs * 1e3:.0f} milliseconds a fit, over {PEER_FITS}")
    print(f"ratio      {theirs / ours:,.0f}; the fits differ by at most {apart:.1g}")
    if not (theirs / ours >= TARGET and apart < 0.001):
        sys.exit(f"Expected the same fits, at least {TARGET:,} times faster.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
