"""What the vision node makes of simulated hands, with the right answers."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from overhand_nodes.vision import heights
from overhand_nodes.vision.arrays import Floats, Image, Indices
from overhand_nodes.vision.detector import Detector
from overhand_nodes.vision.limbs import HEIGHT
from overhand_nodes.vision.outline import View
from overhand_nodes.vision.palm import LARGEST_PALM_MM, SMALLEST_PALM_MM, Palm, find_palm
from overhand_nodes.vision.peaks import find_peaks, place_fingers
from overhand_nodes.vision.reading import Candidate
from overhand_nodes.vision.training.variety import VariedHand, random_hand, random_scene, smeared

FRAMES_A_SCENE = 150
WARPS = 2  # further examples made from each outline
#: A finger that ends this far inside the outline, or this near to another, cannot be seen: its hand is no example.
HIDDEN_MM, OVERLAPPING_MM = 17.0, 11.0
SHORTEST_REACH = 1.5  # nor one that ends this near to the palm's centre
SHORTEST_SIGN_REACH = 1.95  # nor is a sign so foreshortened that it could be a fist


class Examples(NamedTuple):
    peak_features: Image
    shares: Image  # the fingers that end at each peak
    sizes: Indices  # the peaks of each hand
    tip_features: Image
    corrections: Image
    gaps_mm: Image  # under each tip


def make_examples(rng: np.random.Generator, frames: int) -> Examples:
    counted: list[tuple[Image, Image]] = []
    placed: list[tuple[Image, Image, Image]] = []
    for view, candidate, hand, ends_mm in _sightings(rng, frames):
        points, tops, features = find_peaks(candidate.outline, candidate.palm)
        shares = _shares(points[tops], candidate.palm, ends_mm)
        counted.append((features, shares))
        if not hand.is_reaching:
            counted += _warped(rng, candidate.outline, ends_mm)
        if hand.is_lifelike and len(ends_mm):
            fingers = place_fingers(points, tops, shares, len(ends_mm), candidate.palm)
            placed.append(_tips(view, candidate, fingers, hand, ends_mm))
    peak_features, all_shares = map(np.concatenate, zip(*counted, strict=True))
    sizes = np.array([len(shares) for _, shares in counted], np.int32)
    return Examples(peak_features, all_shares, sizes, *map(np.concatenate, zip(*placed, strict=True)))


def _sightings(rng: np.random.Generator, frames: int) -> Iterator[tuple[View, Candidate, VariedHand, Floats]]:
    """Each hand whose fingers can all be seen, with where they end in its limb's frame."""
    for frame in range(frames):
        if frame % FRAMES_A_SCENE == 0:
            scene, softness = random_scene(rng), max(rng.uniform(-0.2, 0.15), 0.0)
            detector = Detector(scene.true_table())
        # Two rows of hands face each other, shifted so that some point away from the camera.
        middle_mm, places = rng.uniform(-120, 120), product((-480, -160, 160, 480), (-1, 1))
        hands = [random_hand(rng, (x + rng.uniform(-20, 20), middle_mm + 160 * y), -90.0 * y) for x, y in places]
        image_mm = scene.render(hands).image_mm
        view = detector.survey(smeared(image_mm, softness) if softness else image_mm, 0.0)
        palms = detector.geometry.to_pixel([hand.palm_mm for hand in hands])
        for candidate in detector.candidates:
            misses = np.hypot(*(palms - candidate.pixels(np.array(candidate.palm[:2]))).T)
            if misses.min() * detector.geometry.pixel_width_mm(scene.rig.height_mm) > 70 or candidate.palm.hidden:
                continue
            hand, palm = hands[misses.argmin()], candidate.palm
            pixels = detector.geometry.to_pixel(hand.last_bones[..., :3]) - candidate.frame[:, 2]
            spokes = (pixels @ np.linalg.inv(candidate.frame[:, :2]).T - (palm.x, palm.y)) @ (1, 1j)
            spokes = np.where(abs(spokes[:, 0]) > abs(spokes[:, 1]), spokes[:, 0], spokes[:, 1])  # a tip may curl under
            ends_mm = np.column_stack([spokes.real + palm.x, spokes.imag + palm.y])
            inside_mm = np.linalg.norm(candidate.outline[:, :2] - ends_mm[:, None], axis=-1).min(axis=1)
            apart_mm = abs(np.angle(spokes[1:] / spokes[:-1]) * spokes[1:])
            reaches = abs(spokes) / palm.radius_mm
            short = (reaches < SHORTEST_REACH) | (not hand.is_reaching and (reaches < SHORTEST_SIGN_REACH).all())
            if not (short.any() or (inside_mm > HIDDEN_MM).any() or (apart_mm < OVERLAPPING_MM).any()):
                yield view, candidate, hand, ends_mm


def _shares(tops: Floats, palm: Palm, ends_mm: Floats) -> Image:
    ends = (ends_mm - (palm.x, palm.y)) @ (1, 1j) / palm.radius_mm * np.exp(1j * palm.turn)
    nearest = abs(ends[:, None] - tops[:, :2] @ (1, 1j)).argmin(axis=1)
    return np.bincount(nearest, minlength=len(tops)).astype(np.float32)


def _warped(rng: np.random.Generator, outline: Floats, ends_mm: Floats) -> Iterator[tuple[Image, Image]]:
    """The outline stretched and made wavy, as by other hands and rougher sensors."""
    level_mm = np.median(outline[:, 3])
    for _ in range(WARPS):
        stretch = np.eye(2) + rng.normal(0, [[0.06, 0.06], [0.03, 0.06]])
        waves, phases = rng.normal(0, 0.14, (2, 6)), rng.uniform(0, 7, 6)
        warped = outline.copy()
        ripples = np.sin(outline[:, :2] @ waves + phases) @ rng.normal(0, rng.uniform(0, 1.0), (6, 2))
        warped[:, :2] = outline[:, :2] @ stretch + ripples
        warped[:, 3] = (
            level_mm
            + (outline[:, 3] - level_mm) * rng.uniform(0.3, 1.3)
            + outline[:, :2] @ rng.normal(0, 0.15, 2)
            + 6 * ripples[:, 0]
        )
        palm = find_palm(warped)
        if SMALLEST_PALM_MM < palm.radius_mm < LARGEST_PALM_MM:
            points, tops, features = find_peaks(warped, palm)
            yield features, _shares(points[tops], palm, ends_mm @ stretch)


def _tips(
    view: View, candidate: Candidate, fingers: Floats, hand: VariedHand, ends_mm: Floats
) -> tuple[Image, Image, Image]:
    places, features = heights.locate(view, candidate.frame, candidate.palm, fingers, candidate.limb[HEIGHT])
    places, misses_mm = places[2:], np.linalg.norm(fingers[:, None, :2] - ends_mm, axis=-1)
    joints, tips = hand.last_bones[misses_mm.argmin(axis=1)].transpose(1, 0, 2)
    toward = places[:, heights.TOWARD_X] + 1j * places[:, heights.TOWARD_Y]
    offsets = (tips[:, :2] - places[:, heights.AT_X : heights.AT_Z]) @ (1, 1j) / toward
    gaps_mm, rough_mm = tips[:, 2] - tips[:, 3], places[:, heights.AT_Z] - places[:, heights.SURFACE]
    lengths_mm = [offsets.real, -offsets.imag, tips[:, 2] + tips[:, 3] - rough_mm, gaps_mm - rough_mm]
    descents = (joints[:, 2] - tips[:, 2]) / np.linalg.norm(joints[:, :3] - tips[:, :3], axis=1)
    corrections = np.column_stack([*np.divide(lengths_mm, heights.UNIT_MM), descents])
    found = misses_mm.min(axis=1) < 20
    return features[found], corrections[found].astype(np.float32), gaps_mm[found].astype(np.float32)
