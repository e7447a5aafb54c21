"""Real depth cameras, behind one small interface."""
