"""The physics scene: a chess set, a piano and a hand, in PyBullet."""
