"""The physics scene's check, for `overhand doctor`."""

from collections.abc import Iterator

from overhand.doctor import Finding
from overhand_nodes.physics.installation import HOW_TO_INSTALL, has_pybullet


def check() -> Iterator[Finding]:
    if has_pybullet():
        yield Finding("physics", "ok", "PyBullet is installed.")
    else:
        yield Finding("physics", "absent", HOW_TO_INSTALL)
