"""Characters who greet each other. Positions are in millimetres, with z up from the floor."""

from typing import Literal

from msgspec import Struct

from overhand import Delivery, Message
from overhand_messages.units import Vec2, Vec3

Phase = Literal["idle", "offer", "approach", "shake", "retreat"]
Controller = Literal["ccd", "jacobian", "dls", "fuzzy"]
InteractionKind = Literal["handshake", "high_five", "pat", "bump"]
InteractionState = Literal["requested", "begun", "declined", "expired", "busy", "out_of_reach", "withdrawn", "done"]
#: The first character, or the second.
Who = Literal[0, 1]


class Character(Struct):
    grip_mm: Vec3  # the anchor, just off the right palm, that meets the other's
    elbow_mm: Vec3
    shoulder_mm: Vec3
    wrist_mm: Vec3
    orientation: tuple[Vec3, Vec3, Vec3]  # the grip's axes: out of the back of the hand, ahead, and up
    position_mm: Vec2
    heading_deg: float  # anticlockwise from the x axis
    scale: float  # 1 is 1.75 m tall
    traits: dict[str, float]
    controller: Controller
    angles_deg: dict[str, float]  # of the right arm's joints, from the clavicle to the wrist
    lean_deg: float
    twist_deg: float  # of the chest, to the left
    crouch_mm: float  # at scale 1
    finger_bends: list[Vec3]  # from the thumb on: each joint, from 0 (straight) to 1
    velocity_mm_s: Vec2 = (0.0, 0.0)
    is_user: bool = False  # its hand is the user's own


class Characters(Message):
    """One for each frame of the animation, on `characters`."""

    delivery = Delivery.LATCHED
    phase: Phase
    characters: list[Character]
    selected: Who = 0  # whom the keys steer
    state: InteractionState | None = None  # of the latest handshake


class Intent(Message):
    """On `intents`: have a character ask for an interaction, or answer a request."""

    always_optional = True
    who: Who = 0
    does: Literal["ask", "accept", "decline"] = "ask"
    kind: InteractionKind = "handshake"


class Interaction(Message):
    """On `interactions`: each step that the arbiter records."""

    kind: InteractionKind
    asker: int
    partner: int
    state: InteractionState
