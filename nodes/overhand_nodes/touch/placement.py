"""Where in the picture a point of the table lies."""

import numpy as np

from overhand_calibration import homography, polygons
from overhand_calibration.lens import Floats
from overhand_messages import Table


def table_to_picture(table: Table) -> Floats:
    """The projector's calibration or, without one, the play area stretched over the picture, players at the bottom."""
    if table.projection:
        return np.reshape(table.projection, (3, 3))
    (left, near), (right, far) = np.min(table.play_area_mm, axis=0), np.max(table.play_area_mm, axis=0)
    return homography.fit(polygons.rectangle(left, near, right, far)[::-1], homography.PICTURE_CORNERS)
