"""Fit the network with PyTorch, on one core."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch.nn import functional

from gridwright.layout.model.network import STEPS, Network
from gridwright.layout.model.runs import Runs
from gridwright.layout.tokens.spelling import VOCABULARY
from training.augment import augmented
from training.batches import Batch, batch_of, concatenated, padded
from training.examples import TABLE, UNKNOWN, Example
from training.reaches import CHOICES

STATE, MESSAGE, HIDDEN, PAIR, EMBEDDING = 96, 24, 160, 64, 8
BATCH_TOKENS = 1800
RATE, DECAY = 0.004, 0.25
SKIP, DROP = 0.15, 0.1  # the chances that a token skips a layer, and that an input is dropped
_TOKEN_WEIGHTS = torch.tensor([1.2, 1.0, 1.0, 0.7, 1.5, 1.5])
_PAIR_WEIGHTS = torch.tensor([0.6, 0.7, 0.8, 0.3])
_RUN_WEIGHT = torch.tensor([4.0])


class TorchNetwork(Network):
    def perceptron(self, name, rows):
        if name == "input" and torch.is_grad_enabled():
            rows = functional.dropout(rows, DROP)
        result = super().perceptron(name, rows)
        if name.isdigit() and torch.is_grad_enabled():  # tokens skip layers at random
            return result * ((torch.rand(len(rows), 1) > SKIP) / (1 - SKIP)).to(rows.dtype)
        return result

    def linear(self, name, rows):
        return torch.addmm(self.weights[f"{name}.bias"], rows, self.weights[name])

    def relu(self, rows):
        return rows.relu_()

    def normalized(self, rows):
        return functional.rms_norm(rows, rows.shape[1:], eps=1e-6)

    def join(self, parts):
        return torch.cat(parts, dim=1)

    def padded(self, rows):
        return functional.pad(rows, (0, 0, 0, 1))

    def gather(self, rows, indices):
        return rows.index_select(0, torch.from_numpy(indices.ravel() % len(rows))).view(
            len(indices), -1
        )

    def line_means(self, rows, lines):
        counts, lines = torch.from_numpy(np.bincount(lines)), torch.from_numpy(lines)
        sums = rows.new_zeros(len(counts), rows.shape[1]).index_add(0, lines, rows)
        return (sums / counts[:, None]).index_select(0, lines)


def initial_weights(sample: Batch) -> dict[str, torch.Tensor]:
    seen = sample.inputs.features.shape[1] + EMBEDDING * sample.inputs.embeddings.shape[1]
    shapes = {"input.in": (seen, 2 * STATE), "input.out": (2 * STATE, STATE)}
    for layer in range(len(STEPS)):
        shapes[f"{layer}.tell"] = STATE, MESSAGE
        shapes[f"{layer}.in"] = STATE + 7 * MESSAGE, HIDDEN
        shapes[f"{layer}.out"] = HIDDEN, STATE
    shapes |= {"token.in": (STATE, PAIR), "token.out": (PAIR, sample.token_answers.shape[1])}
    shapes |= {"pair.one": (STATE, PAIR), "pair.other": (STATE, PAIR)}
    shapes["pair.seen"] = sample.pair_features.shape[1], PAIR
    shapes |= {"pair.in": (PAIR, PAIR), "pair.out": (PAIR, sample.pair_answers.shape[1])}
    (runs,) = sample.runs
    shapes["end.tell"] = STATE, MESSAGE
    shapes |= {
        "end.in": (3 * MESSAGE + runs.end_features.shape[1], PAIR),
        "end.out": (PAIR, MESSAGE),
    }
    shapes |= {"run.in": (2 * MESSAGE + runs.features.shape[1], PAIR), "run.out": (PAIR, 1)}
    weights = {"embeddings": 0.1 * torch.randn(VOCABULARY, EMBEDDING)}
    for name, (inputs, outputs) in shapes.items():
        scale = 0.3 if name.endswith(".out") and name not in ("input.out", "end.out") else 1
        weights[name] = torch.randn(inputs, outputs) * scale / math.sqrt(inputs)
        weights[f"{name}.bias"] = torch.zeros(outputs)
    return weights


def losses(weights: Mapping[str, torch.Tensor], batch: Batch, dtype: torch.dtype) -> torch.Tensor:
    """For each output of a token, then of a pair, and for the reach of merged cells."""
    network = TorchNetwork({name: weight.to(dtype) for name, weight in weights.items()})
    features = torch.from_numpy(batch.inputs.features).to(dtype)
    states = network.encode(batch.inputs._replace(features=features))
    seen = torch.from_numpy(batch.pair_features).to(dtype)
    pair_odds = network.pair_odds(states, batch.ones, batch.others, seen)
    parts = (
        _loss(network.token_odds(states), batch.token_answers, batch.weights),
        _loss(pair_odds, batch.pair_answers, batch.weights[batch.ones]),
        sum((_run_loss(network, states, runs) for runs in batch.runs), torch.zeros(1)),
    )
    return torch.cat(parts) / BATCH_TOKENS


def _loss(odds: torch.Tensor, answers: np.ndarray, weights: np.ndarray) -> torch.Tensor:
    counted = torch.from_numpy((answers != UNKNOWN) * weights[:, None])
    wanted = torch.from_numpy(answers == 1).float()
    loss = functional.binary_cross_entropy_with_logits(odds.float(), wanted, reduction="none")
    return (loss * counted).sum(dim=0)


def _run_loss(network: Network, states: torch.Tensor, runs: Runs) -> torch.Tensor:
    ends, own = (torch.from_numpy(f).to(states.dtype) for f in (runs.end_features, runs.features))
    odds = network.run_odds(states, runs._replace(end_features=ends, features=own))
    is_run = torch.from_numpy(runs.cells != UNKNOWN).view(-1, CHOICES)
    odds = odds.float().view(-1, CHOICES).masked_fill(~is_run, -1e4)
    return -(odds.log_softmax(dim=1)[:, 0] * is_run[:, 0]).sum()


def _chances(pages: Sequence[Example]) -> np.ndarray:
    """Less for each of a publisher's many pages, and for a page that has no table."""
    counts = Counter(page.publisher for page in pages)
    weights = [
        (0.6 + 0.4 * (p.labels[:, TABLE] > 0).any()) / counts[p.publisher] ** 0.4 for p in pages
    ]
    return np.array(weights) / sum(weights)


def batches(
    sources: Mapping[str, Sequence[Example]], shares: Mapping[str, float], rng: Generator
) -> Iterator[Batch]:
    pages = [page for name in sources for page in sources[name]]
    bounds = np.cumsum([w for name in sources for w in shares[name] * _chances(sources[name])])

    def draw() -> Example:
        return pages[bounds.searchsorted(rng.random() * bounds[-1])]

    while True:
        parts, tokens = [], 0
        while tokens < BATCH_TOKENS:
            example = augmented(draw(), draw, rng)
            if len(example.labels) < 2 * BATCH_TOKENS:
                parts.append(batch_of(example, rng))
                tokens += len(example.labels)
        yield padded(concatenated(parts))


class Muon(torch.optim.Optimizer):
    """Momentum, made orthogonal (Jordan and others, 2024). It needs far fewer steps than Adam."""

    def __init__(self, matrices: list[torch.Tensor], dtype: torch.dtype) -> None:
        super().__init__(matrices, {"lr": RATE})
        self.dtype = dtype

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for matrix in group["params"]:
            if matrix.grad is None:  # the batch had no merged cell
                continue
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            update = matrix.grad.lerp(momentum.lerp_(matrix.grad, 0.08), 0.92).to(self.dtype)
            is_tall = update.shape[0] > update.shape[1]
            update = (update.T if is_tall else update) / (update.norm() + 1e-7)
            for _ in range(5):
                gram = update @ update.T
                update = torch.addmm(
                    update,
                    torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315),
                    update,
                    beta=3.4445,
                )
            matrix.mul_(1 - group["lr"] * DECAY)
            matrix.add_(
                update.T if is_tall else update, alpha=-group["lr"] * 0.1 * max(matrix.shape) ** 0.5
            )


def fit(
    stream: Iterator[Batch],
    steps: int,
    start: Mapping[str, np.ndarray] | None = None,
    rate: float = RATE,
) -> dict[str, np.ndarray]:
    """`start` has weights to go on from."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    if start:
        weights = {name: torch.tensor(weight).float() for name, weight in start.items()}
    else:
        weights = initial_weights(next(batch for batch in stream if batch.runs))
    matrices, rest = [], []
    for weight in weights.values():
        is_inner = weight.dim() == 2 and min(weight.shape) >= MESSAGE
        (matrices if is_inner else rest).append(weight.requires_grad_())
    optimizers = (
        Muon(matrices, dtype),
        torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.02, fused=True),
    )
    importance, recent = torch.cat([_TOKEN_WEIGHTS, _PAIR_WEIGHTS, _RUN_WEIGHT]), []
    for step, batch in zip(range(steps), stream, strict=False):
        each = losses(weights, batch, dtype)
        (each @ importance).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = rate * min(
                1, (step + 1) / 50, 1.15 * (1 - step / steps)
            )
            optimizer.step()
            optimizer.zero_grad()
        recent.append(each.detach().numpy())
        if len(recent) == 500:
            print(f"step {step + 1}: losses", np.mean(recent, axis=0).round(4), flush=True)
            recent = []
    return {name: weight.detach().numpy().astype(np.float16) for name, weight in weights.items()}
