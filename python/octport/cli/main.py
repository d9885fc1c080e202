"""The `octport` command: run a subcommand, print its result, and turn errors into messages."""

import argparse
import io
import json
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn, TextIO

from octport.cli.result import CommandResult
from octport.errors import OctportError

# Each command is a module of this package that defines `add_options`, `run_command` and
# `ERROR_JSON_FIELDS`, the fields that --json prints along with an error.
COMMANDS = {
    "fit": "run gradient descent on a data file, in Python or in both languages",
    "check": "tell whether your port matches its Octave original, and if not, where and why",
    "translate": "write the NumPy port of an Octave file, and prove it against Octave",
    "guide": "look up Octave beside NumPy",
}
EXIT_ERROR = 2
EXIT_INTERRUPTED = 130


class _CommandLineParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise OctportError(f"{message}\nSee `{self.prog} --help`.")


def main(arguments: Sequence[str] | None = None) -> int:
    argv = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    _install_signal_handlers()
    result, is_error = _dispatch_command(argv)
    if "--json" in argv:
        error = _print_text(json.dumps(result.json_data), sys.stdout)
    else:
        error = _print_text(result.text, sys.stderr if is_error else sys.stdout)
    if error is None or isinstance(error, BrokenPipeError):  # as in `octport guide | head`
        return result.exit_status
    _print_text(f"octport: cannot write the output: {error.strerror}", sys.stderr)
    return EXIT_ERROR


def _install_signal_handlers() -> None:
    """Raise KeyboardInterrupt on SIGTERM and SIGHUP, so that processes and files are cleaned up."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        signal.signal(signal.SIGHUP, _handle_hangup)


def _handle_hangup(signal_number: int, _frame: object) -> NoReturn:
    # Closing a terminal can send SIGHUP twice, and the second must not interrupt the cleanup.
    signal.signal(signal_number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _print_text(text: str, stream: TextIO) -> OSError | None:
    """Print `text`, and return the error if `stream` rejects it."""
    try:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
        print(text, file=stream, flush=True)
    except OSError as error:
        # Otherwise the flush at interpreter exit fails too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return error
    return None


def _dispatch_command(argv: list[str]) -> tuple[CommandResult, bool]:
    """Run the command in `argv`. Return its result, and whether that is an error message."""
    parser, subparsers = _build_parser()
    name = next((word for word in argv if not word.startswith("-")), "")
    error_fields: dict[str, object] = {}
    exit_status = EXIT_ERROR
    try:
        if name in COMMANDS:  # only the selected command is imported
            command = import_module(f"octport.cli.{name}")
            subparser = subparsers[name]
            command.add_options(subparser)
            subparser.add_argument("--json", action="store_true", help="print one JSON object")
            error_fields = command.ERROR_JSON_FIELDS
        options = parser.parse_args(argv)
        return command.run_command(options), False
    except OctportError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except MemoryError:
        message = "this job needs more memory than the computer has free"
    except KeyboardInterrupt:
        exit_status = EXIT_INTERRUPTED
        message = "stopped by Ctrl-C"
    json_data = {**error_fields, "error": message}
    return CommandResult(exit_status, f"octport: {message}", json_data), True


def _build_parser() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    """Return the top-level parser, and each command's subparser without its options."""
    parser = _CommandLineParser(
        prog="octport",
        description="Move from Octave to Python, with proof that the numbers match.",
        epilog="Exit status: 0 the sides agree, 1 they differ, 2 the job could not be done.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    return parser, {
        name: commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for name, summary in COMMANDS.items()
    }
