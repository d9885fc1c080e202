"""The verdict on chosen samples, whose outcomes come from Octave."""

from dataclasses import replace

import numpy as np
import pytest

from octport import OctportError
from octport.checker.api import check_submission
from octport.checker.binding.runner import InProcessRunner
from octport.checker.options import CheckOptions
from octport.checker.originals.reference import Originals, Reference, parse_signature
from octport.checker.report import Report
from octport.checker.submission import load_submission
from octport.checker.verdict import check_functions, merge_function_results
from octport.comparison.tolerance import Tolerance
from octport.execution.calls import Call, Sample
from octport.execution.octave.runner import OctaveRunner
from octport.execution.octave.tracer import trace_original
from octport.execution.values import to_octave


@pytest.fixture
def build_reference(write_file):
    """Return a function that runs `text` on argument lists, of which the first is the example.

    A variation may be a dict of `args` and fields of its sample.
    """

    def build(text, *inputs, **fields):
        name = parse_signature("", text).name
        signature = parse_signature(f"{name}.m", text)
        octave = OctaveRunner(write_file(f"octave/{name}.m", text).parent)
        inputs = [dict(each) if isinstance(each, dict) else {"args": each} for each in inputs]
        calls = [
            Call(name, tuple(map(to_octave, each.pop("args"))), len(signature.outputs))
            for each in inputs
        ]
        samples = [
            Sample(call, outcome, is_user_supplied=call is calls[0], **each)
            for call, outcome, each in zip(calls, octave.run_calls(calls), inputs, strict=True)
        ]
        return Reference(
            signature,
            {f"{name}.m": text},
            lambda: samples,
            lambda traced: trace_original(octave, [sample.call for sample in traced]),
            **fields,
        )

    return build


@pytest.fixture
def check_port(write_file):
    def check(references, text, **option_values):
        is_exercise = isinstance(references, list)
        originals = Originals(references if is_exercise else [references], None, is_exercise)
        submission = load_submission(write_file("port.py", f"import numpy as np\n{text}\n"))
        options = CheckOptions(**option_values)
        runner = InProcessRunner(options.timeout)
        return Report([check_submission(originals, submission, runner, options)])

    return check


def drop(phrase, *args):
    return {"args": args, "dropped_property": phrase}


SYMMETRIC = [[2.5, 1], [1, 3]]
WEIGH_INPUTS = [
    (SYMMETRIC, [1.5, 2]),
    ([[1, 0.5, 2], [0.5, 3, 4], [2, 4, 1.5]], [0.5, 2, 7]),
    drop("A is symmetric", [[1, 2.5], [4, 3]], [1.5, 2]),
    drop("w is non-negative", SYMMETRIC, [-1.5, 2]),
    drop("w is sorted", SYMMETRIC, [4.5, 2]),
]
WEIGH = "function y = weigh(A, w)\n  y = A * abs(w);\nend\n"


def test_domain_is_stated_in_every_format(build_reference, check_port):
    reference = build_reference(WEIGH, *WEIGH_INPUTS, load_domain=lambda: ["A is <square>"])
    report = check_port(reference, "def weigh(A, w): return A @ abs(w)")
    assert (report.verdict, report.data()["only_when"]) == ("agree", [])
    assert report.data()["domain"] == ["A is <square>"]
    assert "Domain: A is <square>." in str(report)
    assert "Domain: A is &lt;square&gt;." in report.to_html()


def test_one_required_property_is_reported_with_its_declaration(build_reference, check_port):
    reference = build_reference(WEIGH, *WEIGH_INPUTS)
    report = check_port(reference, "def weigh(A, w):\n    return A.T @ abs(w)")
    data = report.data()
    assert (data["verdict"], data["only_when"]) == ("differ", ["A is symmetric"])
    assert data["fix"]
    headline = "agrees on 4 inputs where A is symmetric, and differs where it is not"
    assert headline in data["headline"]
    assert headline in report.to_html()
    assert str(report).splitlines()[0] == f"weigh in port.py {headline}."
    assert {"  % A is symmetric", '  --assume "A is symmetric"'} <= set(str(report).splitlines())


def test_independent_properties_are_all_reported(build_reference, check_port):
    report = check_port(build_reference(WEIGH, *WEIGH_INPUTS), "def weigh(A, w): return A.T @ w")
    assert set(report.data()["only_when"]) == {"A is symmetric", "w is non-negative"}
    assert "agrees on 3 inputs where" in str(report)


def test_fault_on_a_sample_with_all_properties_is_unconditional(build_reference, check_port):
    port = "def weigh(A, w): return (A.T @ abs(w))[:2]"
    data = check_port(build_reference(WEIGH, *WEIGH_INPUTS), port).data()
    assert (data["verdict"], data["only_when"]) == ("differ", [])
    assert "w = [0.5; 2; 7]" in data["input"]["octave"]


def test_timeout_on_one_property_does_not_hide_another(build_reference, check_port):
    port = "def weigh(A, w):\n    while w[0] < 0: pass\n    return A.T @ w"
    report = check_port(build_reference(WEIGH, *WEIGH_INPUTS), port, timeout=0.2)
    assert set(report.data()["only_when"]) == {"A is symmetric", "w is non-negative"}


@pytest.mark.parametrize("line", ['"""w is non-negative."""', "assert (w > 0).all()"])
def test_port_cannot_narrow_the_domain(line, build_reference, check_port):
    port = f"def weigh(A, w):\n    {line}\n    return A @ w"
    report = check_port(build_reference(WEIGH, *WEIGH_INPUTS), port)
    assert report.data()["only_when"] == ["w is non-negative"]


def test_counterexample_is_shrunk_within_its_property(build_reference, check_port):
    candidates = build_reference(
        WEIGH,
        WEIGH_INPUTS[0],
        drop("w is non-negative", [[1]], [-1]),
        drop("A is symmetric", [[0, 1], [0, 0]], [0, 0]),
        drop("A is symmetric", [[0, 1], [0, 0]], [0, 1]),
    ).samples[1:]
    reference = build_reference(
        WEIGH,
        *WEIGH_INPUTS[:3],
        shrink_sample=lambda sample, predicate: next(filter(predicate, candidates), sample),
    )
    data = check_port(reference, "def weigh(A, w): return A.T @ w").data()
    assert data["input"]["octave"].startswith("A = [0 1; 0 0];\nw = [0; 1];")


def test_noise_is_measured_only_for_a_port_that_does_not_agree(build_reference, check_port):
    text = "function y = gap(x)\n  y = (x + 1) ^ 2 - x ^ 2;\nend\n"
    unmeasured = build_reference(text, [1.5], [1e9 + 0.3])
    example, variation = unmeasured.samples
    samples = [example, replace(variation, noise=(np.array([[128.0]]),))]
    measurements = []

    def load_measured_reference():
        measurements.append(samples)
        return replace(unmeasured, load_samples=lambda: samples)

    reference = replace(unmeasured, load_measured_reference=load_measured_reference)
    assert check_port(reference, "def gap(x): return (x + 1) ** 2 - x**2")
    assert not measurements
    assert not check_port(unmeasured, "def gap(x): return 2 * x + 1")
    assert check_port(reference, "def gap(x): return 2 * x + 1")
    assert len(measurements) == 1


@pytest.mark.parametrize(
    ("statement", "verdict"), [("raise ValueError", "agree"), ("return np.nan", "differ")]
)
def test_port_must_raise_where_the_original_calls_error(
    statement, verdict, build_reference, check_port
):
    text = "function r = rate(d, t)\n  if t <= 0, error('no time'); end\n  r = d / t;\nend\n"
    reference = build_reference(text, (3.5, 2.5), (1.5, 4), (1, -1))
    report = check_port(reference, f"def rate(d, t):\n    if t <= 0: {statement}\n    return d / t")
    assert report.verdict == verdict
    assert ("Octave stops: no time" in str(report)) == (verdict == "differ")


@pytest.mark.parametrize(
    ("expression", "verdict"),
    [
        ("np.emath.log(x)", "agree"),
        ("np.log(x)", "agree"),
        ("[__import__('math').log(each) for each in x]", "agree"),
        ("np.log(abs(x))", "differ"),
        ("np.log(x) * np.sign(x.min())", "differ"),
    ],
)
def test_complex_result_permits_nan_or_an_exception_but_no_other_value(
    expression, verdict, build_reference, check_port
):
    reference = build_reference(
        "function y = levels(x)\n  y = log(x);\nend\n",
        [[1.5, 4]],
        {"args": [[-2, 3.5]], "has_turned_complex": True},
    )
    report = check_port(reference, f"def levels(x): return {expression}")
    assert report.verdict == verdict
    assert "may raise or return NaN" in report.data()["domain"][0]


BLEND = "function y = blend(a, b)\n  y = a + b / 4;\nend\n"
BLEND_PORT = "def blend(a, b):\n    y = a.copy()\n    y[:] = a + b / 4\n    return y"


def test_whole_numbers_are_also_passed_as_integers(build_reference, check_port):
    reference = build_reference(BLEND, ([1, 2, 5], [3, 1, 2]), ([0.5, 2], [1, 1.5]))
    report = check_port(reference, BLEND_PORT)
    assert (report.cause, report.data()["only_when"]) == ("int-dtype", ["a is a float array"])
    assert "a = np.array([1, 2, 5])" in str(report)
    assert check_port(reference, BLEND_PORT, assumptions=("a is a float array",))
    declared = replace(reference, sources={"blend.m": f"% a is a float array\n{BLEND}"})
    assert check_port(declared, BLEND_PORT)


@pytest.mark.parametrize(
    ("statement", "ignored_names", "verdict"),
    [
        ("print(f'largest: {x.max():.1f}')", (), "agree"),
        ("print(f'smallest: {x.min():.2f}')", (), "agree"),
        ("print(f'largest: {x.min():.2f}')", (), "differ"),
        ("print(f'largest: {x.min():.2f}')", ("stdout",), "agree"),
    ],
)
def test_numbers_in_the_same_printed_wording_are_compared(
    statement, ignored_names, verdict, build_reference, check_port
):
    text = "function s = total(x)\n  s = sum(x);\n  printf('largest: %.2f\\n', max(x));\nend\n"
    report = check_port(
        build_reference(text, [[1.5, 4.27]]),
        f"def total(x):\n    {statement}\n    return x.sum()",
        tolerance=Tolerance(ignored_names=frozenset(ignored_names)),
    )
    assert report.verdict == verdict
    assert ("Octave prints 'largest: 4.27'" in str(report)) == (verdict == "differ")


def test_printed_times_are_not_compared(build_reference, check_port):
    text = "function y = timed(x)\n  t = tic; y = x;\n  printf('took %f s\\n', toc(t));\nend\n"
    port = "def timed(x):\n    print('took 50.5 s')\n    return x"
    assert check_port(build_reference(text, [1.5]), port)


SPRING = (
    "function [energy, force] = spring(x, k)\n  energy = k * sumsq(x) / 2;\n  force = -k * x;\nend"
)
SPRING_INPUTS = [([1.5, -2], 2.5), ([0.5, 3, 1], 4.5), ([2, 7.5], 2.5)]
ENERGY_PORT = "def spring(x, k): return k * x @ x / 2\n"


def test_missing_output_is_incomplete_unless_partial_or_ignored(build_reference, check_port):
    reference = build_reference(SPRING, *SPRING_INPUTS)
    port = ENERGY_PORT + "def stretch(x, k): return x / k"
    report = check_port(reference, port)
    assert (report.verdict, bool(report)) == ("incomplete", False)
    assert report.data()["missing"] == {"outputs": ["force"], "parameters": []}
    partial = check_port(reference, port, is_partial=True)
    assert partial.verdict == "agree"
    assert "Partial: it does not return force." in str(partial)
    ignoring = check_port(reference, port, tolerance=Tolerance(ignored_names=frozenset({"force"})))
    assert ignoring.verdict == "agree"
    assert "Not compared: force (--ignore)." in ignoring.data()["notes"]


def test_difference_outranks_a_missing_output(build_reference, check_port):
    reference = build_reference(SPRING, *SPRING_INPUTS)
    assert check_port(reference, ENERGY_PORT.replace(" / 2", "")).verdict == "differ"


@pytest.mark.parametrize(
    ("definition", "verdict"),
    [
        ("def pull(x, k): return -k * x", "agree"),
        ("def get_force(x, k): return k * x", "differ"),
        ("def pull(x, k): return -k * x * (x.size == 2)", "differ"),
    ],
)
def test_missing_output_is_checked_in_another_function(
    definition, verdict, build_reference, check_port
):
    data = check_port(build_reference(SPRING, *SPRING_INPUTS), ENERGY_PORT + definition).data()
    assert data["verdict"] == verdict
    assert data["python"]["line"] == 3 if verdict == "differ" else not data["missing"]["outputs"]


FIXED_STIFFNESS_PORT = "def spring(x): return 2.5 * x @ x / 2, -2.5 * x"


@pytest.mark.parametrize("inputs", [SPRING_INPUTS, SPRING_INPUTS[::2]], ids=["varied", "constant"])
def test_missing_parameter_is_incomplete_unless_partial(inputs, build_reference, check_port):
    reference = build_reference(SPRING, *inputs)
    data = check_port(reference, FIXED_STIFFNESS_PORT).data()
    assert (data["verdict"], data["missing"]["parameters"]) == ("incomplete", ["k"])
    partial = check_port(reference, FIXED_STIFFNESS_PORT, is_partial=True)
    assert (partial.verdict, partial.data()["inputs"]) == ("agree", 2)
    assert "with k as in the example" in " ".join(str(partial).split())


def test_difference_outranks_a_missing_parameter(build_reference, check_port):
    port = FIXED_STIFFNESS_PORT.replace("-2.5 * x", "-2.5 * x * np.sign(2 - x[0])")
    assert check_port(build_reference(SPRING, *SPRING_INPUTS), port).verdict == "differ"


def test_missing_parameter_that_is_zero_in_the_example_is_incomplete(build_reference, check_port):
    text = "function y = lift(x, b)\n  y = 2 * x + b;\nend\n"
    reference = build_reference(text, ([1.5, 2], 0), drop("b is zero", [1.5, 2], 0.5))
    data = check_port(reference, "def lift(x): return 2 * x").data()
    assert (data["verdict"], data["only_when"]) == ("incomplete", [])


def test_parameter_that_does_not_affect_the_result_may_be_omitted(build_reference, check_port):
    text = "function y = lift(x, verbose)\n  y = 2 * x;\n  if verbose, disp('done'); end\nend\n"
    reference = build_reference(text, ([1.5, 2], 0), ([0.5, 3], 1))
    assert check_port(reference, "def lift(x): return 2 * x")


@pytest.mark.parametrize(
    ("names", "message"),
    [({"power"}, "power is not an output"), ({"energy", "force"}, "leaves no output of spring")],
)
def test_invalid_ignored_names_are_rejected(names, message, build_reference, check_port):
    reference = build_reference(SPRING, *SPRING_INPUTS)
    with pytest.raises(OctportError, match=message):
        check_port(reference, ENERGY_PORT, tolerance=Tolerance(ignored_names=frozenset(names)))


def test_tolerances_are_stated(build_reference, check_port):
    reference = build_reference(WEIGH, *WEIGH_INPUTS)
    port = "def weigh(A, w): return A @ abs(w)"
    text = str(check_port(reference, port, tolerance=Tolerance(1e-6, 0.5)))
    assert "1e-06 (--rtol)" in text
    assert "0.5 (--atol)" in text


def test_unported_function_is_incomplete_in_the_class_table(build_reference, check_port):
    references = [build_reference(WEIGH, *WEIGH_INPUTS), build_reference(BLEND, (1.5, 2.5))]
    weigh = "def weigh(A, w): return A @ abs(w)\n"
    complete = check_port(references, weigh + "def blend(a, b): return a + b / 4")
    incomplete = check_port(references, weigh)
    assert check_port(references, weigh, is_partial=True)
    assert check_port(references, "x = 1", is_partial=True).verdict == "error"
    report = Report([*complete.results, *incomplete.results])
    assert report.verdict == "incomplete"
    assert str(report).splitlines()[1].endswith("incomplete  1 agrees, 1 not ported")
    assert "1 of 2 submissions agree, and 1 is incomplete." in str(report)


def test_results_of_subsets_merge_into_the_result_of_the_exercise(build_reference, write_file):
    references = [
        build_reference(f"function y = {name}(x)\n  y = {factor} * x;\nend\n", [1.5], [-4])
        for name, factor in (("scaleValues", 2), ("scaleValues3", 3))
    ]
    originals = Originals(references, None, is_exercise=True)
    submission = load_submission(write_file("port.py", "def scale_value(x): return 3 * x\n"))
    results = [
        result
        for reference in reversed(references)
        for result in check_functions(
            originals, submission, InProcessRunner(10), CheckOptions(), [reference]
        )
    ]
    assert [result.status for result in results] == ["agree", "differ"]
    merged = merge_function_results(originals, results)
    assert [result.status for result in merged] == ["unported", "agree"]
