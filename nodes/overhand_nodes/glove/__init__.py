"""The P5 data glove: its drivers, its simulator, its filters and its gestures."""
