"""Find the outputs of an original that depend on an iterative solver's tolerance."""

from octport.checker.originals.reference import Reference
from octport.comparison.called_code import CalledCode
from octport.comparison.solvers import find_solvers, find_variable_solvers


def find_output_solvers(reference: Reference) -> dict[str, tuple[str, float]]:
    """Return the least accurate solver and its tolerance for each output that depends on one."""
    if (function := reference.function_node) is None:
        return {}
    code = CalledCode.parse(reference.sources, [reference.signature.file_name.removesuffix(".m")])
    solvers = find_variable_solvers(function.body, code, find_solvers(code))
    return {name: solvers[name] for name in reference.signature.outputs if name in solvers}
