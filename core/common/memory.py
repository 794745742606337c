"""How much memory this process may still take, and whether a lack of it has ended any process."""

from contextlib import suppress
from pathlib import Path

import psutil

_CGROUP = Path("/sys/fs/cgroup")
# The files for the limit and the use, and the statistic for cache that can be dropped: cgroup v2, then v1.
_CONTAINER_FILES = (
    ("", "memory.max", "memory.current", "inactive_file"),
    ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
)


def available_memory(cgroup: Path = _CGROUP) -> int:
    """Free bytes. Inside a container the machine's own figure is too high, so its limit counts as well."""
    free = int(psutil.virtual_memory().available)
    for subfolder, limit, used, droppable in _CONTAINER_FILES:
        folder = cgroup / subfolder
        # No file, or a limit of "max", means that there is no limit.
        with suppress(OSError, ValueError):
            room = int((folder / limit).read_text()) - int((folder / used).read_text())
            with suppress(OSError):
                statistics = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())
                room += int(statistics.get(droppable, 0))
            free = min(free, max(room, 0))
    return free


def kills_for_memory(statistics: Path = Path("/proc/vmstat")) -> int:
    """How many processes Linux has killed for lack of memory. Other systems do not say, and give 0."""
    with suppress(OSError, ValueError):
        return int(dict(line.split() for line in statistics.read_text().splitlines()).get("oom_kill", 0))
    return 0
