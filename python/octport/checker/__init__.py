"""Check whether a port matches its Octave original, and if not, report where and why.

api, assertion    the entry points, configured by `options`; `startup` starts the processes
originals/        the Octave functions and their samples, from Octave or from a recording
loading/          the port's files, definitions and declared conventions, held by `submission`
binding/          the search for a Python function and a calling convention that agree
verdict           the status of each function; `branch_coverage` lists the untested branches
missing_outputs   the search for an output in the port's other functions
counterexample    builds the `failure.FailingPort` of a port that differs, for `diagnosis`
diagnosis/        the location, cause and fix of a difference
report            the results as text, JSON and HTML; see also `function_result`, `text_layout`
"""

# Lazy, because a worker process needs only some modules, and `check` starts its processes first.
lazy from octport.checker.api import check
lazy from octport.checker.assertion import assert_parity
lazy from octport.checker.report import Report

__all__ = ["Report", "assert_parity", "check"]
