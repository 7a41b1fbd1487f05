"""How much memory a job may still take."""

import sys
from contextlib import suppress
from pathlib import Path

_CGROUPS = (
    ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory.stat", "anon"),
    ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "/sys/fs/cgroup/memory/memory.stat", "total_rss"),
)


def available() -> int:
    """Free bytes, within the limits of the machine, the container and the process."""
    import psutil

    room = [psutil.virtual_memory().available]
    for limit, usage, key in _CGROUPS:
        with suppress(OSError, ValueError, KeyError):  # No such control group, or no limit on it.
            used = dict(line.split() for line in Path(usage).read_text().splitlines())
            room.append(int(Path(limit).read_text()) - int(used[key]))
    if sys.platform == "linux":
        process = psutil.Process()
        if (soft := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            room.append(soft - process.memory_info().vms)
    return max(0, min(room))
