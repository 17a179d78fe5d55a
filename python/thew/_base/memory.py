"""How much memory this process may use."""

import os
import resource
from contextlib import suppress
from functools import cache
from pathlib import Path

_CGROUPS = Path("/sys/fs/cgroup")
_OWN_CGROUPS = Path("/proc/self/cgroup")


@cache
def usable_memory() -> int:
    """Bytes: the machine's, or less if a container, a batch system or `ulimit -v` says so."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    if (address_space := resource.getrlimit(resource.RLIMIT_AS)[0]) > 0:
        limits.append(address_space)
    groups = _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else []
    for group in (Path(line.split(":", 2)[2].lstrip("/")) for line in groups):
        for folder in (group, *group.parents):
            for file in (folder / "memory.max", "memory" / folder / "memory.limit_in_bytes"):
                with suppress(OSError, ValueError):  # One with no limit says "max".
                    limits.append(int((_CGROUPS / file).read_text()))
    return min(limits)
