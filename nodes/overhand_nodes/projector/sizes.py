"""The true sizes of things, in millimetres, on which the layout and the art agree."""

CARD_MM = (63.5, 88.9)
CHIP_MM = 39.0
#: How far a chip's thickness shifts the next one up a stack, as seen from a seat.
CHIP_RISE_MM = 2.4
RAIL_MM = 24.0
TABLE_CORNER_MM = 90.0
RING_MM = 105.0
SPOT_MM = 26.0

SHOE_MM = (104.0, 150.0)
DISCARDS_MM = (82.0, 108.0)
RACK_MM = (290.0, 56.0)
PLACARD_MM = (140.0, 76.0)
EMBLEM_MM = (170.0, 70.0)

SCORE_HEIGHT_MM = 29.0
HINT_MM = (80.0, 92.0)
PLATE_MM = (146.0, 54.0)
TAG_MM = (140.0, 30.0)
NOTICE_MM = (176.0, 66.0)
