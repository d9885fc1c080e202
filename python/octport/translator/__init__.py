"""Translation of Octave to NumPy, line for line, verified against Octave.

octport.compiler generates the code. api.py and pipeline.py drive it with these modules:

examples.py      collects the example calls and infers their argument types (value_types.py)
error_inputs.py  generates calls that must raise an error
profiling/       runs instrumented Octave code, for the facts that the compiler cannot infer
formatting.py    formats the generated modules with ruff
verification/    runs the generated modules and compares them with Octave
output.py        writes them to the output directory
report.py        describes the result as text and as JSON
"""

from octport.translator.api import translate
from octport.translator.report import Translation

__all__ = ["Translation", "translate"]
