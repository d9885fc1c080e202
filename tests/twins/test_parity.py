"""Every function in octave/ against its port, on the cases in one table."""

import numpy as np
import pytest

from octport import resources
from octport.execution.values import Handle

from .comparison import OUTPUT_NAMES, assert_outputs_match, create_handles, run_port
from .rounding_bounds import bound_pca_rounding

# Rows and columns of seeded inputs: tall, square, wide, one feature and one example.
SIZES = [(40, 3), (6, 6), (4, 7), (9, 1), (1, 3)]
STEP_SIZES = {
    "one_feature": 0.01,
    "several_features": 0.1,
    "badly_scaled": 1e-7,
    "collinear": 0.1,
    "perfect_fit": 0.01,
    "one_row": 0.01,
}


@pytest.fixture(scope="module")
def cases(load_data_set):
    """The argument tuples for each port, by port name and case label."""
    random = np.random.RandomState(0)
    normal = random.randn
    data = {name: load_data_set(name) for name in STEP_SIZES}

    def build_cases(build_arguments, sizes=SIZES):
        return {f"{m} x {n}": build_arguments(m, n) for m, n in sizes}

    def build_descent_cases(*extra, names=STEP_SIZES):
        initial_arguments = {name: (*data[name], normal(data[name][0].shape[1])) for name in names}
        return {
            **{
                f"{name} {extra}": (*initial_arguments[name], STEP_SIZES[name], 50, *extra)
                for name in names
            },
            f"no steps {extra}": (*initial_arguments["one_feature"], 0.01, 0, *extra),
        }

    def draw_design_matrix(m, n):
        return np.column_stack([np.ones(m), normal(m, n)])

    def draw_labels(m, count, first=1):
        return random.permutation(m) % count + first

    def draw_covariance(n):
        root = normal(2 * n + 3, n)
        return root.T @ root / len(root)

    def draw_ratings(movies, users, missing):
        R = random.rand(movies, users) < 0.7
        Y = np.where(R, random.randint(1, 6, R.shape), missing)
        return normal(2 * (movies + users)), Y, R, users, movies, 2, 1.5

    saturated = np.array([50.0]), np.array([[1.0], [-1.0]])
    lattice = np.array([[0.0, 0], [1, 1], [2, 2], [2, 0], [4, 4]])
    return {
        "computeCost": {name: (X, y, normal(X.shape[1])) for name, (X, y) in data.items()},
        "gradientDescent": build_descent_cases(),
        "gradientDescentLoop": build_descent_cases(names=["one_feature", "one_row"]),
        "gradientDescentTol": build_descent_cases(0)
        | build_descent_cases(0.1)
        | build_descent_cases(1e30),
        "gradientDescentDecay": build_descent_cases(1, 0)
        | build_descent_cases(0.5, 0)
        | build_descent_cases(0.5, 0.1),
        "normalEqn": data | build_cases(lambda m, n: (normal(m, n), normal(m))),
        "costGrid": {
            "3 x 5": (*data["one_feature"], normal(3), normal(5)),
            "1 x 4": (*data["one_row"], normal(1), normal(4)),
        },
        "featureNormalize": {name: (X,) for name, (X, _) in data.items()}
        | {"a constant that rounds": (np.column_stack([np.full(7, 0.1), normal(7)]),)},
        "sigmoid": build_cases(lambda m, n: (5 * normal(m, n),))
        | {"extremes": (np.array([-np.inf, -800, 0, 800, np.inf, np.nan]),), "a number": (2,)},
        "costFunction": build_cases(
            lambda m, n: (normal(n) / 2, normal(m, n), draw_labels(m, 2, first=0))
        )
        | {"NaN": (*saturated, np.array([1, 0])), "Inf": (*saturated, np.array([0, 1]))},
        "costFunctionReg": build_cases(
            lambda m, n: (normal(n) / 2, normal(m, n), draw_labels(m, 2, first=0), 0.5 * n)
        ),
        "mapFeature": build_cases(lambda m, n: (normal(m), normal(m))) | {"zeros": (0, 0)},
        "trainLogistic": build_cases(
            lambda m, n: (draw_design_matrix(m, n), draw_labels(m, 2, first=0), 0.5), SIZES[:-1]
        )
        | {"no penalty": (draw_design_matrix(60, 2), draw_labels(60, 2, first=0), 0)},
        "oneVsAll": build_cases(lambda m, n: (normal(m, n), draw_labels(m, 3), 3, 0.5), SIZES[:-1]),
        "predictOneVsAll": build_cases(lambda m, n: (normal(4, n + 1), normal(m, n)))
        | {"ties": (np.array([[0, 1, 0], [0, 0, 1]]), lattice)}
        | {"NaN": (np.array([[np.nan] * 3, [0, 1, 0], [0, 0, 1]]), lattice)},
        "nnCostFunction": build_cases(
            lambda m, n: (
                normal(4 * (n + 1) + 3 * 5) / 2,
                n,
                4,
                3,
                normal(m, n),
                draw_labels(m, 3),
                2,
            )
        ),
        "computeNumericalGradient": {
            "a vector": (Handle("@(t) t(1) * t(2) - t(3) / t(1)"), normal(3)),
            "a matrix": (Handle("@(T) T(1, 2) * T(2, 3) + T(2, 1)"), normal(2, 3)),
        },
        "findClosestCentroids": build_cases(lambda m, n: (normal(m, n), normal(4, n)))
        | {"ties": (lattice, lattice[[2, 0]]), "NaN": (lattice, np.array([[np.nan] * 2, [1, 1]]))},
        # With one example, two of the three clusters are empty.
        "computeCentroids": build_cases(lambda m, n: (normal(m, n), draw_labels(m, 3), 3)),
        "runkMeans": build_cases(lambda m, n: (normal(m, n), normal(3, n), 6))
        | {"no rounds": (lattice, lattice[:2], 0)},
        # With fewer rows than columns, the directions of no variance are arbitrary.
        "pca": build_cases(
            lambda m, n: (normal(m, n) * np.arange(1, n + 1),), [(40, 3), (9, 6), (9, 1)]
        ),
        "estimateGaussian": build_cases(lambda m, n: (10 + normal(m, n),)),
        "multivariateGaussian": build_cases(
            lambda m, n: (normal(m, n), normal(n), draw_covariance(n))
        )
        | {"variances": (normal(8, 3), normal(3), 1 + random.rand(3))},
        "cofiCostFunc": build_cases(lambda m, n: draw_ratings(m, n, missing=0))
        | {"NaN where unrated": draw_ratings(5, 4, missing=np.nan)},
    }


def test_port_matches_original(octave, ports, cases, port_name, subtests):
    assert cases.get(port_name), f"{port_name} has no parity case: add one to the table above"
    for label, arguments in cases[port_name].items():
        with subtests.test(label):
            printed_lines = []
            expected = octave.feval(
                port_name,
                *create_handles(octave, arguments),
                nout=len(OUTPUT_NAMES[port_name]),
                stream_handler=printed_lines.append,
            )
            actual = run_port(getattr(ports, port_name), arguments)

            bounds = bound_pca_rounding(*arguments) if port_name == "pca" else None
            assert_outputs_match(port_name, expected, actual, bounds)
            # An original prints nothing, but some builds of Octave warn inside fminunc.
            assert not printed_lines or printed_lines[0].startswith("warning:")


def test_every_original_has_a_port_and_every_port_an_original():
    original_names = {path.stem for path in resources.ORIGINALS_DIRECTORY.glob("*.m")}
    port_names = {path.stem for path in resources.PORTS_DIRECTORY.glob("*.py")}
    assert original_names == port_names
