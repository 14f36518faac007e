"""Times training steps of the published sequential VAE in PyTorch: python step-baseline.py THREADS STEPS"""
import json
import math
import sys
import time

import torch
import torch.nn.functional as F

LATENTS, OBSERVED, BATCH, WIDTH, EDGES, RATE = 10, 20, 1024, 512, 20, 5e-4
torch.set_num_threads(int(sys.argv[1]))
weights = []


def weight(values):
    weights.append(values.requires_grad_())
    return values


def network(sizes, *copies):
    layers = [
        (weight(torch.empty(*copies, m, n).uniform_(-1, 1) * math.sqrt(6 / (m + n))), weight(torch.zeros(*copies, 1, n)))
        for m, n in zip(sizes, sizes[1:])
    ]

    def apply(value):
        for k, (matrix, bias) in enumerate(layers):
            value = (torch.baddbmm if copies else torch.addmm)(bias, F.leaky_relu(value, 0.2) if k else value, matrix)
        return value

    return apply


def divergence(mean, log_variance, prior_mean, prior_log_variance):
    ratio = log_variance - prior_log_variance
    return (ratio.exp() + (mean - prior_mean) ** 2 * (-prior_log_variance).exp() - ratio - 1).sum() / 2


encoder = network([OBSERVED, *[WIDTH] * 6, 2 * LATENTS])
decoder = network([LATENTS, *[WIDTH] * 6, OBSERVED])
mechanism = network([LATENTS, *[WIDTH] * 5, 1], LATENTS)
logits = weight(torch.full((LATENTS, LATENTS), 5.0))
latent_log_variance, decoder_log_variance = weight(torch.full((LATENTS,), math.log(1e-4))), weight(torch.tensor(-10.0))
first_mean, first_log_variance = weight(torch.zeros(LATENTS)), weight(torch.zeros(LATENTS))
data, multiplier = torch.randn(20_000, 2, OBSERVED), torch.tensor(0.0)
optimiser = torch.optim.Adam(weights, RATE)

seconds = []
for _ in range(int(sys.argv[2])):
    start = time.perf_counter()
    x = data[torch.randint(len(data), (BATCH,))].transpose(0, 1).reshape(-1, OBSERVED)
    mean, log_variance = encoder(x).chunk(2, 1)
    log_variance = log_variance + math.log(1e-4)
    z = mean + (log_variance / 2).exp() * torch.randn_like(mean)
    reconstruction = (F.mse_loss(decoder(z), x) * (-decoder_log_variance).exp() + decoder_log_variance) / 2
    mask = torch.sigmoid(logits + torch.rand_like(logits).logit(1e-6))
    predicted = mechanism(z[None, :BATCH] * mask[:, None])[..., 0].T
    kl = divergence(mean[BATCH:], log_variance[BATCH:], predicted, latent_log_variance)
    kl = kl + divergence(mean[:BATCH], log_variance[:BATCH], first_mean, first_log_variance)
    excess = logits.sigmoid().sum() - EDGES
    optimiser.zero_grad()
    (reconstruction + kl / x.numel() + multiplier * excess).backward()
    optimiser.step()
    multiplier = ((multiplier + RATE * excess) * (excess > 0)).detach()
    seconds.append(time.perf_counter() - start)
print(json.dumps(seconds))
