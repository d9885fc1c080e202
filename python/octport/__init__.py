"""Move from Octave to Python, with proof that the numbers match."""

# Each command is imported on first use, so `octport --help` does not import NumPy.
from octport.errors import OctportError
lazy from octport.checker import assert_parity, check
lazy from octport.fitting import fit
lazy from octport.translator import translate

__all__ = ["OctportError", "assert_parity", "check", "fit", "translate"]
