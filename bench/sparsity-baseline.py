"""The PyTorch study that the fast estimator grew from, as its baseline for time and memory.

    python sparsity-baseline.py DATA EDGES SEED

DATA is a benchmark problem as `untangle simulate` writes it. The study needs the true edge count, and runs on one thread.
"""
import json
import resource
import sys
from pathlib import Path

import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

data, EDGES = Path(sys.argv[1]), int(sys.argv[2])
torch.set_num_threads(1)
torch.manual_seed(int(sys.argv[3]))

X = torch.tensor(np.load(data / "x.npy"), dtype=torch.float32)
timed = X.dim() == 3
A = None if timed else torch.tensor(np.load(data / "a.npy"), dtype=torch.float32)
SAMPLES, D, DX, WIDTH, FRAMES, RATE = len(X), 10, 20, 64, 256, 4e-3
PARENTS, T = (D, 2) if timed else (A.shape[1], 1)


class Net(nn.Module):
    """An MLP beside a linear path."""

    def __init__(self, inputs, outputs, width, depth, activation):
        super().__init__()
        self.skip, self.activation = nn.Linear(inputs, outputs), activation
        self.hidden = nn.ModuleList(nn.Linear(width if k else inputs, width) for k in range(depth))
        self.last = nn.Linear(width, outputs)
        self.last.weight.data *= 0.1

    def forward(self, v):
        h = v
        for layer in self.hidden:
            h = self.activation(layer(h))
        return self.skip(v) + self.last(h)


class MaskedMechanism(nn.Module):
    """One small MLP a latent, which sees that latent's parents only."""

    def __init__(self, graph, width=24):
        super().__init__()
        self.graph = graph[:, :, None]
        weight = lambda *shape, scale: nn.Parameter(torch.randn(*shape) * scale)
        self.w1, self.b1 = weight(D, PARENTS, width, scale=1), weight(D, 1, width, scale=1)
        self.w2, self.b2 = weight(D, width, width, scale=width**-0.5), weight(D, 1, width, scale=0)
        self.w3, self.b3 = weight(D, width, 1, scale=0.02), weight(D, scale=0)
        self.linear = weight(D, PARENTS, scale=0)

    def forward(self, u):
        h = F.silu(u @ (self.w1 * self.graph / self.graph.sum(1, keepdim=True).clamp(min=1).sqrt()) + self.b1)
        h = F.silu(torch.baddbmm(self.b2, h, self.w2))
        return (h @ self.w3)[..., 0].T + self.b3 + u @ (self.linear * self.graph[..., 0]).T


class Soap(torch.optim.Optimizer):
    """Adam in the eigenbasis of each weight matrix's gradient covariances (Vyas et al. 2024)."""

    def __init__(self, params, lr):
        super().__init__(params, dict(lr=lr))
        self.t = 0

    @torch.no_grad()
    def step(self):
        self.t += 1
        lr = self.param_groups[0]["lr"] * (1 - 0.99**self.t) ** 0.5 / (1 - 0.95**self.t)
        for w in self.param_groups[0]["params"]:
            g, s = w.grad, self.state[w]
            is_matrix = g.dim() > 1 and min(g.shape[-2:]) > 1
            if not s:
                s.update(m=torch.zeros_like(g), v=torch.zeros_like(g), left=0, right=0)
            m = s["m"].lerp_(g, 0.05)
            if is_matrix:
                if self.t % 2:
                    s["left"], s["right"] = 0.97 * s["left"] + g @ g.mT, 0.97 * s["right"] + g.mT @ g
                if self.t in (1, 5, 15) or self.t % 40 == 0:
                    s["U"], s["V"] = (torch.linalg.eigh(c.double() + 1e-12 * torch.eye(c.shape[-1]))[1].float()
                                      for c in (s["left"], s["right"]))
                g, m = s["U"].mT @ g @ s["V"], s["U"].mT @ m @ s["V"]
            update = m / (s["v"].lerp_(g * g, 0.01).sqrt() + 1e-8)
            w.sub_(s["U"] @ update @ s["V"].mT if is_matrix else update, alpha=lr)


# The encoder sees whitened data, and both networks start as principal components.
leaky = lambda h: F.leaky_relu(h, 0.2)
encoder, decoder = Net(DX, D, WIDTH, 2, leaky), Net(D, DX, WIDTH, 3, leaky)
_, spread, axes = torch.linalg.svd(X.reshape(-1, DX)[:20_000] / 20_000**0.5, full_matrices=False)
encoder.skip.weight.data, decoder.skip.weight.data = torch.eye(DX)[:D].clone(), (axes[:D].T * spread[:D]).contiguous()
encoder.skip.bias.data *= 0
decoder.skip.bias.data *= 0
encode = lambda v: encoder(v @ (axes.T / spread))
mechanism = Net(PARENTS, D, WIDTH, 2, F.silu)
log_posterior_sd = nn.Parameter(torch.full((D,), -2.5))
basis = torch.eye(D)  # latents = the autoencoder's code times this


@torch.no_grad()
def gauss_newton(frames, h):
    """One step towards the code that decodes to `frames`; also the transposed Jacobian and the Cholesky factor of J'J."""
    v, tangent = h, None
    for layer in decoder.hidden:
        pre = layer(v)
        slope = torch.where(pre > 0, 1.0, 0.2)
        v, tangent = pre * slope, (layer.weight.T if tangent is None else tangent @ layer.weight.T) * slope[:, None]
    residual = frames - decoder.skip(h) - decoder.last(v)
    Jt = tangent @ decoder.last.weight.T + decoder.skip.weight.T
    gram = Jt @ Jt.mT
    chol = torch.linalg.cholesky(gram + 1e-3 * gram.mean(0))
    return h + torch.cholesky_solve(Jt @ residual[..., None], chol)[..., 0], Jt, chol


@torch.no_grad()
def latents(samples):
    frames = samples.reshape(-1, DX)
    h = encode(frames)
    for _ in range(3):
        h = gauss_newton(frames, h)[0]
    return h.reshape(*samples.shape[:-1], D) @ basis.T


def amortised_loss(frames):
    """The evidence bound with the observation variance at its optimum, without the prior."""
    h = encode(frames) + log_posterior_sd.exp() * torch.randn(len(frames), D)
    return h, T * (DX / 2 * (decoder(h) - frames).pow(2).mean().log() - log_posterior_sd.sum())


def refined_loss(frames):
    """The same with codes inferred through the decoder (a Laplace approximation)."""
    guess = encode(frames)
    code = guess.detach()
    for _ in range(2):
        code, Jt, chol = gauss_newton(frames, code)
    h = code + torch.cholesky_solve(Jt @ (frames - decoder(code))[..., None], chol)[..., 0]  # carries the implicit gradient
    decoded = decoder(h)
    error = (decoded - frames).pow(2).mean(1)
    typical = error.median().detach()
    robust = torch.where(error < 9 * typical, error, 6 * (error * typical).sqrt() - 9 * typical).mean()
    probe = 0.05 * torch.linalg.solve_triangular(chol.mT, torch.randn(len(h), D, 1), upper=True)[..., 0]
    volume = D / 2 * (decoder(h + probe) - decoded).pow(2).sum(1).mean().log()  # has the gradient of log det(J'J) / 2
    follow = 5 * (guess - h.detach()).pow(2).mean().log()
    gauge = 3 * (h.T @ h / len(h) - torch.eye(D)).pow(2).sum()  # without it the scale drifts away
    return h, T * (10 * robust.log() + volume) + follow + gauge


def gaussian_cost(residual, full):
    if full:
        return torch.logdet(residual.T @ residual / len(residual) + 1e-7 * torch.eye(D)) / 2
    return residual.pow(2).mean(0).log().sum() / 2


def train(steps, frame_loss, full_covariance):
    params = [*encoder.parameters(), *decoder.parameters(), *mechanism.parameters()]
    params += [log_posterior_sd] if frame_loss is amortised_loss else []
    optimiser = Soap(params, RATE)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=steps, pct_start=0.1,
                                                   cycle_momentum=False, final_div_factor=10)
    for _ in range(steps):
        batch = torch.randint(SAMPLES, (FRAMES // T,))
        h, loss = frame_loss(X[batch].reshape(-1, DX))
        if timed:
            past, now = (h @ basis.T).reshape(-1, 2, D).unbind(1)
            loss = loss + gaussian_cost(now - mechanism(past), full_covariance) + gaussian_cost(past - past.mean(0), full_covariance)
        else:
            loss = loss + gaussian_cost(h @ basis.T - mechanism(A[batch]), full_covariance)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(params, 10.0, foreach=True)
        optimiser.step()
        schedule.step()


def fit_mechanism(steps):
    """Fit the mechanism alone, on frozen latents."""
    Z = latents(X[:30_000])
    causes, effects = (Z[:, 0], Z[:, 1]) if timed else (A, Z)
    optimiser = Soap(list(mechanism.parameters()), 5e-3)
    for t in range(steps):
        batch = torch.randint(len(Z), (256,))
        optimiser.param_groups[0]["lr"] = 5e-3 * min(1, 2 * (1 - t / steps))
        optimiser.zero_grad()
        F.smooth_l1_loss(mechanism(causes[batch]), effects[batch], beta=0.05).backward()
        optimiser.step()


def sparsest_basis():
    """The change of basis that leaves the fewest Jacobian entries with any energy, and those energies."""
    Z = latents(X[:4000])
    J = torch.func.vmap(torch.func.jacrev(lambda v: mechanism(v[None])[0]))(Z[:, 0] if timed else A[:4000]).detach().double()
    whiten = torch.linalg.inv(torch.linalg.cholesky(torch.cov(Z.reshape(-1, D).T).double()))
    flat = (whiten @ J @ torch.linalg.inv(whiten) if timed else whiten @ J).flatten(1)
    values, vectors = torch.linalg.eigh(flat.T @ flat / len(flat))
    summary = (vectors * values.clamp(min=0).sqrt()).T[-48:].reshape(-1, D, PARENTS).float()  # same second moments as J
    scale = summary.pow(2).sum(0).mean()
    starts = torch.linalg.qr(torch.randn(8, D, D))[0].contiguous().requires_grad_()
    optimiser = torch.optim.Adam([starts], 0.03)
    for t in range(500):
        R = starts / starts.norm(dim=-1, keepdim=True)
        turned = R[:, None] @ summary
        energy = (turned @ torch.linalg.inv(R)[:, None] if timed else turned).pow(2).sum(1)
        cost = (energy + scale * max(1e-3, 0.98**t)).log().sum((1, 2)) - (2 if timed else PARENTS) * torch.linalg.slogdet(R)[1]
        optimiser.param_groups[0]["lr"] = 0.03 * min(1, (500 - t) / 200)
        optimiser.zero_grad()
        cost.sum().backward()
        optimiser.step()
    best = cost.argmin()
    return (R[best].detach().double() @ whiten).float(), energy[best].detach()


@torch.no_grad()
def decorrelation(turn, mask):
    """Sparse means leave one-way mixing open; only independent noise settles it, so regress it out of the residuals."""
    Z = latents(X[:30_000])
    residual = (Z[:, 1] - mechanism(Z[:, 0]) if timed else Z - mechanism(A[:30_000])) @ turn.T
    size = (residual @ torch.linalg.inv(torch.linalg.cholesky(residual.T @ residual)).T).norm(dim=1)
    residual, fix = residual[size < size.quantile(0.8)], torch.eye(D)
    for i, others in enumerate(torch.tensor(mask.T & ~mask)):
        if others.any():
            fix[i, others] = -torch.linalg.lstsq(residual[:, others], residual[:, [i]]).solution[:, 0]
    return fix


def consistency_mask(graph):
    return np.logical_and.reduce([s @ (1 - s).T == 0 for s in ((graph, graph.T) if timed else (graph,))])


def choose_graph(stage):
    global basis
    turn, energy = sparsest_basis()
    ranked = energy.flatten().sort(descending=True).values
    graph = (energy >= ranked[EDGES - 1]).float()
    if stage == "final":
        turn = decorrelation(turn, consistency_mask(graph.numpy())) @ turn
    basis = turn @ basis
    return graph


train(1500, amortised_loss, full_covariance=True)
train(4000, refined_loss, full_covariance=True)
mechanism = MaskedMechanism(choose_graph("dense"))
fit_mechanism(500)
train(4000, refined_loss, full_covariance=False)

# A fresh dense mechanism with sharp units along each axis: default weights never learn the fastest sines.
mechanism = Net(PARENTS, D, 2 * WIDTH, 2, F.silu)
first = mechanism.hidden[0]
first.weight.data = 3 * torch.eye(PARENTS).repeat(2 * WIDTH // PARENTS + 1, 1)[:2 * WIDTH] + 0.1 * first.weight.data
first.bias.data.uniform_(-6, 6)
fit_mechanism(3000)
choose_graph("final")
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(json.dumps({"kilobytes": peak / 1024 if sys.platform == "darwin" else peak}))
