"""The diagnosis of a function that is one of many in its module."""

from octport.checker.diagnosis.trace_cache import TraceCache
from octport.checker.loading.slicing import ProgramSlicer

UNUSED_FUNCTIONS = "".join(
    f"def scale{index}(x):\n    return x * {index}\n" for index in range(200)
)


def test_fix_has_the_line_numbers_of_the_whole_file(diagnose):
    port = UNUSED_FUNCTIONS + "def f(x):\n    y = x - 2.5\n    return y\n"

    result = diagnose("function y = f(x)\ny = x + 2.5;\nend\n", port, "f(1.3)").data()

    [change] = result["fix"]["changes"]
    assert (change["line"], change["new"]) == (403, ["    y = x + 2.5"])


def test_program_is_not_sliced_for_each_candidate(diagnose, monkeypatch):
    call_counts = {"build_sources": 0, "find_failing_sample": 0}

    def count_calls(owner, name):
        method = getattr(owner, name)

        def call_method(*arguments, **options):
            call_counts[name] += 1
            return method(*arguments, **options)

        monkeypatch.setattr(owner, name, call_method)

    count_calls(ProgramSlicer, "build_sources")
    count_calls(TraceCache, "find_failing_sample")
    original = "function y = f(x)\ny = besselj(1, x);\nend\n"
    terms = " + ".join(f"np.sin({index} * x)" for index in range(2, 30))
    port = f"{UNUSED_FUNCTIONS}def f(x):\n    return {terms}\n"

    diagnose(original, port, "f(1.3)")

    assert 0 < call_counts["build_sources"] < call_counts["find_failing_sample"]


def test_wrong_element_is_located_at_its_assignment(diagnose):
    original = "function A = f(x)\nA = [besselj(1, x), 2 * x; 3 * x, 4 * x];\nend\n"
    port = """
        def f(x):
            A = np.zeros((2, 2))
            A[0, 1] = 2 * x
            A[0, 0] = np.tanh(x) / 7
            A[1, 0] = 3 * x
            A[1, 1] = 4 * x
            return A
    """

    assert diagnose(original, port, "f(1.3)").data()["python"]["line"] == 5


def test_default_argument_branch_is_not_blamed(diagnose):
    original = (
        "function y = f(x, n)\nk = 2; if nargin > 1; k = n; end\ny = besselj(1, x) * k;\nend\n"
    )
    port = """
        def f(x, n=None):
            k = 2
            if n is not None:
                k = n
            y = np.tanh(x) / 7 * k
            return y
    """

    assert diagnose(original, port, "f(1.3, 5)").data()["python"]["line"] == 6
