"""Ports in packages and project directories are found and loaded, and nothing else is."""

from pathlib import Path

import pytest

from octport import OctportError
from octport.checker.loading.program import find_function
from octport.checker.name_similarity import is_name_variant
from octport.checker.submission import load_submission

ORIGINAL = "function y = {name}(x)\n  y = 3 * x + 1;\nend\n"
CORRECT = "import numpy\ndef {name}(x):\n    return 3 * x + 1\n"
FAULTY = "import numpy\ndef {name}(x):\n    return 3 * x - 1\n"

# In each, `scale(2)` in geo/units/length.py returns 6.
PACKAGES = {
    "relative import": {
        "geo/base.py": "FACTOR = 3",
        "geo/units/length.py": "from ..base import FACTOR\ndef scale(x): return FACTOR * x",
    },
    "re-export beside uninstalled imports": {
        "geo/__init__.py": "import absent\nfrom .plots import *\nfrom .base import *",
        "geo/plots.py": "from absent import *\nraise SystemExit\ndef draw(): pass",
        "geo/base.py": "import absent, math\ndef triple(x): return math.floor(3 * x)",
        "geo/units/length.py": "from geo import triple\ndef scale(x): return triple(x)",
    },
    "attributes of the package": {
        "geo/__init__.py": "from .base import other",
        "geo/base.py": "import absent\nother = absent.x\ndef triple(x): return 3 * x",
        "geo/units/length.py": "import geo\ndef scale(x): return geo.base.triple(x)",
    },
    "__all__ hides a name": {
        "geo/base.py": "__all__ = ['triple', 'other']\nK = 3\ndef triple(x): return K * x",
        "geo/units/length.py": "K = 1\nfrom ..base import *\ndef scale(x): return triple(x) * K",
    },
    "star import of a library through a sibling": {
        "geo/base.py": "from math import *",
        "geo/units/length.py": "from geo.base import *\ndef scale(x): return sqrt(9) * x",
    },
    "registry filled by a decorator": {
        "geo/units/length.py": """
            RULES = {}
            def register(rule):
                RULES[rule.__name__] = rule
                return rule
            @register
            def triple(x): return 3 * x
            def scale(x): return RULES["triple"](x)
        """,
    },
    "single dispatch": {
        "geo/units/length.py": """
            import functools
            @functools.singledispatch
            def scale(x): return 0
            @scale.register(int)
            def _(x): return 3 * x
        """,
    },
    "data file found through __file__": {
        "geo/data/factor.txt": "3",
        "geo/paths.py": "from pathlib import Path\nDATA = Path(__file__).parent / 'data'",
        "geo/units/length.py": """
            import numpy as np
            from geo.paths import DATA
            FACTOR = np.loadtxt(DATA / "factor.txt")
            def scale(x):
                (DATA / "log.txt").write_text("called")
                return FACTOR * x
        """,
    },
    "data file found through importlib": {
        "geo/factor.txt": "3",
        "geo/units/length.py": """
            from importlib.resources import files
            FACTOR = int(files("geo").joinpath("factor.txt").read_text())
            def scale(x): return FACTOR * x
        """,
    },
    "uninstalled import for a branch that is not taken": {
        "geo/units/length.py": """
            import absent
            def scale(x, verbose=False):
                if verbose:
                    absent.log(x)
                return 3 * x
        """,
    },
    "fallback for an optional backend": {
        "geo/fast.py": "import absent\ndef triple(x): return absent.triple(x)",
        "geo/slow.py": "def triple(x): return 3 * x",
        "geo/units/length.py": """
            try:
                from ..fast import *
            except ImportError:
                from ..slow import *
            def scale(x): return triple(x)
        """,
    },
    "sibling with the name of a standard module": {
        "geo/units/math.py": "raise SystemExit",
        "geo/units/length.py": "import math\ndef scale(x): return math.sqrt(9) * x",
    },
}


@pytest.mark.parametrize("title", PACKAGES)
def test_function_in_a_subpackage_loads_and_writes_nothing(title, write_file, tmp_path):
    for name, text in (
        {"geo/__init__.py": "", "geo/units/__init__.py": ""} | PACKAGES[title]
    ).items():
        write_file(f"src/{name}", text)
    paths = sorted(tmp_path.rglob("*"))
    definitions = load_submission(tmp_path / "src/geo/units/length.py").definitions
    program = next(each.program for each in definitions if each.name == "scale")
    assert find_function(program.load(["scale"], {}), "scale")(2) == 6
    assert sorted(tmp_path.rglob("*")) == paths


@pytest.fixture
def check_project(write_file, check_in_process, tmp_path):
    def check(name, files):
        for file_name, text in files.items():
            write_file(f"project/{file_name}", text)
        original = write_file(f"{name}.m", ORIGINAL.format(name=name))
        return check_in_process(original, tmp_path / "project", f"y = {name}([1.5; 2; -7]);")

    return check


def test_tests_and_examples_do_not_shadow_a_deep_port(check_project):
    files = {f"pkg/filler{number}.py": f"def f{number}(): pass" for number in range(250)}
    for name in ("tests/reference.py", "examples/ramp.py", "test_ramp.py"):
        files[name] = CORRECT.format(name="ramp")
    files["src/a/b/c/d/lines.py"] = FAULTY.format(name="ramp")
    data = check_project("ramp", files).data()
    assert (data["verdict"], Path(data["python"]["file"]).name) == ("differ", "lines.py")


def test_module_of_statistical_tests_is_searched(check_project):
    files = {"stats/tests.py": CORRECT.format(name="ramp"), "stats/other.py": "def f(): pass"}
    assert check_project("ramp", files).verdict == "agree"


def test_faulty_port_without_the_toolbox_prefix_differs(check_project):
    files = {"a.py": CORRECT.format(name="other"), "b/c.py": FAULTY.format(name="ramp")}
    assert check_project("sw_ramp", files).verdict == "differ"


@pytest.mark.parametrize("other_name", ["ramp", "row_slope", "title_of"])
def test_unrelated_function_that_differs_is_not_the_port(other_name, check_project):
    with pytest.raises(OctportError, match=f"--function {other_name}"):
        check_project("row_ramp", {"tools.py": FAULTY.format(name=other_name)})


@pytest.mark.parametrize(
    "text",
    [
        "import absent\ndef ramp(x): return absent.f(x)",
        "from absent import *\ndef ramp(x): return f(x)",
        "def ramp(x):\n    import absent\n    return x",
    ],
)
def test_missing_dependency_of_a_package_is_an_error(text, check_project):
    with pytest.raises(OctportError, match="No module named 'absent'"):
        check_project("ramp", {"pkg/__init__.py": "", "pkg/lines.py": text})


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("computeCost", "cost_function", True),
        ("featureNormalize", "normalize_features", True),
        ("gradientDescent", "grad_descent", True),
        ("computeCost", "computeCostMulti", False),
        ("deg2rad", "rad2deg", False),
        ("rot", "rotx", False),
    ],
)
def test_name_variants(first, second, expected):
    assert is_name_variant(first, second) is expected
