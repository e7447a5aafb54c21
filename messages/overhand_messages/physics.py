"""The physics scene, in its own frame: millimetres, x to the user's right, y away from the user, z up from the table.

`overhand_messages.physics_layout` has the shapes that these poses place.
"""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from overhand import Delivery, Message
from overhand_messages.glove import Bends
from overhand_messages.units import Vec3


class Poses(Message):
    """Where everything is, on `poses`. A row of seven is x, y, z and then a quaternion's x, y, z, w."""

    delivery = Delivery.NEWEST
    hand: NDArray[np.float32]  # a row for the palm, then one for each of BONES
    pieces: NDArray[np.float32]  # a row for each of PIECES
    keys_deg: NDArray[np.float32]  # how far each of KEYS has turned down about its hinge
    grip: float  # the four fingers' mean bend, from 0 to 1
    side: Literal["left", "right"] = "right"  # a left hand's shapes are mirrored in each link's own x
    tracked: bool = True


class PhysicsState(Message):
    """What a successor needs to carry on the game, on `physics_state`."""

    delivery = Delivery.LATCHED
    pieces: NDArray[np.float32]  # as in Poses
    palm: NDArray[np.float32]  # one row
    cursor: Vec3  # where in the working volume the glove or the keys last put the hand
    bends: Bends
    side: Literal["left", "right"]


class PhysicsControl(Message):
    """Whether the scene is shown, on `physics_control`. It stands still while not, and runs if nobody says."""

    delivery = Delivery.LATCHED
    always_optional = True
    running: bool


class PhysicsNotice(Message):
    """Why there are no poses, for the scene to show instead, on `physics_notice`."""

    delivery = Delivery.LATCHED
    always_optional = True
    text: str
