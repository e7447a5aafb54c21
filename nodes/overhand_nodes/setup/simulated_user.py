"""A simulated camera with somebody under it who calibrates the projector, and then paints."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import numpy as np
from msgspec import Meta

from overhand import Output
from overhand_messages import Key
from overhand_messages.sketch import Sketch
from overhand_messages.units import Vec2
from overhand_nodes.simulator.rig_node import RigNode

if TYPE_CHECKING:
    from overhand_nodes.simulator.anatomy import Arm
    from overhand_nodes.simulator.things import Drawable

_REACTION_S, _READING_S, _PATIENCE_S = 0.25, 3.0, 3.0
_LIFT_MM, _PRESSED_MM = 40.0, -1.0
_ON_THE_TABLE_MM = 10.0
_BEHIND_EDGE_MM, _SHOULDER_ASIDE_MM, _SHOULDER_HEIGHT_MM = 220.0, 160.0, 550.0
_POINTING_DOWN_DEG = 33.0
_LONGEST_REACH_MM, _WALKING_MM_S = 700.0, 900.0  # for what is farther from the edge, the user walks round


class SimulatedUser(RigNode):
    """Touches the targets that a simulated projector throws, and with none in sight paints with a finger."""

    picture_width_mm: Annotated[float, Meta(ge=400, le=6000)] = 1550.0  # through its middle
    picture_aim_mm: Vec2 = (20.0, -10.0)  # where its middle falls, from the table's
    picture_rotation_deg: float = 3.0  # anticlockwise
    keystone_deg: Annotated[float, Meta(ge=0, le=35)] = 8.0  # the projector's tilt
    keystone_toward_deg: float = 90.0  # where it leans: 0 is the players' right, 90 the dealer
    mirrored: bool = False  # as by way of a mirror
    aim_error_mm: Annotated[float, Meta(ge=0, le=100)] = 1.5  # a standard deviation, along each axis
    bad_touch: Annotated[int, Meta(ge=0)] = 7  # which touch misses its target, counted from 1; 0 for none
    bad_touch_mm: Annotated[float, Meta(ge=0, le=200)] = 40.0  # by how much
    presses_keys: bool = True  # Enter after reading a page, and Space for a target that cannot be touched

    keys: Output[Key]

    def setup(self) -> None:
        from overhand_nodes.setup.simulated_projector import SimulatedProjector
        from overhand_nodes.simulator.performer import Performer

        super().setup()
        self.projector = SimulatedProjector(
            self.picture_width_mm,
            self.picture_aim_mm,
            self.picture_rotation_deg,
            self.keystone_deg,
            self.keystone_toward_deg,
            self.mirrored,
        )
        self._person = Performer((0.0, 220 - self.table_depth_mm / 2), (0.0, self.table_depth_mm), rng=self.rng)
        self._sketch, self._has_looked = Sketch(), True
        self._target_mm: Vec2 | None = None
        self._facing, self._habit_deg = 1, self.rng.uniform(-5, 20)  # along y or against it; the hand's own turn
        self._since_s, self._touches, self._strokes = 0.0, 0, 0

    def on_sketch(self, message: Sketch) -> None:
        self._sketch, self._has_looked = message, self._has_looked and message.image is not None and not self._target_mm

    def things_at(self, time_s: float) -> list[Drawable]:
        if not self._has_looked:
            self._look(time_s)
        if time_s >= self._person.end_s and self.scanned:
            if not self._sketch.shown:
                self._paint(time_s)
            elif self.presses_keys and time_s - self._since_s >= (_PATIENCE_S if self._target_mm else _READING_S):
                self._since_s = time_s
                self.keys.send(Key("space" if self._target_mm else "enter"))
        return self._standing_behind(self._person.arm_at(time_s))

    def _standing_behind(self, arm: Arm) -> list[Drawable]:
        """The user keeps behind the hand, just off the table, and leans in to reach."""
        from overhand_nodes.simulator.anatomy import Body

        heading = math.radians(arm.heading_deg)
        back, right = (
            -np.array([math.cos(heading), math.sin(heading)]),
            np.array([math.sin(heading), -math.cos(heading)]),
        )
        room_mm = np.divide(self.scene.rig.table_mm, 2) + _BEHIND_EDGE_MM - np.sign(back) * arm.palm_mm[:2]
        middle_mm = arm.palm_mm[:2] + back * np.min(room_mm / np.maximum(np.abs(back), 1e-6))
        (x, y), (neck_x, neck_y) = (
            middle_mm + right * _SHOULDER_ASIDE_MM / 2,
            middle_mm - right * _SHOULDER_ASIDE_MM / 2,
        )
        arm = replace(arm, shoulder_mm=(x, y, _SHOULDER_HEIGHT_MM))
        lean_mm = math.dist(arm.joints_mm[2][:2], (x, y)) if arm.over_table else 0.0
        return [arm, Body((neck_x, neck_y, _SHOULDER_HEIGHT_MM), arm.heading_deg, lean_mm)]

    def _look(self, time_s: float) -> None:
        self._has_looked, person = True, self._person
        seen = self.projector.target_mm(self._sketch)
        target_mm = None if seen is None else (float(seen[0]), float(seen[1]))
        if target_mm == self._target_mm or (
            target_mm and self._target_mm and math.dist(target_mm, self._target_mm) < 5
        ):
            return
        self._target_mm = target_mm
        person.begin(time_s)
        person.wait(_REACTION_S)
        if not person.away:
            person.move(person.goal.with_clearance(_LIFT_MM), 0.2, overlap=0.3)
        if target_mm is None:
            person.move(person.goal.with_clearance(4 * _LIFT_MM), 0.5)
        elif (np.abs(target_mm) < np.divide(self.scene.rig.table_mm, 2) - _ON_THE_TABLE_MM).all():
            self._put_finger(self._aim(target_mm))
        self._since_s = person.end_s

    def _aim(self, target_mm: Vec2) -> Vec2:
        self._touches += 1
        aim_mm = self.rng.normal(target_mm, self.aim_error_mm)
        if self._touches == self.bad_touch:
            angle = self.rng.uniform(0, math.tau)
            aim_mm += self.bad_touch_mm * np.array([math.cos(angle), math.sin(angle)])
        x, y = np.clip(aim_mm, *np.outer((-0.5, 0.5), self.scene.rig.table_mm) * 0.98).tolist()
        return x, y

    def _put_finger(self, point_mm: Vec2) -> None:
        from overhand_nodes.simulator import performances

        person, (width_mm, depth_mm) = self._person, self.scene.rig.table_mm
        if point_mm[1] * self._facing > _LONGEST_REACH_MM - depth_mm / 2:
            self._facing *= -1
            way_round_mm = width_mm + depth_mm - abs(point_mm[0] + person.goal.palm_mm[0]) / 2
            person.move(self._pointing(point_mm, _LIFT_MM), way_round_mm / _WALKING_MM_S, overlap=0.05)
        else:
            performances.go(person, self._pointing(point_mm, _LIFT_MM), overlap=0.15)
        person.move(self._pointing(point_mm, _PRESSED_MM), 0.3)

    def _pointing(self, point_mm: Vec2, clearance_mm: float) -> Arm:
        """With a straight finger, from the side at which the user stands."""
        from overhand_nodes.simulator import poses

        turn_deg = (0 if self._facing > 0 else 180) + self._habit_deg
        arm = self._person.posed(point_mm, poses.POINT, 0, turn_deg, -_POINTING_DOWN_DEG)
        return arm.with_tip_at(point_mm, clearance_mm)

    def _paint(self, time_s: float) -> None:
        """A loop with petals, somewhere in the middle of the table."""
        person, petals = self._person, 3 + self._strokes % 3
        self._strokes += 1
        centre_mm = self.rng.uniform(-0.25, 0.25, 2) * self.scene.rig.table_mm
        turns = np.linspace(0, math.tau, 14 * petals + 1)
        radii_mm = 0.11 * self.table_depth_mm * (1 + 0.4 * np.cos(petals * turns))
        path_mm = centre_mm + np.column_stack([np.cos(turns), np.sin(turns)]) * radii_mm[:, None]
        person.begin(time_s)
        self._put_finger((path_mm[0, 0], path_mm[0, 1]))
        for x, y in path_mm[1:].tolist():
            person.move(self._pointing((x, y), _PRESSED_MM), 0.18, overlap=0.6)
        person.wait(0.15)
        person.move(person.goal.with_clearance(_LIFT_MM), 0.25)
        self._since_s = person.end_s
