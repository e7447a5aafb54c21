"""The four views of the characters, and the words over them."""

import math

import numpy as np

from overhand_messages.characters import Character, Characters
from overhand_messages.units import Vec3
from overhand_nodes.handshake.viewer import wardrobe
from overhand_nodes.handshake.viewer.figure import Figure, eyes_mm
from overhand_nodes.rendering3d.camera import Camera, Orbit
from overhand_nodes.rendering3d.lettering import lettering
from overhand_nodes.rendering3d.renderer import Renderer, Viewport
from overhand_nodes.rendering3d.shapes import cylinder
from overhand_nodes.rendering3d.transforms import scaling, translation
from overhand_nodes.rendering3d.world import Colour, Material, Sun, Thing, World

_BACKGROUND: Colour = (0.15, 0.17, 0.21)
_PANEL: Colour = (0.21, 0.235, 0.28)
_INK, _FAINT, _GOLD = (0.95, 0.95, 0.95), (0.68, 0.71, 0.76), (1.0, 0.8, 0.35)
_DISC = cylinder(1.0, 1.0, sides=48).moved(translation((0, 0, -1)))
_CONTROLLERS = {"ccd": "CCD", "jacobian": "Jacobian transpose", "dls": "damped least squares", "fuzzy": "fuzzy"}
_ENDINGS = {"declined": "declined", "expired": "no answer", "out_of_reach": "out of reach", "withdrawn": "withdrawn"}
_KEYS = "Tab: choose · arrows: move · Q, E: turn · C: controller · R: reset · mouse: look round"
#: The name of each orthographic view, where it looks from, and what is up in it.
_PLANS: list[tuple[str, Vec3, Vec3]] = [
    ("front", (0, -1, 0), (0, 0, 1)),
    ("side", (1, 0, 0), (0, 0, 1)),
    ("top", (0, 0, 1), (0, 1, 0)),
]


class Stage:
    def __init__(self, renderer: Renderer) -> None:
        self.orbit = Orbit((0, 0, 0), 3600.0, azimuth_deg=-24.0, elevation_deg=9.0)
        self._renderer = renderer

    def draw(self, message: Characters, size: tuple[int, int], time_s: float) -> None:
        (width, height), people = size, message.characters
        looks = wardrobe.FIRST, wardrobe.DEALER if people[0].is_user else wardrobe.SECOND
        figures = [
            Figure(person, look, eyes_mm(other), time_s)
            for person, look, other in zip(people, looks, people[::-1], strict=True)
        ]
        x, y = np.mean([person.position_mm for person in people], axis=0).tolist()
        tallest_mm = 1750 * max(person.scale for person in people)
        span_mm = max(tallest_mm, math.dist(people[0].position_mm, people[1].position_mm) + 600)
        floor = Thing(
            _DISC,
            Material((0.56, 0.54, 0.5)),
            translation((x, y, 0)) @ scaling((0.62 * span_mm,) * 2 + (25,)),
            casts_shadow=False,
        )
        column = width // 4
        self._renderer.stamp(None, Viewport(width - column - 2, 0, column + 2, height), (0.07, 0.08, 0.1))

        is_unhurried = self._renderer.smooth_edges
        detail: wardrobe.Detail = "fine" if is_unhurried or self._closeness else "medium"
        things = [thing for figure in figures for thing in figure.things(detail)]
        sun = Sun((-0.3, -0.65, 0.75), (x, y, tallest_mm / 2), 0.75 * span_mm)
        world = World([*things, floor], sun, _BACKGROUND, reflections=False)
        self._renderer.draw(world, self._perspective(x, y, people, span_mm), Viewport(0, 0, width - column - 2, height))

        things = [thing for figure in figures for thing in figure.things("medium" if is_unhurried else "coarse")]
        world = World(things, sun, _PANEL, shadows=False, reflections=False)
        for row, (name, toward, up) in enumerate(_PLANS):
            view = Viewport(width - column, (2 - row) * (height + 2) // 3, column, (height + 2) // 3 - 2)
            middle = x, y, tallest_mm / 2
            eye_x, eye_y, eye_z = np.multiply(toward, 3 * span_mm) + middle
            camera = Camera((eye_x, eye_y, eye_z), middle, height_mm=span_mm * (0.7 if name == "top" else 1.1), up=up)
            self._renderer.draw(world, camera, view)
            self._write(name, view.left + height // 70, view.bottom + view.height - height // 22, height // 44, _FAINT)
        self._caption(message, width - column, height)

    @property
    def _closeness(self) -> float:
        """From 0, until it is zoomed in, to 1."""
        return min(max(2 - self.orbit.distance_mm / 1800, 0), 1)

    def _perspective(self, x: float, y: float, people: list[Character], span_mm: float) -> Camera:
        """It frames both characters. Zoomed in, it turns to their hands."""
        orbit = self.orbit
        scales, closeness = [person.scale for person in people], self._closeness
        level_mm = (1 - closeness) * 840 * max(scales) + closeness * 1080 * min(scales)
        distance_mm = orbit.distance_mm * span_mm / 1750
        return Orbit((x, y, level_mm), distance_mm, orbit.azimuth_deg, orbit.elevation_deg).camera()

    def _caption(self, message: Characters, width: int, height: int) -> None:
        margin, size_px = height // 40, height // 40
        ending = _ENDINGS.get(message.state or "") if message.phase in ("retreat", "idle") else None
        self._write(f"{message.phase}: {ending}" if ending else message.phase, margin, height - 4 * margin, 2 * size_px)
        for index, person in enumerate(message.characters):
            left = margin + index * (width - 2 * margin - 11 * size_px)
            for row, line in enumerate(_about(person)):
                colour = _FAINT if row else _GOLD if index == message.selected else _INK
                self._write(line, left, height // 2 - round(1.4 * row * size_px), size_px, colour)
        prompt = "Hold your hand out to the dealer" if message.characters[0].is_user else "Space: greet"
        self._renderer.stamp(None, Viewport(0, 0, width - 2, 2 * size_px), _BACKGROUND, 0.85)
        self._write(f"{prompt} · {_KEYS}", margin, size_px // 2, min(height // 48, width // 66), _FAINT)

    def _write(self, text: str, left: int, bottom: int, size_px: int, colour: Colour = _INK) -> None:
        texture = lettering(text, max(size_px, 6))
        self._renderer.stamp(texture, Viewport(left, bottom, *texture.size), colour)


def _about(person: Character) -> list[str]:
    traits = [f"{name} {value:.1f}" for name, value in person.traits.items()]
    return ["you" if person.is_user else _CONTROLLERS[person.controller], f"{1.75 * person.scale:.2f} m", *traits]
