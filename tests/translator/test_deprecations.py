"""A deprecation warning from generated code fails these tests, but not a user's translation."""

import warnings

import pytest

from octport.execution.python.loader import load_port
from octport.execution.python.worker import Worker

FUNCTION = "function y = f(x)\n  y = sin(x);\nend\n"
# Each replaces `np.sin(`, and gives the same value.
DEPRECATED_CALLS = {
    "FutureWarning": "(__import__('warnings').warn('old', FutureWarning) or np.sin)(",
    "SyntaxWarning": r"('\d' and np.sin)(",
}


@pytest.fixture(params=DEPRECATED_CALLS)
def category(request, inject_fault):
    inject_fault("np.sin(", DEPRECATED_CALLS[request.param])
    return request.param


def test_a_warning_from_a_function_in_the_worker_fails_the_test(category, translate):
    with pytest.raises(pytest.fail.Exception, match=category), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        translate("f([1 2])", f=FUNCTION)


def test_a_warning_from_a_script_in_the_worker_fails_the_test(category, translate):
    with pytest.raises(pytest.fail.Exception, match=category), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        translate(script="y = sin([1 2]);\n")


def test_a_warning_from_a_batch_fails_the_test(category, compile_batch):
    with pytest.raises(pytest.fail.Exception, match=category), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        compile_batch({"f": "out = sin(x);"}, "x", ["[1 2]"]).find_differences("f")


def test_a_warning_leaves_the_translation_verified(category, translate, monkeypatch):
    monkeypatch.setattr(Worker, "call", Worker.call.__wrapped__)
    with warnings.catch_warnings(action="ignore"):
        translation = translate("f([1 2])", f=FUNCTION)

    assert translation.verified
    # A direct call is subject to the test's own filters. The compiler raises SyntaxError.
    with pytest.raises(FutureWarning if category == "FutureWarning" else SyntaxError):
        load_port(translation.files[0]).f(1.0)
