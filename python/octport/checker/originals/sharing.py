"""Share references between threads, and load their samples on all cores."""

import contextlib
import functools
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from octport.checker.originals.reference import Originals, Reference
from octport.execution.calls import Sample
from octport.execution.concurrency import hold_lock, start_tasks


@contextlib.contextmanager
def share_originals(originals: Originals) -> Iterator[Originals]:
    """Yield a thread-safe copy of `originals`, whose samples load in order in the background.

    A thread that needs samples first loads them itself. Loads that nobody needed are cancelled.
    """
    references = list(map(_synchronize_reference, originals.references))
    # An error is kept by its reference, and raised in the thread that needs the samples.
    with start_tasks(lambda reference: reference.samples, references):
        yield replace(originals, references=references)


def track_sample_access(originals: Originals) -> tuple[Originals, set[str]]:
    """Return a copy of `originals`, and a set that gains each name whose samples are accessed."""
    accessed_names: set[str] = set()

    def load_samples(reference: Reference) -> Sequence[Sample]:
        accessed_names.add(reference.name)
        return reference.samples

    references = [
        replace(reference, load_samples=functools.partial(load_samples, reference))
        for reference in originals.references
    ]
    return replace(originals, references=references), accessed_names


def _synchronize_reference(reference: Reference) -> Reference:
    """Return a copy of `reference` that loads each of its parts once, in one thread at a time."""
    lock = threading.RLock()

    def synchronize[Result](load: Callable[[], Result]) -> Callable[[], Result]:
        load_once = functools.cache(load)

        def load_with_lock() -> Result:
            with hold_lock(lock):
                return load_once()

        return load_with_lock

    load_measured = reference.load_measured_reference
    return replace(
        reference,
        load_samples=synchronize(lambda: reference.samples),
        load_domain=synchronize(reference.load_domain),
        load_measured_reference=(
            synchronize(lambda: _synchronize_reference(load_measured())) if load_measured else None
        ),
    )
