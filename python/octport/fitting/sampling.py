"""Sampling the rows that the plots show."""

from collections.abc import Iterable, Iterator

import numpy as np

from octport.fitting.readers.stream import RowBatch

_MAX_PLOTTED_ROWS = 2_000
_MAX_PLOTTED_ELEMENTS = 1_000_000


class ReservoirSampler:
    """A uniform random sample of a stream of rows, small enough to plot."""

    def __init__(self) -> None:
        self.reservoir: list[RowBatch] = []
        self._random_keys = np.empty(0)
        self._rng = np.random.default_rng(0)

    def sample_batches(self, batches: Iterable[RowBatch]) -> Iterator[RowBatch]:
        """Yield `batches`, and keep the rows with the smallest random keys in `reservoir`."""
        for batch in batches:
            self._add_batch(batch)
            yield batch

    def _add_batch(self, batch: RowBatch) -> None:
        capacity = min(_MAX_PLOTTED_ROWS, _MAX_PLOTTED_ELEMENTS // (batch.X.shape[1] + 1))
        batch_keys = self._rng.random(len(batch.y))
        candidate_indices = np.argpartition(batch_keys, min(capacity, len(batch.y)) - 1)[:capacity]
        candidates = RowBatch(batch.X[candidate_indices], batch.y[candidate_indices])
        X, y = RowBatch.concatenate([*self.reservoir, candidates])
        keys = np.concatenate([self._random_keys, batch_keys[candidate_indices]])
        kept_indices = np.argsort(keys)[:capacity]
        self.reservoir = [RowBatch(X[kept_indices], y[kept_indices])]
        self._random_keys = keys[kept_indices]
