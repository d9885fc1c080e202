"""The command-line interface.

`main` dispatches to one module for each subcommand, which returns a `result.CommandResult`. Each
subcommand imports its implementation lazily, so that startup and --help are fast.
"""
