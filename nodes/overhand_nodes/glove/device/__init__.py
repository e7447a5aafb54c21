"""The real glove: its USB reports, the pose that they give, and its two drivers."""
