import numpy as np, torch
from torch import nn


class Decoder(nn.Module):
    """Two slots of two latents, each decoded on its own and added up."""

    def __init__(self):
        super().__init__()
        self.slots = nn.ModuleList(nn.Sequential(nn.Linear(2, 16), nn.Tanh(), nn.Linear(16, 12)) for _ in range(2))

    def forward(self, z):
        return self.slots[0](z[:, :2]) + self.slots[1](z[:, 2:])


torch.manual_seed(0)
decoder, encoder = Decoder(), nn.Linear(12, 4)
z = torch.rand(500, 4)
x = decoder(z)
