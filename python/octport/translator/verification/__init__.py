"""Verification of the generated modules against Octave's results.

functions.py and scripts.py compare the results and return a verdict (verdict.py). They execute the
modules in the worker process (runner.py), with Octave's random numbers and minima (replay.py).
result_tolerances.py holds each result's tolerance, and noise_estimate.py adds the noise to it.
branch_forcing.py extends the coverage with the calls from minimal_inputs.py and branch_planning.py.
"""
