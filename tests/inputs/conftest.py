import pytest

import octport
from octport.inputs.suite import Suite


@pytest.fixture
def build_suite(original):
    """Return a function that builds the suite for `call`, given the header and body of `f`."""

    def build(header, body, call, assumptions=(), **helpers):
        octave_runner = original(f=f"function {header}\n{body}\nend", **helpers)
        calls = octave_runner.capture_calls(call, ["f"])[0]
        return Suite(octave_runner, calls, assumptions, varies_rank=True)

    return build


@pytest.fixture
def build_samples(build_suite):
    """Return a function that builds a suite, and returns its samples with their noise."""

    def build(*args, **kwargs):
        suite = build_suite(*args, **kwargs)
        samples = suite.measure_samples(suite.variations)
        assert len(samples) > 5
        return samples

    return build


@pytest.fixture
def check_port(tmp_path):
    def check(parameters, body, expression, call, **options):
        original, port = tmp_path / "f.m", tmp_path / "f.py"
        original.write_text(f"function y = f({parameters})\n{body}\nend\n")
        port.write_text(f"import numpy as np\n\n\ndef f({parameters}):\n    return {expression}\n")
        return octport.check(original, port, call=call, **options).data()

    return check
