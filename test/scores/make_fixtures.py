"""Writes fixtures/: small arrays, and their scores by reference.py. Run it from anywhere."""

import json
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.stats import rankdata

sys.dont_write_bytecode = True
import reference

OUT = Path(__file__).parent / "fixtures"
rng = np.random.default_rng(0)
arrays, expected = {}, {"linear": {}, "slots": {}}


def keep(name, z, z_hat):
    arrays[f"{name}_z"], arrays[f"{name}_z_hat"] = z, z_hat
    return [array.reshape(-1, array.shape[-1]).astype("f8") for array in (z, z_hat)]


mask = np.array([[1, 1, 0, 0], [1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 0, 1]])
z = rng.normal(size=(300, 4)).astype("f4")
h = (np.tanh(z @ (np.eye(4) + 0.3 * rng.normal(size=(4, 4)))) + 0.1 * rng.normal(size=z.shape))[:, [2, 0, 3, 1]]
hidden = np.c_[h[:, :3], h[:, 0] + 1e-7 * h[:, 3]]
linear = {
    "plain": (z, h.astype("f4")),
    "offset": (z + np.float64(1e9), h - 3e8),
    "sequences": (z.reshape(100, 3, 4), h.reshape(100, 3, 4).astype("f2")),
    "ties": (z.round().astype("i1"), (3 * h).round().astype("i2")),
    "collinear": (z, np.c_[h, h[:, 0] - 2 * h[:, 1]]),
    "nearly-collinear": (z, hidden),
    "constant": (z, np.c_[h[:, :3], np.full(300, 0.25)].astype("f4")),
    "narrow": (z, h[:, :2].astype("f4")),
}
for name, pair in linear.items():
    a, b = keep(name, *pair)
    spearman = reference.mcc(rankdata(a, axis=0), rankdata(b, axis=0))[0]
    expected["linear"][name] = {**reference.linear_scores(a, b, mask), "spearman": spearman}
expected["mask"] = mask.tolist()

runs = [arrays[f"{name}_z_hat"].astype("f8") for name in ("plain", "ties", "constant", "narrow")]
pairs = [reference.mcc(a, b)[0] for a, b in combinations(runs, 2)]
expected["udr"] = {"median": np.median(pairs), "mean": np.mean(pairs)}

for name, rows, true_sizes, learned_sizes in [
    ("slots", 1500, [3, 3], [3, 3]),
    ("unequal", 400, [1, 2, 1], [1, 2, 1, 1]),
    ("many-to-one", 400, [2, 2, 2], [4, 2]),
    ("wide", 700, [2, 2], [8, 2]),
]:
    s = rng.normal(size=(rows, max(sum(true_sizes), sum(learned_sizes))))
    mixed = np.tanh(0.7 * s @ (np.eye(s.shape[1]) + 0.15 * rng.normal(size=(s.shape[1],) * 2)))
    a, b = keep(name, s[:, : sum(true_sizes)].astype("f2"), mixed[:, : sum(learned_sizes)].astype("f2"))
    expected["slots"][name] = {"truth": true_sizes, "learned": learned_sizes, **reference.sis(a, b, true_sizes, learned_sizes)}

# Two identical objects in random order; the learned slots always take the left one first.
objects = rng.uniform(size=(1000, 2, 3)).astype("f2")
in_order = np.take_along_axis(objects, objects[:, :, :1].argsort(1), 1).reshape(-1, 6).astype("f8")
_, b = keep("objects", objects.reshape(-1, 6), (np.sin(in_order) + 0.03 * rng.normal(size=in_order.shape)).astype("f2"))
arrays["objects_in_order"] = in_order.astype("f2")
expected["sisStar"] = reference.sis_star(in_order, b, [3, 3])

np.savez_compressed(OUT / "arrays.npz", **arrays)
(OUT / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
