"""An ordered parallel map over a stream, in constant memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
lazy from concurrent.futures import Future, ThreadPoolExecutor

# One thread reads the file, and it cannot feed more than this many.
_WORKER_COUNT = min(os.cpu_count() or 1, 4)


def map_in_parallel[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Map `function` over `items` in threads, consuming only a few items ahead of the caller."""
    items = iter(items)
    first_items = list(islice(items, 2))
    if len(first_items) < 2:
        yield from map(function, first_items)
        return

    with ThreadPoolExecutor(_WORKER_COUNT) as pool:
        pending: deque[Future[Result]] = deque()
        for item in chain(first_items, items):
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * _WORKER_COUNT:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
