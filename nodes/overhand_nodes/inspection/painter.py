"""The table and the glove in Rerun."""

from collections.abc import Callable
from typing import Any

import numpy as np
import rerun as rr

from overhand.codec import Decoder
from overhand.message import Packet, Topic
from overhand_calibration.lens import ray_table
from overhand_messages import Action, Depth, Hands, Table
from overhand_messages.game import RoundResult
from overhand_messages.gestures import Attempt
from overhand_messages.glove import Glove, GloveGesture

CLOUD_COLUMNS = 128
PALM, TIP, TOUCH, FELT = (255, 200, 60), (90, 200, 255), (255, 70, 70), (120, 230, 150)
#: Without a table to place it by, the camera looks down from the origin.
LOOKING_DOWN = np.diag([1.0, -1.0, -1.0, 1.0])


class Painter:
    """`world` is the table's frame, in millimetres."""

    def __init__(self, stream: Any) -> None:
        self._log = stream.log
        self._camera_to_table = LOOKING_DOWN
        painters: dict[Any, Callable[[str, Any], None]] = {
            Depth: self._depth,
            Table: self._table,
            Hands: self._hands,
            Action: self._action,
            Attempt: self._attempt,
            RoundResult: self._round,
            Glove: self._glove,
            GloveGesture: self._glove_gesture,
        }
        self._painters = {kind.__name__: (Decoder(kind), paint) for kind, paint in painters.items()}

    def paint(self, topic: Topic, packet: Packet) -> bool:
        if topic.type not in self._painters:
            return False
        decode, paint = self._painters[topic.type]
        paint(topic.name, decode(packet))
        return True

    def _depth(self, topic: str, depth: Depth) -> None:
        image = depth.image_mm
        self._log(["images", "depth", topic], rr.DepthImage(image, meter=1000, colormap="turbo"))
        step = max(image.shape[1] // CLOUD_COLUMNS, 1)
        sparse = image[::step, ::step]
        seen = (ray_table(depth.camera, image.shape)[::step, ::step] * sparse[..., None])[sparse > 0]
        points = seen @ self._camera_to_table[:3, :3].T + self._camera_to_table[:3, 3]
        shade = np.clip(110 + points[:, 2:] * [1.2, 0.7, 0.1], 40, 255).astype(np.uint8)
        self._log(["world", topic], rr.Points3D(points.astype(np.float32), colors=shade, radii=3))

    def _table(self, topic: str, table: Table) -> None:
        self._camera_to_table = table.camera_to_table
        outline = [(x, y, 0) for x, y in (*table.outline_mm, *table.outline_mm[:1])]
        labels = [*(f"seat {seat.number}" for seat in table.seats), "dealer"]
        places = [(x, y, 0) for x, y in (*(seat.position_mm for seat in table.seats), table.dealer_mm)]
        pixels = [*(seat.pixel for seat in table.seats), table.dealer_pixel]
        self._log(["world", topic, "outline"], rr.LineStrips3D([outline], colors=FELT))
        self._log(["world", topic, "seats"], rr.Points3D(places, labels=labels, colors=FELT, radii=10))
        self._log(["images", "depth", topic], rr.Points2D(pixels, labels=labels, colors=FELT, radii=3))

    def _hands(self, topic: str, message: Hands) -> None:
        hands, tips = message.hands, [tip for hand in message.hands for tip in hand.tips]
        colours = [*[PALM] * len(hands), *(TOUCH if tip.touching else TIP for tip in tips)]
        labels = [*(str(hand.fingers) for hand in hands), *[""] * len(tips)]
        places = [*(hand.position_mm for hand in hands), *(tip.position_mm for tip in tips)]
        pixels = [*(hand.pixel for hand in hands), *(tip.pixel for tip in tips)]
        self._log(["world", topic], rr.Points3D(places, colors=colours, radii=[*[18] * len(hands), *[7] * len(tips)]))
        self._log(["images", "depth", topic], rr.Points2D(pixels, colors=colours, labels=labels, radii=2))

    def _action(self, topic: str, action: Action) -> None:
        amount = f" {action.amount:g}" if action.action == "bet" else ""
        self._log(["events", topic], rr.TextLog(f"seat {action.seat}: {action.action}{amount}"))

    def _attempt(self, topic: str, attempt: Attempt) -> None:
        self._log(
            ["events", topic], rr.TextLog(f"seat {attempt.seat}: no {attempt.gesture}: {attempt.reason}", level="WARN")
        )

    def _round(self, topic: str, result: RoundResult) -> None:
        nets = ", ".join(f"seat {seat.seat} {seat.net:+g}" for seat in result.seats)
        self._log(["events", topic], rr.TextLog(f"round {result.round}: {nets}"))

    def _glove(self, topic: str, glove: Glove) -> None:
        right, up, toward_tower = glove.position_mm
        place = [(right, toward_tower, up)] if glove.tracked else []
        self._log(["world", topic, str(glove.id)], rr.Points3D(place, radii=20, labels=[topic] * len(place)))
        self._log(["values", topic, str(glove.id), "position_mm"], rr.Scalars(glove.position_mm))
        self._log(["values", topic, str(glove.id), "bends"], rr.Scalars(glove.bends))

    def _glove_gesture(self, topic: str, gesture: GloveGesture) -> None:
        self._log(["events", topic], rr.TextLog(f"glove {gesture.glove}: {gesture.name}"))
