"""What the vision node makes of simulated hands, with the right answers."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from overhand_nodes.vision.detector import Detector
from overhand_nodes.vision.kernels import Floats, Image
from overhand_nodes.vision.palm import LARGEST_PALM_MM, SMALLEST_PALM_MM, find_palm
from overhand_nodes.vision.peaks import KNUCKLE_REACH, find_peaks
from overhand_nodes.vision.training.variety import random_hand, random_scene

FRAMES_A_SCENE = 120
WARPS = 3  # examples made from each outline
#: A fingertip that is this far inside the outline, or this near to another, cannot be seen: its hand is no example.
HIDDEN_TIP_MM, OVERLAPPING_MM = 17.0, 12.0


class Example(NamedTuple):
    features: Image  # a row for each peak
    shares: Image  # the fingers that end at each


def examples(rng: np.random.Generator) -> Iterator[Example]:
    while True:
        scene = random_scene(rng)
        detector = Detector(scene.true_table())
        for _ in range(FRAMES_A_SCENE):
            places = product((-480, -160, 160, 480), (-1, 1))
            hands = [random_hand(rng, (x + rng.uniform(-20, 20), 210.0 * y), -90.0 * y) for x, y in places]
            detector.survey(scene.render(hands).image_mm, 0.0)
            palms = detector.geometry.to_pixel([hand.palm_mm for hand in hands])
            for candidate in detector.candidates:
                misses = np.hypot(*(palms - candidate.pixels(np.array(candidate.palm[:2]))).T)
                if misses.min() * detector.geometry.pixel_width_mm(scene.rig.height_mm) > 70 or candidate.palm.hidden:
                    continue
                tips = detector.geometry.to_pixel(hands[misses.argmin()].tips_mm) - candidate.frame[:, 2]
                yield from _warped(rng, candidate.outline, tips @ np.linalg.inv(candidate.frame[:, :2]).T)


def _warped(rng: np.random.Generator, outline: Floats, tips_mm: Floats) -> Iterator[Example]:
    """The outline as it is, then stretched and made wavy, as by other hands and rougher sensors."""
    gaps_mm = np.linalg.norm(outline[:, :2] - tips_mm[:, None], axis=-1)
    centre = find_palm(outline)
    spokes = (tips_mm - (centre.x, centre.y)) @ (1j, 1)
    apart_mm = abs(np.angle(spokes[1:] / spokes[:-1]) * spokes[1:])
    if (gaps_mm.min(axis=1) > HIDDEN_TIP_MM).any() or (apart_mm < OVERLAPPING_MM).any():
        return
    for warp in range(WARPS):
        points, tips = outline.copy(), tips_mm
        if warp:
            stretch = np.eye(2) + rng.normal(0, [[0.06, 0.06], [0.03, 0.06]])
            waves, phases = rng.normal(0, 0.14, (2, 6)), rng.uniform(0, 7, 6)
            ripples = np.sin(outline[:, :2] @ waves + phases) @ rng.normal(0, rng.uniform(0, 1.0), (6, 2))
            points[:, :2], tips = outline[:, :2] @ stretch + ripples, tips_mm @ stretch
        palm = find_palm(points)
        if not SMALLEST_PALM_MM < palm.radius_mm < LARGEST_PALM_MM:
            continue
        x, y = ((tips - (palm.x, palm.y)) / palm.radius_mm).T
        if (np.hypot(x, y) < KNUCKLE_REACH).any():
            continue
        turned, peaks, features = find_peaks(points, palm)
        ends = (x + 1j * y) * np.exp(1j * palm.turn)
        nearest = abs(ends[:, None] - (turned[peaks, 0] + 1j * turned[peaks, 1])).argmin(axis=1)
        yield Example(features, np.bincount(nearest, minlength=len(peaks)).astype(np.float32))
