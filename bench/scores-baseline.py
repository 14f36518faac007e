"""What one would write without Untangle: scores-baseline.py TRUTH LEARNED (--mask MASK | --slots SIZES)."""

import json
import resource
import sys
from pathlib import Path

import numpy as np

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent.parent / "test/scores"))
import reference

truth, learned, option, value = sys.argv[1:]
z, z_hat = np.load(truth).astype("f8", copy=False), np.load(learned).astype("f8", copy=False)
if option == "--slots":
    sizes = [int(size) for size in value.split(",")]
    scores = reference.sis(z, z_hat, sizes, sizes)
else:
    scores = reference.linear_scores(z, z_hat, np.array(json.loads(value)))
kibibytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1024 if sys.platform == "darwin" else 1)
print(json.dumps(scores), kibibytes, sep="\n")
