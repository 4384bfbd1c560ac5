"""Fit a network with one hidden layer, in numpy. The same data gives the same weights."""

import numpy as np

BATCH = 256


def fit(evidence, labels, *, hidden=24, members=3, steps=8000, decay=2e-4):
    """The mean of several small networks, which is itself one network with a wider layer."""
    x, y = np.asarray(evidence, np.float32), np.asarray(labels, np.float32)
    nets = [_fit_one(x, y, hidden, steps, decay, np.random.default_rng(n)) for n in range(members)]
    inner, inner_bias, outer, outer_bias = zip(*nets, strict=True)
    bias = np.full(hidden * members, np.mean(outer_bias), np.float32)
    return np.vstack([np.hstack(inner), np.hstack(inner_bias), np.hstack(outer) / members, bias])


def _fit_one(x, y, hidden, steps, decay, rng):
    """Adam on the cross-entropy. Decay keeps the net from leaning on the generator's habits."""
    shapes = [(x.shape[1], hidden), (hidden,), (hidden,), (1,)]
    weights = [rng.normal(0, 0.15, shape).astype(np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(w) for w in weights] for _ in range(2))
    for step in range(1, steps + 1):
        batch = rng.integers(len(x), size=BATCH)
        rate = 0.01 * min(step / 100, 1 - step / steps)
        slopes = _slopes(weights, x[batch], y[batch])
        for weight, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            slope += decay * weight
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            weight -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
    return weights


def _slopes(weights, x, y):
    inner, inner_bias, outer, outer_bias = weights
    hidden = np.maximum(x @ inner + inner_bias, 0)
    odds = np.clip(hidden @ outer + outer_bias, -30, 30)
    error = (1 / (1 + np.exp(-odds)) - y) / len(y)
    back = np.outer(error, outer) * (hidden > 0)
    return [x.T @ back, back.sum(axis=0), hidden.T @ error, error.sum(keepdims=True)]
