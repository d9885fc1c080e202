"""The return type of a subcommand."""

from collections.abc import Mapping
from typing import NamedTuple


class CommandResult(NamedTuple):
    exit_status: int  # 0: success, 1: differs or unverified, 2: error
    text: str
    json_data: Mapping[str, object]  # printed instead of `text` with --json
