"""The small hand that acts out a gesture on its hint, over and over."""

from math import pi, sin

from overhand_messages.gestures import GestureName
from overhand_messages.hands import Shape
from overhand_nodes.projector.art import hands, signs
from overhand_nodes.projector.art.canvas import GOLD
from overhand_nodes.projector.sprites import Arc, Pose, Sprite, Stroke, tint

PERIOD_S = 1.6
HAND_SCALE = 0.23
#: The index fingertip, from the palm.
TIP_MM = (-28 * HAND_SCALE, 108 * HAND_SCALE)


def mime(gesture: GestureName, hint: Pose, time_s: float) -> list[Stroke]:
    phase = time_s / PERIOD_S % 1
    palm = hint.at(2, 10)
    match gesture:
        case "tap":
            beat = phase * 2 % 1
            ripple = Sprite((signs.ring, 9.0, 1.8), palm.at(*TIP_MM, 0, 0.4 + 0.7 * beat), tint(GOLD, 1 - beat))
            return [ripple, _hand("point", palm.at(0, 0, 0, 1 + 0.16 * sin(pi * beat)))]
        case "draw":
            return [_hand("flat", palm.at(0, 6 - 8 * _ramp(phase, 0.2, 0.6)))]
        case "sweep":
            return [_hand("open", palm.at(11 * sin(2 * pi * phase), 2))]
        case "bet":
            shape: Shape = "open" if phase < 0.6 else "fist"
            return [_hand(shape, palm.at(0, 2, 0, 0.8 + 0.3 * _ramp(phase, 0, 0.45)))]
    held = Arc(hint.at(25, 31), 6, 3, 0, round(360 * _ramp(phase, 0.25, 0.9)), tint((150, 236, 255)))
    return [held, _hand("point" if gesture == "point" else "vee", palm.at(0, 5 * _ramp(phase, 0, 0.25) - 1))]


def _hand(shape: Shape, pose: Pose) -> Sprite:
    return Sprite((hands.icon, shape, HAND_SCALE), pose)


def _ramp(phase: float, start: float, end: float) -> float:
    return min(max((phase - start) / (end - start), 0), 1)
