"""The scores in numpy, scipy and scikit-learn: the tests' oracle and the benchmark's baseline."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score


def mcc(z, z_hat):
    """Gives the score, and the learned column of each true column that has one."""
    with np.errstate(invalid="ignore"):
        size = np.abs(np.nan_to_num(np.corrcoef(z.T, z_hat.T)[: z.shape[1], z.shape[1] :]))
    rows, columns = linear_sum_assignment(-size)
    return size[rows, columns].mean(), dict(zip(rows.tolist(), columns.tolist()))


def multiple_correlations(features, targets):
    """The tolerance keeps directions that scikit-learn's default would take for collinear."""
    features = features - features.mean(0)
    targets = targets - targets.mean(0)
    predictions = LinearRegression(tol=1e-11).fit(features, targets).predict(features)
    return np.sqrt(r2_score(targets, predictions, multioutput="raw_values").clip(0))


def linear_scores(z, z_hat, mask):
    score, match = mcc(z, z_hat)
    r_con = np.zeros(len(mask))
    # The latents of a block share one fit.
    for allowed in np.unique(mask, axis=0):
        block = (mask == allowed).all(1)
        columns = [match[j] for j in np.flatnonzero(allowed) if j in match]
        r_con[block] = multiple_correlations(z_hat[:, columns], z[:, block]) if columns else 0
    permutation = [match[i] + 1 if i in match else None for i in range(len(mask))]
    return {"mcc": score, "r": multiple_correlations(z_hat, z).mean(), "rCon": r_con.mean(), "permutation": permutation}


def slot_r2(z, z_hat, true_sizes, learned_sizes):
    """One fit for each learned slot predicts all true slots."""
    z, z_hat = (z - z.mean(0)) / z.std(0), (z_hat - z_hat.mean(0)) / z_hat.std(0)
    cut = len(z) * 4 // 5
    slots = lambda array, sizes: np.split(array, np.cumsum(sizes)[:-1], axis=1)
    fits = [KernelRidge(kernel="rbf").fit(h[:cut], z[:cut]).predict(h[cut:]) for h in slots(z_hat, learned_sizes)]
    columns = [map(r2_score, slots(z[cut:], true_sizes), slots(fit, true_sizes)) for fit in fits]
    return np.array([list(column) for column in columns]).T.clip(0)


def matched_and_leaked(r2):
    match = linear_sum_assignment(-r2)[1] if r2.shape[0] <= r2.shape[1] else r2.argmax(1)
    return np.mean([(row[j], np.delete(row, j).max()) for row, j in zip(r2, match)], axis=0)


def sis(z, z_hat, true_sizes, learned_sizes):
    r2 = slot_r2(z, z_hat, true_sizes, learned_sizes)
    matched, leaked = matched_and_leaked(r2)
    return {"sis": matched - leaked, "r2": r2.tolist()}


def sis_star(z, z_hat, sizes):
    """For true slots that are in the learned slots' order already."""
    matched, leaked = matched_and_leaked(slot_r2(z, z_hat, sizes, sizes))
    base = matched_and_leaked(slot_r2(z, z, sizes, sizes))[1]
    return (matched - base) / (1 - base) - np.clip((leaked - base) / (1 - base), 0, 1)
