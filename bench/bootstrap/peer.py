"""The peer: the same intervals from scipy.stats.bootstrap, vectorised, in the fastest of several set-ups."""

import json
import sys
import time

import numpy as np
import scipy
from scipy import stats

job = json.load(sys.stdin)


def centred_ranks(values):
    ranks = stats.rankdata(values, axis=-1)
    ranks -= ranks.mean(axis=-1, keepdims=True)
    return ranks / np.linalg.norm(ranks, axis=-1, keepdims=True)


def spearman_of_each(gold, *methods, axis=-1):
    """All methods see the same resamples, so the draws and the gold's ranks are computed once."""
    gold_ranks = centred_ranks(gold)
    return np.stack([np.einsum("...i,...i->...", gold_ranks, centred_ranks(scores)) for scores in methods])


def leaderboard(batch):
    started = time.perf_counter()
    intervals = []
    for aspect in job["aspects"]:
        samples = [np.array(values, dtype=float) for values in [aspect["gold"], *aspect["methods"]]]
        interval = stats.bootstrap(
            samples,
            spearman_of_each,
            paired=True,
            vectorized=True,
            method="percentile",
            n_resamples=job["resamples"],
            batch=batch,
            rng=np.random.default_rng(job["seed"]),
        ).confidence_interval
        intervals += [{"low": low, "high": high} for low, high in zip(interval.low, interval.high)]
    return time.perf_counter() - started, batch, intervals


runs = [leaderboard(batch) for batch in (None, 1000, 100) for _ in range(job["repeats"])]
seconds, batch, intervals = min(runs, key=lambda run: run[0])
json.dump({"seconds": seconds, "batch": batch, "intervals": intervals, "scipy": scipy.__version__}, sys.stdout)
