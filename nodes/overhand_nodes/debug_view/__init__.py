"""A picture of what vision saw and what the gestures made of it."""
