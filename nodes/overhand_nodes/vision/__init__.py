"""Finding hands in depth frames."""
