"""What `untangle simulate` does for a benchmark graph, in numpy: simulate-baseline.py GRAPHS_JSON SAMPLES FOLDER."""
import json
import sys

import numpy as np

graphs, samples, folder = json.loads(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
time, action = np.array(graphs["time"]), np.array(graphs["action"])
rng = np.random.default_rng(0)
WIDTH = 20


def sines(graph, causes):
    columns = [np.sin(causes[:, row > 0] * ((i + 3) / np.pi) + i).sum(1) for i, row in enumerate(graph)]
    return np.stack(columns, 1)


def noisy(values):
    return values + 0.01 * rng.standard_normal(values.shape, dtype="f4")


if time.any():
    past = rng.standard_normal((samples, len(time)), dtype="f4")
    z = np.stack([past, noisy(past + 0.5 * sines(time, past))], 1)
else:
    a = rng.uniform(-2, 2, (samples, action.shape[1])).astype("f4")
    z = noisy(sines(action, a))
    np.save(f"{folder}/a.npy", a)

h = z.reshape(-1, len(time))
for layer in range(4):
    gain = np.sqrt(2 / 1.04) * np.sqrt(2 / (h.shape[1] + WIDTH))
    h = h @ (gain * np.linalg.qr(rng.normal(size=(WIDTH, h.shape[1])))[0].T).astype("f4")
    if layer < 3:
        h = np.maximum(h, 0.2 * h)
x = noisy((h - h.mean(0, dtype="f8").astype("f4")) / h.std(0, dtype="f8").astype("f4"))
np.save(f"{folder}/x.npy", x.reshape(*z.shape[:-1], WIDTH))
np.save(f"{folder}/z.npy", z)
