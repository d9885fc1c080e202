"""The time and memory limits of one call, in Octave or in Python."""

import psutil

DEFAULT_TIMEOUT_SECONDS = 10.0
MAX_MEMORY_BYTES = min(3 * 2**30, psutil.virtual_memory().total // 2)
# The interval between checks of a running call against the limits.
POLL_INTERVAL_SECONDS = 0.05


def is_over_memory_limit(process: psutil.Process) -> bool:
    try:
        return process.memory_info().rss > MAX_MEMORY_BYTES
    except psutil.NoSuchProcess:
        return False


def kill_process_tree(process: psutil.Process) -> None:
    """Kill `process` and all its descendants."""
    try:
        process_tree = [process, *process.children(recursive=True)]
    except psutil.NoSuchProcess:
        return
    for member in process_tree:
        try:
            member.kill()
        except psutil.NoSuchProcess:
            continue
