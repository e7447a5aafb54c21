"""A Kinect v2's faults, laid over exact depth."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from overhand_nodes.compiled import kernel
from overhand_nodes.simulator.raster import Image
from overhand_nodes.simulator.rig import Rig

EDGE_MM = 30.0  # a step in depth at which a pixel sees two surfaces
MULTIPATH_REACH_MM = 40.0
DARK = 0.2  # the reflectance below which readings start to drop out
RANGE_MM = (400.0, 8000.0)


@dataclass(frozen=True)
class Faults:
    """How far the sensor is from perfect."""

    noise: float = 1.0  # times a Kinect v2's, after Fankhauser et al. (ICAR 2015)
    flying: float = 0.3  # the share of an edge's pixels that lie between its two surfaces
    edge_dropouts: float = 0.2  # the share of an edge's pixels that have no reading
    holes: float = 0.001  # the same, anywhere
    blind_corners: bool = True
    dark_dropouts: bool = True
    offset_mm: float = 3.0
    pattern_mm: float = 0.7  # each pixel's own constant error, and the ripple with distance
    multipath_mm: float = 2.0  # how much too far something reads when it lies on the table
    drift_mm: float = 5.0  # in all, as the sensor warms up
    warm_up_s: float = 600.0  # the drift's time constant

    def drift_at(self, time_s: float) -> float:
        return self.drift_mm * -math.expm1(-time_s / self.warm_up_s)


PERFECT = Faults(0.0, 0.0, 0.0, 0.0, False, False, 0.0, 0.0, 0.0, 0.0)


class Sensor:
    """Turns exact depth into readings. What the empty scene gives is worked out once."""

    def __init__(self, rig: Rig, faults: Faults, empty_mm: Image, seed: int) -> None:
        self._faults, self._empty_mm, self._focal = faults, empty_mm, rig.camera.fx
        self._rng = rng = np.random.default_rng(seed)
        rows, columns = empty_mm.shape
        # Fresh random numbers would cost more than all the rest, so each frame takes a random slice of these.
        self._normal = _correlated_noise(rng, 2 * rows, columns).ravel()
        self._uniform = rng.random(2 * rows * columns, np.float32)

        across, down = np.meshgrid(np.linspace(-1, 1, columns), np.linspace(-1, 1, rows))
        corner = (across**2 + down**2) / 2  # the emitter's light fades toward the corners
        self._gain = (faults.noise * (1 + 1.5 * corner**2)).astype(np.float32)
        self._holes = (faults.holes + faults.blind_corners * np.clip((corner - 0.8) / 0.06, 0, 1)).astype(np.float32)
        pattern = _correlated_noise(rng, rows, columns) + np.sin(empty_mm / 120)
        self._bias_mm = (faults.offset_mm + faults.pattern_mm * pattern).astype(np.float32)

        #: What the empty scene reads on average when the sensor is cold, and its standard deviation.
        self.surface_mm = np.where(self._holes < 0.5, empty_mm + self._bias_mm, 0).astype(np.float32)
        self.noise_mm = self._gain * _empty_noise(empty_mm, self._focal)
        self._edges = _edges(empty_mm)

    def read(self, depth_mm: Image, reflectance: Image, time_s: float) -> NDArray[np.uint16]:
        """One frame. `reflectance` is 0 wherever the empty scene shows."""
        faults, size = self._faults, depth_mm.size
        first, second = self._rng.integers(size, size=2)
        normal = self._normal[first : first + size].reshape(depth_mm.shape)
        uniform = self._uniform[second : second + size].reshape(depth_mm.shape)
        image = np.empty(depth_mm.shape, np.uint16)
        _read(
            (depth_mm, reflectance, self._empty_mm, self._edges),
            (self._bias_mm, self._gain, self._holes, self.noise_mm),
            (normal, uniform),
            (self._focal, faults.drift_at(time_s), float(faults.flying), float(faults.edge_dropouts)),
            float(faults.multipath_mm),
            faults.dark_dropouts,
            image,
        )
        return image


def _correlated_noise(rng: np.random.Generator, rows: int, columns: int) -> Image:
    """Unit noise in which neighbours correlate by a half, as they do after the sensor's own filtering."""
    noise = rng.standard_normal((rows + 2, columns + 2), np.float32)
    noise = noise[1:-1] + 0.3 * (noise[2:] + noise[:-2])
    return (noise[:, 1:-1] + 0.3 * (noise[:, 2:] + noise[:, :-2])) / np.float32(1.18)


def _edges(depth_mm: Image) -> NDArray[np.bool_]:
    padded = np.pad(depth_mm, 1, mode="edge")
    neighbours = padded[2:, 1:-1], padded[:-2, 1:-1], padded[1:-1, 2:], padded[1:-1, :-2]
    return np.asarray(np.any([abs(neighbour - depth_mm) > EDGE_MM for neighbour in neighbours], axis=0))


@kernel
def _steps(depth_mm: Image, row: int, column: int) -> tuple[float, float, float, float]:
    """How much deeper the pixels to the left, to the right, above and below are."""
    here, (rows, columns) = depth_mm[row, column], depth_mm.shape
    return (
        depth_mm[row, max(column - 1, 0)] - here,
        depth_mm[row, min(column + 1, columns - 1)] - here,
        depth_mm[max(row - 1, 0), column] - here,
        depth_mm[min(row + 1, rows - 1), column] - here,
    )


@kernel
def _sigma_mm(depth_mm: float, steps: tuple[float, float, float, float], focal: float) -> float:
    across, down = min(abs(steps[0]), abs(steps[1])), min(abs(steps[2]), abs(steps[3]))
    slope = min(math.sqrt(across * across + down * down) * focal / depth_mm, 5.0)
    grazing = slope * slope * (0.7 + 0.3 * slope)  # close to (θ / (π/2 - θ))², where slope = tan θ
    z = depth_mm * 0.001
    return 1.5 - 0.5 * z + 0.3 * z * z + 0.1 * z * math.sqrt(z) * grazing


@kernel
def _empty_noise(depth_mm: Image, focal: float) -> Image:
    noise_mm = np.empty_like(depth_mm)
    for row in range(depth_mm.shape[0]):
        for column in range(depth_mm.shape[1]):
            noise_mm[row, column] = _sigma_mm(depth_mm[row, column], _steps(depth_mm, row, column), focal)
    return noise_mm


@kernel
def _read(
    scene: tuple[Image, Image, Image, NDArray[np.bool_]],
    pixels: tuple[Image, Image, Image, Image],
    chance: tuple[Image, Image],
    settings: tuple[float, float, float, float],
    multipath_mm: float,
    dark_dropouts: bool,
    image: NDArray[np.uint16],
) -> None:
    depth_mm, reflectance, empty_mm, edges = scene
    bias_mm, gain, holes, empty_noise_mm = pixels
    normal, uniform = chance
    focal, drift_mm, flying, edge_dropouts = settings
    rows, columns = image.shape
    shift, farthest = np.float32(drift_mm + 0.5), np.float32(RANGE_MM[1])
    changed = np.zeros(columns, np.bool_)
    for row in range(rows):
        # First as if the row were empty, which vectorises; then the pixels on or beside a shape or an edge.
        for column in range(columns):
            value = empty_mm[row, column] + bias_mm[row, column] + empty_noise_mm[row, column] * normal[row, column]
            seen = (uniform[row, column] >= holes[row, column]) & (value < farthest)
            image[row, column] = np.int32(min(value, farthest) + shift) * seen
        above, here, below = reflectance[max(row - 1, 0)], reflectance[row], reflectance[min(row + 1, rows - 1)]
        for column in range(columns - 2):
            near = here[column] + here[column + 1] + here[column + 2] + above[column + 1] + below[column + 1]
            changed[column + 1] = (near > 0) | edges[row, column + 1]
        changed[0], changed[-1] = here[0] > 0, here[-1] > 0
        for column in range(columns):
            if not changed[column]:
                continue
            depth, shade, luck = depth_mm[row, column], here[column], uniform[row, column]
            steps = _steps(depth_mm, row, column)
            sigma, lost = _sigma_mm(depth, steps, focal) * gain[row, column], holes[row, column]
            value = depth + bias_mm[row, column] + shift
            if shade > 0:
                value += multipath_mm * max(1 - (empty_mm[row, column] - depth) / MULTIPATH_REACH_MM, 0.0)
                if dark_dropouts and shade < DARK:
                    sigma *= math.sqrt(DARK / shade)
                    # Dark cloth drops out in patches, which the correlated noise supplies.
                    lost += abs(normal[row, column]) > 2.5 * shade / DARK
            step = max(steps) if max(steps) > -min(steps) else min(steps)
            if abs(step) > EDGE_MM:
                lost += edge_dropouts
                if luck > 1 - flying:
                    mix = (1 - luck) / flying
                    value += step * (0.5 * mix * mix if step > 0 else 0.8 * mix)  # the nearer surface is brighter
            value += sigma * normal[row, column]
            image[row, column] = np.int32(value) if luck >= lost and RANGE_MM[0] < value < farthest else 0
