"""How high a hand can go before it leaves the camera's view, which narrows toward the camera."""

import numpy as np

from overhand_calibration.geometry import CameraPose
from overhand_messages.table import Seat, Table

#: The hand and its wrist, with some room to stray, reach this far from the palm's centre.
HAND_RADIUS_MM = 130.0
STEP_MM = 10.0


def headroom_mm(table: Table, seat: Seat, up_to_mm: float) -> float:
    """The greatest height at which a whole hand over the seat is seen."""
    pose, (rows, columns) = CameraPose(table.camera, table.camera_to_table), table.surface_mm.shape
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    rim_mm = seat.position_mm + HAND_RADIUS_MM * np.stack([np.sin(angles), np.cos(angles)], axis=-1)
    for height_mm in np.arange(min(up_to_mm, pose.position_mm[2] / 2), 0, -STEP_MM):
        pixels = pose.to_pixel(np.column_stack([rim_mm, np.full(len(rim_mm), height_mm)]))
        if ((pixels >= 0) & (pixels < (columns, rows))).all():
            return float(height_mm)
    return 0.0
