"""The entry point of the `octport` command and of `python -m octport`."""

import gc
import os
import sys

from octport.cli.main import main


def run() -> int:
    # Imports allocate many objects but no garbage. At the default threshold, collection takes
    # a sixth of a short run.
    gc.set_threshold(200_000)
    # By default, OpenBLAS's idle threads spin for 2**26 cycles, in Python and in Octave, on the
    # cores that the other processes need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    exit_status = main()
    gc.freeze()
    return exit_status


if __name__ == "__main__":
    sys.exit(run())
