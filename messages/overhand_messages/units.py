"""Small tuples that messages share."""

#: [column, row] of the unmirrored depth image.
Pixel = tuple[float, float]
Vec2 = tuple[float, float]
Vec3 = tuple[float, float, float]
#: x, y, z, w
Quaternion = tuple[float, float, float, float]
