"""A right hand from above, about the middle of its palm, with its fingers up the image."""

from math import cos, radians, sin

import numpy as np
from PIL import Image, ImageFilter

from overhand_messages.hands import Shape
from overhand_messages.units import Vec2
from overhand_nodes.projector.art.canvas import IVORY, Canvas, Ink, rounded

#: From the index to the little finger: the knuckle, the length and the width.
FINGERS = (((-28, -33), 72, 19), ((-8.5, -38), 79, 19), ((10.5, -35), 73, 18), ((28, -27), 58, 16))
#: Each finger's angle, or None if it is curled.
POSES: dict[Shape, tuple[float | None, ...]] = {
    "fist": (None, None, None, None),
    "point": (0, None, None, None),
    "vee": (-14, 12, None, None),
    "other": (-13, 0, 13, None),
    "open": (-12, -1, 10, 25),
    "flat": (1, 0, -1, -2),
}
THUMBS: dict[Shape, list[Vec2]] = {"open": [(-24, 26), (-51, 2), (-70, -24)], "flat": [(-24, 26), (-45, 0), (-49, -30)]}
TUCKED_THUMB: list[Vec2] = [(-22, 26), (-42, 0), (-41, -24)]
PALM = rounded([(-38, -42), (0, -47), (37, -36), (41, 4), (32, 42), (26, 62), (-26, 62), (-37, 34), (-40, -4)])
#: The ghost's image is centred this far behind the palm.
GHOST_CENTRE_MM = 36.0
GHOST_MM = (170.0, 336.0)


def icon(px_per_mm: float, shape: Shape, scale: float) -> Canvas:
    canvas = Canvas(px_per_mm * scale, 170, 264)
    _hand(canvas, shape, 0, IVORY, (20, 30, 30), 3.5)
    canvas.box((0, 62), (66, 20), 4, (240, 200, 104), (20, 30, 30), 3)
    return canvas


def ghost(px_per_mm: float, shape: Shape) -> Canvas:
    """A life-sized hand, rounded by light, whose forearm fades away."""
    canvas, y = Canvas(px_per_mm, *GHOST_MM, supersampling=2), -GHOST_CENTRE_MM
    skin = (244, 238, 226)
    canvas.polygon([(-27, 48 + y), (28, 48 + y), (37, 204 + y), (-37, 204 + y)], skin)
    _hand(canvas, shape, y, skin, (150, 150, 140), 1.0)
    canvas.polygon([(-26, 46 + y), (27, 46 + y), (29, 70 + y), (-28, 70 + y)], skin)
    canvas.image, canvas.supersampling = canvas.image.convert("RGBa").reduce(2).convert("RGBA"), 1
    pixels = np.array(canvas.image)
    thickness = np.asarray(canvas.image.getchannel("A").filter(ImageFilter.BoxBlur(6 * px_per_mm))) / np.float32(255)
    pixels[..., :3] = pixels[..., :3] * (0.42 + 0.58 * thickness)[..., None]
    pixels[..., 3] = pixels[..., 3] * np.clip(np.linspace(2.6, 0, len(pixels)), 0, 1)[:, None]
    canvas.image = Image.fromarray(pixels)
    return canvas


def ghost_shadow(px_per_mm: float, shape: Shape) -> Canvas:
    """At a third of its size, since it is blurred."""
    canvas = ghost(px_per_mm / 3, shape)
    alpha = canvas.image.getchannel("A").filter(ImageFilter.GaussianBlur(px_per_mm))
    canvas.image = Image.new("RGBA", alpha.size)
    canvas.image.putalpha(alpha)
    return canvas


def _hand(canvas: Canvas, shape: Shape, y_mm: float, skin: Ink, edge: Ink, edge_mm: float) -> None:
    def limb(points: list[Vec2], width_mm: float) -> None:
        points = [(x, y + y_mm) for x, y in points]
        canvas.line(points, edge, width_mm + 2 * edge_mm)
        canvas.line(points, skin, width_mm)

    palm = [(x, y + y_mm) for x, y in PALM]
    canvas.polygon(palm, edge, edge, 2 * edge_mm)
    limb(THUMBS.get(shape, TUCKED_THUMB), 22)
    for ((x, y), length, width), angle in zip(FINGERS, POSES[shape], strict=True):
        reach, lean = (17, 0.0) if angle is None else (length, radians(angle))
        limb([(x, y), (x + reach * sin(lean), y - reach * cos(lean))], width)
    canvas.polygon(palm, skin)
