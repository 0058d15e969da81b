"""From measured exports to a price for each piece, for fit_prices.py."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Caution:
    """How far the prices of one resource lie above the best guess."""

    #: For each price, in standard deviations of its fits to resampled models.
    deviations: float
    #: For all of them, and then once for each export.
    share: float
    extra: float


@dataclass
class Evidence:
    """A line for each export: its counts, their cost, and what an error of 100 % would be."""

    counts: Numbers
    costs: Numbers
    sizes: Numbers


def best_prices(seen: Evidence, guesses: Numbers | None, weights: Numbers | None = None) -> Numbers:
    """Least squares with no negative price, where too low a bill counts forty times as much.

    One that is far too high counts little, since a tool sometimes finds a large saving by luck.
    """
    counts, costs = seen.counts / seen.sizes[:, None], seen.costs / seen.sizes
    if guesses is None:  # Pieces that always come together then share their price.
        guesses = np.zeros(counts.shape[1])
        units = 1 / np.maximum(np.linalg.norm(counts, axis=0), 1e-9)
        pull = 0.05
    else:  # Twice a guess is as surprising as one bill that is 20 % too high.
        units = guesses
        pull = 0.2
    sides = np.ones(len(costs))
    for _ in range(5):
        scale = np.sqrt(sides if weights is None else sides * weights)
        matrix = np.vstack([counts * units * scale[:, None], pull * np.eye(len(units))])
        wanted = np.concatenate([costs * scale, pull * guesses / units])
        prices: Numbers = nnls(matrix, wanted, maxiter=50 * len(units))[0] * units
        errors = counts @ prices - costs
        sides = np.sqrt(sides * np.where(errors < 0, 40, 0.1 / np.maximum(errors, 0.1)))
    return prices


def safe_prices(seen: Evidence, guesses: Numbers | None, caution: Caution) -> Numbers:
    """With the caution's extra, these put every bill above its cost."""
    random = np.random.default_rng(1)
    fits = [
        best_prices(
            seen,
            None if guesses is None else guesses * random.lognormal(0, 0.3, len(guesses)),
            random.exponential(size=len(seen.costs)),
        )
        for _ in range(24)
    ]
    prices: Numbers = np.mean(fits, axis=0) + caution.deviations * np.std(fits, axis=0)
    shortfall = np.max((seen.costs - caution.extra) / np.maximum(seen.counts @ prices, 1))
    return prices * max(1.0, float(shortfall)) * (1 + caution.share)
