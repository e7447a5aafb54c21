"""A vision node watching the simulator."""

import math

from overhand_nodes.simulator import poses
from overhand_nodes.simulator.anatomy import Arm
from overhand_nodes.simulator.scene import Scene


class Watch:
    def __init__(self, bench, node="vision", scene=None, table=None):
        self.scene = scene or Scene()
        self.table = table or self.scene.true_table()
        self.bench, self.time_s = bench(node), 0.0
        self.bench.send("table", self.table)

    def feed(self, frame, fps=30):
        self.time_s += 1 / fps
        self.bench.send("depth", frame, at_s=self.time_s)
        (hands,) = self.bench.sent("hands")
        self.bench.packets["hands"].clear()
        return hands

    def see(self, things=(), frames=1, fps=30):
        """The message for the last of some frames."""
        return self.film([things] * frames, fps)[-1]

    def film(self, moments, fps=30):
        return [self.feed(self.scene.render(things, self.time_s), fps) for things in moments]

    def arm_at(self, seat, pose=poses.OPEN, height_mm=110.0, **details):
        x, y = self.table.seats[seat - 1].position_mm
        return Arm((x, y, height_mm), pose, 90 + x / 25, **details)


def nearest(message, arm):
    hand = min(message.hands, key=lambda hand: math.dist(hand.position_mm, arm.back_mm))
    assert math.dist(hand.position_mm, arm.back_mm) < 40
    return hand


def finger_at(point_mm, gap_mm=0.0):
    return Arm((0, 0, 100), poses.POINT, pitch_deg=-35).with_tip_at(point_mm, gap_mm)
