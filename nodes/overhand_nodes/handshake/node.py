"""The node that animates the two characters."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Annotated, Literal, get_args

from msgspec import Meta

from overhand import Node, Output, every, optional
from overhand.errors import UserError
from overhand.node import ReadOnlyPath
from overhand_messages.characters import Characters, Controller, Intent, Interaction, Who
from overhand_messages.controls import Key
from overhand_messages.glove import Glove, GloveVolume

if TYPE_CHECKING:
    from overhand_nodes.handshake.controllers import ArmController
    from overhand_nodes.handshake.meeting import Party

RATE_HZ = 60
NAMES = ("first", "second")
_FLOOR_MM = 10_000.0
_STEPS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
_TURNS = {"q": 1, "e": -1}
_WALK_MM_S, _TURN_DEG_S, _TAP_S = 400.0, 70.0, 0.08
_LONGEST_FRAME_S = 0.05  # after a stall, the animation carries on from where it was

Trait = Annotated[float, Meta(ge=0, le=1)]
Scale = Annotated[float, Meta(ge=0.4, le=1.5)]
Coordinate = Annotated[float, Meta(ge=-_FLOOR_MM, le=_FLOOR_MM)]
Heading = Annotated[float, Meta(ge=-360, le=360)]
Answer = Literal["accept", "decline", "ignore"]


class Handshake(Node):
    """Two characters who greet each other. Every parameter can be changed while they do."""

    first_controller: Controller = "jacobian"  # a change waits until the arm is at rest
    first_scale: Scale = 1.0  # 1 is 1.75 m tall
    first_dominance: Trait = 0.5  # draws the meeting point and the shake toward it, and turns its palm down
    first_shyness: Trait = 0.0  # turns its palm up, and slows its answers and its arm
    first_position_mm: tuple[Coordinate, Coordinate] | None = None  # by default, a comfortable way along -x
    first_heading_deg: Heading = 0.0  # anticlockwise from the x axis
    first_answer: Answer = "accept"  # to a request; `ignore` leaves it to the topic `intents`
    first_rules: ReadOnlyPath | None = None  # a folder of .fcl files that replace the fuzzy controller's own

    second_controller: Controller = "jacobian"  # as for the first
    second_scale: Scale = 1.0  # as for the first
    second_dominance: Trait = 0.5  # as for the first
    second_shyness: Trait = 0.0  # as for the first
    second_position_mm: tuple[Coordinate, Coordinate] | None = None  # by default, a comfortable way along x
    second_heading_deg: Heading = 180.0  # as for the first
    second_answer: Answer = "accept"  # as for the first
    second_rules: ReadOnlyPath | None = None  # as for the first

    first_is_user: bool = False  # whether its hand follows the topic `glove`
    pause_s: Annotated[float, Meta(ge=0)] | None = 1.5  # after which they take turns to greet; null waits for a key
    patience_s: Annotated[float, Meta(gt=0, le=3600)] = 3.0  # after which an unanswered request expires
    iterations: Annotated[int, Meta(ge=1, le=5000)] = 400  # the most that inverse kinematics takes in a frame
    tolerance_mm: Annotated[float, Meta(gt=0, le=1)] = 0.05  # at which it stops sooner
    step_size: Annotated[float, Meta(gt=0, le=1.2)] = 1.0  # of the Jacobian transpose

    characters: Output[Characters]
    interactions: Output[Interaction]

    def setup(self) -> None:
        from overhand_nodes.handshake.actor import Actor
        from overhand_nodes.handshake.controllers import warm_up
        from overhand_nodes.handshake.greeting import Greeting
        from overhand_nodes.handshake.welcome import Welcome

        warm_up()
        actors = [Actor(self._party(name), self._controller(name)) for name in NAMES]
        self._welcome = Welcome(*actors) if self.first_is_user else None
        self._greeting = self._welcome or Greeting(*actors)
        self._greeting.arbiter.patience_s = self.patience_s
        self._volume = GloveVolume()
        self._selected: Who = 0
        self._next_asker, self._last_ns = 0, -1
        self._held: set[str] = set()

    def resume(self, *, crashed: bool) -> None:
        if latest := self.characters.latest:
            self._selected = latest.selected
            for actor, character in zip(self._greeting.actors, latest.characters, strict=True):
                actor.restore(character)
            if latest.phase != "idle":
                self._greeting.retreat()

    def retune(self, parameter: str) -> None:
        if parameter == "first_is_user" and self.first_is_user != bool(self._welcome):
            raise UserError("first_is_user is chosen at launch")
        self._greeting.arbiter.patience_s = self.patience_s
        for name, actor in zip(NAMES, self._greeting.actors, strict=True):
            actor.wanted = self._party(name)
            if parameter in (f"{name}_controller", f"{name}_rules", "iterations", "tolerance_mm", "step_size"):
                actor.next_controller = self._controller(name)

    def on_intents(self, intent: Intent) -> None:
        if intent.does == "ask":
            self._greeting.ask(intent.who, intent.kind)
        else:
            self._greeting.arbiter.answer(intent.who, accepts=intent.does == "accept")

    @optional
    def on_glove(self, glove: Glove) -> None:
        if self._welcome and glove.tracked and glove.id == 0 and all(map(math.isfinite, glove.position_mm)):
            self._welcome.see(self._volume.cursor(glove.position_mm))

    def on_glove_volume(self, volume: GloveVolume) -> None:
        self._volume = volume

    def on_keys(self, key: Key) -> None:
        if not key.down:
            self._held.discard(key.key)
        elif key.key in _STEPS or key.key in _TURNS:
            self._held.add(key.key)
            self._steer(key.key, _TAP_S)
        elif key.key in ("space", "enter") and not self.first_is_user:
            self._greeting.ask(self._selected)
        elif key.key in ("1", "2", "tab"):
            self._selected = 1 if key.key == "2" or (key.key == "tab" and self._selected == 0) else 0
        elif key.key == "c":
            choices = get_args(Controller)
            self._change("controller", choices[choices.index(self._own("controller")) - 1])
        elif key.key == "r":
            self.first_position_mm = self.second_position_mm = None
            self.first_heading_deg, self.second_heading_deg = 0.0, 180.0
            self.retune("first_position_mm")

    @every(hz=RATE_HZ)
    def animate(self) -> None:
        elapsed_s = 1 / RATE_HZ if self._last_ns < 0 else (self.origin_ns - self._last_ns) / 1e9
        elapsed_s, self._last_ns = min(max(elapsed_s, 1e-3), _LONGEST_FRAME_S), self.origin_ns
        for key in sorted(self._held):
            self._steer(key, elapsed_s)
        self._behave()
        self._greeting.step(elapsed_s)
        for news in self._greeting.arbiter.take_news():
            self.interactions.send(news)
        message = self._greeting.describe()
        message.selected = self._selected
        self.characters.send(message)

    def _behave(self) -> None:
        """What the characters do of their own accord."""
        greeting = self._greeting
        if (request := greeting.arbiter.engagement_of(0)) and request.state == "requested":
            answer = getattr(self, f"{NAMES[request.partner]}_answer")
            hesitation_s = (0.25 if self.first_is_user else 0.6) + 1.2 * greeting.actors[request.partner].party.shyness
            if answer != "ignore" and greeting.time_s - request.asked_s >= hesitation_s:
                greeting.arbiter.answer(request.partner, accepts=answer == "accept")
        is_due = self.pause_s is not None and greeting.phase == "idle" and greeting.phase_s >= self.pause_s
        if is_due and not self.first_is_user:
            greeting.ask(self._next_asker)
            self._next_asker = 1 - self._next_asker

    def _steer(self, key: str, seconds: float) -> None:
        x_mm, y_mm, heading_deg, _ = self._party(NAMES[self._selected]).place
        if key in _TURNS:
            self._change("heading_deg", (heading_deg + _TURNS[key] * _TURN_DEG_S * seconds) % 360)
        else:
            moved = (at + way * _WALK_MM_S * seconds for at, way in zip((x_mm, y_mm), _STEPS[key], strict=True))
            self._change("position_mm", tuple(min(max(at, -_FLOOR_MM), _FLOOR_MM) for at in moved))

    def _own(self, parameter: str) -> object:
        return getattr(self, f"{NAMES[self._selected]}_{parameter}")

    def _change(self, parameter: str, value: object) -> None:
        setattr(self, name := f"{NAMES[self._selected]}_{parameter}", value)
        self.retune(name)

    def _party(self, name: str) -> Party:
        from overhand_nodes.handshake.meeting import Party, standing_mm
        from overhand_nodes.handshake.skeleton import Place

        position_mm, heading_deg, scale, dominance, shyness = (
            getattr(self, f"{name}_{each}") for each in ("position_mm", "heading_deg", "scale", "dominance", "shyness")
        )
        away_mm = standing_mm(scale, max(self.first_scale, self.second_scale))
        x_mm, y_mm = position_mm or (-away_mm if name == "first" else away_mm, 0.0)
        return Party(Place(x_mm, y_mm, heading_deg, scale), dominance, shyness)

    def _controller(self, name: str) -> ArmController:
        from overhand_nodes.handshake.controllers import Fuzzy, Solver

        kind: Controller = "dls" if name == "first" and self.first_is_user else getattr(self, f"{name}_controller")
        fuzzy = Fuzzy(getattr(self, f"{name}_rules"))  # in any case, so that a mistake in the rules shows at once
        return fuzzy if kind == "fuzzy" else Solver(kind, self.iterations, self.tolerance_mm, self.step_size)
