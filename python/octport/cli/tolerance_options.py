"""The options that `check` and `translate` share for comparing results."""

import argparse


def add_tolerance_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("tolerances").add_argument
    add("--rtol", type=float, metavar="R", help="relative tolerance (default: 1e-10)")
    add("--atol", type=float, default=0.0, metavar="A", help="absolute tolerance (default: 0)")
    add(
        "--ignore",
        action="append",
        default=[],
        metavar="NAME",
        help="an output or variable that is not compared",
    )
