"""Size limits of a fit."""

from octport.errors import OctportError

MAX_FEATURES = 5_000
MAX_ITERATIONS = 10_000_000
# Octave gets every row at once, so --parity cannot stream.
MAX_PARITY_ELEMENTS = 25_000_000


def check_feature_count(feature_count: int) -> None:
    if feature_count > MAX_FEATURES:
        raise OctportError(
            f"the data has {feature_count:,} features, and the limit is {MAX_FEATURES:,}"
        )
