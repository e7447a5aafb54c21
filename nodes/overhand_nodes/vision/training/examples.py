"""What the vision node makes of simulated hands, with the right answers."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from overhand_nodes.vision import heights, peaks
from overhand_nodes.vision.arrays import Floats, Image, Indices
from overhand_nodes.vision.detector import Detector
from overhand_nodes.vision.limbs import HEIGHT
from overhand_nodes.vision.outline import SPACING_MM, View
from overhand_nodes.vision.palm import LARGEST_PALM_MM, SMALLEST_PALM_MM, Palm, find_palm
from overhand_nodes.vision.reading import Candidate
from overhand_nodes.vision.training import variety
from overhand_nodes.vision.training.variety import VariedHand

FRAMES_A_SCENE = 100
WARPS = 3  # further examples made from each outline
#: A finger that ends this far inside the outline, or this near to another, cannot be seen: its hand is no example.
HIDDEN_MM, OVERLAPPING_MM = 17.0, 10.0
SHORTEST_REACH = 1.5  # nor one that ends this near to the palm's centre
SHORTEST_SIGN_REACH = 1.95  # nor is a sign so foreshortened that it could be a fist
STUB_MM, STUB_REACH = (6.0, 22.0), 1.9  # how far a knuckle or the end of a folded thumb may stick out, and to where
HIDING_SLANT = 0.25  # from this far behind, even a finger that is out of sight is worth guessing at
FINGER_LENGTH, STEEP_RISE = 0.6, -0.8  # in palm radii
SAME_HAND_MM, SAME_TIP_MM = 70.0, 20.0


class CountExamples(NamedTuple):
    features: Image  # of each peak
    shares: Image  # the fingers that end at each
    sizes: Indices  # the peaks of each hand

    @property
    def starts(self) -> Indices:
        return (np.cumsum(self.sizes) - self.sizes).astype(np.int32)

    @property
    def counts(self) -> Indices:
        return np.add.reduceat(self.shares, self.starts).astype(np.int32)


class TipExamples(NamedTuple):
    features: Image
    corrections: Image
    gaps_mm: Image


class _Seen(NamedTuple):
    view: View
    candidate: Candidate
    hand: VariedHand
    ends_mm: Floats  # of its fingers, in the limb's frame


def count_examples(rng: np.random.Generator, frames: int) -> CountExamples:
    rows = []
    signing = _film(rng, frames, variety.signing_hands, takes=1, softest=0.3)
    reaching = _film(rng, frames // 2, variety.far_hands, takes=2, softest=0.15)
    for seen in filter(_is_countable, chain(signing, reaching)):
        for outline, palm, ends_mm in [
            (seen.candidate.outline, seen.candidate.palm, seen.ends_mm),
            *_warped(rng, seen),
        ]:
            points, tops, features = peaks.find_peaks(outline, palm, seen.candidate.slant)
            shares = _shares(points[tops], palm, ends_mm)
            if _may_hide(seen) or not _misleads(features, shares):
                rows.append((features, shares, np.array([len(tops)], np.int32)))
    return CountExamples(*_joined(rows))


def tip_examples(rng: np.random.Generator, frames: int) -> TipExamples:
    """Most are of fingers near the table, whether or not their tips can be seen."""
    reaching = _film(rng, frames, variety.reaching_hands, takes=3, softest=0.15)
    signing = _film(rng, frames // 8, variety.signing_hands, takes=1, softest=0.15)
    features, corrections, gaps_mm = _joined(
        _tips(*seen) for seen in chain(reaching, signing) if seen.hand.is_lifelike and len(seen.ends_mm)
    )
    flipped = corrections.copy()
    flipped[:, heights.RIGHTWARD] *= -1
    return TipExamples(*_joined([(features, corrections, gaps_mm), (heights.mirrored(features), flipped, gaps_mm)]))


def _joined(rows: Iterable[tuple[np.ndarray, ...]]) -> Iterator[np.ndarray]:
    return map(np.concatenate, zip(*rows, strict=True))


def _film(
    rng: np.random.Generator,
    frames: int,
    cast: Callable[[np.random.Generator], list[VariedHand]],
    takes: int,
    softest: float,
) -> Iterator[_Seen]:
    """Each hand that is found and stands free. A cast is filmed `takes` times, since making it is slow."""
    for frame in range(frames):
        if frame % FRAMES_A_SCENE == 0:
            scene, softness = variety.random_scene(rng), max(rng.uniform(-1.3, 1) * softest, 0.0)
            detector = Detector(scene.true_table())
        if frame % takes == 0:
            hands = cast(rng)
        hands = [hand.moved(rng) for hand in hands]
        image_mm, geometry = scene.render(hands).image_mm, detector.geometry
        view = detector.survey(variety.smeared(image_mm, softness) if softness else image_mm, 0.0)
        palms = geometry.to_pixel([hand.palm_mm for hand in hands])
        for candidate in detector.candidates:
            palm = candidate.palm
            misses = np.hypot(*(palms - candidate.pixels(np.array(palm[:2]))).T)
            if misses.min() * geometry.pixel_width_mm(scene.rig.height_mm) > SAME_HAND_MM or palm.hidden:
                continue
            hand = hands[misses.argmin()]
            pixels = geometry.to_pixel(hand.last_bones[..., :3]) - candidate.frame[:, 2]
            spokes = (pixels @ np.linalg.inv(candidate.frame[:, :2]).T - (palm.x, palm.y)) @ (1, 1j)
            spokes = np.where(abs(spokes[:, 0]) > abs(spokes[:, 1]), spokes[:, 0], spokes[:, 1])  # a tip may curl under
            yield _Seen(view, candidate, hand, np.column_stack([spokes.real + palm.x, spokes.imag + palm.y]))


def _may_hide(seen: _Seen) -> bool:
    return seen.hand.is_reaching and len(seen.ends_mm) == 1 and seen.candidate.slant > HIDING_SLANT


def _is_countable(seen: _Seen) -> bool:
    if _may_hide(seen):
        return True
    palm = seen.candidate.palm
    spokes = (seen.ends_mm - (palm.x, palm.y)) @ (1, 1j)
    inside_mm = np.linalg.norm(seen.candidate.outline[:, :2] - seen.ends_mm[:, None], axis=-1).min(axis=1)
    apart_mm = abs(np.angle(spokes[1:] / spokes[:-1]) * spokes[1:])
    reaches = abs(spokes) / palm.radius_mm
    short = (reaches < SHORTEST_REACH) | (not seen.hand.is_reaching and (reaches < SHORTEST_SIGN_REACH).all())
    return not (short.any() or (inside_mm > HIDDEN_MM).any() or (apart_mm < OVERLAPPING_MM).any())


def _misleads(features: Image, shares: Image) -> bool:
    """Whether anybody would count otherwise: something folded looks like a finger, or a level finger like a stub."""
    is_slender = (features[:, peaks.SLENDER_LENGTH] > FINGER_LENGTH) & (features[:, peaks.OWN_REACH] > STUB_REACH)
    is_stub = (features[:, peaks.MOST_REACH] < SHORTEST_SIGN_REACH) & (features[:, peaks.RISE] > STEEP_RISE)
    return bool(np.where(shares > 0, is_stub, is_slender).any())


def _shares(tops: Floats, palm: Palm, ends_mm: Floats) -> Image:
    ends = (ends_mm - (palm.x, palm.y)) @ (1, 1j) / palm.radius_mm * np.exp(1j * palm.turn)
    nearest = abs(ends[:, None] - tops[:, :2] @ (1, 1j)).argmin(axis=1)
    return np.bincount(nearest, minlength=len(tops)).astype(np.float32)


def _warped(rng: np.random.Generator, seen: _Seen) -> Iterator[tuple[Floats, Palm, Floats]]:
    """The outline stretched, swollen and made ragged, as by other hands and rougher sensors; and its palm misjudged."""
    outline, reaching = seen.candidate.outline, seen.hand.is_reaching
    level_mm, places = np.median(outline[:, 3]), outline[:, :2]
    tangents = np.roll(places, 2, axis=0) - np.roll(places, -2, axis=0)
    normals = tangents[:, ::-1] * (-0.1, 0.1)
    for _ in range(1 if reaching else WARPS):
        stretch = np.eye(2) + rng.normal(0, [[0.06, 0.06], [0.03, 0.06]])
        waves = np.sin(
            places @ rng.normal(0, [0.03, 0.03, 0.14, 0.14, 0.14, 0.14, 0.3, 0.3], (2, 8)) + 7 * rng.random(8)
        )
        ripples = waves @ rng.normal(0, rng.uniform(0, 0.9), (8, 3))
        warped = outline.copy()
        if not reaching:  # a steep finger is short from above, and only its heights tell it from a stub
            warped[:, :2] += _stub(rng, places, seen.candidate.palm) if rng.random() < 0.4 else 0.0
            warped[:, 3] = level_mm + (outline[:, 3] - level_mm) * rng.uniform(0.2, 1.4)
            warped[:, 3] += places @ rng.normal(0, 0.2, 2) + 6 * ripples[:, 0]
        swelling = normals * (rng.normal(0, 0.8) + 0.6 * ripples[:, 2:])
        warped[:, :2] = warped[:, :2] @ stretch + ripples[:, :2] + swelling
        palm = find_palm(warped)
        if SMALLEST_PALM_MM < palm.radius_mm < LARGEST_PALM_MM:
            y, turn, wrist = rng.normal((0, 0, 1), (3.0, 0.08, 0.08)).tolist()
            palm = palm._replace(y=palm.y + y, turn=palm.turn + turn, wrist_radius_mm=palm.wrist_radius_mm * wrist)
            yield warped, palm, seen.ends_mm @ stretch


def _stub(rng: np.random.Generator, places: Floats, palm: Palm) -> Floats:
    """How each point moves if something too short for a finger sticks out from the front of the palm."""
    spokes = places - (palm.x, palm.y)
    reaches_mm = np.hypot(*spokes.T)
    front = np.flatnonzero(spokes[:, 1] > 0.6 * reaches_mm)
    at = rng.choice(front) if len(front) else 0
    length_mm = np.clip(STUB_REACH * palm.radius_mm - reaches_mm[at], 0.0, rng.uniform(*STUB_MM))
    profile = np.exp(-(abs((np.arange(len(places)) - at) * SPACING_MM / rng.uniform(6, 12)) ** 3))
    return np.outer(length_mm * profile, (spokes[at] / reaches_mm[at] + (0, 1)) / 2)


def _tips(view: View, candidate: Candidate, hand: VariedHand, ends_mm: Floats) -> tuple[Image, Image, Image]:
    palm = candidate.palm
    points, tops, _ = peaks.find_peaks(candidate.outline, palm, candidate.slant)
    fingers = peaks.place_fingers(points, tops, _shares(points[tops], palm, ends_mm), len(ends_mm), palm)
    places, features = heights.locate(view, candidate.frame, palm, fingers, candidate.limb[HEIGHT])
    places, misses_mm = places[2:], np.linalg.norm(fingers[:, None, :2] - ends_mm, axis=-1)
    joints, tips = hand.last_bones[misses_mm.argmin(axis=1)].transpose(1, 0, 2)
    toward = places[:, heights.TOWARD_X] + 1j * places[:, heights.TOWARD_Y]
    offsets = (tips[:, :2] - places[:, heights.AT_X : heights.AT_Z]) @ (1, 1j) / toward
    gaps_mm, rough_mm = tips[:, 2] - tips[:, 3], places[:, heights.AT_Z] - places[:, heights.SURFACE]
    lengths_mm = [offsets.real, -offsets.imag, tips[:, 2] + tips[:, 3] - rough_mm, gaps_mm - rough_mm]
    descents = (joints[:, 2] - tips[:, 2]) / np.linalg.norm(joints[:, :3] - tips[:, :3], axis=1)
    corrections = np.column_stack([*np.divide(lengths_mm, heights.UNIT_MM), descents])
    found = misses_mm.min(axis=1) < SAME_TIP_MM
    return features[found], corrections[found].astype(np.float32), gaps_mm[found].astype(np.float32)
