"""Comparison of Python results with Octave results, for `check`, `translate` and `fit`.

compare.py                compares values within each element's tolerance
printed_text.py           compares printed output
tolerance.py              holds the user's --rtol, --atol and --ignore
solvers.py                knows each solver's accuracy, and which variables depend on one
rounding_noise.py         measures the noise in a tolerance, with the modules below
argument_perturbation.py  reruns a call with perturbed arguments
perturbation.py           reruns code with perturbed operands, or perturbed solutions of solvers
deviations.py             finds how far such a run moved the outputs
called_code.py            finds the code that a call can execute
"""
