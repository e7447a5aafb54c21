"""A simulated glove, which speaks in the real one's USB reports."""
