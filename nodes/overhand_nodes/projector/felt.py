"""The bare table: its cloth and its rail."""

import numpy as np
from PIL import Image, ImageChops

from overhand_calibration import polygons
from overhand_nodes.projector import sizes
from overhand_nodes.projector.layout import Layout, corner_mm
from overhand_nodes.projector.view import View
from overhand_nodes.rendering.images import Rgb

CLOTH = (16, 122, 76)
#: Colours by the distance in from the table's edge: padded leather, a brass line, and the rail's shadow on the cloth.
EDGE: list[tuple[float, tuple[float, ...]]] = [
    (0, (0, 0, 0)),
    (1.5, (36, 20, 14)),
    (7, (92, 54, 34)),
    (10.5, (122, 76, 50)),
    (15, (80, 45, 29)),
    (sizes.RAIL_MM - 3.6, (34, 18, 12)),
    (sizes.RAIL_MM - 2.6, (226, 184, 98)),
    (sizes.RAIL_MM - 1, (170, 128, 58)),
    (sizes.RAIL_MM, tuple(0.36 * channel for channel in CLOTH)),
    (sizes.RAIL_MM + 7, tuple(0.76 * channel for channel in CLOTH)),
    (sizes.RAIL_MM + 18, tuple(0.94 * channel for channel in CLOTH)),
    (60, CLOTH),
]
GRID_MM, LEVELS_PER_MM = 5.0, 4


def cloth(layout: Layout, view: View) -> Rgb:
    """The whole picture, black beyond the table so that a projector lights nothing else."""
    low, high = layout.area_mm.min(axis=0) - 4 * GRID_MM, layout.area_mm.max(axis=0) + 4 * GRID_MM
    x, y = np.meshgrid(*(np.arange(a, b, GRID_MM, dtype=np.float32) for a, b in zip(low, high, strict=True)))
    corner = low - GRID_MM / 2  # Pillow counts from a pixel's corner
    to_grid = np.linalg.inv(view.matrix @ [[GRID_MM, 0, corner[0]], [0, GRID_MM, corner[1]], [0, 0, 1]])
    weights = (to_grid / to_grid[2, 2]).ravel()[:8].tolist()

    def in_picture(grid: np.ndarray) -> Image.Image:
        image = Image.fromarray(grid.astype(np.float32))
        return image.transform(view.size, Image.Transform.PERSPECTIVE, weights, Image.Resampling.BILINEAR).convert("L")

    middle, half = (low + high) / 2, (high - low) / 2
    light = in_picture(250 * (1 - 0.26 * ((x - middle[0]) / half[0]) ** 2 - 0.2 * ((y - middle[1]) / half[1]) ** 2))
    grain = np.random.default_rng(0).integers(0, 6, view.size[::-1], np.uint8)
    light = ImageChops.add(light, Image.fromarray(grain))

    distances, colours = zip(*EDGE, strict=True)
    profile = [np.interp(np.arange(256) / LEVELS_PER_MM, distances, channel) for channel in np.transpose(colours)]
    levels = in_picture(_depth_mm(layout, x, y) * LEVELS_PER_MM / layout.scale)
    channels = [ImageChops.multiply(levels.point(colour.astype(int).tolist()), light) for colour in profile]
    return np.array(Image.merge("RGB", channels))


def _depth_mm(layout: Layout, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """How far in from the rounded edge each point lies, up to the corners' radius."""
    radius_mm = corner_mm(layout.area_mm)
    core = polygons.inset(layout.area_mm, radius_mm).astype(np.float32)
    squared = np.full_like(x, np.inf)
    for start, along in zip(core, np.roll(core, -1, axis=0) - core, strict=True):
        dx, dy = x - start[0], y - start[1]
        share = np.clip((dx * along[0] + dy * along[1]) / max(along @ along, 1e-6), 0, 1)
        squared = np.minimum(squared, (dx - share * along[0]) ** 2 + (dy - share * along[1]) ** 2)
    side = np.where(polygons.margin_mm(core, np.dstack([x, y])) > 0, 1, -1)
    return np.asarray(radius_mm + side * np.sqrt(squared), np.float32)
