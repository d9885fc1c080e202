"""A cache for what is derived from a source text, bounded by the texts' total length."""

import functools
import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Concatenate

# A syntax tree takes about 150 bytes for each character of its source.
_MAX_CACHED_CHARACTERS = 500_000
_lock = threading.Lock()


def cache_by_text[**Options, Result](
    function: Callable[Concatenate[str, Options], Result],
) -> Callable[Concatenate[str, Options], Result]:
    """Cache the results of `function` of a text, and evict the least recently used."""
    results: OrderedDict[tuple[str, object], Result] = OrderedDict()

    @functools.wraps(function)
    def get_result(text: str, /, *args: Options.args, **kwargs: Options.kwargs) -> Result:
        key = text, (*args, *kwargs.items())
        with _lock:
            if key in results:
                results.move_to_end(key)
                return results[key]
        result = function(text, *args, **kwargs)
        with _lock:
            results[key] = result
            excess = sum(len(cached) for cached, _ in results) - len(text) - _MAX_CACHED_CHARACTERS
            while excess > 0:
                (evicted, _), _ = results.popitem(last=False)
                excess -= len(evicted)
        return result

    return get_result
