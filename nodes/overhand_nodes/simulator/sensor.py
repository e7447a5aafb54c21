"""A Kinect v2's faults, laid over exact depth."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from overhand_nodes.compiled import inlined, kernel
from overhand_nodes.simulator.raster import F32, Image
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
    """Turns exact depth into readings."""

    def __init__(self, rig: Rig, faults: Faults, empty_mm: Image, seed: int) -> None:
        self._faults, self._empty_mm, self._focal = faults, empty_mm, F32(rig.camera.fx)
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

    def read(self, depth_mm: Image, reflectance: Image, time_s: float) -> NDArray[np.uint16]:
        """One frame. `reflectance` is 0 wherever the empty scene shows."""
        faults, size = self._faults, depth_mm.size
        first, second = self._rng.integers(size, size=2)
        normal = self._normal[first : first + size].reshape(depth_mm.shape)
        uniform = self._uniform[second : second + size].reshape(depth_mm.shape)
        image = np.empty(depth_mm.shape, np.uint16)
        dark = DARK if faults.dark_dropouts else 0.0
        settings = self._focal, faults.drift_at(time_s), faults.flying, faults.edge_dropouts, faults.multipath_mm, dark
        _read(
            (depth_mm, reflectance, self._empty_mm),
            (self._bias_mm, self._gain, self._holes),
            (normal, uniform),
            np.array(settings, np.float32),
            image,
        )
        return image


def _correlated_noise(rng: np.random.Generator, rows: int, columns: int) -> Image:
    """Unit noise in which neighbours correlate by a half, as they do after the sensor's own filtering."""
    noise = rng.standard_normal((rows + 2, columns + 2), np.float32)
    noise = noise[1:-1] + 0.3 * (noise[2:] + noise[:-2])
    return (noise[:, 1:-1] + 0.3 * (noise[:, 2:] + noise[:, :-2])) / np.float32(1.18)


@inlined
def _sigma_mm(depth_mm: F32, steps: tuple[F32, F32, F32, F32], focal: F32) -> F32:
    """`steps` is how much deeper the pixels to the left, to the right, above and below are."""
    across, down = min(abs(steps[0]), abs(steps[1])), min(abs(steps[2]), abs(steps[3]))
    slope = min(np.sqrt(across * across + down * down) * focal / depth_mm, F32(5))
    grazing = slope * slope * (F32(0.7) + F32(0.3) * slope)  # close to (θ / (π/2 - θ))², where slope = tan θ
    z = depth_mm * F32(0.001)
    return F32(F32(1.5) + z * (F32(0.3) * z - F32(0.5) + F32(0.1) * np.sqrt(z) * grazing))


@inlined
def _pad(row: Image, padded: Image) -> None:
    for column in range(len(row)):
        padded[column + 1] = row[column]
    padded[0], padded[-1] = row[0], row[-1]


@inlined
def _steps(above: Image, padded: Image, below: Image, column: int) -> tuple[F32, F32, F32, F32]:
    here = padded[column + 1]
    return padded[column] - here, padded[column + 2] - here, above[column] - here, below[column] - here


@kernel
def _empty_noise(depth_mm: Image, focal: F32) -> Image:
    rows, columns = depth_mm.shape
    noise_mm, line = np.empty_like(depth_mm), np.empty(columns + 2, np.float32)
    for row in range(rows):
        above, below = depth_mm[max(row - 1, 0)], depth_mm[min(row + 1, rows - 1)]
        _pad(depth_mm[row], line)
        for column in range(columns):
            noise_mm[row, column] = _sigma_mm(line[column + 1], _steps(above, line, below, column), focal)
    return noise_mm


@kernel
def _read(
    scene: tuple[Image, Image, Image],
    pixels: tuple[Image, Image, Image],
    chance: tuple[Image, Image],
    settings: Image,
    image: NDArray[np.uint16],
) -> None:
    """Every pixel takes the same steps, in single precision, so that the loop vectorises."""
    (depth_mm, reflectance, empty_mm), (bias_mm, gain, holes), (normal, uniform) = scene, pixels, chance
    focal, drift_mm, flying, edge_dropouts, multipath_mm, dark = settings
    rows, columns = image.shape
    line, zero, one = np.empty(columns + 2, np.float32), F32(0), F32(1)
    for row in range(rows):
        above, below = depth_mm[max(row - 1, 0)], depth_mm[min(row + 1, rows - 1)]
        _pad(depth_mm[row], line)
        for column in range(columns):
            depth, shade = line[column + 1], reflectance[row, column]
            noise, luck, steps = normal[row, column], uniform[row, column], _steps(above, line, below, column)
            nearness = max(one - (empty_mm[row, column] - depth) * F32(1 / MULTIPATH_REACH_MM), zero)
            value = depth + bias_mm[row, column] + drift_mm + (multipath_mm * nearness if shade > 0 else zero)
            darkness = max(dark / (shade if shade > 0 else one), one)
            value += _sigma_mm(depth, steps, focal) * gain[row, column] * np.sqrt(darkness) * noise
            # Dark cloth drops out in patches, which the correlated noise supplies.
            lost = one if (darkness > 1) & (abs(noise) * darkness > F32(2.5)) else holes[row, column]
            deepest = max(max(steps[0], steps[1]), max(steps[2], steps[3]))
            nearest = min(min(steps[0], steps[1]), min(steps[2], steps[3]))
            on_edge, mix = max(deepest, -nearest) > F32(EDGE_MM), (one - luck) / max(flying, F32(1e-9))
            # The nearer surface is brighter, so a mixed reading leans toward it.
            flight = deepest * F32(0.5) * mix * mix if deepest > -nearest else nearest * F32(0.8) * mix
            value += F32(0.5) + (flight if on_edge & (mix < 1) else zero)
            lost += edge_dropouts if on_edge else zero
            seen = (luck >= lost) & (value > F32(RANGE_MM[0])) & (value < F32(RANGE_MM[1]))
            image[row, column] = np.int32(value if seen else zero)
