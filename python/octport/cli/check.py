"""The `octport check` subcommand."""

import argparse

from octport.cli.result import CommandResult
from octport.cli.tolerance_options import add_tolerance_options
from octport.text_encoding import ENCODING_HELP
lazy from octport.checker import check
lazy from octport.checker.report import EXIT_STATUS_BY_VERDICT
lazy from octport.execution import limits

ERROR_JSON_FIELDS: dict[str, object] = {"verdict": "error"}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.usage = "octport check [ORIGINAL] PORT [PORT ...] [options]"
    parser.epilog = "check runs the code that it is given, on both sides. It is no sandbox."
    add = parser.add_argument
    add(
        "paths",
        nargs="+",
        metavar="[ORIGINAL] PORT",
        help="ORIGINAL is an .m file, a directory of them or a recording (default: the .m file"
        " with the port's name beside it, or the bundled one). PORT is a .py file, a notebook or"
        " a directory",
    )
    add("--call", metavar="CODE", help="Octave code that calls the function")
    add("--script", metavar="FILE.m", help="a script that calls the function, such as an exercise")
    add("--record", metavar="FILE", help="save Octave's results, to check later without Octave")
    add("--html", metavar="FILE", help="also write the report as an HTML page")
    add("--timeout", type=float, metavar="S", help="seconds that one call may take (default: 10)")
    add("--encoding", metavar="NAME", help=ENCODING_HELP)

    add = parser.add_argument_group("what must agree").add_argument
    add("--assume", action="append", default=[], metavar="PHRASE", help='such as "A is symmetric"')
    add("--partial", action="store_true", help="judge only what is ported so far")
    add_tolerance_options(parser)

    add = parser.add_argument_group("how to call the port (default: inferred)").add_argument
    add("--function", action="append", metavar="[OCTAVE=]NAME", help="which function is the port")
    add("--args", metavar="PAIRS", help='what its parameters get, such as "w=theta, m=len(y)"')
    add("--vectors", metavar="FORM", help="1d, column, row, octave (2-D), matrix or list")
    add("--index-base", type=int, choices=(0, 1), help="what its labels and indexes count from")


def run_command(options: argparse.Namespace) -> CommandResult:
    report = check(
        *options.paths,
        call=options.call,
        script=options.script,
        record=options.record,
        html=options.html,
        timeout=limits.DEFAULT_TIMEOUT_SECONDS if options.timeout is None else options.timeout,
        function=options.function,
        args=options.args,
        vectors=options.vectors,
        index_base=options.index_base,
        encoding=options.encoding,
        assume=options.assume,
        partial=options.partial,
        rtol=options.rtol,
        atol=options.atol,
        ignore=options.ignore,
    )
    return CommandResult(EXIT_STATUS_BY_VERDICT[report.verdict], str(report), report.data())
