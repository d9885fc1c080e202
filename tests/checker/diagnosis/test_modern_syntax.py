"""Ports that use recent Python syntax are checked and diagnosed like any other."""

from pathlib import Path

import pytest

import octport

ORIGINAL = "function s = f(x)\n  d = x - 1;\n  s = std(d);\nend\n"
CALL = "s = f([1.5; 2.3; 4; 9])"
BODY = "    d = x - 1\n    s = np.std(d, ddof=1)\n    return s\n"
FUNCTION = f"def f(x):\n{BODY}"
HELPER = "lazy import numpy as np\ndef spread(d):\n    return np.std(d, ddof=1)\n"
# The files of each correct port. Removing `ddof=1` makes it faulty.
PORTS = {
    "lazy import": {"f.py": f"lazy import numpy as np\n{FUNCTION}"},
    "lazy import of a name": {
        "f.py": f"lazy from numpy import std\n{FUNCTION.replace('np.', '')}",
    },
    "lazy import of a neighbour's function": {
        "f.py": "lazy from helper import spread\ndef f(x):\n    return spread(x - 1)\n",
        "helper.py": HELPER,
    },
    "lazy import of a neighbour": {
        "f.py": "lazy import helper\ndef f(x):\n    return helper.spread(x - 1)\n",
        "helper.py": HELPER,
    },
    "circular lazy imports": {
        "f.py": "lazy from helper import spread\ndef shift(x):\n    return x - 1\n"
        "def f(x):\n    return spread(x)\n",
        "helper.py": "lazy from f import shift\n" + HELPER.replace("std(d", "std(shift(d)"),
    },
    "lazy import of a missing module": {
        "f.py": "import numpy as np\nlazy from not_installed import Array\n"
        f"def f(x: Array):\n{BODY}",
    },
    "__lazy_modules__": {
        "f.py": "__lazy_modules__ = ['not_installed']\nimport numpy as np\nimport not_installed\n"
        f"def f(x: not_installed.Array):\n{BODY}",
    },
    "type alias": {
        "f.py": "import numpy as np\ntype Vector = Array[float]\ntype Array[T] = np.ndarray\n"
        f"def f(x: Vector) -> float:\n{BODY}",
    },
    "generic function": {
        "f.py": "import numpy as np\nT = np.loadtxt('missing.txt')\n"
        f"def f[T: np.ndarray](x: T, unused=0) -> T:\n{BODY}",
    },
    "forward annotation": {
        "f.py": "import numpy as np\nfrom typing import TYPE_CHECKING\nif TYPE_CHECKING:\n"
        f"    from not_installed import Array\ndef f(x: Array) -> Later:\n{BODY}class Later: ...\n",
    },
    "t-string": {
        "f.py": "import numpy as np\ndef f(x):\n    d = x - 1\n"
        "    text = t'std: {np.std(d, ddof=1):.2f}'\n    return text.values[0]\n",
    },
    "unpacking in comprehensions": {
        "f.py": "import numpy as np\ndef f(x):\n"
        "    parts = {**part for part in [{'head': x[:1]}, {'tail': x[1:]}]}\n"
        "    d = np.array([*part for part in parts.values()]) - 1\n"
        "    return np.std([*part for part in (d[:1], d[1:])], ddof=1)\n",
    },
    "deprecation warnings": {
        "f.py": "import warnings\nimport numpy as np\ndef f(x):\n"
        f"    warnings.warn('\\d', DeprecationWarning)\n{BODY}",
    },
}


@pytest.fixture
def check_files(check):
    def write_and_check(files):
        for name, text in files.items():
            Path(name).write_text(text, encoding="utf-8")
        return check(ORIGINAL, files["f.py"], CALL, function="f").data()

    return write_and_check


def get_fixed_lines(result):
    return [line.strip() for change in result["fix"]["changes"] for line in change["new"]]


@pytest.mark.parametrize("title", PORTS)
def test_a_correct_port_agrees(title, check_files):
    result = check_files(PORTS[title])
    assert result["verdict"] == "agree", result


@pytest.mark.parametrize("title", PORTS)
def test_a_faulty_port_is_reported_with_line_cause_and_fix(title, check_files):
    ((expected_file, expected_number, expected_line),) = [
        (name, number, line.strip())
        for name, text in PORTS[title].items()
        for number, line in enumerate(text.splitlines(), start=1)
        if "ddof" in line
    ]
    result = check_files(
        {name: text.replace(", ddof=1", "") for name, text in PORTS[title].items()}
    )

    assert result["cause"] == "ddof"
    assert Path(result["python"]["file"]).name == expected_file
    assert result["python"]["line"] == expected_number
    assert get_fixed_lines(result) == [expected_line]


@pytest.mark.parametrize("alias", ["np", "xp"])
def test_a_fix_uses_the_name_of_a_lazy_import(alias, check):
    original = "function y = f(x)\n  y = max(x, 0);\nend\n"
    port = f"lazy import numpy as {alias}\ndef f(x):\n    return {alias}.max(x, 0)\n"
    result = check(original, port, "y = f([1.5; -2; 4])").data()
    assert get_fixed_lines(result) == [f"return {alias}.maximum(x, 0)"]


def test_a_failed_lazy_import_is_reported_where_it_is_used(check_files):
    port = "lazy from not_installed import spread\ndef f(x):\n    return spread(x)\n"
    result = check_files({"f.py": port})
    assert (result["cause"], result["python"]["line"]) == ("missing-name", 3)


def test_a_mutated_argument_is_located_in_a_generic_function(check_files):
    body = BODY.replace("d = x - 1", "d = x\n    d -= 1")
    result = check_files({"f.py": f"lazy import numpy as np\ndef f[T](x: T, unused=0):\n{body}"})
    assert result["cause"] == "aliasing"
    assert result["python"]["line"] in (3, 4)
    assert result["fix"]


def test_a_type_alias_declares_the_container_type_of_an_argument(check):
    original = "function y = f(x)\n  y = sum(x) + 1;\nend\n"
    port = (
        "import numpy as np\ntype Numbers = list[float]\ntype Vector = Numbers\n"
        "def f(x: Vector):\n    return np.sum(x + [1.0])\n"
    )
    assert check(original, port, "y = f([1.5; -2; 4])").verdict == "agree"


def test_assert_parity_diagnoses_a_callable_with_a_lazy_import(tmp_path):
    (tmp_path / "f.m").write_text(ORIGINAL)
    port = tmp_path / "f.py"
    namespace = {}
    port.write_text(PORTS["lazy import"]["f.py"].replace(", ddof=1", ""))
    exec(compile(port.read_text(), str(port), "exec"), namespace)
    with pytest.raises(AssertionError, match="ddof=1"):
        octport.assert_parity(tmp_path / "f.m", namespace["f"], call=CALL)
