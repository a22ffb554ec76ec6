"""Whether a file is on one of this machine's own disks."""

from pathlib import Path

LOCAL = {"apfs", "btrfs", "ext3", "ext4", "f2fs", "hfs", "overlay", "tmpfs", "xfs", "zfs"}


def is_local(path: Path) -> bool:
    """A file system that is not known to be local is taken for a network's."""
    import psutil

    mounts = {Path(each.mountpoint): each.fstype for each in psutil.disk_partitions(all=True)}
    path = path.resolve()
    return next((mounts[place] for place in (path, *path.parents) if place in mounts), "") in LOCAL
