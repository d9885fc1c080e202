"""The `octport translate` subcommand."""

import argparse

from octport.cli.result import CommandResult
from octport.cli.tolerance_options import add_tolerance_options
from octport.text_encoding import ENCODING_HELP
lazy from octport.translator import translate

ERROR_JSON_FIELDS: dict[str, object] = {"verified": False, "files": [], "untranslated": []}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "translate runs the code that it is given, on both sides. It is no sandbox."
    add = parser.add_argument
    add("file", metavar="FILE.m", help="a function or a script. What it calls is translated too")
    add("--call", metavar="CODE", help="Octave code that calls the function. A script needs none")
    add("-o", "--out", required=True, metavar="DIR", help="the output directory")
    add("--force", action="store_true", help="replace existing files, and keep each as NAME.bak")
    add("--encoding", metavar="NAME", help=ENCODING_HELP)
    add(
        "--timeout",
        type=float,
        metavar="S",
        help="seconds that one run may take (default: 10 for a function, 300 for a script)",
    )
    add_tolerance_options(parser)


def run_command(options: argparse.Namespace) -> CommandResult:
    translation = translate(
        options.file,
        options.out,
        call=options.call,
        force=options.force,
        timeout=options.timeout,
        encoding=options.encoding,
        rtol=options.rtol,
        atol=options.atol,
        ignore=options.ignore,
    )
    return CommandResult(0 if translation.verified else 1, str(translation), translation.data())
