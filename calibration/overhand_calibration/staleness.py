"""Tying a projector's calibration to the scene in which it was made, and noticing when that has changed."""

import numpy as np
from numpy.typing import ArrayLike

from overhand_calibration import movement, polygons
from overhand_calibration.geometry import CameraPose
from overhand_calibration.planes import fit_plane
from overhand_calibration.stored import Projector
from overhand_calibration.surface import Surface
from overhand_calibration.tabletop import Tabletop, level_frame

_TILT_DEG, _RISE_MM = 0.6, 15.0


def pin_projector(
    surface: Surface, top: Tabletop, pose: CameraPose, picture_mm: ArrayLike, error_mm: float | None
) -> Projector:
    """The record of a picture whose corners are given in the frame of `pose`. Raises `ValueError` for a bad one."""
    if np.shape(picture_mm) != (4, 2):
        raise ValueError("a picture has four corners")
    first, second, third, fourth = map(tuple, pose.to_camera(picture_mm).round(2).tolist())
    outline_mm = [(x, y, z) for x, y, z in top.pose.to_camera(top.outline_mm).round(1).tolist()]
    scene_mm = movement.remember(surface.camera, surface.depth_mm).astype("<u2").tobytes()
    return Projector((first, second, third, fourth), error_mm, outline_mm, scene_mm)


def why_stale(projector: Projector, surface: Surface, top: Tabletop) -> str:
    """Empty if the calibration still holds, as it does when only the table has been slid."""
    outline_mm = np.array(projector.outline_mm)
    plane = fit_plane(np.array(projector.picture_mm))
    if top.plane.angle_deg(plane.up) > _TILT_DEG:
        return f"the camera has tilted by {top.plane.angle_deg(plane.up):.1f}° to the table"
    if abs(rise_mm := float(top.plane.height_mm(outline_mm.mean(axis=0)))) > _RISE_MM:
        return f"the camera is {abs(rise_mm):.0f} mm {'farther from' if rise_mm > 0 else 'nearer to'} the table"
    pose = CameraPose(surface.camera, level_frame(plane))
    former_mm = polygons.anticlockwise(pose.from_camera(outline_mm)[:, :2])
    lookout = movement.Lookout(np.frombuffer(projector.scene_mm, "<u2"), pose, former_mm)
    samples = movement.sample(surface.camera, surface.depth_mm)
    moved = lookout.compare(samples)
    slid = moved.vacated or (moved.gained and top.reaches_beyond(pose, former_mm))
    return "the camera or the table has moved" if slid and not lookout.room_is_unmoved(samples) else ""
