"""A PyBullet simulation of one's own, and shapes in millimetres."""

import importlib
import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from overhand_messages.physics_layout import Box

STEP_S = 1 / 240


def _import_quietly() -> Any:
    """PyBullet's C code writes its build time to the standard error as it loads."""
    terminal = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        return importlib.import_module("pybullet")
    finally:
        os.dup2(terminal, 2)
        os.close(terminal)


pybullet = _import_quietly()


def metres(lengths_mm: Iterable[float]) -> list[float]:
    return [length / 1000 for length in lengths_mm]


class Bullet:
    """Has PyBullet's functions and constants. Its own wrapper of this kind prints to the terminal."""

    def __init__(self) -> None:
        self._client = pybullet.connect(pybullet.DIRECT)

    def __getattr__(self, name: str) -> Any:
        member = getattr(pybullet, name)
        self.__dict__[name] = partial(member, physicsClientId=self._client) if callable(member) else member
        return self.__dict__[name]

    def box_shape(self, box: Box) -> int:
        return int(self.createCollisionShape(self.GEOM_BOX, halfExtents=metres(size / 2 for size in box.size_mm)))

    def add_fixed_box(self, box: Box, friction: float) -> int:
        body = self.createMultiBody(0, self.box_shape(box), -1, metres(box.centre_mm), useMaximalCoordinates=True)
        self.changeDynamics(body, -1, lateralFriction=friction)
        return int(body)

    def add_jointed(self, mass_kg: float, shape: int, position_mm: Iterable[float], links: list[dict[str, Any]]) -> int:
        """A body of hinged links. Each link is described by `createMultiBody`'s own names, less their `link`."""
        defaults = {
            "VisualShapeIndices": -1,
            "Orientations": (0, 0, 0, 1),
            "InertialFrameOrientations": (0, 0, 0, 1),
            "JointTypes": self.JOINT_REVOLUTE,
        }
        links = [defaults | link for link in links]
        columns = {f"link{name}": [link[name] for link in links] for name in links[0]}
        return int(self.createMultiBody(mass_kg, shape, -1, metres(position_mm), **columns))
