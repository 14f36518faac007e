"""Writes the decoders that decoder.bench.mjs audits into a folder. Each maps two slots to a 3 x 32 x 32 image."""

import sys

import torch
from torch import nn


def convolutional(latents, activation):
    return nn.Sequential(
        nn.Linear(latents, 256), activation(), nn.Linear(256, 1024), activation(), nn.Unflatten(1, (64, 4, 4)),
        nn.ConvTranspose2d(64, 64, 4, 2, 1), nn.BatchNorm2d(64), activation(),
        nn.ConvTranspose2d(64, 32, 4, 2, 1), activation(), nn.ConvTranspose2d(32, 3, 4, 2, 1), nn.Sigmoid(),
    )  # fmt: skip


class Additive(nn.Module):
    def __init__(self, latents, activation):
        super().__init__()
        self.slot = convolutional(latents // 2, activation)

    def forward(self, z):
        return self.slot(z.reshape(2 * len(z), -1)).reshape(-1, 2, 3, 32, 32).sum(1)


torch.manual_seed(0)
for latents in (6, 10):
    for kind, make in {"ordinary": convolutional, "additive": Additive}.items():
        for activation in (nn.ReLU, nn.SiLU):
            path = f"{sys.argv[1]}/{kind}-{activation.__name__}-{latents}.onnx"
            torch.onnx.export(make(latents, activation).eval(), (torch.randn(1, latents),), path, dynamo=False)
