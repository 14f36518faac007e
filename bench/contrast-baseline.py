"""The overlap experiment as published, in PyTorch on one thread.

contrast-baseline.py data FOLDER SLOTS SHARED SEED     writes x.npy and z.npy
contrast-baseline.py train FOLDER SLOTS WEIGHT STEPS   writes z_hat.npy, and prints the seconds that the steps took
"""
import json
import sys
import time
from pathlib import Path

import numpy as np

SAMPLES, OWN, SIZE, WIDTH, BATCH = 80_000, 20, 3, 80, 64


def write_data(folder, slots, shared, seed):
    random = np.random.default_rng(seed)
    z = random.normal(size=(SAMPLES, SIZE * slots))

    def layer(values, outputs):
        weights = random.uniform(-1, 1, (values.shape[1], outputs))
        return values @ (weights / np.linalg.norm(weights, axis=0))

    def network(values, outputs):
        hidden = layer(values, 20)
        return layer(np.maximum(hidden, 0.01 * hidden), outputs)

    parts = []
    for start in range(0, SIZE * slots, SIZE):
        parts.append(network(z[:, start : start + SIZE], OWN))
        if shared and start + SIZE < SIZE * slots:
            parts.append(network(z[:, start : start + 2 * SIZE], shared))
    folder.mkdir(parents=True, exist_ok=True)
    np.save(folder / "x.npy", np.concatenate(parts, 1).astype("f4"))
    np.save(folder / "z.npy", z.astype("f4"))


def train(folder, slots, weight, steps):
    import torch
    from torch import nn

    torch.set_num_threads(1)
    torch.manual_seed(0)
    x = torch.tensor(np.load(folder / "x.npy"))
    layers = lambda first, last: nn.ModuleList([nn.Linear(first, WIDTH), nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, last)])
    encoder, decoder = layers(x.shape[1], SIZE * slots), layers(SIZE * slots, x.shape[1])

    def encode(values):
        for layer in encoder[:2]:
            values = nn.functional.leaky_relu(layer(values), 0.2)
        return encoder[2](values)

    def decode(values):
        """With the transposed Jacobian, carried forward by hand: far quicker than torch.func."""
        tangents = None
        for layer in decoder[:2]:
            values = layer(values)
            slopes = torch.where(values > 0, 1.0, 0.2)
            values = values * slopes
            tangents = (layer.weight.T if tangents is None else tangents @ layer.weight.T) * slopes[:, None]
        return decoder[2](values), tangents @ decoder[2].weight.T

    optimiser = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()], 1e-3, fused=True)
    started = time.perf_counter()
    for step in range(1, steps + 1):
        if step == steps // 2:
            optimiser.param_groups[0]["lr"] = 1e-4
        batch = x[torch.randint(len(x) * 9 // 10, (BATCH,))]
        decoded, tangents = decode(encode(batch))
        norms = tangents.reshape(BATCH, slots, SIZE, -1).pow(2).sum(2).add(1e-12).sqrt()
        contrast = ((norms.sum(1) ** 2 - norms.pow(2).sum(1)) / 2).sum(1).mean()
        optimiser.zero_grad()
        ((decoded - batch).pow(2).mean() + weight * contrast).backward()
        optimiser.step()
    print(json.dumps({"seconds": time.perf_counter() - started}))
    np.save(folder / "z_hat.npy", encode(x).detach().numpy())


task, folder, slots, third, fourth = sys.argv[1:]
if task == "data":
    write_data(Path(folder), int(slots), int(third), int(fourth))
else:
    train(Path(folder), int(slots), float(third), int(fourth))
